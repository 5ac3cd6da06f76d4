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

// PythonFunctions lists the functions that a source defines at its top level.
func PythonFunctions(source string) (names []string) {
	for _, match := range text.FindAll(`^def[ \t]+(\w+)`, source) {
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

// planPythonTests chooses the runner, and finds the cases: the tests that it would run, or else a closing list of asserts.
func planPythonTests(source string, lines [][]pythonToken) (file pythonTestFile) {
	var functions, methods []string
	class := "" // that the line is in, if it may hold tests
	bodyIndentation, asserts := 0, 0
	isList, isFixture, hasTestCase, hasPlainClass := true, false, false, false
	for _, line := range lines {
		indentation := indentationOf(source, line)
		function := definedBy("def", line)
		isTest := strings.HasPrefix(function, "test") && !isFixture
		written := source[line[0].start:line[len(line)-1].end]
		isFixture = line[0].text == "@" && strings.Contains(written, "fixture")
		isImport := line[0].text == "import" || line[0].text == "from"
		if isImport && len(line) > 1 {
			file.imports = append(file.imports, line[1].text)
		}
		if indentation > 0 {
			bodyIndentation = cmp.Or(bodyIndentation, indentation)
			if isTest && class != "" && indentation == bodyIndentation {
				methods = append(methods, class+"."+function)
				functions = append(functions, class+"."+function)
			}
			continue
		}
		class = definedBy("class", line)
		bodyIndentation = 0
		switch {
		case class != "" && strings.Contains(written, "TestCase") && line[2].text == "(":
			hasTestCase = true
		case strings.HasPrefix(class, "Test") && line[2].text == ":":
			hasPlainClass = true
		case class != "" && line[2].text != "(":
			class = ""
		case isTest:
			functions = append(functions, function)
		}
		if line[0].text == "assert" {
			asserts++
		} else if asserts > 0 {
			isList = false
		}
	}
	// A script calls its own functions, whatever they are called.
	isLeftToRunner := func(name string) bool {
		return !slices.ContainsFunc(lines, func(line []pythonToken) bool { return definedBy("def", line) != name && hasToken(line, name) })
	}
	usesPytest := slices.Contains(file.imports, "pytest")
	onlyMethods := len(methods) == len(functions)
	switch {
	case len(methods) > 0 && onlyMethods && hasTestCase && !hasPlainClass && !usesPytest:
		file.runner = "unittest"
		file.cases = slices.Compact(slices.Sorted(slices.Values(methods)))
	case len(methods) > 0, usesPytest && len(functions) > 0, slices.ContainsFunc(functions, isLeftToRunner):
		file.runner = "pytest"
		for _, name := range functions {
			if !slices.Contains(file.cases, name) {
				file.cases = append(file.cases, name)
			}
		}
	case isList && asserts > 1:
		file.runner = "script"
		for i := range asserts {
			file.cases = append(file.cases, "assert/"+strconv.Itoa(i+1))
		}
	default:
		file.runner = "script"
		file.cases = []string{model.WholeTests}
	}
	return file
}

func hasToken(tokens []pythonToken, text string) bool {
	return slices.ContainsFunc(tokens, func(t pythonToken) bool { return t.text == text || hasToken(t.inner, text) })
}

// PythonUsesNetwork reports whether a source imports a module whose purpose is to reach other machines.
func PythonUsesNetwork(source string) bool {
	return text.LinePattern(`^[ \t]*(?:import|from) +(?:socket|urllib\.request|http\.client|requests|smtplib|ftplib)\b`).MatchString(source)
}
