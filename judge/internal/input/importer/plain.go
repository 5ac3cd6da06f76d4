package importer

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/input/archive"
	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// countCases counts the cases in p. A folder without any gives 0 and no error.
func countCases(p place) (int, error) { return countSource(p, "") }

// countListed counts as a manifest's entry would, so an in/ gets its answers from the out/ beside it.
func countListed(p place) (int, error) { return countSource(p, path.Dir(p.name)) }

func countSource(p place, base string) (int, error) {
	const marker = "\x00" // identifies the fault that only says that no cases were found
	cases, err := archive.Load(p.fsys, nil, []archive.Source{{Paths: []string{p.name}, Base: base, File: marker}})
	if fault, ok := errors.AsType[*model.Fault](err); ok && fault.File == marker && len(cases) == 0 {
		return 0, nil
	}
	return len(cases), err
}

// readPlain reads a folder or zip of cases, or a contest of them.
func readPlain(outer place) ([]draft.Problem, error) {
	p, err := outer.unzipped()
	mayHoldCases := p.isDir() || strings.EqualFold(path.Ext(p.name), ".jsonl")
	if err != nil || !mayHoldCases {
		return nil, err
	}
	count, faults := countCases(p)
	children, err := p.children()
	if err != nil {
		return nil, err
	}
	if p.depth < maxSearchDepth && isContest(p, children, count) {
		return readContest(p, children)
	}
	if count == 0 && faults == nil {
		return nil, nil
	}
	problem := draft.Problem{Name: path.Base(p.name), Format: "plain cases"}
	if !p.isDir() {
		problem.Name = strings.TrimSuffix(problem.Name, path.Ext(p.name))
	} else if isCaseFolderName(problem.Name) && p.depth == 0 && p.above != "" {
		problem.Name = p.above
	}
	layers := unwrap(p, count, faults)
	if len(layers) > 1 && p.zips > 0 && len(children) == 1 && !isCaseFolderName(path.Base(layers[1].name)) {
		problem.Name = path.Base(layers[1].name)
	}
	problem.Name = draft.SafeName(problem.Name)
	if outer.isZip() {
		layers[len(layers)-1].local = p.local
	}
	if err := takeProblem(&problem, layers, count, faults); err != nil {
		return nil, err
	}
	return []draft.Problem{problem}, nil
}

// unwrap returns p, followed by each nested folder that holds exactly the same cases and faults. The outer ones
// only wrap the last, as the top folder of a zip often does.
func unwrap(p place, count int, faults error) []place {
	var inner []place
	for _, folder := range p.folders() {
		n, err := countCases(folder)
		// Faults in a folder such as tests/ are errors, so chooseFolders must not look into it.
		isFaultyCaseFolder := err != nil && isCaseFolderName(path.Base(folder.name))
		sameFaults := fmt.Sprint(err) == fmt.Sprint(faults) && !isFaultyCaseFolder
		switch {
		case n == 0 && err == nil:
		case n == count && sameFaults && inner == nil:
			inner = unwrap(folder, count, faults)
		default: // as with in/ beside out/
			return []place{p}
		}
	}
	return append([]place{p}, inner...)
}

// takeProblem fills in a problem from the last of layers, which holds count cases, and from the settings in any of them.
func takeProblem(problem *draft.Problem, layers []place, count int, faults error) error {
	format, err := readForeign(problem, layers)
	if err != nil || len(problem.Cases) > 0 || problem.LeftOut != "" {
		return err
	}
	p := layers[len(layers)-1]
	listed := chooseFolders(p, format, count, faults)
	switch {
	case listed != nil:
		problem.Unhonoured = append(problem.Unhonoured, noteIgnoredCases(p, listed, faults)...)
		if p.zips > 0 {
			p.local = "" // a manifest cannot list a part of a zip, so it is unpacked
		}
	case format != nil && format.caseFolder != "" && count == 0 && !p.child(format.caseFolder).isDir():
		problem.LeftOut = fmt.Sprintf("it has %s's %s, but no cases in %s/; if they are generated, do that first",
			format.judge, format.file, format.caseFolder)
		return nil
	case faults != nil:
		return faults
	default:
		listed = []place{p}
		problem.Unhonoured = append(problem.Unhonoured, mergedFolders(p)...)
	}
	dir, err := takeFiles(problem, p)
	inProject := func(file place) string {
		rest, isInside := strings.CutPrefix(file.name+"/", p.name+"/")
		staysZipped := rest != "" && p.local != "" && p.zips != 0
		if isInside && !staysZipped {
			return path.Join(dir, rest)
		}
		return file.local
	}
	for _, folder := range listed {
		problem.Cases = append(problem.Cases, draft.Cases{Path: inProject(folder)})
	}
	if listed[0].name != p.name {
		layers = append(layers, listed...)
	}
	// Another judge's settings have said which programs count.
	if format != nil {
		return err
	}
	for _, layer := range layers {
		problem.Unresolved = append(problem.Unresolved, unusedPrograms(layer, inProject)...)
	}
	return err
}

// chooseFolders returns the subfolders of p that the manifest should list, or nil if it should list p itself.
// Subfolders are chosen if the format names one, or if everything outside them is incomplete cases, such as a
// generator's inputs.
func chooseFolders(p place, format *foreignFormat, count int, faults error) (chosen []place) {
	if p.only != "" && faults == nil {
		return []place{p.child(p.only)}
	}
	if format != nil && format.caseFolder != "" {
		folder := p.child(format.caseFolder)
		n, err := countListed(folder)
		othersLieOutside := n < count || faults != nil
		if n > 0 && err == nil && othersLieOutside {
			return []place{folder}
		}
	}
	if faults == nil {
		return nil
	}
	for _, folder := range caseFoldersIn(p) {
		n, err := countListed(folder)
		if err != nil {
			return nil
		}
		if n > 0 {
			chosen = append(chosen, folder)
			count = count - n
		}
	}
	if count != 0 {
		return nil
	}
	return chosen
}

// noteIgnoredCases names what looks like cases in p, but is outside the listed folders.
func noteIgnoredCases(p place, listed []place, faults error) []string {
	taken := map[string]bool{}
	for _, folder := range listed {
		taken[folder.name] = true
		for _, answers := range archive.AnswerFolders(p.fsys, folder.name) {
			taken[answers] = true
		}
	}
	var names []string
	for _, file := range archive.InputsIn(p.fsys, p.name) {
		names = append(names, path.Base(file))
	}
	for _, folder := range p.folders() {
		if !taken[folder.name] && hasCaseFiles(folder) {
			names = append(names, path.Base(folder.name)+"/")
		}
	}
	for _, err := range model.Flatten(faults) {
		fault, ok := errors.AsType[*model.Fault](err)
		if ok && path.Dir(fault.File) == p.name && !slices.Contains(names, path.Base(fault.File)) {
			names = append(names, path.Base(fault.File))
		}
	}
	if len(names) == 0 {
		return nil
	}
	return []string{"what looks like cases in " + text.List("", names) + " is not judged"}
}

// takeFiles copies p, unless it is in the project already, and returns its path there.
func takeFiles(problem *draft.Problem, p place) (string, error) {
	if p.local != "" {
		return p.local, nil
	}
	dir := path.Join("cases", problem.Name)
	if !p.isDir() {
		problem.Files = []draft.File{{Path: path.Join(dir, path.Base(p.name)), FS: p.fsys, From: p.name}}
		return dir, nil
	}
	files, err := draft.Walk(p.fsys, p.name)
	for _, file := range files {
		problem.Files = append(problem.Files, draft.File{Path: path.Join(dir, file), FS: p.fsys, From: path.Join(p.name, file)})
	}
	return dir, err
}
