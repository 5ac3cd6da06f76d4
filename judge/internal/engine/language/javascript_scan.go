package language

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/text"
)

// A javaScriptCode is a source with spaces for its comments and for what its literals hold, so that it can be searched.
// Names of the module assert stay. Anything is accepted: finding faults is left to Node.
type javaScriptCode struct {
	text  string
	after map[int]int // by the offset of each opening bracket, the one after its partner
}

func readJavaScriptCode(source string) *javaScriptCode {
	const (
		template = "`(?s:\\\\.|\\$\\{(?:[^{}`]|`[^`]*`)*\\}|[^`\\\\])*`"
		quoted   = `'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|` + template
		item     = `\\.|\[(?:\\.|[^\]\\\n])*\]`
		regular  = `/(?:` + item + `|[^/\\\[\n])+/`
		// After anything else, a slash divides.
		beforeRegular = `(?:[(,=:\[!&|?{;>]|\breturn)\z`
		isAssert      = `\A.(?:node:)?assert(?:/strict)?.\z`
	)
	c := &javaScriptCode{after: map[int]int{}}
	code := []byte(source)
	matchAt := func(pattern string, at int) string {
		return text.Pattern(`\A(?:` + pattern + `)`).FindString(source[at:])
	}
	blank := func(start, end int) { copy(code[start:], strings.Repeat(" ", end-start)) }
	var open []int
	for at := 0; at < len(source); at++ {
		literal := ""
		switch source[at] {
		case '(', '[', '{':
			open = append(open, at)
			c.after[at] = len(source)
		case ')', ']', '}':
			// The tests may close what the solution left open.
			if len(open) > 0 {
				c.after[open[len(open)-1]] = at + 1
				open = open[:len(open)-1]
			}
		case '\'', '"', '`':
			literal = matchAt(quoted, at)
		case '/':
			if comment := matchAt(slashComments, at); comment != "" {
				blank(at, at+len(comment))
				at += len(comment) - 1
			} else if text.Pattern(beforeRegular).MatchString(strings.TrimSpace(string(code[max(0, at-80):at]))) {
				literal = matchAt(regular, at)
			}
		}
		if literal != "" && !text.Pattern(isAssert).MatchString(literal) {
			blank(at+1, at+len(literal)-1)
		}
		at += max(0, len(literal)-1)
	}
	c.text = string(code)
	return c
}

// endOfExpression gives the offset of the first closing bracket, or of the first of some other bytes, that is in no inner bracket.
func (c *javaScriptCode) endOfExpression(at int, enders string) int {
	for at < len(c.text) && strings.IndexByte(enders+")]}", c.text[at]) < 0 {
		if strings.IndexByte("([{", c.text[at]) >= 0 {
			at = c.after[at]
		} else {
			at++
		}
	}
	return at
}

// skip gives the offset after what a pattern matches at an offset, and whether it does match.
func (c *javaScriptCode) skip(pattern string, at int) (int, bool) {
	m := text.Pattern(`\A(?:` + pattern + `)`).FindStringIndex(c.text[at:])
	if m == nil {
		return at, false
	}
	return at + m[1], true
}

// A javaScriptFunction is the body of a function or an arrow.
type javaScriptFunction struct {
	start, end int
	hasBraces  bool
}

// holds reports whether one of some sorted offsets is in the body.
func (f javaScriptFunction) holds(offsets []int) bool {
	next, _ := slices.BinarySearch(offsets, f.start)
	return next < len(offsets) && offsets[next] < f.end
}

// functionAt reads the function that starts at an offset, if one does.
func (c *javaScriptCode) functionAt(at int) (f javaScriptFunction, isFunction bool) {
	at, _ = c.skip(`\s*(?:async\b\s*)?`, at)
	at, hasKeyword := c.skip(`function\b[\s*]*`, at)
	at, _ = c.skip(`[\w$]*\s*`, at)
	if strings.HasPrefix(c.text[at:], "(") {
		at = c.after[at]
	}
	at, hasArrow := c.skip(`\s*=>\s*`, at)
	brace, hasBraces := c.skip(`\s*\{`, at)
	switch {
	case !hasKeyword && !hasArrow:
		return f, false
	case hasBraces:
		// Nothing may go before "use strict".
		start, hasDirective := c.skip(`\s*['"] *['"][ \t\r]*[;\n]`, brace)
		if hasDirective {
			start--
		}
		return javaScriptFunction{start: start, end: c.after[brace-1], hasBraces: true}, true
	}
	return javaScriptFunction{start: at, end: c.endOfExpression(at, ",;\n")}, hasArrow
}

// declaredFunctions gives the functions that have a name. Of several with one name it gives none, since it knows no scopes.
func (c *javaScriptCode) declaredFunctions() map[string]javaScriptFunction {
	declared := map[string]javaScriptFunction{}
	for _, m := range text.Pattern(`\bfunction[\s*]+([\w$]+)|\b(?:const|let|var)\s+([\w$]+)\s*=`).FindAllStringSubmatchIndex(c.text, -1) {
		name, start := c.text[max(m[2], m[4]):max(m[3], m[5])], m[1]
		if m[2] >= 0 {
			start = m[0]
		}
		f, isFunction := c.functionAt(start)
		if _, isTaken := declared[name]; isTaken || !isFunction {
			f = javaScriptFunction{}
		}
		declared[name] = f
	}
	return declared
}

type javaScriptArgument struct {
	callee     string // such as f or a.b.c
	start, end int
	outerStart int // of the object literal that holds it, or else its own
}

// arguments lists in order what is passed to each function that is called by a plain name or path. The values of an
// object literal count as arguments.
func (c *javaScriptCode) arguments() (arguments []javaScriptArgument) {
	const keywords = `\A(?:async|await|case|catch|delete|do|else|eval|for|function|if|import|in|instanceof|new|of|return|super|switch|` +
		`throw|typeof|void|while|with|yield)(?:\.|\z)`
	var addList func(callee string, open, outerStart int)
	addList = func(callee string, open, outerStart int) {
		for at := open + 1; at < c.after[open]-1; at++ {
			start, _ := c.skip(`\s*(?:[\w$]+\s*:\s*)?`, at)
			at = c.endOfExpression(start, ",")
			isShorthand := c.text[open] == '{' && !strings.HasSuffix(strings.TrimSpace(c.text[open:start]), ":")
			if strings.HasPrefix(c.text[start:], "{") {
				addList(callee, start, cmp.Or(outerStart, start))
			} else if !isShorthand {
				arguments = append(arguments, javaScriptArgument{callee, start, at, cmp.Or(outerStart, start)})
			}
		}
	}
	for open := range c.after {
		before := c.text[:open]
		callee := before[len(strings.TrimRightFunc(before, isInJavaScriptPath)):]
		if c.text[open] != '(' || !text.Pattern(`\A[A-Za-z_$][\w$]*(?:\.[\w$]+)*\z`).MatchString(callee) {
			continue
		}
		_, isDefinition := c.skip(`\s*(?:\{|=>)`, c.after[open])
		// A path that follows a dot and some space is only the end of a longer one.
		isCutOff := strings.HasSuffix(strings.TrimSpace(before[:open-len(callee)]), ".")
		if !isDefinition && !isCutOff && !text.Pattern(keywords).MatchString(callee) {
			addList(callee, open, 0)
		}
	}
	slices.SortFunc(arguments, func(a, b javaScriptArgument) int { return a.start - b.start })
	return arguments
}

func isInJavaScriptPath(r rune) bool {
	return r > 127 || isWordByte(byte(r)) || strings.ContainsRune("$.#", r)
}
