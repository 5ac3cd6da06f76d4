package language

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/text"
)

// markCallbacks has some tests say when they pass a function that checks something, and when that runs. The driver then sees
// whether the solution was given one that it never called.
func markCallbacks(tests string) string {
	if !strings.Contains(tests, "=>") && !strings.Contains(tests, "function") {
		return tests
	}
	const longestName = 200
	code := readJavaScriptCode(tests)
	declared := code.declaredFunctions()
	var checks []int
	marks := map[int]string{} // by their offsets
	line, counted := 1, 0
	for _, argument := range code.arguments() {
		name := "undefined"
		f, isInline := code.functionAt(argument.start)
		if !isInline {
			name, _, _ = strings.Cut(code.text[argument.start:min(argument.end, argument.start+longestName)], ".bind(")
			name = strings.TrimSpace(name)
			f = declared[name]
		}
		if f.end == 0 {
			continue
		}
		if checks == nil {
			checks = code.checks(declared)
		}
		if f.holds(checks) {
			line += strings.Count(tests[counted:argument.start], "\n")
			counted = argument.start
			// The conditional operator is the only one that takes any expression after it without brackets.
			root, _, _ := strings.Cut(argument.callee, ".")
			marks[argument.outerStart] += fmt.Sprintf(" __gavel_pass__(%s, '%s', %d, %d, %t, %s) ? 0 : ",
				root, argument.callee, f.start, line, code.returnsValue(f), name)
			// The tests may run the function's text elsewhere, where the driver is not.
			ran := fmt.Sprintf("typeof __gavel_ran__ == 'function' && __gavel_ran__(%d)", f.start)
			marks[f.start] = " " + ran + " ? 0 : "
			if f.hasBraces {
				marks[f.start] = ";" + ran + ";"
			}
		}
	}
	out := inserter{source: tests}
	for _, at := range slices.Sorted(maps.Keys(marks)) {
		out.insert(at, marks[at])
	}
	return out.finish()
}

// returnsValue reports whether a function ends by returning more than a call's result. A solution calls such a function, as it
// does a comparator, only as often as it needs to.
func (c *javaScriptCode) returnsValue(f javaScriptFunction) bool {
	m := text.Find(`\breturn\b[ \t]*([^;\s][^;\n]*?)[;\s]*\}\z`, c.text[max(f.start, f.end-200):f.end])
	return f.hasBraces && m != nil && !strings.Contains(m[1], "}") && !text.Pattern(`\A[\w$.]+\(.*\)\z`).MatchString(m[1])
}

// checks gives the sorted offsets of what a right solution is meant to reach and pass: assertions, failures under a condition,
// and calls of the functions that hold those. An assertion that always fails marks what must not be reached.
func (c *javaScriptCode) checks(declared map[string]javaScriptFunction) []int {
	const (
		alias       = `\b(?:const|let|var)\b([\w$\s{},:]+)=\s*(?:require\s*\(\s*['"](?:node:)?)?assert\b`
		call        = `(?:[\w$]+\.(assert)|([\w$]+))(?:(?:/strict)?['"]\s*\))?(?:\.[\w$]+)*\s*\(`
		mustNotRun  = `\A(?:[^(]*\b(?:fail|ifError)\s*\(|(?:assert|[^(]*\bok)\s*\(\s*(?:false|0)\s*[,)])`
		conditional = `\bif\s*\(`
		failure     = `\A\s*(?:\{[^{}]*?)?(?:\bthrow\b|[\w$.]*\b(?:fail|exit)\s*\()`
	)
	offsets := []int{}
	for _, m := range text.Pattern(conditional).FindAllStringIndex(c.text, -1) {
		if text.Pattern(failure).MatchString(c.text[c.after[m[1]-1]:]) {
			offsets = append(offsets, m[0])
		}
	}
	asserts := map[string]bool{"assert": true}
	for _, m := range text.FindAll(alias, c.text) {
		for _, name := range text.FindAll(`[\w$]+`, m[1]) {
			asserts[name[0]] = true
		}
	}
	calls := text.Pattern(call).FindAllStringSubmatchIndex(c.text, -1)
	add := func(isCheck func(name, rest string) bool) {
		for _, m := range calls {
			if isCheck(c.text[max(m[2], m[4]):max(m[3], m[5])], c.text[m[0]:]) {
				offsets = append(offsets, m[0])
			}
		}
		slices.Sort(offsets)
	}
	add(func(name, rest string) bool { return asserts[name] && !text.Pattern(mustNotRun).MatchString(rest) })
	direct := slices.Clone(offsets)
	add(func(name, _ string) bool { return declared[name].holds(direct) })
	return offsets
}
