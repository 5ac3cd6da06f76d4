package project

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/gavel/gavel/judge/internal/model"
)

// Tools name programs that take the place of a problem's own.
type Tools struct{ Generator, Validator, Reference string }

// SelectOne finds the one solution that sel chooses, to be tried on inputs outside the
// archive. The problem has that solution alone, and no cases.
func (proj *Project) SelectOne(ctx context.Context, sel Selection, tools Tools) (*model.Problem, error) {
	chosen, err := proj.choose(ctx, &sel)
	if err != nil {
		return nil, err
	}
	return proj.one(chosen, &sel, tools)
}

// SelectOneSource is SelectOne for a source that is not a file.
func (proj *Project) SelectOneSource(sel Selection, source model.Source) (*model.Problem, error) {
	chosen, err := proj.chooseSource(&sel, source)
	if err != nil {
		return nil, err
	}
	return proj.one(chosen, &sel, Tools{})
}

func (proj *Project) one(chosen choice, sel *Selection, tools Tools) (*model.Problem, error) {
	listed := chosen.problems[0]
	if len(chosen.problems) > 1 || len(chosen.solutions[listed]) > 1 {
		return nil, errors.New("this takes one solution of one problem; name the problem and the file")
	}
	problem := listed.Problem
	solution := chosen.solutions[listed][0].Source // before it is sanitized
	sel.apply(&problem, sel.termsFor(proj.Terms()), chosen.solutions[listed])
	replace := func(tool **model.Source, file string, complete func(*model.Source) error) error {
		if file == "" {
			return nil
		}
		// A program of the solution's file type is written for the same compiler, with what --lang and --flags gave.
		var language *model.Language
		isChosen := sel.Language != "" || len(sel.Flags) > 0
		if isChosen && filepath.Ext(file) == filepath.Ext(solution.Path) {
			language = solution.Language
		}
		source, err := proj.Program(file, language, complete)
		*tool = &source
		return err
	}
	if tools.Generator != "" {
		problem.GeneratorConvention = ""
	}
	return &problem, errors.Join(
		replace(&problem.Generator, tools.Generator, proj.Languages.CompleteTool),
		replace(&problem.Validator, tools.Validator, proj.Languages.CompleteTool),
		replace(&problem.Reference, tools.Reference, listed.Complete),
	)
}
