package language

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/text"
)

// pythonTestFile is what can be told of some tests without running them.
type pythonTestFile struct {
	runner  string // script, unittest or pytest
	cases   []string
	imports []string
	hasStar bool // among its imports
	// instrumented has the calls that drivers/gavel_tests.py describes. The tests mean what they did, and their lines keep
	// their numbers. They are added here because Python's own ast module would cost each run more than most tests do.
	instrumented string
}

func pythonCases(tests string) []string { return planPythonTests(tests, pythonLines(tests)).cases }

func readPythonTests(tests string) pythonTestFile {
	lines := pythonLines(tests)
	file := planPythonTests(tests, lines)
	p := pythonInstrumenter{inserter: inserter{source: tests}}
	asserts := 0
	for _, line := range lines {
		isCase := file.runner == "script" && len(file.cases) > 1 && line[0].text == "assert" && indentationOf(tests, line) == 0
		if isCase {
			p.insert(line[0].start, fmt.Sprintf("if __gavel_begin__(%d): ", asserts))
			asserts++
		}
		for len(line) > 0 {
			var statement []pythonToken
			statement, line = cutTokens(line, ";")
			p.statement(statement)
		}
	}
	file.instrumented = p.finish()
	return file
}

type pythonInstrumenter struct {
	inserter
	notes int // how many operands have been given a key
}

func indexOfToken(tokens []pythonToken, text string) int {
	return slices.IndexFunc(tokens, func(t pythonToken) bool { return t.text == text })
}

func cutTokens(tokens []pythonToken, separator string) (before, after []pythonToken) {
	at := indexOfToken(tokens, separator)
	if at < 0 {
		return tokens, nil
	}
	return tokens[:at], tokens[at+1:]
}

func (p *pythonInstrumenter) statement(tokens []pythonToken) {
	_, assertion := cutTokens(tokens, "assert")
	condition, message := cutTokens(assertion, ",")
	bare := condition
	for len(bare) == 1 && bare[0].text == "(" {
		bare = bare[0].inner
	}
	sides := sidesOf(bare)
	if sides == nil {
		p.noteCondition(condition)
		return
	}
	key := p.notes
	for _, side := range sides {
		p.insert(side[0].start, fmt.Sprintf("__gavel_note__(%d, ", p.notes))
		p.notes++
		p.insert(side[len(side)-1].end, ")")
	}
	if len(message) == 0 {
		p.insert(condition[len(condition)-1].end, fmt.Sprintf(", __gavel_sides__(%d)", key))
		return
	}
	p.insert(message[0].start, fmt.Sprintf("__gavel_sides__(%d, ", key))
	p.insert(message[len(message)-1].end, ")")
}

// noteCondition shows which functions have an assertion that can pass, and whether that has run.
func (p *pythonInstrumenter) noteCondition(condition []pythonToken) {
	isVariable := len(condition) == 1 && !text.Pattern(`\A(?:\d|["']|(?:True|False|None)\z)`).MatchString(condition[0].text)
	if len(condition) > 1 || isVariable {
		p.insert(condition[0].start, " __gavel_note__(-1, (")
		p.insert(condition[len(condition)-1].end, "))")
	}
}

// sidesOf returns the two sides of an expression that is one comparison, or else nil.
func sidesOf(tokens []pythonToken) [][]pythonToken {
	isSeparator := func(t pythonToken) bool { return isPythonSeparator(t.text) }
	start := slices.IndexFunc(tokens, isSeparator)
	if start < 1 {
		return nil
	}
	operator, end := tokens[start].text, start+1
	if end < len(tokens) && slices.Contains([]string{"not in", "is not"}, operator+" "+tokens[end].text) {
		operator = "is"
		end++
	}
	if !isPythonComparison(operator) || end == len(tokens) || slices.ContainsFunc(tokens[end:], isSeparator) {
		return nil
	}
	return [][]pythonToken{tokens[:start], tokens[end:]}
}

func isPythonCall(tokens []pythonToken, at int) bool {
	return at > 0 && tokens[at].text == "(" && isWordByte(tokens[at-1].text[0])
}

func isPythonComparison(operator string) bool {
	return slices.Contains([]string{"==", "!=", "<", "<=", ">", ">=", "in", "is"}, operator)
}

func isPythonSeparator(token string) bool {
	switch token {
	case ",", ":", "->", "<", ">", "and", "as", "assert", "async", "elif", "else", "except", "for", "from", "if", "in", "is",
		"lambda", "not", "or", "raise", "return", "while", "with", "yield":
		return true
	}
	return strings.HasSuffix(token, "=")
}

// PythonAssertList joins some tests into one script, in which each is a case. One of several statements becomes a function.
func PythonAssertList(tests []string) (string, error) {
	var definitions, asserts strings.Builder
	for i, test := range tests {
		test = strings.TrimSpace(test)
		lines := pythonLines(test)
		switch {
		case len(lines) == 1 && lines[0][0].text == "assert":
			fmt.Fprintln(&asserts, test)
		case text.Pattern(`assert|raise`).MatchString(test):
			body := inserter{source: test}
			for _, line := range lines {
				body.insert(line[0].start-indentationOf(test, line), " ")
			}
			fmt.Fprintf(&definitions, "def _case_%d():\n%s\n", i+1, body.finish())
			fmt.Fprintf(&asserts, "assert not _case_%d()\n", i+1)
		case len(lines) == 0 || lines[0][0].text == "import" || lines[0][0].text == "from":
			fmt.Fprintln(&definitions, test)
		default:
			return "", fmt.Errorf("test %d asserts nothing, so it would always pass; write it as an assert", i+1)
		}
	}
	return definitions.String() + asserts.String(), nil
}
