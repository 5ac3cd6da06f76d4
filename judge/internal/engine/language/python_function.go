package language

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/gavel/gavel/judge/internal/text"
)

func joinPython(j *Joined) {
	hoistFutureImports(j)
	if j.InFunction {
		moveIntoFunction(j)
	}
}

// moveIntoFunction makes a solution the body of a function, whose variables Python finds over twice as fast as a
// module's. It leaves alone a solution that has no loop to gain from that, or that could tell the difference.
func moveIntoFunction(j *Joined) {
	const (
		loop       = `^(?:for|while)\b|^if\s+__name__`
		seesModule = `\b(?:eval|exec|globals|locals|vars|dir)\s*\(|\b(?:pickle|multiprocessing|concurrent|__main__|sys\.modules)\b`
		oddBreak   = `\r[^\n]|\f`
	)
	code := text.LinePattern(pythonSkipped).ReplaceAllString(j.Solution, "''")
	if !text.LinePattern(loop).MatchString(code) || text.LinePattern(seesModule+"|"+oddBreak).MatchString(code) {
		return
	}
	// A function cannot import *, so the opening imports stay in the module.
	lines := pythonLines(j.Solution)
	copied := 0
	for len(lines) > 0 && slices.Contains([]string{"import", "from"}, lines[0][0].text) {
		copied = lines[0][len(lines[0])-1].end
		lines = lines[1:]
	}
	j.Prefix += j.Solution[:copied] + "\ndef gavel_main(gavel_known={**vars(__builtins__), **globals()}):\n"
	var body strings.Builder
	body.WriteString(strings.Repeat("\n", strings.Count(j.Solution[:copied], "\n")))
	names := map[string]bool{}
	globals := map[string]bool{}
	classBody := -1 // the indentation of the statements of the class that the line is in
	for i, line := range lines {
		start := strings.LastIndexByte(j.Solution[:line[0].start], '\n') + 1
		body.WriteString(j.Solution[copied:start] + " ")
		copied = start
		collectPythonNames(line, names)
		indentation := line[0].start - start
		if i > 0 && lines[i-1][0].text == "class" {
			classBody = indentation
		} else if indentation < classBody {
			classBody = -1
		}
		// The statements of a class look for a name that they also assign in the module, and never in a function.
		isOfClass := line[0].text == "class" || indentation == classBody
		if isOfClass && indexOfToken(line, "=") >= 0 {
			collectPythonNames(line, globals)
		}
		if _, declared := cutTokens(line, "global"); declared != nil {
			collectPythonNames(declared, globals)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if globals[name] {
			j.Prefix += " global " + name + "\n"
		} else {
			// A module that assigns to a name such as sum still sees the built-in one until then.
			j.Prefix += fmt.Sprintf(" if %q in gavel_known: %[1]s = gavel_known[%[1]q]\n", name)
		}
	}
	j.Solution = body.String() + j.Solution[copied:] + "\n\ngavel_main()\n"
}

// collectPythonNames adds the variables that some tokens mention.
func collectPythonNames(tokens []pythonToken, names map[string]bool) {
	keywords := slices.DeleteFunc(strings.Fields(pythonSpelling.Reserved), func(word string) bool { return word == "self" })
	for i, t := range tokens {
		isWord := isWordByte(t.text[0]) && !unicode.IsDigit(rune(t.text[0]))
		isAttribute := i > 0 && tokens[i-1].text == "."
		if isWord && !isAttribute && !strings.HasPrefix(t.text, "__") && !slices.Contains(keywords, t.text) {
			names[t.text] = true
		}
		collectPythonNames(t.inner, names)
	}
}
