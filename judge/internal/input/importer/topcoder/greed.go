package topcoder

import (
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

const greedHeading = `^-- Example (\d{1,6})$`

func isGreedName(name string) bool { return strings.EqualFold(path.Ext(name), ".sample") }

// readGreed returns nil if file is not Greed's samples.
func readGreed(fsys fs.FS, file string, known signatures) (*draft.Problem, error) {
	content, err := readText(fsys, file)
	if err != nil || !strings.HasPrefix(strings.TrimSpace(content), "-- Example ") {
		return nil, err
	}
	name := ""
	sig := signatureBeside(fsys, path.Dir(file), stem(file))
	if sig == nil {
		name, sig, err = known.lookUp(file, stem(file))
		if err != nil {
			return nil, err
		}
	}
	r := &greedReader{file: file, lines: splitLines(content)}
	var cases []testCase
	for seen := map[string]bool{}; r.skipBlankLines(); {
		m := text.Pattern(greedHeading).FindStringSubmatch(r.take().trimmed())
		if m == nil || seen[m[1]] {
			r.fail("`-- Example N`, with a new number")
			break
		}
		seen[m[1]] = true
		c := testCase{Name: m[1], Args: []any{}}
		for _, p := range sig.Params {
			c.Args = append(c.Args, r.value(p.Type))
		}
		if r.take().trimmed() != "" {
			r.fail("a blank line before the result")
		}
		c.Expected = r.value(sig.Returns)
		cases = append(cases, c)
	}
	if r.err != nil {
		return nil, r.err
	}
	return newCases("Greed samples", name, sig, examplesFile, cases)
}

// A greedReader reads a value a line, and an array after its length. Blank
// lines count, since an empty string is one.
type greedReader struct {
	file  string
	lines []line
	next  int
	last  line
	err   error
}

func (r *greedReader) skipBlankLines() (more bool) {
	for r.next < len(r.lines) && r.lines[r.next].trimmed() == "" {
		r.next++
	}
	return r.err == nil && r.next < len(r.lines)
}

func (r *greedReader) take() line {
	if r.next == len(r.lines) {
		r.last.text = ""
		r.fail("more lines")
	} else {
		r.last = r.lines[r.next]
		r.next++
	}
	return r.last
}

func (r *greedReader) fail(wanted string) {
	if r.err == nil {
		r.err = model.Faultf(r.file, r.last.number, "expected %s, found %.40q; correct the file, or the problem's signature", wanted, r.last.text)
	}
}

func (r *greedReader) value(t model.Type) any {
	l := r.take()
	switch {
	case t.Depth > 0:
		length, err := strconv.Atoi(l.trimmed())
		if err != nil || length < 0 {
			r.fail("the length of an array")
		}
		items := []any{}
		for len(items) < length && r.err == nil {
			items = append(items, r.value(t.Elem()))
		}
		return items
	case t.Scalar == model.String || t.Scalar == model.Char:
		// Greed takes a statement's quotes away, and leaves its escapes.
		s, ok := unescape(l.text)
		if !ok {
			s = l.text
		}
		if t.Scalar == model.Char && len(s) == 3 && s[0] == '\'' && s[2] == '\'' {
			s = s[1:2]
		}
		if t.Scalar == model.Char && len(s) != 1 {
			r.fail(valueOf(t))
		}
		return s
	}
	value, ok := scalar(t.Scalar, l.trimmed())
	if !ok {
		r.fail(valueOf(t))
	}
	return value
}
