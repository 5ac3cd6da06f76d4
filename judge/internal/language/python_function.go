package language

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/gavel/gavel/judge/internal/crash"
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
		seesModule = `\b(?:eval|exec|globals|locals|vars|dir|pickle|multiprocessing|concurrent|__main__|modules)\b|` +
			`^[ \t]+from\s.*\bimport\s*\*|\r[^\n]|\f`
		starImport = `^from[ \t]+[\w.]+[ \t]+import[ \t]*\*[ \t]*\r?$`
	)
	code := crash.Pattern(pythonSkipped).ReplaceAllString(j.Solution, "''")
	if !crash.Pattern(loop).MatchString(code) || crash.Pattern(seesModule).MatchString(code) {
		return
	}
	j.Solution = replaceInCode(j.Solution, pythonSkipped, starImport, func(found string, _ int) string {
		j.Prefix += found + "\n"
		return ""
	})
	var body strings.Builder
	names := map[string]bool{}
	var globals []string
	copied := 0
	for _, line := range pythonLines(j.Solution) {
		start := strings.LastIndexByte(j.Solution[:line[0].start], '\n') + 1
		body.WriteString(j.Solution[copied:start] + " ")
		copied = start
		collectPythonNames(line, names)
	}
	for _, statement := range crash.FindAll(`\bglobal[ \t]+([\pL\pN_, \t]+)`, code) {
		globals = append(globals, strings.Fields(strings.ReplaceAll(statement[1], ",", " "))...)
	}
	j.Prefix += "def gavel_main(gavel_known={**vars(__builtins__), **globals()}):\n"
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if slices.Contains(globals, name) {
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
