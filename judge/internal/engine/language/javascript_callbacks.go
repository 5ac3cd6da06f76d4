package language

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/text"
)

// markCallbacks has each callback of some tests that checks something say when it runs, since a solution could otherwise
// pass by never calling it. It returns the line of each, by the number that it gives to the driver.
func markCallbacks(tests string) (marked string, lines []int) {
	code := javaScriptCode(tests)
	functions := javaScriptFunctions(code)
	checks := javaScriptChecks(code, functions)
	uses := map[string]int{} // of each name, other than by calling it
	for _, m := range text.FindAll(`([\w$]+)(\s*[(=])?`, code) {
		if m[2] == "" {
			uses[m[1]]++
		}
	}
	out := inserter{source: tests}
	line := 1
	for _, f := range functions {
		// Whether the tests call a function of their own is not up to the solution.
		isCallback := f.name == "" || uses[f.name] > 0
		if !isCallback || !f.holds(checks) {
			continue
		}
		mark := "__gavel_ran__(%d);"
		if f.isExpression {
			// This is the only operator that takes any expression after it without brackets.
			mark = " __gavel_ran__(%d) ? 0 : "
		}
		line += strings.Count(tests[out.copied:f.start], "\n")
		out.insert(f.start, fmt.Sprintf(mark, len(lines)))
		lines = append(lines, line)
	}
	return out.finish(), lines
}

// javaScriptCode returns a source with spaces for its comments and for what its literals hold. Names of the module assert stay.
func javaScriptCode(source string) string {
	const (
		quoted   = `'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|` + "`(?s:\\\\.|[^`\\\\])*`"
		item     = `\\.|\[(?:\\.|[^\]\\\n])*\]`
		regular  = `(?:[(,=:\[!&|?{;>]|\breturn)\s*(/(?:` + item + `|[^*/\\\[\n])(?:` + item + `|[^/\\\[\n])*/)`
		isAssert = `\A.(?:node:)?assert(?:/strict)?.\z`
	)
	code := []byte(source)
	for _, m := range text.Pattern(`(`+slashComments+`)|(`+quoted+`)|`+regular).FindAllStringSubmatchIndex(source, -1) {
		start, end := m[2], m[3]
		if start < 0 {
			start, end = max(m[4], m[6])+1, m[1]-1
		}
		if m[4] < 0 || !text.Pattern(isAssert).MatchString(source[m[4]:m[5]]) {
			copy(code[start:], strings.Repeat(" ", end-start))
		}
	}
	return string(code)
}

// A javaScriptFunction is the body of a function, a method or an arrow.
type javaScriptFunction struct {
	start, end   int
	isExpression bool   // the body has no braces
	name         string // if a statement declares it
}

// holds reports whether one of some sorted offsets is in the body.
func (f *javaScriptFunction) holds(offsets []int) bool {
	next, _ := slices.BinarySearch(offsets, f.start)
	return next < len(offsets) && offsets[next] < f.end
}

// javaScriptFunctions lists the functions of what javaScriptCode returns, in the order in which their bodies start.
func javaScriptFunctions(code string) (functions []*javaScriptFunction) {
	const (
		declaration = `(?:\A|[^\s(,=:\[])\s*\b(?:async\s+)?function[\s*]+([\w$]+)|` +
			`\b(?:const|let|var)\s+([\w$]+)\s*=\s*(?:async\s*)?(?:function\b|(?:\([^()]*\)|[\w$]+)\s*=>)`
		token = `\b(?:if|for|await|while|switch|catch|with)\s*\(|=>\s*\{?|\)\s*\{|[()\[\]{},;\n]`
	)
	// A part is an open bracket, or a body that has none.
	type part struct {
		function    *javaScriptFunction
		isCondition bool
	}
	open := []part{{}}
	closeLast := func(at int) (closed part) {
		closed = open[len(open)-1]
		open = open[:max(1, len(open)-1)] // The tests may close what the solution left open.
		if closed.function != nil {
			closed.function.end = at
		}
		return closed
	}
	openFunction := func(start int, isExpression bool) {
		if !isExpression {
			// Nothing may go before "use strict".
			start += len(text.Pattern(`\A\s*['"] *['"];`).FindString(code[start:]))
		}
		f := &javaScriptFunction{start: start, end: len(code), isExpression: isExpression}
		functions = append(functions, f)
		open = append(open, part{function: f})
	}
	isInExpressionBody := func() bool { return open[len(open)-1].function != nil && open[len(open)-1].function.isExpression }
	for _, m := range text.Pattern(token).FindAllStringIndex(code, -1) {
		first, last := code[m[0]], code[m[1]-1]
		for strings.IndexByte(")]},;\n", first) >= 0 && isInExpressionBody() {
			closeLast(m[0])
		}
		switch {
		case first == '=':
			openFunction(m[1], last != '{')
		case first == ')' && last == '{':
			if closeLast(m[0]).isCondition {
				open = append(open, part{})
			} else {
				openFunction(m[1], false)
			}
		case strings.IndexByte(")]}", first) >= 0:
			closeLast(m[0])
		case strings.IndexByte("([{", last) >= 0:
			open = append(open, part{isCondition: first != last})
		}
	}
	for _, m := range text.Pattern(declaration).FindAllStringSubmatchIndex(code, -1) {
		start, end := max(m[2], m[4]), max(m[3], m[5])
		next, _ := slices.BinarySearchFunc(functions, end, func(f *javaScriptFunction, at int) int { return f.start - at })
		if next < len(functions) {
			functions[next].name = code[start:end]
		}
	}
	return functions
}

// javaScriptChecks gives the sorted offsets of what a right solution is meant to reach and pass: assertions, throws under
// a condition, and calls of functions that hold those. An assertion that always fails marks what must not be reached.
func javaScriptChecks(code string, functions []*javaScriptFunction) (offsets []int) {
	const (
		alias      = `\b(?:const|let|var)\b([\w$\s{},:]+)=\s*(?:require\s*\(\s*['"](?:node:)?)?assert\b`
		call       = `([\w$]+)(?:(?:/strict)?['"]\s*\))?(?:\.[\w$]+)*\s*\(`
		mustNotRun = `\A[^(]*(?:\b(?:fail|ifError)\s*\(|\(\s*(?:false|0)\s*[,)])`
		throw      = `\bif\b[^;]*?\bthrow\b`
		deepest    = 8 // helpers that call helpers
	)
	isCheck := map[string]bool{"assert": true}
	for _, m := range text.FindAll(alias, code) {
		for _, name := range text.FindAll(`[\w$]+`, m[1]) {
			isCheck[name[0]] = true
		}
	}
	for _, m := range text.Pattern(throw).FindAllStringIndex(code, -1) {
		offsets = append(offsets, m[1])
	}
	calls := text.Pattern(call).FindAllStringSubmatchIndex(code, -1)
	for range deepest {
		calls = slices.DeleteFunc(calls, func(m []int) bool {
			isKnown := isCheck[code[m[2]:m[3]]]
			if isKnown && !text.Pattern(mustNotRun).MatchString(code[m[0]:]) {
				offsets = append(offsets, m[0])
			}
			return isKnown
		})
		slices.Sort(offsets)
		for _, f := range functions {
			isCheck[f.name] = isCheck[f.name] || f.holds(offsets)
		}
	}
	return offsets
}
