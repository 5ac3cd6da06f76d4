package importer

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// programRoles gives the manifest's key for the usual names of checkers and interactors.
var programRoles = map[string]string{
	"check": "checker", "checker": "checker", "chk": "checker", "spj": "checker", "cor": "checker", "correttore": "checker",
	"output_validator": "checker", "output_validators": "checker",
	"interactor": "interactor", "interact": "interactor", "manager": "interactor",
}

// unusedPrograms names the checkers and interactors in a folder, and says how to
// use each. inProject gives the path that a file will have, or "" if it is not taken.
func unusedPrograms(p place, format *foreignFormat, inProject func(place) string) (notes []string) {
	children, _ := p.children()
	for _, child := range children {
		stem, extension, _ := strings.Cut(strings.ToLower(path.Base(child.name)), ".")
		role := programRoles[stem]
		if role == "" || slices.Contains(strings.Fields("in ans out expected a in.txt out.txt jsonl h hpp"), extension) {
			continue
		}
		// CMS keeps its checker, or its manager, in check/.
		if inner := unusedPrograms(child, format, inProject); len(inner) > 0 && !strings.HasPrefix(stem, "output_validator") {
			notes = append(notes, inner...)
			continue
		}
		notes = append(notes, fmt.Sprintf("%s is not run, and output is compared with the answer; %s",
			path.Base(child.name), programAdvice(role, format, inProject(child))))
	}
	return notes
}

// programAdvice names one convention only if the format settles it. Under the
// wrong one, a checker may accept every output.
func programAdvice(role string, format *foreignFormat, file string) string {
	start := "to use it, give the problem"
	if file == "" {
		start, file = "to use it, copy it into the project, and give the problem", "PATH"
	}
	key := func(convention string) string { return fmt.Sprintf("`%s: {%s: %s}`", role, convention, file) }
	switch {
	case format != nil && format.convention == "cms" && role == "interactor":
		return "Gavel cannot run CMS's managers"
	case format != nil && format.convention != "":
		return start + " " + key(format.convention)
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
