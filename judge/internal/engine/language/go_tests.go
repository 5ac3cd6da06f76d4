package language

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/gavel/gavel/judge/internal/text"
)

var goTests = Tests{
	Unit: goTestUnit, Entry: goTestFunction + `|\bfunc\s+main\(`, EntryName: "a function TestXxx(t *testing.T), or main",
	FitWhole: fitWholeGo,
}

func fitWholeGo(j *Joined, prompt string) {
	packageClause := text.LinePattern(`(?m)^package \w+`)
	if !packageClause.MatchString(j.Solution) {
		j.Solution = packageClause.FindString(prompt) + "\n" + j.Solution
	}
	for _, name := range []string{`"testing"`, `"fmt"`} {
		if !strings.Contains(j.Solution, name) {
			j.Solution = packageClause.ReplaceAllString(j.Solution, "$0; import "+name)
		}
	}
}

const (
	goTestFunction = `^[ \t}]*func\s+(Test\w*)\s*\(\s*\w*\s*\*\s*[\w.]*T\s*\)`
	goSkipped      = slashComments + "|" + quotedText + "|`[^`]*`"
	goPackage      = `\A((?:\s|` + slashComments + `)*)package[ \t]+[\pL\pN_]+`
)

//go:embed drivers/gotests/driver.go
var goTestDriver []byte

// goTestUnit builds an ordinary program, whose main runs the tests' own test functions and none of the solution's.
func goTestUnit(s *Support, j Joined) Unit {
	// A solution's own tests are set aside, as its main is.
	j.Solution = text.LinePattern(`^func\s+(Test\w*\s*\(\s*\w+\s+\*testing\.)`).ReplaceAllString(j.Solution, "func sample$1")
	var tests []string
	for _, m := range text.FindAll(goTestFunction, text.LinePattern(goSkipped).ReplaceAllString(j.Tests, " ")) {
		tests = append(tests, fmt.Sprintf("{Name: %q, F: %[1]s}", m[1]))
	}
	if tests == nil {
		tests = []string{fmt.Sprintf("%s.Program(mAIN)", DriverMark)}
	}
	var u Unit
	if text.LinePattern(goPackage).MatchString(j.Tests) {
		u = s.joinApart(j, "gavel_tests.go")
	} else {
		u = s.Join(j)
	}
	for name, source := range u.Files {
		u.Files[name] = renameMain(inPackageMain(source))
	}
	const main = `package main

import %[1]s "gavel/%[2]s/%[1]s"

func main() { %[1]s.Run(%[3]q, %[4]d, []%[1]s.Test{%[5]s}) }
`
	span := u.Layout.tests()
	u.addSource(DriverMark+".go", fmt.Appendf(nil, main, DriverMark, SourceDir, span.File, span.First, strings.Join(tests, ", ")))
	u.Files[DriverMark+"/driver.go"] = goTestDriver
	return u
}

func inPackageMain(source []byte) []byte {
	clause := text.LinePattern(goPackage)
	if !clause.Match(source) {
		return append([]byte("package main; "), source...)
	}
	return clause.ReplaceAll(source, []byte("${1}package main"))
}
