package importer

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// programRoles gives the manifest's key for the usual names of checkers, interactors and graders.
var programRoles = map[string]string{
	"check": "checker", "checker": "checker", "chk": "checker", "spj": "checker", "cor": "checker", "correttore": "checker",
	"output_validator": "checker", "output_validators": "checker",
	"interactor": "interactor", "interact": "interactor", "manager": "interactor",
	"grader": "grader", "implementer": "grader",
}

// unusedPrograms names the checkers, interactors and graders in a folder, and says how
// to use each. inProject gives the path that a file will have, or "" if it is not taken.
func unusedPrograms(p place, inProject func(place) string) (notes []string) {
	children, _ := p.children()
	for _, child := range children {
		stem, extension, _ := strings.Cut(strings.ToLower(path.Base(child.name)), ".")
		role := programRoles[stem]
		if role == "" || slices.Contains(strings.Fields("in ans out expected a in.txt out.txt jsonl h hpp"), extension) {
			continue
		}
		// A folder such as check/ may only hold the program.
		if inner := unusedPrograms(child, inProject); len(inner) > 0 && !strings.HasPrefix(stem, "output_validator") {
			notes = append(notes, inner...)
			continue
		}
		effect := "is not run, and output is compared with the answer"
		if role == "grader" {
			effect = "is not built with the solutions"
		}
		name := strings.TrimPrefix(child.name, p.name+"/")
		notes = append(notes, fmt.Sprintf("%s %s; %s", name, effect, programAdvice(role, inProject(child))))
	}
	return notes
}

// programAdvice leaves the convention to the user. Under the
// wrong one, a checker may accept every output.
func programAdvice(role string, file string) string {
	start := "to use it, give the problem"
	if file == "" {
		start = "to use it, copy it into the project, and give the problem"
		file = "PATH"
	}
	key := func(convention string) string { return fmt.Sprintf("`%s: {%s: %s}`", role, convention, file) }
	if role == "grader" {
		return fmt.Sprintf("%s `grader: [%s]`, with its headers in the list too", start, file)
	}
	choices := []string{
		key("testlib") + " if it is written with testlib and exits 1 for a wrong answer",
		key("icpc") + " if it exits 42 or 43",
	}
	if role == "checker" {
		choices = append(choices, key("cms")+" if it takes INPUT ANSWER OUTPUT and prints a score from 0 to 1")
	}
	return start + " " + strings.Join(choices, ", or ") + "; any other kind must be rewritten"
}
