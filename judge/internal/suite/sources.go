package suite

import (
	"context"
	"errors"
	"slices"

	"github.com/gavel/gavel/judge/internal/build"
	"github.com/gavel/gavel/judge/internal/model"
)

// Sources lists the files on disk, but for the manifest, that a run would read.
// With an error, it still lists those that it knows of.
func (s *Suite) Sources(o Options) ([]string, error) {
	problems, solutions, _, err := s.selectSolutions(context.Background(), &o)
	var files []string
	for _, p := range problems {
		cases, casesErr := p.CaseFiles()
		files, err = slices.Concat(files, cases, s.sourcesOf(append(p.JurySources(), solutions[p]...))), errors.Join(err, casesErr)
	}
	return files, err
}

// Sources is Suite.Sources for a trial.
func (u *Subject) Sources() []string {
	programs := slices.Concat(u.Problem.JurySources(), u.Problem.Tools(), []model.Solution{u.Solution})
	if u.Problem.Reference != nil {
		programs = append(programs, *u.Problem.Reference)
	}
	return u.suite.sourcesOf(programs)
}

func (s *Suite) sourcesOf(programs []model.Solution) []string {
	builder := &build.Builder{Project: s.Dir, Grants: s.Grants}
	var files []string
	for i := range programs {
		files = append(files, builder.Dependencies(&programs[i])...)
	}
	return files
}
