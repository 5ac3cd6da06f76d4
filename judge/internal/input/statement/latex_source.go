package statement

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
)

// verbatimEnvironments hold text in which nothing is a command or a comment.
const verbatimEnvironments = "verbatim verbatim* Verbatim lstlisting minted"

type macro struct {
	parameters int
	hasOption  bool   // the first parameter is in square brackets, and may be left out
	initial    string // what it then is
	body       string
}

// A preprocessor drops a LaTeX source's comments, reads the files that it includes, and expands its macros.
type preprocessor struct {
	*reader
	macros       map[string]macro
	out          strings.Builder
	afterCommand bool
	// budget is how many more bytes macros and files may bring in. It ends a macro that calls itself.
	budget int
}

// takeVerbatim passes over what a command protects from being read as LaTeX, and returns that as it was written.
func takeVerbatim(s *scanner, command string) string {
	whole := s.rest
	switch ahead := *s; {
	case command == `\verb` || command == `\lstinline`:
		s.inlineVerbatim()
	case command == `\url` || command == `\href`:
		s.until("}")
	case command == `\begin`:
		if name := ahead.argument(); isAmong(name, verbatimEnvironments) {
			s.until(`\end{` + name + "}")
		}
	}
	return whole[:len(whole)-len(s.rest)]
}

func withoutComments(source string) string {
	var kept strings.Builder
	for s := (scanner{source}); s.rest != ""; {
		switch token := s.token(); {
		case token == "%":
			s.until("\n")
			s.takeWhile(func(c byte) bool { return c == ' ' || c == '\t' })
			// A blank line after a comment still ends the paragraph.
			if strings.HasPrefix(s.rest, "\n") {
				kept.WriteString("\n")
			}
		case token == `\iffalse`:
			s.skipFalseBranch()
		case token == `\fi`:
		case token == `\end` && s.skip("{document}"):
			return kept.String()
		case token == `\begin` && s.skip("{comment}"):
			s.until(`\end{comment}`)
		default:
			kept.WriteString(token + takeVerbatim(&s, token))
		}
	}
	return kept.String()
}

func (p *preprocessor) expand(source string, depth int) {
	for s := (scanner{source}); s.rest != ""; {
		token := s.token()
		m, isMacro := p.macros[token]
		mayGrow := depth < mostDepth && p.budget > 0
		switch {
		case token[0] != '\\':
			p.write(token)
		case isAmong(token, `\newcommand \renewcommand \providecommand \def \DeclareMathOperator`):
			p.define(&s, token)
		case isMacro && mayGrow:
			body := m.call(&s)
			p.budget -= len(body) + 1
			p.expand(body, depth+1)
		case isAmong(token, `\input \include`) && mayGrow:
			p.include(s.argument(), depth)
		default:
			p.write(token)
			p.write(takeVerbatim(&s, token))
		}
	}
}

// write keeps a command from running into the letter after it, which a macro may have put there.
func (p *preprocessor) write(source string) {
	if source == "" {
		return
	}
	if p.afterCommand && isLetter(source[0]) {
		p.out.WriteString(" ")
	}
	p.out.WriteString(source)
	p.afterCommand = source[0] == '\\' && isLetter(source[len(source)-1])
}

func (p *preprocessor) define(s *scanner, command string) {
	s.skip("*")
	name := strings.TrimSpace(s.argument())
	var m macro
	if command == `\def` {
		m.parameters = strings.Count(s.takeWhile(func(c byte) bool { return c != '{' }), "#")
	} else {
		m.parameters, _ = strconv.Atoi(s.option())
		m.hasOption = strings.HasPrefix(s.rest, "[")
		m.initial = s.option()
	}
	m.parameters = min(m.parameters, 9)
	m.body = s.argument()
	if command == `\DeclareMathOperator` {
		m.body = `\operatorname{` + m.body + "}"
	}
	p.macros[name] = m
}

func (m macro) call(s *scanner) string {
	var pairs []string
	size := 0
	for i := range m.parameters {
		var value string
		if i == 0 && m.hasOption {
			value = cmp.Or(s.option(), m.initial)
		} else {
			value = s.argument()
		}
		parameter := "#" + strconv.Itoa(i+1)
		size += len(value) * strings.Count(m.body, parameter)
		pairs = append(pairs, parameter, value)
	}
	if size > mostExpanded {
		return m.body
	}
	return strings.NewReplacer(pairs...).Replace(m.body)
}

func (p *preprocessor) include(written string, depth int) {
	name := path.Clean(strings.TrimSuffix(written, ".tex") + ".tex")
	var source string
	err := fs.ErrInvalid
	if fs.ValidPath(name) {
		source, err = p.readSource(name)
	}
	if err != nil {
		p.write(`\input{` + written + "}")
		return
	}
	if !slices.Contains(p.Included, name) {
		p.Included = append(p.Included, name)
	}
	// Opening a file costs more than its bytes.
	p.budget -= len(source) + 4096
	p.expand(withoutComments(source), depth+1)
}
