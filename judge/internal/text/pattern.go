package text

import (
	"regexp"
	"sync"
)

var patterns sync.Map

// Pattern compiles a regular expression when it is first needed, since every launcher would pay for one in a variable.
// It keeps the result for ever, so the expression must not come from a user.
func Pattern(expression string) *regexp.Regexp {
	compiled, known := patterns.Load(expression)
	if !known {
		compiled, _ = patterns.LoadOrStore(expression, regexp.MustCompile(expression))
	}
	return compiled.(*regexp.Regexp)
}

// LinePattern is Pattern in multi-line mode.
func LinePattern(expression string) *regexp.Regexp { return Pattern("(?m)" + expression) }

// Find returns the groups of the first match of a LinePattern, or nil.
func Find(expression, s string) []string { return LinePattern(expression).FindStringSubmatch(s) }

// FindAll returns the groups of every match.
func FindAll(expression, s string) [][]string {
	return LinePattern(expression).FindAllStringSubmatch(s, -1)
}

// FindLast returns the offset and the groups of the last match. groups is nil if there is none.
func FindLast(expression, s string) (start int, groups []string) {
	all := LinePattern(expression).FindAllStringIndex(s, -1)
	if all == nil {
		return 0, nil
	}
	start = all[len(all)-1][0]
	return start, Find(expression, s[start:])
}
