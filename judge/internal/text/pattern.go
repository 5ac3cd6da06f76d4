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
