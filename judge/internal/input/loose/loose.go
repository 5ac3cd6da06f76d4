// Package loose does the guessing about files that a user names: whether one belongs to a problem of the manifest or to
// a built-in one, and otherwise which of the cases near it are its own.
package loose

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A looseFile is a solution that no manifest knows, with what was found for it.
type looseFile struct {
	Found
	source model.Source
}

// Open makes a project of files that no manifest knows, or of the solutions in folders. Each has the cases that lie near
// it, and files with the same cases share a problem. They get the settings of the manifest at manifestPath, unless that is "".
func Open(manifestPath string, names []string, language string) (Target, error) {
	return openExcept(manifestPath, names, language, func(Found) bool { return false })
}

// openExcept is Open, but leaves out of each folder the files that belong to a manifest's problems.
func openExcept(manifestPath string, names []string, language string, isOwned func(Found) bool) (Target, error) {
	proj, err := project.OpenSettings(manifestPath)
	if err != nil {
		return Target{}, err
	}
	proj.Path = "" // so that a saved case goes beside the file, and not into the manifest
	proj.IsMadeUp = true
	proj.LeftOut = project.LeftOut{}
	var given *model.Language
	if language != "" {
		if given, err = proj.Languages.Named(language); err != nil {
			return Target{}, err
		}
	}
	f := &finder{
		Target: Target{Project: proj}, isOwned: isOwned, judged: map[string]map[string]bool{}, titles: map[string]bool{},
		listings: map[string]*listing{}, mentions: map[string][]string{},
	}
	f.willJudge(names)
	byCases := map[string]*manifest.Problem{}
	for _, name := range names {
		files := make([]looseFile, 1)
		if disk.IsFolder(name) {
			f.hasFolder = true
			if inProject, err := proj.PathOf(name + "/."); err == nil {
				proj.Folders = append(proj.Folders, text.Valid(inProject))
			}
			files, err = f.solutionsIn(name, given)
		} else {
			files[0], err = f.read(name, given)
		}
		if err != nil {
			return Target{}, err
		}
		for _, file := range files {
			if err := f.add(file, byCases); err != nil {
				return Target{}, err
			}
		}
	}
	return f.Target, nil
}

func (f *finder) read(file string, language *model.Language) (looseFile, error) {
	source, err := f.Program(file, language, f.Languages.CompleteTool)
	if err != nil {
		return looseFile{}, err
	}
	marks, err := readMarks(file, f.readText(source.Path), source.Language)
	var found Found
	// A contestant may mark a file too, and keep its samples beside it.
	if marks == nil || f.LibraryChecker == "" {
		found = f.find(source)
	}
	if built := f.builtFrom(source); built != nil && len(found.Paths()) == 0 {
		found = f.find(*built)
	}
	if marks != nil && len(found.Paths()) == 0 {
		return looseFile{Found{File: source.Path, Given: file, Marks: marks, Sidecar: f.sidecarOf(Found{File: source.Path})}, source}, err
	}
	found.Given = file
	return looseFile{found, source}, nil
}

func (f *finder) add(file looseFile, byCases map[string]*manifest.Problem) error {
	f.Found = append(f.Found, file.Found)
	suiteFile := ""
	if file.Suite != nil {
		suiteFile = file.Suite.Files[0]
	}
	key := strings.Join(append(file.Paths(), file.Sidecar, suiteFile), "\x00")
	if file.Marks != nil {
		key = fmt.Sprint(file.Marks)
	}
	p := byCases[key]
	if p == nil && file.Marks != nil {
		var err error
		if p, err = f.addMarked(file.File, *file.Marks); err != nil {
			return err
		}
		// Each file that stands alone is a problem of its own.
		if file.Marks.url != "" {
			byCases[key] = p
		}
	}
	if p == nil {
		title := titleOf(file.File)
		// In a contest's folder, each problem's solution may be called main.
		isCommon := f.hasFolder && strings.EqualFold(title, "main")
		if isCommon || f.titles[title] {
			title = file.File
		}
		p = f.AddProblem(text.Valid(title), file.Inputs, file.answers, path.Dir(file.File))
		p.AddUnanswered(file.unanswered)
		known := len(f.Files)
		if file.Suite != nil {
			p.AddSuite(file.Suite)
			if needs := file.Suite.Needs; needs != "" && f.hasFolder {
				p.Unresolved = []string{fmt.Sprintf("%s says that it needs its %s; judge the file alone, with --%[2]s FILE", suiteFile, needs)}
			}
			f.AddSuiteFile(disk.Dir(f.Dir), file.Suite)
		}
		if err := f.applySidecar(p, file.Found); err != nil {
			return err
		}
		for _, beside := range f.Files[known:] {
			beside.Solution = file.Given
		}
		byCases[key] = p
	}
	for _, files := range file.files {
		if p.Files == (result.Files{}) && !slices.Contains(p.PossibleFiles, files) {
			p.PossibleFiles = append(p.PossibleFiles, files)
		}
	}
	f.titles[p.Name] = true
	p.Solutions = append(p.Solutions, model.ExpectedToPass(file.source))
	return nil
}

// sidecarOf lets a_brute.cpp share a.problem.yaml, as it does the cases of a.cpp.
func (f *finder) sidecarOf(found Found) string {
	sidecars := f.listingOf(path.Dir(found.File)).sidecars
	if found.owner == "" {
		return sidecars[stemOf(found.File)]
	}
	return cmp.Or(sidecars[stemOf(found.File)], sidecars[found.owner])
}

// dropRivals drops the cases that are named for another problem with a sidecar, if the file has one too.
// There is then no doubt whose they are.
func (t Target) dropRivals(found *Found) {
	if found.Sidecar == "" {
		return
	}
	caseNumber := text.Pattern(`-\d+\.in$`)
	isRivals := func(input string) bool {
		sidecar := caseNumber.ReplaceAllString(input, model.SidecarSuffix)
		if sidecar == input || sidecar == found.Sidecar {
			return false
		}
		_, err := fs.Stat(t.FS, sidecar)
		return err == nil
	}
	found.Inputs = slices.DeleteFunc(found.Inputs, isRivals)
	found.Others = slices.DeleteFunc(slices.Clone(found.Others), isRivals)
}

// applySidecar gives a problem that was made up for a file the terms that lie beside that file, if any do.
func (t Target) applySidecar(problem *manifest.Problem, found Found) error {
	if found.Sidecar == "" {
		return nil
	}
	return t.ApplySidecar(problem, disk.Dir(t.Dir), found.Sidecar)
}

// isSidecarFault reports whether err is a fault in the terms beside a file. Such a file must not be judged on other terms.
func isSidecarFault(err error) bool {
	fault, ok := errors.AsType[*model.Fault](err)
	return ok && strings.HasSuffix(strings.ToLower(fault.File), model.SidecarSuffix)
}
