package project

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// An assignment gives each file that the user named to the selected problems that it solves.
type assignment struct {
	*Project
	selected *problemIndex
	named    bool // the user named the problems
	inFS     bool // files are looked for in the manifest's file system before the disk
	// hasEntrants keeps a problem that nobody has entered, since each entrant then has a 0 for it.
	hasEntrants bool
	language    *model.Language
	solutions   map[*manifest.Problem][]model.Solution
	added       map[solutionKey]bool
}

type solutionKey struct {
	problem *manifest.Problem
	name    string
}

func (proj *Project) newAssignment(selected *problemIndex, sel *Selection, language *model.Language) *assignment {
	return &assignment{
		Project: proj, selected: selected, named: len(sel.Problems) > 0, inFS: sel.FilesInFS, language: language,
		solutions: map[*manifest.Problem][]model.Solution{}, added: map[solutionKey]bool{},
	}
}

func (a *assignment) add(file string, p *manifest.Problem, solution model.Solution) error {
	if a.language != nil {
		solution.Language = a.language
	}
	if err := p.Complete(&solution.Source); err != nil {
		return fmt.Errorf("%s %w", file, err)
	}
	solution.Optional = false
	if key := (solutionKey{p, solution.Name}); !a.added[key] {
		a.added[key] = true
		a.solutions[p] = append(a.solutions[p], solution)
	}
	return nil
}

// assign adds a file. One that the manifest lists keeps its language and its expectation.
func (a *assignment) assign(file string) error {
	source, listings, err := a.locate(file)
	if err != nil {
		return err
	}
	for _, listed := range listings {
		if err := a.add(file, listed.problem, *listed.solution); err != nil {
			return err
		}
	}
	if len(listings) > 0 {
		return nil
	}
	p := a.selected.problems[0]
	_, fileOnDisk := source.FS.(disk.Dir)
	_, manifestOnDisk := a.FS.(disk.Dir)
	// A file on disk is matched to a manifest that is not on disk only if the user or the file names the problem.
	mustTell := !a.named && fileOnDisk && !manifestOnDisk
	if len(a.selected.problems) > 1 || mustTell {
		fsys := source.FS
		name := source.Path
		if fileOnDisk {
			fsys = wholeDisk
			name = filepath.Join(a.Dir, name)
		}
		var candidates []*manifest.Problem
		p, candidates = a.selected.guess(fsys, name)
		if p == nil {
			// A suggestion shows only the first few.
			names := Names(candidates[:min(len(candidates), 50)])
			cure := "name the problem before it, and " + text.Suggest("", names)
			return commandError("Problems", fmt.Sprintf("cannot tell which problem %s solves", file), cure)
		}
	}
	return a.add(file, p, model.ExpectedToPass(source))
}

// locate finds a file, and the manifest's entries for it.
func (a *assignment) locate(file string) (model.Source, []listing, error) {
	// A name that the manifest gives to a solution outranks a file, as a problem's name does.
	named := slices.DeleteFunc(slices.Clone(a.selected.bySolution[file]), func(l listing) bool {
		return l.solution.FileName == "" || l.solution.Name != file
	})
	if len(named) > 0 {
		return model.Source{}, named, nil
	}
	_, manifestOnDisk := a.FS.(disk.Dir)
	if name := filepath.Clean(file); a.inFS && !manifestOnDisk {
		if _, err := fs.Stat(a.FS, name); err == nil {
			return model.Source{Name: text.Valid(name), FS: a.FS, Path: name}, a.selected.bySolution[name], nil
		}
	}
	info, err := os.Stat(file)
	if err != nil {
		if listings := a.selected.bySolution[file]; !manifestOnDisk && len(listings) > 0 {
			return model.Source{}, listings, nil
		}
		return model.Source{}, nil, fmt.Errorf("cannot read %s: %w", file, disk.Reason(err))
	}
	path, err := a.PathOf(file)
	if err != nil {
		return model.Source{}, nil, err
	}
	source := model.Source{Name: text.Valid(path), FS: disk.Dir(a.Dir), Path: path}
	if !manifestOnDisk {
		return source, nil, nil
	}
	return source, a.selected.byFile()[identify(path, info)], nil
}

// PathOf leads from the project's folder to a file that is named from the current one.
func (proj *Project) PathOf(file string) (string, error) {
	parent, name := filepath.Split(file)
	dir, err := realDir(parent)
	if err != nil {
		return "", err
	}
	return filepath.Rel(proj.Dir, filepath.Join(dir, name))
}

// Declares reports whether a file has the class or the method of one of the project's problems.
func (proj *Project) Declares(file string) bool {
	absolute, _ := filepath.Abs(file)
	return len(proj.index().declaredIn(wholeDisk, absolute)) > 0
}

// Guess is the problem that a file's class, name or folder tells, or nil.
func (proj *Project) Guess(file string) *manifest.Problem {
	absolute, _ := filepath.Abs(file)
	p, _ := proj.index().guess(wholeDisk, absolute)
	return p
}

// Program is the source in a file that is named from the current folder. The language may be nil.
func (proj *Project) Program(file string, language *model.Language, complete func(*model.Source) error) (model.Source, error) {
	path, err := proj.PathOf(file)
	if err != nil {
		return model.Source{}, fmt.Errorf("cannot read %s: %w", file, disk.Reason(err))
	}
	source := model.Source{Name: text.Valid(path), FS: disk.Dir(proj.Dir), Path: path, Language: language}
	if err := complete(&source); err != nil {
		return source, fmt.Errorf("%s %w", file, err)
	}
	return source, nil
}

// ListsFile reports whether the manifest lists the file at a path in the project, under any of its names.
func (proj *Project) ListsFile(name string) bool {
	info, err := os.Stat(filepath.Join(proj.Dir, name))
	return err == nil && len(proj.index().byFile()[identify(name, info)]) > 0
}
