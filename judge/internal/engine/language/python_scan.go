package language

import (
	"strings"
	"unicode"
)

// A pythonToken is a word, a literal, an operator, or a pair of brackets with all that is between them.
type pythonToken struct {
	text       string // of a pair of brackets, only the first
	start, end int
	inner      []pythonToken
}

// pythonLines splits a source into its logical lines. It accepts anything: finding faults is left to Python.
func pythonLines(source string) [][]pythonToken {
	var lines [][]pythonToken
	for at := 0; at < len(source); {
		var line []pythonToken
		line, at = scanPython(source, at, 0)
		if len(line) > 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

// scanPython reads up to the end of a logical line, or of the brackets that it is in, and returns the offset after that.
func scanPython(source string, at, depth int) (tokens []pythonToken, end int) {
	const deepest = 200 // as in Python
	for at < len(source) {
		start := at
		c := source[at]
		at++
		var inner []pythonToken
		switch {
		case c == '\n' && depth == 0, c == ')', c == ']', c == '}':
			return tokens, at
		case c <= ' ':
			continue
		case c == '\\':
			at += len(restOfLine(source[at:])) + 1
			continue
		case c == '#':
			at += len(restOfLine(source[at:]))
			continue
		case strings.IndexByte("([{", c) >= 0 && depth < deepest:
			inner, at = scanPython(source, at, depth+1)
			tokens = append(tokens, pythonToken{source[start : start+1], start, at, inner})
			continue
		case c == '"' || c == '\'':
			at = endOfPythonString(source, start)
		case isWordByte(c):
			for at < len(source) && isWordByte(source[at]) {
				at++
			}
		case c != ',':
			at = endOfPythonOperator(source, start)
		}
		tokens = append(tokens, pythonToken{text: source[start:at], start: start, end: at})
	}
	return tokens, len(source)
}

// anyToken reports whether a token matches, at any depth. The function is given its list and its place in that.
func anyToken(tokens []pythonToken, matches func(tokens []pythonToken, at int) bool) bool {
	for i, t := range tokens {
		if matches(tokens, i) || anyToken(t.inner, matches) {
			return true
		}
	}
	return false
}

func restOfLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return line
}

func isWordByte(c byte) bool {
	return c == '_' || c > unicode.MaxASCII || unicode.IsDigit(rune(c)) || unicode.IsLetter(rune(c))
}

func endOfPythonString(source string, start int) int {
	quote := source[start : start+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(source[start:], triple) {
		quote = triple
	}
	for at := start + len(quote); at < len(source); at++ {
		if source[at] == '\\' {
			at++
		} else if strings.HasPrefix(source[at:], quote) {
			return at + len(quote)
		}
	}
	return len(source)
}

func endOfPythonOperator(source string, start int) int {
	at := start + 1
	if strings.HasPrefix(source[start:], "->") {
		return at + 1
	}
	if at < len(source) && source[at] == source[start] && strings.Contains("*/<>", source[start:at]) {
		at++
	}
	if strings.HasPrefix(source[at:], "=") {
		at++
	}
	return at
}

// pythonStatement returns the logical line that covers a line.
func pythonStatement(source string, line int) string {
	reached := 1
	counted := 0
	for _, tokens := range pythonLines(source) {
		end := tokens[len(tokens)-1].end
		reached += strings.Count(source[counted:end], "\n")
		counted = end
		if reached >= line {
			return source[tokens[0].start:end]
		}
	}
	return ""
}
