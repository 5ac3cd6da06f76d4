package loose

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/text"
)

// A Use is what a command does with the files that it is given.
type Use int

// The uses.
const (
	Judge     Use = iota // judge them on their cases
	Rank                 // the same, but each folder holds solvers
	OwnInputs            // run one on inputs that the user brings
	Other
)

// A Request is the problems, files and folders that a user has named.
type Request struct {
	Names    []string
	Language string
	Use      Use
	Override manifest.Override
	// Command is for messages only.
	Command string
}

func (r Request) judgesCases() bool { return r.Use == Judge || r.Use == Rank }

// OpenFor is Open, but for files that neither a manifest nor the built-in archive knows it makes up problems from the
// cases near them.
func (s Search) OpenFor(r Request) (Target, error) {
	t, err := s.Open()
	switch {
	case err != nil || s.OnlyBuiltin || len(r.Names) == 0:
		return t, err
	case t.IsBuiltin:
		return s.besideBuiltin(t, r)
	case s.Manifest != "":
		return t, nil
	}
	made, err := underManifest(t, r)
	if err != nil || !made.isOpen() {
		return t, err
	}
	return made, made.checkSuites(r)
}

func (t Target) isOpen() bool { return t.Project != nil }

const noFile = `%s is a folder, and no judge.yaml here or above lists a problem; name the files to judge
  gavel %s %s   judges a file on the cases beside it
  gavel %[2]s PROBLEM %[4]s   takes the folder as one solution of a built-in problem`

func (s Search) besideBuiltin(builtin Target, r Request) (Target, error) {
	problems, files, err := s.Classify(builtin, r.Names)
	if err != nil || len(problems) > 0 || len(files) == 0 {
		return builtin, nil
	}
	for _, file := range files {
		info, err := os.Stat(file)
		isContest := err == nil && info.IsDir() && r.Use != Rank && builtin.Guess(file) == nil
		switch {
		case isContest && r.Use == Judge:
		case isContest:
			return builtin, fmt.Errorf(noFile, file, r.Command, text.ShellWord(filepath.Join(file, "a.cpp")), text.ShellWord(file))
		case err != nil || info.IsDir() || project.IsZip(file) || builtin.Declares(file):
			return builtin, nil
		}
	}
	made, err := Open(builtin.settings, files, r.Language)
	if err != nil {
		return builtin, err
	}
	isOwnProblem := func(f Found) bool {
		return f.Suite != nil || f.Marks != nil || len(f.Inputs)+len(f.Written) > 0 || builtin.Guess(f.File) == nil
	}
	// A file that comes with its own inputs and declares no built-in class is not taken for a built-in problem.
	if r.Use == OwnInputs || slices.ContainsFunc(made.Found, isOwnProblem) {
		return made, made.checkSuites(r)
	}
	builtin.Guessed = files
	return builtin, nil
}

// checkSuites refuses a file of cph's or cargo-compete's that is broken, or whose cases would get wrong verdicts as they are.
func (t Target) checkSuites(r Request) error {
	given := map[string]bool{"": true, "checker": r.Override.Checker != "", "interactor": r.Override.Interactor != ""}
	var faults []error
	for _, f := range t.Found {
		faults = append(faults, f.Fault)
		// A file that was found in a folder is JE instead, so that the others are still judged.
		isNamed := slices.Contains(r.Names, f.Given)
		if isNamed && f.Suite != nil && r.judgesCases() && !given[f.Suite.Needs] {
			faults = append(faults, fmt.Errorf("%s says that %s needs its problem's %s; name one with --%[3]s FILE",
				f.Suite.Files[0], f.File, f.Suite.Needs))
		}
	}
	return errors.Join(faults...)
}

// mostLookedInto is how many files are all searched for cases even though the first belongs to a manifest's problem.
// Searching beside thousands of solvers takes long.
const mostLookedInto = 100

// underManifest opens nothing unless the names are files and folders for which the manifest has settings, but no problem.
func underManifest(listed Target, r Request) (Target, error) {
	isManifests := func(name string) bool {
		info, err := os.Stat(name)
		if err != nil || listed.Lookup(name) != nil {
			return true
		}
		if !info.IsDir() {
			return project.IsZip(name)
		}
		path, _ := listed.PathOf(name)
		return r.Use != Judge || listed.ListsFile(path) || listed.Guess(name) != nil
	}
	if slices.ContainsFunc(r.Names, isManifests) {
		return Target{}, nil
	}
	isOwned := func(f Found) bool {
		// A solver's own tests/ must not take the place of the cases on which all are ranked.
		isSolver := r.Use == Rank && len(listed.Problems) == 1 && !f.IsNamed()
		return !listed.disowns(f) || isSolver
	}
	open := func(names []string) (Target, error) {
		made, err := openExcept(listed.Path, names, r.Language, isOwned)
		if err != nil && !isSidecarFault(err) {
			return Target{}, nil // The manifest's way of reading the names reports it.
		}
		return made, err
	}
	if r.Use == Rank || len(r.Names) > mostLookedInto {
		if first, err := open(r.Names[:1]); !first.isOpen() || isOwned(first.Found[0]) {
			return Target{}, err
		}
	}
	made, err := open(r.Names)
	owned := slices.IndexFunc(made.Found, isOwned)
	free := slices.IndexFunc(made.Found, func(f Found) bool { return !isOwned(f) })
	switch {
	case owned < 0:
		return made, err
	case free < 0 || r.Use == Rank:
		return Target{}, nil
	}
	return Target{}, fmt.Errorf("%s has cases of its own, but %s is taken for a solution of a problem in %s; "+
		"judge them in two commands, or name the problem before them", made.Found[free].Given, made.Found[owned].Given, listed.Path)
}

// disowns reports whether a file that was found with cases is better judged on those than on one of the manifest's problems.
func (t Target) disowns(found Found) bool {
	// Any file may be meant for a project's only problem, so there its cases must be named for it, or lie in its own folder.
	isOwn := found.IsNamed() || path.Dir(found.File) != "."
	mayBeForOnlyProblem := len(t.Problems) == 1 && !isOwn
	inDoubt := !found.HasCases() || mayBeForOnlyProblem || t.Guess(filepath.Join(t.Dir, found.File)) != nil
	if inDoubt && found.Sidecar == "" {
		return false
	}
	// A problem's cases must keep its checker and its limits.
	sharesCase := func(p *manifest.Problem) bool {
		files, err := p.CaseFiles()
		isListed := func(input string) bool { return slices.Contains(files, disk.Dir(t.Dir).Path(input)) }
		return err != nil || slices.ContainsFunc(found.Inputs, isListed)
	}
	return !t.ListsFile(found.File) && !slices.ContainsFunc(t.Problems, sharesCase)
}
