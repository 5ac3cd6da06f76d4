package language

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/text"
)

// instrumentPython adds to the tests the calls that drivers/gavel_tests.py describes. Each call returns
// its argument, so the tests mean what they did, and their lines keep their numbers. It is done here
// because Python's own ast module would cost each run more than most tests do.
func instrumentPython(tests string) string {
	p := pythonInstrumenter{source: tests}
	for _, line := range pythonLines(tests) {
		// The patterns of a match statement look like expressions, but cannot hold a call of ours.
		if slices.Contains([]string{"match", "case"}, line[0].text) && indexOfToken(line, ":") >= 0 {
			continue
		}
		for len(line) > 0 {
			var statement []pythonToken
			statement, line = cutTokens(line, ";")
			p.statement(statement)
		}
	}
	p.insert(len(tests), "")
	return p.out.String()
}

// withoutPythonInstruments takes those calls out of the lines that a log quotes.
func withoutPythonInstruments(log string) string {
	if !strings.Contains(log, "__gavel_") {
		return log
	}
	var plain strings.Builder
	changed := false
	for line := range strings.Lines(log) {
		// The marks below a changed line would point at the wrong columns.
		if changed && strings.Trim(line, " ^~\n") == "" {
			continue
		}
		restored := text.LinePattern(`, __gavel_sides__\(\d+\)`).ReplaceAllString(line, "")
		calls := text.LinePattern(`__gavel_vet__\(|__gavel_(?:note|sides)__\(\d+, `).FindAllStringIndex(restored, -1)
		for _, call := range slices.Backward(calls) {
			rest := restored[call[1]:]
			// The added newline tells a bracket that ends the line from one that a later line closes.
			_, end := scanPython(rest+"\n", 0, 1)
			if end <= len(rest) {
				rest = rest[:end-1] + rest[end:]
			}
			restored = restored[:call[0]] + rest
		}
		changed = restored != line
		plain.WriteString(restored)
	}
	return plain.String()
}

// A pythonInstrumenter copies a source from left to right, with insertions.
type pythonInstrumenter struct {
	source string
	copied int
	out    strings.Builder
	notes  int // how many operands have been given a key
}

func (p *pythonInstrumenter) insert(at int, text string) {
	p.out.WriteString(p.source[p.copied:at])
	p.out.WriteString(text)
	p.copied = at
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
	head, assertion := cutTokens(tokens, "assert")
	condition, message := cutTokens(assertion, ",")
	bare := condition
	for len(bare) == 1 && bare[0].text == "(" {
		bare = bare[0].inner
	}
	operands := splitOperands(bare)
	if len(operands) != 2 || !isPythonComparison(operands[0].after) || operands[0].before != "" {
		p.expressions(tokens, false)
		return
	}
	p.expressions(head, false)
	key := p.notes
	for _, side := range operands {
		p.insert(side.tokens[0].start, fmt.Sprintf("__gavel_note__(%d, ", p.notes))
		p.notes++
		p.operand(side, false)
		p.insert(side.end(), ")")
	}
	if len(message) == 0 {
		p.insert(condition[len(condition)-1].end, fmt.Sprintf(", __gavel_sides__(%d)", key))
		return
	}
	p.insert(message[0].start, fmt.Sprintf("__gavel_sides__(%d, ", key))
	p.insert(message[len(message)-1].end, ")")
}

func (p *pythonInstrumenter) expressions(tokens []pythonToken, areArguments bool) {
	for _, o := range splitOperands(tokens) {
		p.operand(o, areArguments)
	}
}

// operand has a value vetted if it is compared for equality, or if it comes from a call and goes to where it may be.
func (p *pythonInstrumenter) operand(o pythonOperand, isArgument bool) {
	last := len(o.tokens) - 1
	isEquality := func(operator string) bool { return operator == "==" || operator == "!=" }
	isCompared := isEquality(o.before) || isEquality(o.after) || o.after == "in"
	mayBeCompared := isArgument || o.before == "in"
	isResultAtRisk := mayBeCompared && isPythonCall(o.tokens, last)
	vetted := isCompared || isResultAtRisk
	if vetted {
		p.insert(o.tokens[0].start, "__gavel_vet__(")
	}
	for i, t := range o.tokens {
		isAttribute := i > 0 && o.tokens[i-1].text == "."
		if t.text == "__name__" && !isAttribute && o.after != "=" {
			// Tests that wait to be the main program would otherwise pass without running.
			p.insert(t.start, `"__main__"`)
			p.copied = t.end
		}
		p.expressions(t.inner, isPythonCall(o.tokens, i))
	}
	if vetted {
		p.insert(o.end(), ")")
	}
}

func isPythonCall(tokens []pythonToken, at int) bool {
	return at > 0 && tokens[at].text == "(" && isWordByte(tokens[at-1].text[0])
}

// A pythonOperand is a run of tokens that binds more tightly than a comparison, with the separators around it.
type pythonOperand struct {
	tokens        []pythonToken
	before, after string
}

func (o pythonOperand) end() int { return o.tokens[len(o.tokens)-1].end }

// splitOperands gives "not in" as "in", "is not" as "is", and the "in" of a loop as "for".
func splitOperands(tokens []pythonToken) []pythonOperand {
	var operands []pythonOperand
	before := ""
	start := 0
	inLoopHead := false
	for i, t := range tokens {
		separator := t.text
		unpacks := i == start && slices.Contains([]string{"*", "**"}, separator)
		if !unpacks && !isPythonSeparator(separator) {
			continue
		}
		switch {
		case separator == "for":
			inLoopHead = true
		case separator == "in" && inLoopHead:
			separator = "for"
			inLoopHead = false
		case separator == "not" && i+1 < len(tokens) && tokens[i+1].text == "in":
			separator = "in"
		case separator == "not" && before == "is" && i == start:
			separator = "is"
		}
		if i > start {
			operands = append(operands, pythonOperand{tokens[start:i], before, separator})
		}
		before = separator
		start = i + 1
	}
	if start < len(tokens) {
		operands = append(operands, pythonOperand{tokens[start:], before, ""})
	}
	return operands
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
