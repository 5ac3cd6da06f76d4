package language

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

func indentationOf(source string, line []pythonToken) int {
	return line[0].start - strings.LastIndexByte(source[:line[0].start], '\n') - 1
}

// definedBy gives the name that a line defines with a keyword, def or class, or "".
func definedBy(keyword string, line []pythonToken) string {
	if line[0].text == "async" {
		line = line[1:]
	}
	if len(line) > 2 && line[0].text == keyword {
		return line[1].text
	}
	return ""
}

// PythonDefinitions lists the functions and classes that a source defines at its top level.
func PythonDefinitions(source string) (names []string) {
	for _, match := range text.FindAll(`^(?:def|class)[ \t]+(\w+)`, source) {
		names = append(names, match[1])
	}
	return names
}

// unfinishedFunction names the function at the end of a prefix, if that leaves its body to the solution.
func unfinishedFunction(prefix string) []string {
	for _, line := range slices.Backward(pythonLines(prefix)) {
		last := line[len(line)-1].text
		if indentationOf(prefix, line) == 0 {
			if name := cmp.Or(definedBy("def", line), definedBy("class", line)); name != "" && last == ":" {
				return []string{name}
			}
			return nil
		}
		isDocstring := len(line) <= 2 && strings.ContainsAny(last[:1], `"'`)
		isPreamble := isDocstring || definedBy("def", line) != "" || slices.Contains([]string{"import", "from", "pass", "."}, line[0].text)
		if !isPreamble {
			return nil
		}
	}
	return nil
}

// A testClass is a class of some tests. The file itself is one too, with no name.
type testClass struct {
	name        string // with those of the classes around it, and a closing dot
	indentation int
	tests       []string // with those that it inherits
	isTestCase  bool
	isCollected bool // by pytest, at least
}

// findTestClasses lists the file and its classes, each with the tests that it has.
func findTestClasses(source string, lines [][]pythonToken) []*testClass {
	classes := []*testClass{{indentation: -1, isCollected: true}}
	open := slices.Clone(classes) // The innermost is last. A function is open too, but is not listed.
	isFixture := false
	for _, line := range lines {
		indentation := indentationOf(source, line)
		open = slices.DeleteFunc(open, func(c *testClass) bool { return c.indentation >= indentation })
		outer := open[len(open)-1]
		function, class := definedBy("def", line), definedBy("class", line)
		if strings.HasPrefix(function, "test") && !isFixture && !slices.Contains(outer.tests, function) {
			outer.tests = append(outer.tests, function)
		}
		isFixture = line[0].text == "@" && hasToken(line, "fixture")
		inner := &testClass{name: outer.name + class + ".", indentation: indentation}
		if class != "" {
			inner.inherit(line[2].inner, classes)
			isTests := inner.isTestCase || strings.HasPrefix(class, "Test")
			inner.isCollected = outer.isCollected && isTests
			classes = append(classes, inner)
		}
		if function != "" || class != "" {
			open = append(open, inner)
		}
	}
	return classes
}

func (c *testClass) inherit(bases []pythonToken, earlier []*testClass) {
	for _, word := range bases {
		c.isTestCase = c.isTestCase || strings.HasSuffix(word.text, "TestCase")
		for _, base := range earlier {
			if base.name == word.text+"." {
				c.tests = append(c.tests, base.tests...)
				c.isTestCase = c.isTestCase || base.isTestCase
			}
		}
	}
}

// planPythonTests chooses the runner, and finds the cases: the tests that it would run, or else a closing list of asserts.
func planPythonTests(source string, lines [][]pythonToken) (file pythonTestFile) {
	asserts, isList := 0, true
	for _, line := range lines {
		isImport := line[0].text == "import" || line[0].text == "from"
		if isImport && len(line) > 1 {
			file.imports = append(file.imports, line[1].text)
			file.hasStar = file.hasStar || hasToken(line, "*")
		}
		if indentationOf(source, line) == 0 && line[0].text == "assert" {
			asserts++
		} else if asserts > 0 {
			isList = false
		}
	}
	classes := findTestClasses(source, lines)
	// A script calls its own functions, whatever they are called.
	isUncalled := func(name string) bool {
		return !slices.ContainsFunc(lines, func(line []pythonToken) bool { return definedBy("def", line) != name && hasCall(line, name) })
	}
	hasTestCase := false
	needsPytest := slices.ContainsFunc(classes[0].tests, isUncalled)
	for _, class := range classes {
		for _, test := range class.tests {
			if class.isCollected && !slices.Contains(file.cases, class.name+test) {
				file.cases = append(file.cases, class.name+test)
				isPlainMethod := class.name != "" && !class.isTestCase
				needsPytest = needsPytest || isPlainMethod || slices.Contains(file.imports, "pytest")
			}
		}
		hasTestCase = hasTestCase || class.isTestCase
	}
	switch {
	case needsPytest:
		file.runner = "pytest"
	case hasTestCase:
		file.runner = "unittest"
		file.cases = slices.DeleteFunc(file.cases, func(name string) bool { return !strings.Contains(name, ".") })
		slices.Sort(file.cases)
	default:
		file.runner = "script"
		file.cases = nil
		for i := 0; isList && asserts > 1 && i < asserts; i++ {
			file.cases = append(file.cases, "assert/"+strconv.Itoa(i+1))
		}
	}
	if len(file.cases) == 0 {
		file.cases = []string{model.WholeTests}
	}
	return file
}

func hasCall(tokens []pythonToken, name string) bool {
	return anyToken(tokens, func(tokens []pythonToken, at int) bool { return isPythonCall(tokens, at) && tokens[at-1].text == name })
}

func hasToken(tokens []pythonToken, text string) bool {
	return anyToken(tokens, func(tokens []pythonToken, at int) bool { return tokens[at].text == text })
}

// PythonUsesNetwork reports whether a source imports a module whose purpose is to reach other machines.
func PythonUsesNetwork(source string) bool {
	return text.LinePattern(`^[ \t]*(?:import|from) +(?:socket|urllib\.request|http\.client|requests|smtplib|ftplib)\b`).MatchString(source)
}
