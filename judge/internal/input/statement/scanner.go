package statement

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A scanner takes TeX source apart. It never fails: what is not closed ends with the source.
type scanner struct{ rest string }

func isLetter(c byte) bool { return c < utf8.RuneSelf && unicode.IsLetter(rune(c)) }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isSpace(c byte) bool  { return c == ' ' || c == '\t' || c == '\n' }

func (s *scanner) take(length int) string {
	taken := s.rest[:length]
	s.rest = s.rest[length:]
	return taken
}

func (s *scanner) takeWhile(wanted func(byte) bool) string {
	length := 0
	for length < len(s.rest) && wanted(s.rest[length]) {
		length++
	}
	return s.take(length)
}

func (s *scanner) skip(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

// skipPlaceholder passes over a mark of where an ICPC package prints its examples. Gavel shows them after the statement.
func (s *scanner) skipPlaceholder() bool {
	return s.skip("{{nextsample}}") || s.skip("{{remainingsamples}}")
}

// until returns what comes before end, and passes over both.
func (s *scanner) until(end string) (before string) {
	before, s.rest, _ = strings.Cut(s.rest, end)
	return before
}

// inlineVerbatim returns the text of a \verb or a \lstinline, which lies between two equal characters or in braces.
func (s *scanner) inlineVerbatim() string {
	s.skip("*")
	if s.skip("{") {
		return s.until("}")
	}
	return s.until(s.token())
}

// skipFalseBranch passes from after an \iffalse to after its \else or its \fi.
func (s *scanner) skipFalseBranch() {
	for depth := 0; s.rest != ""; {
		switch token := s.token(); {
		case strings.HasPrefix(token, `\if`) && token != `\iff`:
			depth++
		case depth == 0 && isAmong(token, `\fi \else`):
			return
		case token == `\fi`:
			depth--
		}
	}
}

// token is a command with its backslash, or one character. At the end it is "".
func (s *scanner) token() string {
	backslash := ""
	if s.skip(`\`) {
		backslash = `\`
		if name := s.takeWhile(isLetter); name != "" {
			return backslash + name
		}
	}
	_, length := utf8.DecodeRuneInString(s.rest)
	return backslash + s.take(length)
}

// enclosed returns what comes before the end of a group or an optional argument that has been opened.
func (s *scanner) enclosed(end string) string {
	whole := s.rest
	for depth := 0; s.rest != ""; {
		switch token := s.token(); {
		case token == end && depth == 0:
			return whole[:len(whole)-len(s.rest)-len(end)]
		case token == "{":
			depth++
		case token == "}":
			depth--
		}
	}
	return whole
}

// argument is a group without its braces, or else one token.
func (s *scanner) argument() string {
	s.takeWhile(isSpace)
	if s.skip("{") {
		return s.enclosed("}")
	}
	return s.token()
}

// option is an argument in square brackets, or "".
func (s *scanner) option() string {
	ahead := scanner{strings.TrimLeft(s.rest, " ")}
	if !ahead.skip("[") {
		return ""
	}
	option := ahead.enclosed("]")
	*s = ahead
	return option
}

// environment returns the body of an environment whose \begin has been read.
func (s *scanner) environment(name string) string {
	whole := s.rest
	for depth := 0; s.rest != ""; {
		before := len(whole) - len(s.rest)
		switch token := s.token(); {
		case token == `\begin` && s.argument() == name:
			depth++
		case token == `\end` && s.argument() == name:
			if depth == 0 {
				return whole[:before]
			}
			depth--
		}
	}
	return whole
}

// splitAt divides source at a token, outside any group or environment.
func splitAt(source, separator string) (parts []string) {
	s := scanner{source}
	start := 0
	for s.rest != "" {
		before := len(source) - len(s.rest)
		switch s.token() {
		case separator:
			parts = append(parts, source[start:before])
			start = before + len(separator)
		case "{":
			s.enclosed("}")
		case `\begin`:
			s.environment(s.argument())
		}
	}
	return append(parts, source[start:])
}

// splitGrid divides the body of a table or a matrix into rows of cells. It drops the rules between them.
func splitGrid(body string) (rows [][]string) {
	for i, row := range splitAt(body, `\\`) {
		s := scanner{row}
		if i > 0 && strings.HasPrefix(row, "[") {
			s.option()
		}
		for {
			s.takeWhile(isSpace)
			ahead := s
			command := ahead.token()
			if command == `\cline` || command == `\cmidrule` {
				ahead.until("}")
			} else if !isAmong(command, `\hline \toprule \midrule \bottomrule`) {
				break
			}
			s = ahead
		}
		if s.rest != "" {
			rows = append(rows, splitAt(s.rest, "&"))
		}
	}
	return rows
}
