package language

import (
	_ "embed"
	"strconv"
	"strings"
)

var rustTests = Tests{Unit: rustTestUnit, Entry: rustMain, EntryName: "a function main", FitWhole: fitWholeRust}

func fitWholeRust(j *Joined, _ string) { setMainAside(j, "fn") }

const rustMain = `\bfn[ \t]+main[ \t]*\(`

//go:embed drivers/tests.rs.in
var rustTestDriver string

// rustTestUnit puts the driver's main in place of the tests' own. It names their assertions
// in full, since a macro of the solution's would take the short name.
func rustTestUnit(s *Support, j Joined) Unit {
	const assertion = `(?:\b(?:std|core)::|::)*\bassert(?:_eq|_ne)?!`
	j.Tests = replaceInCode(j.Tests, slashComments+"|"+quotedText, rustMain+"|"+assertion, func(found string, _ int) string {
		switch {
		case strings.HasPrefix(found, "fn"):
			return "fn gavel_tests("
		case strings.HasPrefix(found, "assert"):
			return "::std::" + found
		}
		return found
	})
	u := s.Join(j)
	driver := strings.ReplaceAll(rustTestDriver, "$FIRST_LINE", strconv.Itoa(u.Layout.tests().First))
	u.Files[u.Own] = append(u.Files[u.Own], "\n"+driver...)
	return u
}
