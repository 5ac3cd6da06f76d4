package language

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/gavel/gavel/judge/internal/text"
)

// markExpectedValues finds where some tests compare the result of a call with a value that they work out after it, as in
// sort(xs) == sorted(xs). It wraps both for drivers/gavel_proof.py, which sees whether the solution has changed that value.
func markExpectedValues(tests string) string {
	finder := expectedFinder{marked: map[[2]int]*pythonExpression{}}
	scopes := []*pythonScope{{indentation: -1}}
	for _, line := range pythonLines(tests) {
		indentation := indentationOf(tests, line)
		scopes = slices.DeleteFunc(scopes, func(s *pythonScope) bool { return s.indentation >= indentation })
		if definedBy("def", line) != "" {
			scopes = append(scopes, &pythonScope{indentation: indentation})
			_, line = cutTokens(line, ":")
		}
		finder.pythonScope = scopes[len(scopes)-1]
		for len(line) > 0 {
			var statement []pythonToken
			statement, line = cutTokens(line, ";")
			finder.statement(statement)
		}
	}
	return finder.wrap(tests)
}

type pythonScope struct {
	indentation int
	assigned    map[string]*pythonExpression // the last to each variable
}

type pythonExpression struct {
	tokens     []pythonToken
	start, end int
	calls      []*pythonExpression // those with a call from which its value comes, which may include itself
	names      []string            // of its variables, sorted
	isComputed bool
	isResult   bool
	results    []int // the starts of the results for which it is the expected value
}

func (e *pythonExpression) sharesVariable(other *pythonExpression) bool {
	return slices.ContainsFunc(e.names, func(name string) bool {
		_, isFound := slices.BinarySearch(other.names, name)
		return isFound && name != "self"
	})
}

type expectedFinder struct {
	*pythonScope
	marked map[[2]int]*pythonExpression // by their starts and ends
}

func (f *expectedFinder) statement(tokens []pythonToken) {
	if len(tokens) == 0 {
		return
	}
	if tokens[0].text == "match" && tokens[len(tokens)-1].text == ":" {
		return // This keyword would be taken for a part of the first operand.
	}
	// A condition usually leads to a failure, so it says what an assertion would deny.
	operator := "=="
	if tokens[0].text == "if" && indexOfToken(tokens, "assert") < 0 && indexOfToken(tokens, "not") < 0 {
		operator = "!="
	}
	f.findComparisons(tokens, operator)
	targets, value := cutTokens(tokens, "=")
	if len(value) == 0 || indexOfToken(value, "=") >= 0 {
		return
	}
	if f.assigned == nil {
		f.assigned = map[string]*pythonExpression{}
	}
	names := variablesIn(targets, false)
	values, separators := splitOperands(value)
	isPairwise := len(values) == len(names) && !slices.ContainsFunc(separators, func(s string) bool { return s != "," })
	assigned := f.expression(value)
	for i, name := range names {
		if isPairwise && len(names) > 1 && len(values[i]) > 0 {
			assigned = f.expression(values[i])
		}
		f.assigned[name] = assigned
	}
}

// findComparisons looks for an operator, for abs(a - b), and for a call of a function whose name says that it compares.
func (f *expectedFinder) findComparisons(tokens []pythonToken, operator string) {
	operands, separators := splitOperands(tokens)
	for i, separator := range separators {
		if separator == operator {
			f.compare(operands[i], operands[i+1])
		}
	}
	for i, t := range tokens {
		f.findComparisons(t.inner, operator)
		if !isPythonCall(tokens, i) {
			continue
		}
		name := strings.ToLower(tokens[i-1].text)
		isInName := func(word string) bool { return strings.Contains(name, word) }
		isEquality := slices.ContainsFunc([]string{"equal", "close", "same", "check", "assertion"}, isInName)
		isLooser := slices.ContainsFunc([]string{"not", "less", "greater", "count"}, isInName)
		arguments, between := splitOperands(t.inner)
		switch {
		case name == "abs" && len(between) == 0 && isOneDifference(t.inner):
			f.compare(cutTokens(t.inner, "-"))
		case isEquality && !isLooser && len(between) > 0 && between[0] == ",":
			if len(between) == 1 || between[1] == "," {
				f.compare(arguments[0], arguments[1])
			}
		}
	}
}

// isOneDifference reports whether tokens are a subtraction, with no other operator that binds as loosely.
func isOneDifference(tokens []pythonToken) bool {
	left, right := cutTokens(tokens, "-")
	isLoose := func(t pythonToken) bool {
		return slices.Contains([]string{"+", "-", "&", "|", "^", "<<", ">>"}, t.text)
	}
	if len(left) == 0 || slices.ContainsFunc(left, isLoose) || slices.ContainsFunc(right, isLoose) {
		return false
	}
	last := left[len(left)-1].text
	endsOperand := isWordByte(last[0]) || last == "(" || last == "["
	return endsOperand && !text.Pattern(`\A(?:\d[\d_]*)?[eE]\z`).MatchString(last) // as in 1e-3
}

// splitOperands cuts tokens at each operator or keyword that binds no tighter than a comparison.
func splitOperands(tokens []pythonToken) (operands [][]pythonToken, separators []string) {
	start := 0
	for i, t := range tokens {
		if isPythonSeparator(t.text) {
			operands = append(operands, tokens[start:i])
			separators = append(separators, t.text)
			start = i + 1
		}
	}
	return append(operands, tokens[start:]), separators
}

func (f *expectedFinder) compare(left, right []pythonToken) {
	if len(left) == 0 || len(right) == 0 {
		return
	}
	a, b := f.expression(left), f.expression(right)
	for _, pair := range [][2]*pythonExpression{{a, b}, {b, a}} {
		got, expected := pair[0], pair[1]
		if names := variablesIn(expected.tokens, false); len(names) == 1 && !expected.isComputed {
			expected = cmp.Or(f.assigned[names[0]], expected)
		}
		// A test that only reads an argument, or a part of it, may well be there to check the change.
		if !expected.isComputed {
			continue
		}
		for _, call := range got.calls {
			followsCall := call.end <= expected.start && !slices.Contains(expected.calls, call)
			if followsCall && slices.ContainsFunc(call.calls, expected.sharesVariable) {
				f.mark(call).isResult = true
				f.mark(expected).results = append(f.mark(expected).results, call.start)
			}
		}
	}
}

func (f *expectedFinder) mark(e *pythonExpression) *pythonExpression {
	place := [2]int{e.start, e.end}
	f.marked[place] = cmp.Or(f.marked[place], e)
	return f.marked[place]
}

func (f *expectedFinder) expression(tokens []pythonToken) *pythonExpression {
	const mostCalls = 16
	e := &pythonExpression{tokens: tokens, start: tokens[0].start, end: tokens[len(tokens)-1].end}
	e.names = slices.Compact(slices.Sorted(slices.Values(variablesIn(tokens, true))))
	if len(e.names) == 0 || strings.HasPrefix(tokens[0].text, "*") {
		return e
	}
	e.isComputed = computes(tokens)
	if anyToken(tokens, isPythonCall) {
		e.calls = append(e.calls, e)
	}
	for _, name := range e.names {
		if earlier := f.assigned[name]; earlier != nil && len(e.calls) < mostCalls {
			e.calls = append(e.calls, earlier.calls[:min(mostCalls, len(earlier.calls))]...)
		}
	}
	return e
}

// computes reports whether an expression calls, slices, searches, loops or does arithmetic, and so does more than read a value.
func computes(tokens []pythonToken) bool {
	return anyToken(tokens, func(tokens []pythonToken, at int) bool {
		isOperator := at > 0 && strings.IndexByte("+-*/%&|^", tokens[at].text[0]) >= 0
		isSlice := tokens[at].text == "[" && indexOfToken(tokens[at].inner, ":") >= 0
		isCall := isPythonCall(tokens, at) && tokens[at-1].text != "approx" && tokens[at-1].text != "get"
		return isOperator || isSlice || isCall || tokens[at].text == "in"
	})
}

// variablesIn lists the variables that tokens have, such as xs and self.xs. With owners, the second gives self too.
func variablesIn(tokens []pythonToken, withOwners bool) (names []string) {
	path := ""
	for i, t := range tokens {
		names = append(names, variablesIn(t.inner, withOwners)...)
		next := ""
		if i+1 < len(tokens) {
			next = tokens[i+1].text
		}
		isConstant := unicode.IsDigit(rune(t.text[0])) || slices.Contains([]string{"True", "False", "None"}, t.text)
		if !isWordByte(t.text[0]) || isConstant || isPythonSeparator(t.text) {
			continue
		}
		path += t.text
		isOwner := next == "."
		if isOwner && withOwners {
			names = append(names, path)
		}
		if isOwner {
			path += "."
			continue
		}
		if next != "(" && next != "=" {
			names = append(names, path)
		}
		path = ""
	}
	return names
}

func (f *expectedFinder) wrap(tests string) string {
	out := inserter{source: tests}
	var open []*pythonExpression
	closeUpTo := func(at int) {
		for len(open) > 0 && open[len(open)-1].end <= at {
			out.insert(open[len(open)-1].end, "))")
			open = open[:len(open)-1]
		}
	}
	outerFirst := func(a, b *pythonExpression) int { return cmp.Or(a.start-b.start, b.end-a.end) }
	for _, e := range slices.SortedFunc(maps.Values(f.marked), outerFirst) {
		closeUpTo(e.start)
		// A space before the first word of a line would be an indentation.
		if e.start > 0 && isWordByte(tests[e.start-1]) {
			out.insert(e.start, " ")
		}
		if e.isResult {
			out.insert(e.start, fmt.Sprintf("__gavel_result__(%d, __gavel_calls__(), (", e.start))
			open = append(open, e)
		}
		if e.results != nil {
			keys := strings.ReplaceAll(fmt.Sprint(slices.Compact(e.results)), " ", ", ")
			out.insert(e.start, fmt.Sprintf("__gavel_expected__(__gavel_unchanged__(%s, %q), (", keys, "("+tests[e.start:e.end]+")"))
			open = append(open, e)
		}
	}
	closeUpTo(len(tests))
	return out.finish()
}
