package language

import (
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/text"
)

// OnlyDefines reports whether tests that are run as a script call and assert nothing outside their definitions.
// Such tests are written for a runner that finds them by name, and would pass any solution here.
func (s *Support) OnlyDefines(tests string) bool {
	switch s.Syntax {
	case "python":
		return planPythonTests(tests, pythonLines(tests)).runner == "script" && pythonOnlyDefines(tests)
	case "javascript":
		return javaScriptOnlyDefines(tests)
	}
	return false
}

func pythonOnlyDefines(tests string) bool {
	definition := -1 // the indentation of the definition that the line is in
	for _, line := range pythonLines(tests) {
		indentation := indentationOf(tests, line)
		if definition >= 0 && indentation > definition {
			continue
		}
		definition = -1
		if line[0].text == "class" || line[0].text == "@" || indexOfToken(line, "def") >= 0 {
			definition = indentation
		} else if pythonActs(line) {
			return false
		}
	}
	return true
}

// pythonActs reports whether some tokens assert, raise or call.
func pythonActs(tokens []pythonToken) bool {
	for i, t := range tokens {
		if t.text == "assert" || t.text == "raise" || pythonActs(t.inner) {
			return true
		}
		if t.text != "(" || i == 0 {
			continue
		}
		before := tokens[i-1].text
		callsName := isPythonCall(tokens, i) && before != "import" && !isPythonSeparator(before)
		if callsName || slices.Contains([]string{"(", "["}, before) {
			return true
		}
	}
	return false
}

func javaScriptOnlyDefines(tests string) bool {
	const definitions = `\bfunction\b[^(]*\(\)\s*\{\}|\bclass\b[^{]*\{\}|(?:\(\)\s*)?=>\s*[^\n;,]*|` +
		`\brequire\s*\(\)|(?:\b(?:const|let|var)|=)\s*\{\}`
	// The outline is the source without its comments, its strings and whatever is inside brackets.
	var outline strings.Builder
	depth := 0
	for _, c := range readJavaScriptCode(tests).text {
		if strings.ContainsRune(")]}", c) {
			depth = max(0, depth-1) // The tests may close what the solution left open.
		}
		if depth == 0 {
			outline.WriteRune(c)
		}
		if strings.ContainsRune("([{", c) {
			depth++
		}
	}
	rest := text.LinePattern(definitions).ReplaceAllString(outline.String(), " ")
	// A bracket left open was in a regular expression, and hides what follows it.
	return depth == 0 && !text.LinePattern(`[({]|\bthrow\b`).MatchString(rest)
}
