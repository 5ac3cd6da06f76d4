package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/project"
	"github.com/gavel/gavel/judge/internal/report"
	"github.com/gavel/gavel/judge/internal/text"
)

// openForFiles is openProject, but for files that neither a manifest nor the
// built-in archive knows it makes up problems from the cases near them.
func (a *app) openForFiles(c *cli.Context) (target, error) {
	p, err := a.chooseForFiles(c)
	if err == nil {
		err = a.admit(c, p.Project)
	}
	return p, err
}

func (a *app) chooseForFiles(c *cli.Context) (target, error) {
	p, err := a.openUnchecked(c)
	if err == nil && !p.isBuiltin {
		loose, err := looseUnderManifest(c, p)
		if err != nil {
			return target{}, err
		}
		if loose != nil {
			return target{Project: loose}, checkSuites(c, loose)
		}
	}
	if err != nil || !p.isBuiltin || c.Bool("builtin") {
		return p, err
	}
	problems, files, err := a.classifyArguments(p, namesToJudge(c))
	if err != nil || len(problems) > 0 || len(files) == 0 {
		return p, nil
	}
	for _, file := range files {
		info, err := os.Stat(file)
		isContest := err == nil && info.IsDir() && c.Command.Name != "rank" && p.Guess(file) == nil
		if isContest && judgesCases(c) {
			continue
		}
		if isContest {
			return p, fmt.Errorf(noFile, file, c.Command.Name, text.ShellWord(filepath.Join(file, "a.cpp")), text.ShellWord(file))
		}
		if err != nil || info.IsDir() || p.Declares(file) {
			return p, nil
		}
	}
	loose, err := project.Loose(p.settings, files, c.String("lang"))
	if err != nil {
		return p, err
	}
	isOwnProblem := func(f project.Found) bool {
		return f.Suite != nil || len(f.Inputs)+len(f.Written) > 0 || p.Guess(f.File) == nil
	}
	// A file that comes with its own inputs and declares no built-in class is not taken for a built-in problem.
	if c.IsSet("input") || c.IsSet("generator") || c.Bool("play") ||
		slices.ContainsFunc(loose.Found, isOwnProblem) {
		return target{Project: loose}, checkSuites(c, loose)
	}
	p.guessed = files
	return p, nil
}

// judgesCases reports whether a command judges the cases that were found, and not inputs of its own.
func judgesCases(c *cli.Context) bool {
	return (c.Command.Name == "run" || c.Command.Name == "rank") && !c.IsSet("input") && !c.Bool("play")
}

// checkSuites refuses a file of cph's or cargo-compete's that is broken, or whose cases would get wrong verdicts as they are.
func checkSuites(c *cli.Context, loose *project.Project) error {
	var faults []error
	for _, f := range loose.Found {
		faults = append(faults, f.Fault)
		// A file that was found in a folder is JE instead, so that the others are still judged.
		isNamed := slices.Contains(namesToJudge(c), f.Given)
		if isNamed && f.Suite != nil && f.Suite.Needs != "" && judgesCases(c) && !c.IsSet(f.Suite.Needs) {
			faults = append(faults, fmt.Errorf("%s says that %s needs its problem's %s; name one with --%[3]s FILE",
				f.Suite.Files[0], f.File, f.Suite.Needs))
		}
	}
	return errors.Join(faults...)
}

// mostLookedInto is how many files are all searched for cases even though the first belongs to a manifest's problem.
// Searching beside thousands of solvers takes long.
const mostLookedInto = 100

// looseUnderManifest returns nil unless the arguments are files and folders for which the manifest has settings, but no problem.
func looseUnderManifest(c *cli.Context, p target) (*project.Project, error) {
	names := namesToJudge(c)
	isRanking := c.Command.Name == "rank"
	isManifests := func(name string) bool {
		info, err := os.Stat(name)
		return err != nil || p.Lookup(name) != nil || info.IsDir() && (isRanking || !judgesCases(c) || p.Claims(name))
	}
	path, err := manifestPath(c)
	if err != nil || len(names) == 0 || c.IsSet("manifest") || slices.ContainsFunc(names, isManifests) {
		return nil, nil
	}
	isOwned := func(f project.Found) bool {
		// A solver's own tests/ must not take the place of the cases on which all are ranked.
		return !p.Disowns(f) || isRanking && len(p.Problems) == 1 && !f.IsNamed()
	}
	open := func(names []string) (*project.Project, error) {
		loose, err := project.LooseExcept(path, names, c.String("lang"), isOwned)
		if err != nil && !project.IsSidecarFault(err) {
			return nil, nil // The manifest's way of reading the arguments reports it.
		}
		return loose, err
	}
	if isRanking || len(names) > mostLookedInto {
		if first, err := open(names[:1]); first == nil || isOwned(first.Found[0]) {
			return nil, err
		}
	}
	loose, err := open(names)
	if loose == nil {
		return nil, err
	}
	owned := slices.IndexFunc(loose.Found, isOwned)
	free := slices.IndexFunc(loose.Found, func(f project.Found) bool { return !isOwned(f) })
	switch {
	case owned < 0:
		return loose, nil
	case free < 0 || isRanking:
		return nil, nil
	}
	return nil, fmt.Errorf("%s has cases of its own, but %s is taken for a solution of a problem in %s; "+
		"judge them in two commands, or name the problem before them", loose.Found[free].Given, loose.Found[owned].Given, path)
}

const noFile = `%s is a folder, and no judge.yaml here or above lists a problem; name the files to judge
  gavel %s %s   judges a file on the cases beside it
  gavel %[2]s PROBLEM %[4]s   takes the folder as one solution of a built-in problem`

// printGuesses says which files were given a built-in problem by their names alone.
func (p target) printGuesses(out report.Screen) {
	for _, file := range p.guessed {
		out.Wrap(report.Caution("note: "), report.Plain(
			"%s has no cases beside it, so by its name or folder it is taken for the built-in class "+
				"problem %s; if it reads stdin, add %s.in and %[3]s.ans",
			file, p.Guess(file).Name, strings.TrimSuffix(file, filepath.Ext(file))))
	}
}

const noCases = `no judge.yaml lists a problem here, and there is no case for %s beside it or in tests/, test/ or samples/%s
  %s.in with %[3]s.ans   would be one
  gavel run %[4]s --input FILE   runs it on an input without an answer
  gavel run %[4]s --play         lets you answer it, if it is interactive
  gavel run PROBLEM %[4]s        judges it on a built-in problem; gavel list names them`

// printFoundCases says which cases each loose file has. One that has none is an error.
func (p target) printFoundCases(out report.Screen) error {
	p.printGuesses(out)
	var faults []error
	for _, f := range p.Found {
		for _, w := range f.Written {
			out.Wrap(report.Caution("note: "), report.Plain(
				"%s names %s and may have written it, so that is not taken for an answer; if it is one, copy it to %s",
				solutionPath(p, w.By), solutionPath(p, w.Answer), solutionPath(p, w.Safe)))
		}
		if len(f.Paths()) == 0 {
			others := ""
			if len(f.Others) > 0 {
				others = fmt.Sprintf(" (not named for it: %s)", text.List("", f.Others))
			}
			if f.Suite != nil {
				others += ", nor in " + f.Suite.Files[0]
			}
			stem := solutionPath(p, strings.TrimSuffix(f.File, filepath.Ext(f.File)))
			faults = append(faults, fmt.Errorf(noCases, f.Given, others, stem, text.ShellWord(f.Given)))
			continue
		}
		out.Wrap(report.Plain(""), report.Dim(fmt.Sprintf("found for %s: %s", f.File, text.List("", f.Paths()))))
		if len(f.Others) > 0 {
			out.Wrap(report.Caution("note: "), report.Plain("left out, as not named for it: %s", text.List("", f.Others)))
		}
		for _, name := range f.Scratch {
			if f.HasCases() {
				out.Wrap(report.Caution("note: "), report.Plain("%s has no answer, so it is not judged; --input runs it", name))
			}
		}
	}
	return errors.Join(faults...)
}
