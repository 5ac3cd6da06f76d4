package language

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A Joined is a solution, with the problem's own source that goes before and after it.
type Joined struct {
	Prefix, Solution, Tests string
	// PrefixName and TestsName are what messages call those parts.
	PrefixName, TestsName string
	Extension             string
	// Kind is the problem's, if it has tests.
	Kind model.Kind
	// InFunction asks for the solution to run inside a function, where that changes only its speed.
	InFunction bool

	// These are whole lines of the judge's own.
	beforePrefix, beforeTests string
}

// Join makes one file of the parts.
func (s *Support) Join(j Joined) Unit {
	if s.beforeJoin != nil {
		s.beforeJoin(&j)
	}
	source := j.beforePrefix
	nextLine := func() int { return strings.Count(source, "\n") + 1 }
	layout := Layout{{First: nextLine(), Name: cmp.Or(j.PrefixName, "prefix")}}
	source += j.Prefix
	layout = append(layout, Span{First: nextLine()})
	source += j.Solution
	if j.Tests != "" {
		// The blank line ends a last line that a backslash continues.
		source += "\n\n" + j.beforeTests
		layout = append(layout, Span{First: nextLine(), Name: j.TestsName})
		source += j.Tests
	}
	u := s.Unit([]byte(source), j.Extension)
	for i := range layout {
		layout[i].File = u.Own
	}
	u.Layout = layout
	return u
}

// joinApart is Join for tests that are a whole file, which is given this name.
func (s *Support) joinApart(j Joined, file string) Unit {
	tests := j.Tests
	j.Tests = ""
	u := s.Join(j)
	u.addSource(file, []byte(tests))
	u.Layout = append(u.Layout, Span{File: file, First: 1, Name: j.TestsName})
	return u
}

// A Layout says where the lines of a joined unit come from. The spans of a file are in order, and the tests are last.
type Layout []Span

// A Span is the lines of a unit's file that come from one part.
type Span struct {
	File  string
	First int
	Name  string // of the part, or "" for the solution
}

func (l Layout) tests() Span { return l[len(l)-1] }

// find returns the part that holds a line of a unit's file, and the line's number in that part.
func (l Layout) find(file string, line int) (name string, own int) {
	own = line
	for _, span := range l {
		if span.File == file && span.First <= line {
			name = span.Name
			own = line - span.First + 1
		}
	}
	return name, own
}

// Relocate rewrites the places in a compiler's or a program's log to those in the parts.
func (l Layout) Relocate(log string) string {
	if len(l) == 0 || log == "" {
		return log
	}
	files := regexp.QuoteMeta(l[0].File) + "|" + regexp.QuoteMeta(l.tests().File)
	place := regexp.MustCompile(`((?:[^\s"'(]*/)?\b(` + files + `))(:|", line )(\d+)`)
	// GCC and rustc quote the source below a place, with the lines' numbers in a margin.
	margin := text.LinePattern(`\A( *(\d+)) \|`)
	var relocated strings.Builder
	quoted := ""
	for line := range strings.Lines(log) {
		if m := margin.FindStringSubmatch(line); m != nil {
			number, _ := strconv.Atoi(m[2])
			_, number = l.find(quoted, number)
			fmt.Fprintf(&relocated, "%*d%s", len(m[1]), number, line[len(m[1]):])
			continue
		}
		if text.LinePattern(`:\d+:\d+`).MatchString(line) {
			quoted = ""
		}
		relocated.WriteString(place.ReplaceAllStringFunc(line, func(found string) string {
			m := place.FindStringSubmatch(found)
			quoted = m[2]
			number, _ := strconv.Atoi(m[4])
			name, number := l.find(m[2], number)
			return cmp.Or(name, m[1]) + m[3] + strconv.Itoa(number)
		}))
	}
	return relocated.String()
}

// replaceInCode replaces the matches of a pattern, other than those within matches of skipped.
// The function is given the match and the offset at which it starts.
func replaceInCode(source, skipped, pattern string, replace func(found string, at int) string) string {
	var replaced strings.Builder
	done := 0
	for _, m := range text.LinePattern(`(`+pattern+`)|`+skipped).FindAllStringSubmatchIndex(source, -1) {
		if m[2] >= 0 {
			replaced.WriteString(source[done:m[2]])
			replaced.WriteString(replace(source[m[2]:m[3]], m[2]))
			done = m[3]
		}
	}
	return replaced.String() + source[done:]
}

// An inserter copies a source from left to right, with insertions.
type inserter struct {
	source string
	copied int
	out    strings.Builder
}

func (i *inserter) insert(at int, text string) {
	i.out.WriteString(i.source[i.copied:at])
	i.out.WriteString(text)
	i.copied = at
}

func (i *inserter) finish() string {
	i.insert(len(i.source), "")
	return i.out.String()
}

// SyntaxForPrefix gives the syntax of a language in which a problem has source of its own.
func SyntaxForPrefix(l *model.Language) (model.Syntax, error) {
	if l.Syntax == "" {
		return "", fmt.Errorf("a prefix or tests cannot be in %s; use a built-in language, or one that is based on one", l.Name)
	}
	return l.Syntax, nil
}

// CanJoin reports whether a problem has source of its own that can be joined to a solution in this language.
func CanJoin(k model.Kind, l *model.Language) bool { return k.Syntax != "" && k.Syntax == l.Syntax }

// SyntaxNamed gives the syntax of the built-in language that has this name.
func SyntaxNamed(name string) model.Syntax { return model.Syntax(name) }
