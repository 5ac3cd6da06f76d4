package project

import (
	"context"
	"errors"
	"slices"

	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/model"
)

// Dependencies lists the files on disk, but for the manifest, that a run would read.
// With an error, it still lists those that it knows of.
func (proj *Project) Dependencies(ctx context.Context, sel Selection) ([]string, error) {
	chosen, err := proj.choose(ctx, &sel)
	terms := sel.termsFor(proj.Terms())
	var files []string
	for _, p := range chosen.problems {
		cases, casesErr := p.CaseFiles()
		err = errors.Join(err, casesErr)
		programs := slices.Concat(p.JurySources(), p.Tools(), sourcesOf(chosen.solutions[p]))
		files = slices.Concat(files, cases, dependencies(terms, programs))
	}
	return files, err
}

// TrialDependencies is Dependencies for a problem that SelectOne has given.
func TrialDependencies(p *model.Problem) []string {
	programs := slices.Concat(p.JurySources(), p.Tools(), sourcesOf(p.Solutions))
	if p.Reference != nil {
		programs = append(programs, *p.Reference)
	}
	return dependencies(p.Project, programs)
}

func dependencies(terms *model.Project, programs []model.Source) []string {
	builder := build.Builder{Project: terms}
	var files []string
	for i := range programs {
		files = append(files, builder.Dependencies(&programs[i])...)
	}
	return files
}
