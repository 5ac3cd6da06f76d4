package language

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/gavel/gavel/judge/internal/crash"
)

var cppTests = Tests{Unit: cppTestUnit, Entry: nativeEntry.Entry, EntryName: "a function main", FitWhole: fitWholeCPP}

func fitWholeCPP(j *Joined, _ string) {
	setMainAside(j, "int")
	j.Prefix = "#include <assert.h>\n#include <bits/stdc++.h>\n"
}

//go:embed drivers/tests.cpp.in
var cppTestDriver []byte

// cppAssert needs no declaration before it, since the tests may begin inside the solution's function.
const cppAssert = `#undef main
#undef gavel_assert
#define gavel_assert(line, ...) ((__VA_ARGS__) ? (void)0 : ` +
	`__extension__({ extern void gavel_failed(int) __asm__("gavel_failed"); gavel_failed(line); }))
`

// cppTestUnit gives the tests an assert of their own, which neither NDEBUG nor a macro of the solution's turns off.
func cppTestUnit(s *Support, j Joined) Unit {
	tests := j.Tests
	j.Tests = replaceInCode(tests, slashComments+"|"+quotedText, `\bassert[ \t]*\(`, func(_ string, at int) string {
		return fmt.Sprintf("gavel_assert(%d, ", strings.Count(tests[:at], "\n")+1)
	})
	j.beforeTests = cppAssert
	// The precompiled header serves only a source that starts with it, and these two may come in either order.
	j.Prefix = crash.Pattern(`\A(#include ?<assert\.h>\r?\n)(#include ?<bits/stdc\+\+\.h>\r?\n)`).ReplaceAllString(j.Prefix, "$2$1")
	u := s.Join(j)
	u.addSource(DriverMark+".cpp", cppTestDriver)
	u.Link = wrapMain()
	return u
}
