package topcoder

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A notation is how a source writes values.
type notation struct {
	// escaped means that strings use Java's backslash escapes. Without them every character stands for itself, so
	// only the expected types can tell which quote ends a string.
	escaped bool
	// commas means that commas separate the arguments. In a statement each begins a new line instead.
	commas bool
}

// maxWork bounds the bytes that are scanned for the readings of one case.
const maxWork = 1 << 25

var errAmbiguous = errors.New("its strings hold quotes, and can be divided in more than one way")

// A syntaxError is where, and why, text is not a value of the wanted type.
type syntaxError struct {
	offset int
	cause  string
}

func (m *syntaxError) Error() string { return m.cause }

// A scanner parses values with backtracking. Where a string could end at several quotes, each pass takes the one
// that choices records, and nextChoices moves on to the next combination.
type scanner struct {
	notation
	text    string
	pos     int
	work    int
	choices []choice
	made    int
	err     *syntaxError
}

type choice struct{ taken, of int }

// read tries every way of applying grammar to source. It returns the one that
// fits, and where that ended.
func (n notation) read(source string, grammar func(*scanner) []any) (values []any, end int, err error) {
	s := &scanner{notation: n, text: source}
	var furthest *syntaxError
	found := false
	for more := true; more; more = s.nextChoices() {
		s.pos = 0
		s.made = 0
		s.err = nil
		reading := grammar(s)
		s.work += s.pos + 64
		switch {
		case s.err == nil && found, s.work > maxWork+4*len(source):
			return nil, 0, errAmbiguous
		case s.err == nil:
			values = reading
			end = s.pos
			found = true
		case furthest == nil || s.err.offset > furthest.offset:
			furthest = s.err
		}
	}
	if !found {
		return nil, 0, furthest
	}
	if hasSplitQuotation(values) && !n.escaped {
		return nil, 0, errAmbiguous
	}
	return values, end, nil
}

func (s *scanner) nextChoices() bool {
	for s.choices = s.choices[:s.made]; len(s.choices) > 0; s.choices = s.choices[:len(s.choices)-1] {
		last := &s.choices[len(s.choices)-1]
		last.taken++
		if last.taken < last.of {
			return true
		}
	}
	return false
}

func (s *scanner) choose(ends []int) int {
	if len(ends) == 1 {
		return ends[0]
	}
	if s.made == len(s.choices) {
		s.choices = append(s.choices, choice{of: len(ends)})
	}
	s.made++
	return ends[s.choices[s.made-1].taken]
}

// hasSplitQuotation finds an array in which two strings have an unpaired quote.
// `{"say "a", "b""}` is those two, or just as well one string.
func hasSplitQuotation(values []any) bool {
	for _, value := range values {
		list, _ := value.([]any)
		unpaired := 0
		for _, item := range list {
			if s, ok := item.(string); ok {
				unpaired += strings.Count(s, `"`) % 2
			}
		}
		if unpaired > 1 || hasSplitQuotation(list) {
			return true
		}
	}
	return false
}

const blanks = " \t\n"

func (s *scanner) rest() string { return s.text[s.pos:] }

func (s *scanner) skip(set string) { s.pos = len(s.text) - len(strings.TrimLeft(s.rest(), set)) }

func (s *scanner) accept(set string) bool {
	s.skip(blanks)
	if s.pos == len(s.text) || strings.IndexByte(set, s.text[s.pos]) < 0 {
		return false
	}
	s.pos++
	return true
}

func (s *scanner) fail(wanted string) any {
	if s.err == nil {
		found := "nothing"
		if rest, _, _ := strings.Cut(s.rest()[:min(len(s.rest()), 200)], "\n"); rest != "" {
			found = "`" + text.Clip(rest, 40) + "`"
		}
		s.err = &syntaxError{s.pos, fmt.Sprintf("expected %s, found %s", wanted, found)}
	}
	return nil
}

func (s *scanner) arguments(sig *model.Signature) []any {
	args := []any{}
	for i, p := range sig.Params {
		switch {
		case i == 0 || s.err != nil:
		case s.commas:
			if !s.accept(",") {
				s.fail("a comma, and the argument " + p.Name)
			}
		case s.pos < len(s.text) && strings.IndexByte(blanks, s.text[s.pos]) < 0:
			// In a statement, 1,000 is a mistake rather than two arguments.
			s.fail("a new line, and the argument " + p.Name)
		}
		args = append(args, s.value(p.Type, false))
	}
	return args
}

func (s *scanner) end() {
	s.skip(blanks)
	if s.pos < len(s.text) {
		s.fail("no more values")
	}
}

func (s *scanner) endOfLine() {
	s.skip(" \t")
	if s.pos < len(s.text) && s.text[s.pos] != '\n' {
		s.fail("the end of the line")
	}
}

func (s *scanner) value(t model.Type, inArray bool) any {
	if s.err != nil {
		return nil
	}
	s.skip(blanks)
	switch {
	case t.Depth > 0:
		return s.array(t)
	case t.Scalar == model.String:
		return s.quoted(inArray)
	case t.Scalar == model.Char:
		return s.character()
	}
	word := s.rest()
	if end := strings.IndexAny(word, blanks+",}]"); end >= 0 {
		word = word[:end]
	}
	value, ok := scalar(t.Scalar, word)
	if !ok {
		return s.fail(valueOf(t))
	}
	s.pos += len(word)
	return value
}

func valueOf(t model.Type) string { return "a value of type " + harness.Notation.TypeName(t) }

// scalar reads a number or a truth value, and respells it as JSON.
func scalar(kind model.Scalar, word string) (any, bool) {
	word = strings.ReplaceAll(word, "\u2212", "-")
	switch kind {
	case model.Bool:
		return strings.EqualFold(word, "true"), strings.EqualFold(word, "true") || strings.EqualFold(word, "false")
	case model.Double:
		x, err := strconv.ParseFloat(word, 64)
		return x, err == nil && !math.IsInf(x, 0) && strings.Trim(word, "+-.0123456789eE") == ""
	}
	n, err := strconv.ParseInt(word, 10, 64)
	fits := kind == model.Long || int64(int32(n)) == n
	return json.Number(strconv.FormatInt(n, 10)), err == nil && fits
}

func (s *scanner) array(t model.Type) any {
	if !s.accept("{[") {
		return s.fail(valueOf(t))
	}
	items := []any{}
	for s.err == nil && !s.accept("}]") {
		if len(items) > 0 && !s.accept(",") {
			return s.fail("a comma, or the end of the array")
		}
		items = append(items, s.value(t.Elem(), true))
	}
	return items
}

// character reads 'c', or the bare c of a table of system tests.
func (s *scanner) character() any {
	rest := s.rest()
	width, at := 1, 0
	switch {
	case s.escaped && len(rest) >= 4 && rest[:2] == `'\` && rest[3] == '\'' && isEscapable(rest[2]):
		width, at = 4, 2
	case len(rest) >= 3 && rest[0] == '\'' && rest[2] == '\'' && !(s.escaped && rest[1] == '\\'):
		width, at = 3, 1
	}
	lacksQuotes := s.escaped && width == 1
	if rest == "" || rest[at] < ' ' || rest[at] > '~' || lacksQuotes {
		return s.fail(valueOf(model.Type{Scalar: model.Char}))
	}
	s.pos += width
	return rest[at : at+1]
}

// isEscapable reports whether c may follow a backslash. TopCoder's strings are printable, so \n or \t means that
// the text is not escaped.
func isEscapable(c byte) bool { return c == '\\' || c == '"' || c == '\'' }

func unescape(literal string) (string, bool) {
	var b strings.Builder
	for i := 0; i < len(literal); i++ {
		if literal[i] == '\\' {
			i++
			if i == len(literal) || !isEscapable(literal[i]) {
				return "", false
			}
		}
		b.WriteByte(literal[i])
	}
	return b.String(), true
}

func (s *scanner) quoted(inArray bool) any {
	if !s.accept(`"`) {
		return s.fail(`a string in straight quotes (")`)
	}
	var ends []int
	i := s.pos
	for last := false; !last && i < len(s.text) && s.text[i] != '\n' && s.text[i] != '\t'; i++ {
		switch c := s.text[i]; {
		case s.escaped && c == '\\':
			i++
		case s.escaped && c == '"':
			ends = append(ends, i)
			last = true
		case c == '"':
			var possible bool
			possible, last = endsString(s.text[i+1:], inArray)
			if possible {
				ends = append(ends, i)
			}
		}
	}
	s.work += i - s.pos
	if len(ends) == 0 {
		s.pos--
		return s.fail("a string that ends on its line")
	}
	end := s.choose(ends)
	value := s.text[s.pos:end]
	ok := true
	if s.escaped {
		value, ok = unescape(value)
	}
	if !ok {
		s.pos--
		return s.fail(`a string whose backslashes are written \\`)
	}
	s.pos = end + 1
	return value
}

// endsString reports whether a quote that is followed by after can end a string without escapes, and whether it
// must. `", "` always separates two items of an array; otherwise every array of two strings would be ambiguous.
func endsString(after string, inArray bool) (possible, certain bool) {
	next := strings.TrimLeft(after, blanks)
	switch {
	case next == "":
		return true, true
	case !inArray:
		return next[0] == ',' || len(next) < len(after), false
	case next[0] == ',':
		certain = strings.HasPrefix(strings.TrimLeft(next[1:], blanks), `"`)
		return certain, certain
	}
	return next[0] == '}' || next[0] == ']', false
}
