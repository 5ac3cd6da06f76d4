package language

import (
	_ "embed"
	"fmt"
	"strings"
)

var javaScriptTests = Tests{Unit: javaScriptTestUnit}

//go:embed drivers/tests.cjs.in
var javaScriptTestDriver string

// javaScriptTestUnit mends the two ways in which tests would pass without checking anything:
// console.assert only prints, and the program is not the main module.
func javaScriptTestUnit(s *Support, j Joined) Unit {
	const (
		skipped = slashComments + `|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"`
		pattern = `\bconsole\.assert\b|\brequire\.main\b`
	)
	j.Tests = replaceInCode(j.Tests, skipped, pattern, func(found string, _ int) string {
		if strings.HasPrefix(found, "require") {
			return "module"
		}
		return `require("assert").ok`
	})
	j.Extension = ".cjs"
	u := s.Join(j)
	u.Script = DriverMark + ".cjs"
	u.Files[u.Script] = fmt.Appendf(nil, "%s\nrun(%q, %d);\n", javaScriptTestDriver, u.Own, u.Layout.tests().First)
	return u
}
