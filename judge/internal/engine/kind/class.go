package kind

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/check"
	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// class is the kind whose solutions define a method. A driver calls it, and
// the arguments and the returned value travel in the harness's wire format.
type class struct {
	sig        *model.Signature
	hasPrelude bool
}

// classLanguages lists the languages that have a driver, as in "a, b or c".
func classLanguages(name func(*language.Support) string) string {
	var names []string
	for _, support := range language.WithClasses() {
		names = append(names, name(support))
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

func (class) CheckLanguage(l *model.Language) error {
	if language.Of(l).Class != nil {
		return nil
	}
	titles := classLanguages(func(s *language.Support) string { return s.Class.Title })
	return fmt.Errorf("is in %s, but a class problem needs %s", l.Name, titles)
}

func (k class) Skeleton(l *model.Language) (string, error) {
	if c := language.Of(l).Class; c != nil && k.hasPrelude {
		return c.SkeletonInPrelude(k.sig), nil
	} else if c != nil {
		return c.SkeletonOf(k.sig), nil
	}
	names := classLanguages(func(s *language.Support) string { return string(s.Syntax) })
	return "", fmt.Errorf("is a class problem, which cannot be solved in %s; use %s", l.Name, names)
}

func (k class) Wrap(l *model.Language, source []byte, extension string) language.Unit {
	return k.withDriver(Source{Language: l, Text: source, Extension: extension}, source)
}

// unit lays some text of a source out, with the prelude but without the driver. The prelude leaves out the types that own defines.
func (k class) unit(source Source, own []byte) language.Unit {
	support := language.Of(source.Language)
	if k.hasPrelude {
		return support.WithPrelude(language.Pasted{
			Language: source.Language, Source: string(source.Text), Own: string(own), Extension: source.Extension, Signature: k.sig,
		})
	}
	return support.Unit(source.Text, source.Extension)
}

func (k class) withDriver(source Source, own []byte) language.Unit {
	c := language.Of(source.Language).Class
	unit := k.unit(source, own)
	sig := k.sig
	if k.hasPrelude {
		sig = c.AsDeclared(sig, source.Text)
	}
	c.AddDriver(c, &unit, sig)
	return unit
}

// Compile builds the source as it would be submitted, without its CUT HERE blocks.
func (k class) Compile(source Source, compile func(language.Unit) (Compilation, error)) (Compilation, error) {
	c := language.Of(source.Language).Class
	if name := k.missingName(c, source); name != "" {
		return Compilation{Failure: fmt.Sprintf("there is no %s: %s", name, c.Expectation(k.sig)), Cacheable: true}, nil
	}
	submitted := source
	submitted.Text = cut(source.Text)
	own := submitted.withIncludes()
	first := k.withDriver(submitted, own)
	result, err := compile(first)
	if err != nil || result.Failure == "" {
		return result, err
	}
	// The rest may need something inside a CUT HERE block, and a definition of a node may be one that #ifdef leaves out.
	for _, other := range []language.Unit{k.withDriver(source, source.withIncludes()), k.withDriver(submitted, nil)} {
		if maps.EqualFunc(other.Files, first.Files, bytes.Equal) {
			continue
		}
		retried, err := compile(other)
		result.Cacheable = result.Cacheable && retried.Cacheable
		retried.Cacheable = result.Cacheable
		if err != nil || retried.Failure == "" {
			return retried, err
		}
	}
	if !strings.Contains(result.Output, language.DriverMark) || strings.Contains(result.Output, "undefined reference") {
		return result, nil
	}
	if c.CheckAlone != nil {
		alone := k.unit(submitted, own)
		alone.Link = append(alone.Link, c.CheckAlone...)
		alone.Alone = true
		own, err := compile(alone)
		if err != nil || own.Failure != "" {
			return own, err
		}
	}
	return k.withoutDriver(c, source.Name, result), nil
}

// withIncludes is the text of a source, and of all that it includes.
func (s Source) withIncludes() []byte {
	return bytes.Join(append(slices.Collect(maps.Values(s.Includes)), s.Text), []byte("\n"))
}

// missingName returns the name of the class or of the method if the source never mentions it, or else "".
func (k class) missingName(c *language.Class, source Source) string {
	all := source.withIncludes()
	if c.Function == "" && !mentions(all, k.sig.Class) {
		return k.sig.Class
	}
	if method := c.Name(k.sig.Method); !mentions(all, method) {
		return method
	}
	return ""
}

// withoutDriver rewords a failure in which the compiler names the driver, a file that the contestant has never seen.
func (k class) withoutDriver(c *language.Class, file string, failed Compilation) Compilation {
	// A warning or a note may name the contestant's file too. An error there
	// may be in a template that only the driver instantiates.
	ownError := regexp.MustCompile(`(?m)^(?:\./)?` + regexp.QuoteMeta(file) + `:[\d:]+ ` + c.ErrorPrefix)
	if ownError.MatchString(failed.Output) {
		// An indented line belongs to the message above it.
		failed.Output = regexp.MustCompile(`(?m)^.*`+language.DriverMark+`.*(?:\n[ \t].*)*\n?`).ReplaceAllString(failed.Output, "")
		return failed
	}
	const mismatch = `^(cannot convert|cannot use|incompatible types:|undefined:|too many|not enough) `
	helpful := regexp.MustCompile(`\b` + k.sig.Class + `\b|` + mismatch)
	var reasons []string
	for _, match := range regexp.MustCompile(language.DriverMark+c.DriverError).FindAllStringSubmatch(failed.Output, 3) {
		reason := match[1]
		if c.Reword != nil {
			reason = c.Reword(reason)
		}
		if helpful.MatchString(reason) && !strings.Contains(reason, language.DriverMark) {
			reasons = append(reasons, reason)
		}
	}
	failed.Failure = "it cannot be called: " + c.Expectation(k.sig)
	failed.Reason = ""
	failed.Output = strings.Join(slices.Compact(reasons), "\n")
	return failed
}

// mentions reports whether a source holds name as a word.
func mentions(source []byte, name string) bool {
	return regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`).Match(source)
}

// cut blanks the lines from each BEGIN CUT HERE to its END CUT HERE, which
// TopCoder's editor plug-ins remove when they submit.
func cut(source []byte) []byte {
	if !bytes.Contains(source, []byte("CUT HERE")) {
		return source
	}
	marker := text.Pattern(`^\s*(?://+|#+)\s*(BEGIN|END) CUT HERE`)
	lines := bytes.SplitAfter(source, []byte("\n"))
	begin := -1
	for i, line := range lines {
		switch m := marker.FindSubmatch(line); {
		case m == nil:
		case string(m[1]) == "BEGIN" && begin < 0:
			begin = i
		case string(m[1]) == "END" && begin >= 0:
			for ; begin <= i; begin++ {
				lines[begin] = []byte("\n")
			}
			begin = -1
		}
	}
	return bytes.Join(lines, nil)
}

func (class) ToDebug(l *model.Language, source []byte) []byte {
	if language.Of(l).Class.DebugsWhole {
		return source
	}
	return cut(source)
}

func (k class) Entry(*language.EntryRule) (what, pattern string) {
	return "class " + k.sig.Class, `\b(?:class|struct)\s+` + regexp.QuoteMeta(k.sig.Class) + `\b[^;{:]*[{:]`
}

func (k class) StartPattern() string {
	pattern := `\b(class|struct)\s+` + k.sig.Class + `\b`
	for _, support := range language.WithClasses() {
		if keyword := support.Class.Function; keyword != "" {
			pattern += `|\b` + keyword + `\s+` + k.sig.Method + `\b`
		}
	}
	return pattern
}

func (k class) Declarations() []string {
	declarations := []string{"class " + k.sig.Class}
	if k.hasPrelude {
		// All of LeetCode's problems have the same class.
		declarations[0] += "." + k.sig.Method
	}
	for _, support := range language.WithClasses() {
		if c := support.Class; c.Function != "" {
			declarations = append(declarations, c.Function+" "+c.Name(k.sig.Method))
		}
	}
	return declarations
}

func (k class) ReadRecord(record map[string]any, answerOptional bool) (input, answer []byte, err error) {
	if _, isExample := record["input"]; isExample && k.hasPrelude {
		return k.readExample(record, answerOptional)
	}
	if err := valueKeys.check(record, textKeys, "has a signature", answerOptional); err != nil {
		return nil, nil, err
	}
	input, err = harness.EncodeArgs(k.sig, record["args"])
	if expected, given := record["expected"]; given && err == nil {
		answer, err = harness.EncodeExpected(k.sig, expected)
	}
	return input, answer, err
}

func (class) CheckPairs() error {
	return errors.New("it holds stdin/stdout cases, but the problem has a signature; " +
		`write the cases in a .jsonl file as {"args": [...], "expected": ...}, or remove the signature`)
}

func (k class) ReadInput(written string) (model.Blob, error) {
	if k.hasPrelude {
		input, err := k.ParseInput([]byte(written))
		return model.Bytes(input), err
	}
	return k.readJSON(written, harness.EncodeArgs)
}

func (k class) ReadAnswer(written string) (model.Blob, error) {
	return k.readJSON(written, harness.EncodeExpected)
}

func (k class) readJSON(written string, encode func(*model.Signature, any) ([]byte, error)) (model.Blob, error) {
	if !json.Valid([]byte(written)) {
		return nil, errors.New("it is not JSON, as a class problem needs")
	}
	decoder := json.NewDecoder(strings.NewReader(written))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	encoded, err := encode(k.sig, value)
	return model.Bytes(encoded), err
}

func (k class) ParseInput(typed []byte) ([]byte, error) { return harness.ParseArgs(k.sig, typed) }

func (k class) Files(name string, input, answer []byte) ([]File, error) {
	var args, expected bytes.Buffer
	err := errors.Join(k.WriteInput(&args, bytes.NewReader(input)), k.writeValue(&expected, answer))
	line := fmt.Appendf(nil, `{"name": %q, "args": %s, "expected": %s}`+"\n",
		path.Base(name), bytes.TrimSpace(args.Bytes()), bytes.TrimSpace(expected.Bytes()))
	return []File{{name + ".jsonl", line}}, err
}

func (k class) writeValue(w io.Writer, value []byte) error {
	return harness.WriteJSON(w, k.sig.Returns, harness.NewDecoder(bytes.NewReader(value)))
}

func (class) ForRun(c model.Case) model.Case { return c }

// OutputDescriptor is not stdout, so that what a solution prints does no harm.
func (class) OutputDescriptor() int { return 3 }

func (k class) Compare(rule result.Checker, output, answer io.Reader) (*check.Difference, error) {
	if answer == nil {
		return check.AnyValue(k.sig.Returns, output)
	}
	return check.Value(rule, k.sig.Returns, output, answer)
}

func (k class) KeepOutput(output []byte) (answer []byte, printed string) {
	answer = harness.ValueOfReply(k.sig.Returns, output)
	var value strings.Builder
	if answer == nil || k.writeValue(&value, answer) != nil {
		return answer, ""
	}
	return answer, value.String()
}

func (k class) WriteInput(w io.Writer, input io.Reader) error {
	return harness.WriteArgsJSON(w, k.sig, harness.NewDecoder(input))
}

func (k class) WriteAnswer(w io.Writer, answer io.Reader) error {
	d := harness.NewDecoder(answer)
	if d.AtEnd() {
		return nil
	}
	return harness.WriteJSON(w, k.sig.Returns, d)
}

func (k class) WriteOutput(w io.Writer, output io.Reader) (*check.Difference, error) {
	d := harness.NewDecoder(output)
	unfit, isValue := d.Reply()
	var err error
	if isValue {
		err = harness.WriteJSON(w, k.sig.Returns, d)
	}
	switch {
	case d.Err() != nil:
		return nil, check.ErrNoValue
	case errors.Is(err, harness.ErrNotJSON):
		return &check.Difference{Message: "returned " + err.Error()}, nil
	case !isValue:
		return check.Unfit(unfit, k.sig.Returns), nil
	}
	return nil, err
}

func (k class) Describe(result.Files) string {
	return fmt.Sprintf("class %s: %s", k.sig.Class, k.Declaration())
}

func (k class) Declaration() string { return harness.Notation.Declaration(k.sig) }

func (class) ReturnsValue() bool { return true }

func (k class) HasFractions() bool { return k.sig.Returns.Scalar == model.Double }

func (k class) InputFields() int { return len(k.sig.Params) }

func (k class) DescribeInput(input io.Reader) ([]result.Field, error) {
	return harness.DescribeInput(k.sig, input)
}

func (k class) DescribeAnswer(answer io.Reader) (result.Field, error) {
	d := harness.NewDecoder(answer)
	value := harness.Format(k.sig.Returns, d)
	if k.sig.Void {
		return result.Field{Name: k.sig.Params[k.sig.Changed()].Name + " after", Value: value}, d.Err()
	}
	return result.Field{Name: "returns", Value: value}, d.Err()
}

func (class) InputNote([]result.Field) string { return "" }

func (k class) FormatAnswer(answer []byte) string {
	if answer == nil {
		return ""
	}
	return harness.Format(k.sig.Returns, harness.NewDecoder(bytes.NewReader(answer)))
}

// readExample reads a case as LeetCode shows one.
func (k class) readExample(record map[string]any, answerOptional bool) (input, answer []byte, err error) {
	if err := textKeys.check(record, valueKeys, "has an example's input here", answerOptional); err != nil {
		return nil, nil, err
	}
	if written, isText := harness.TextOf(record["input"]); isText {
		input, err = harness.ParseExampleInput(k.sig, []byte(written))
	} else {
		// YAML has read the brackets of the only argument.
		input, err = harness.EncodeArgs(k.sig, []any{record["input"]})
	}
	if output, given := record["output"]; given && err == nil {
		answer, err = harness.ParseExampleOutput(k.sig, output)
	}
	return input, answer, err
}
