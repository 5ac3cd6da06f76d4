package importer

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
)

// countCases gives 0 and no error for a folder that simply has none.
func countCases(p place) (int, error) {
	const marker = "\x00" // the source of the one fault that says so
	cases, err := archive.Load(p.fsys, nil, []archive.Source{{Paths: []string{p.name}, File: marker}})
	if fault, ok := errors.AsType[*model.Fault](err); ok && fault.File == marker && len(cases) == 0 {
		return 0, nil
	}
	return len(cases), err
}

// saysNothing recognises the folders' names that are no problem's.
func saysNothing(name string) bool {
	return slices.Contains(strings.Fields("test tests testcases testdata cases data sample samples secret in input"), strings.ToLower(name))
}

// readPlain reads a folder or zip of cases; or a contest of them, in which each
// problem is a zip, or has a folder such as test/ of its own.
func readPlain(outer place) ([]draft.Problem, error) {
	p, err := outer.unzipped()
	if err != nil || !p.isDir() && !strings.EqualFold(path.Ext(p.name), ".jsonl") {
		return nil, err
	}
	count, faults := countCases(p)
	children, err := p.children()
	if err != nil {
		return nil, err
	}
	if members := contestMembers(children, count); len(members) > 0 && p.depth < maxSearchDepth {
		var problems []draft.Problem
		for _, member := range members {
			found, err := readPlain(member)
			if err != nil {
				return nil, err
			}
			problems = append(problems, found...)
		}
		return problems, nil
	}
	if count == 0 || faults != nil {
		return nil, faults
	}
	problem := draft.Problem{Name: path.Base(p.name), Format: "plain cases"}
	if !p.isDir() {
		problem.Name = strings.TrimSuffix(problem.Name, path.Ext(p.name))
	} else if saysNothing(problem.Name) && p.depth == 0 && p.above != "" {
		problem.Name = p.above
	}
	zip := p.local
	problem.Unhonoured = unusedJurors(p)
	for inner, ok := wrapped(p, count); ok; inner, ok = wrapped(p, count) {
		if name := path.Base(inner.name); p.zips > 0 && !saysNothing(name) && len(children) == 1 {
			problem.Name, children = name, nil
		}
		p = inner
		problem.Unhonoured = append(problem.Unhonoured, unusedJurors(p)...)
	}
	if outer.isZip() {
		p.local = zip
	}
	problem.Name = draft.SafeName(problem.Name)
	err = takeCases(&problem, p)
	return []draft.Problem{problem}, err
}

// unusedJurors names the checkers and interactors in a folder. Nothing there
// tells their convention, and a wrong guess would give wrong verdicts.
func unusedJurors(p place) (notes []string) {
	roles := map[string]string{
		"check": "checker", "checker": "checker", "chk": "checker", "output_validator": "checker", "output_validators": "checker",
		"interactor": "interactor", "interact": "interactor",
	}
	children, _ := p.children()
	for _, child := range children {
		name := path.Base(child.name)
		stem, extension, _ := strings.Cut(strings.ToLower(name), ".")
		if role := roles[stem]; role != "" && !slices.Contains(strings.Fields("in ans out expected a in.txt out.txt jsonl"), extension) {
			notes = append(notes, fmt.Sprintf("%s is not run, and output is compared with the answer; to use it, give the problem "+
				"`%s: {testlib: PATH}` or `%[2]s: {icpc: PATH}`, with its path in the project", name, role))
		}
	}
	return notes
}

// contestMembers returns the children that are problems, if they hold all the count cases.
func contestMembers(children []place, count int) (members []place) {
	for _, child := range children {
		if child.isZip() {
			n, _ := countCases(child)
			members, count = append(members, child), count-n
		} else if name := path.Base(child.name); child.isDir() && !saysNothing(name) {
			if tests := child.child("test"); tests.isDir() {
				n, _ := countCases(tests)
				members, count = append(members, child), count-n
			}
		}
	}
	if count > 0 || !slices.ContainsFunc(members, hasCases) {
		return nil
	}
	return members
}

func hasCases(p place) bool {
	n, _ := countCases(p)
	return n > 0 || p.isZip()
}

// wrapped finds the one folder in p that has anything to do with its cases.
func wrapped(p place, count int) (inner place, found bool) {
	children, _ := p.children()
	for _, child := range slices.DeleteFunc(children, func(p place) bool { return !p.isDir() }) {
		switch n, err := countCases(child); {
		case n == 0 && err == nil:
		case n == count && err == nil && !found:
			inner, found = child, true
		default: // as with in/ beside out/
			return p, false
		}
	}
	return inner, found
}

// takeCases copies cases, unless they are in the project already.
func takeCases(problem *draft.Problem, p place) error {
	if p.local != "" {
		problem.Cases = []draft.Cases{{Path: p.local}}
		return nil
	}
	dir := path.Join("cases", problem.Name)
	problem.Cases = []draft.Cases{{Path: dir}}
	if !p.isDir() {
		problem.Files = []draft.File{{Path: path.Join(dir, path.Base(p.name)), FS: p.fsys, From: p.name}}
		return nil
	}
	files, err := draft.Walk(p.fsys, p.name)
	for _, file := range files {
		problem.Files = append(problem.Files, draft.File{Path: path.Join(dir, file), FS: p.fsys, From: path.Join(p.name, file)})
	}
	return err
}
