package suite

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/manifest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// An assignment gives each file that the user named to the selected problems that it solves.
type assignment struct {
	*Suite
	selected  *problemIndex
	named     bool // the user named the problems
	language  *model.Language
	solutions map[*manifest.Problem][]model.Solution
	added     map[solutionKey]bool
}

type solutionKey struct {
	problem *manifest.Problem
	name    string
}

func (s *Suite) newAssignment(selected *problemIndex, named bool, language *model.Language) *assignment {
	return &assignment{s, selected, named, language, map[*manifest.Problem][]model.Solution{}, map[solutionKey]bool{}}
}

func (a *assignment) add(file string, p *manifest.Problem, solution model.Solution) error {
	if a.language != nil {
		solution.Language = a.language
	}
	if err := p.Complete(&solution); err != nil {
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
	info, statErr := os.Stat(file)
	path := file
	if statErr == nil {
		var err error
		if path, err = a.pathOf(file); err != nil {
			return err
		}
	}
	_, onDisk := a.FS.(archive.Dir)
	var listings []listing
	switch {
	case onDisk && statErr == nil:
		listings = a.selected.byFile()[identify(path, info)]
	case !onDisk && statErr != nil:
		listings = a.selected.bySolution[path]
	}
	for _, listed := range listings {
		if err := a.add(file, listed.problem, *listed.solution); err != nil {
			return err
		}
	}
	if len(listings) > 0 {
		return nil
	}
	if statErr != nil {
		return fmt.Errorf("cannot read %s: %w", file, archive.Reason(statErr))
	}
	p := a.selected.problems[0]
	if len(a.selected.problems) > 1 || !a.named && !onDisk {
		var candidates []*manifest.Problem
		p, candidates = a.selected.guess(filepath.Join(a.Dir, path))
		if p == nil {
			// A suggestion shows only the first few.
			names := Names(candidates[:min(len(candidates), 50)])
			return fmt.Errorf("cannot tell which problem %s solves; name the problem before it, and %s", file, text.Suggest("", names))
		}
	}
	return a.add(file, p, model.Solution{Name: text.Valid(path), FS: archive.Dir(a.Dir), Path: path, Expect: []model.Verdict{model.AC}})
}

// pathOf leads from the suite's folder to a file that is named from the current one.
func (s *Suite) pathOf(file string) (string, error) {
	parent, name := filepath.Split(file)
	dir, err := realDir(parent)
	if err != nil {
		return "", err
	}
	return filepath.Rel(s.Dir, filepath.Join(dir, name))
}

// Declares reports whether a file has the class or the method of one of the suite's problems.
func (s *Suite) Declares(file string) bool {
	absolute, _ := filepath.Abs(file)
	return len(s.index().declaredIn(absolute)) > 0
}

// Guess is the problem that a file's class, name or folder tells, or nil.
func (s *Suite) Guess(file string) *manifest.Problem {
	absolute, _ := filepath.Abs(file)
	p, _ := s.index().guess(absolute)
	return p
}
