package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/model"
)

// A Selection chooses what to judge. The zero Selection is every solution of the manifest, on every case.
type Selection struct {
	Problems []string // by name
	Files    []string // judged in place of the manifest's solutions
	Cases    []string // globs that match whole names
	Language string   // of Files; without Files, only solutions in it are judged
	// FilesInFS has Files looked for in the manifest's file system before the disk.
	FilesInFS bool

	// Time and Memory, unless 0, replace the problems' limits.
	Time   time.Duration
	Memory int64
	// Sanitize builds C and C++ solutions with the sanitizers.
	Sanitize bool
	// Override replaces the problems' checkers and interactors.
	Override manifest.Override
	// Flags are added to those of the solutions' language.
	Flags []string
}

// A choice is some problems whose cases have not been read yet, each with its selected solutions.
type choice struct {
	problems  []*manifest.Problem
	solutions map[*manifest.Problem][]model.Solution
	warnings  []string
}

// Select applies a selection. Whatever matches nothing is an error. If ctx ends first, the plan is empty.
func (proj *Project) Select(ctx context.Context, sel Selection) (*model.Plan, error) {
	chosen, err := proj.choose(ctx, &sel)
	if ctx.Err() != nil {
		return &model.Plan{}, nil
	}
	plan, err := proj.plan(chosen, err, &sel, proj.Terms())
	if err == nil && len(sel.Files) == 0 {
		plan.Warnings = append(plan.Warnings, proj.noteUnlisted(chosen.problems)...)
	}
	return plan, err
}

// SelectSolvers is Select for a comparison. A folder or a zip among the files holds many solutions, and none may include another.
func (proj *Project) SelectSolvers(ctx context.Context, sel Selection) (*model.Plan, error) {
	if len(sel.Files) == 0 {
		return proj.Select(ctx, sel)
	}
	assigned, err := proj.assignmentFor(&sel)
	if err != nil {
		return nil, err
	}
	se := &search{assignment: assigned, ctx: ctx, LeftOut: LeftOut{}, notes: map[string][]string{}}
	var chosen choice
	if err = se.addSolvers(sel.Files); err == nil {
		assigned.hasEntrants = len(se.notes) > 0
		chosen, err = proj.chooseAssigned(assigned, &sel)
	}
	if ctx.Err() != nil {
		return &model.Plan{}, nil
	}
	chosen.warnings = append(se.LeftOut.Notes(), chosen.warnings...)
	rivals := se.homes
	for _, solutions := range chosen.solutions {
		rivals = append(rivals, sourcesOf(solutions)...)
	}
	plan, err := proj.plan(chosen, err, &sel, proj.Terms(rivals...))
	if err == nil {
		plan.Entrants = se.entrants(chosen.problems)
	}
	return plan, err
}

// SelectSource is Select for a source that is not a file, as the solution of the one problem that sel names.
func (proj *Project) SelectSource(sel Selection, source model.Source) (*model.Plan, error) {
	chosen, err := proj.chooseSource(&sel, source)
	plan, err := proj.plan(chosen, err, &sel, proj.Terms())
	if err == nil {
		plan.Selection.Files = true
	}
	return plan, err
}

func (proj *Project) chooseSource(sel *Selection, source model.Source) (choice, error) {
	p, err := proj.Problem(sel.Problems[0])
	if err != nil {
		return choice{}, err
	}
	if err := p.Complete(&source); err != nil {
		return choice{}, fmt.Errorf("%s %w", source.Name, err)
	}
	solutions := map[*manifest.Problem][]model.Solution{p: {model.ExpectedToPass(source)}}
	return choice{problems: []*manifest.Problem{p}, solutions: solutions}, nil
}

func (proj *Project) assignmentFor(sel *Selection) (*assignment, error) {
	problems, err := proj.Named(sel.Problems)
	if err != nil {
		return nil, model.InField("Problems", err)
	}
	var language *model.Language
	if sel.Language != "" {
		if language, err = proj.Languages.Named(sel.Language); err != nil {
			return nil, model.InField("Language", err)
		}
	}
	return proj.newAssignment(proj.newIndex(problems), sel, language), nil
}

// choose may choose some problems even with an error.
func (proj *Project) choose(ctx context.Context, sel *Selection) (choice, error) {
	assigned, err := proj.assignmentFor(sel)
	if err != nil {
		return choice{}, err
	}
	var faults []error
	for _, file := range sel.Files {
		if ctx.Err() != nil {
			return choice{}, ctx.Err()
		}
		faults = append(faults, model.InField("Files", assigned.assign(file)))
	}
	if err := errors.Join(faults...); err != nil {
		return choice{}, err
	}
	return proj.chooseAssigned(assigned, sel)
}

func (proj *Project) chooseAssigned(assigned *assignment, sel *Selection) (choice, error) {
	var faults []error
	chosen := choice{solutions: assigned.solutions, warnings: proj.LeftOut.Notes()}
	language := assigned.language
	inOtherLanguage := func(s model.Solution) bool { return language != nil && s.Language != language }
	for _, p := range assigned.selected.problems {
		if len(sel.Files) == 0 {
			chosen.solutions[p] = slices.DeleteFunc(slices.Clone(p.Solutions), inOtherLanguage)
		}
		switch {
		case len(chosen.solutions[p]) > 0, assigned.hasEntrants:
			chosen.problems = append(chosen.problems, p)
		case assigned.named && len(sel.Files) > 0:
			faults = append(faults, model.FieldErrorf("Files", "none of the files is a solution of %s; judge one problem at a time", p.Name))
		case assigned.named:
			faults = append(faults, model.FieldErrorf("Problems", "%s has no solutions%s; name a file after it", p.Name, in(language)))
		case len(sel.Files) == 0 && language == nil:
			_, err := p.WithCases()
			faults = append(faults, err)
			chosen.warnings = append(chosen.warnings, p.Name+" has no solutions, so it was not judged")
		}
	}
	err := errors.Join(faults...)
	if len(chosen.problems) == 0 && err == nil {
		field := "Files"
		if language != nil {
			field = "Language"
		}
		err = commandError(field, "the manifest has no solutions"+in(language), "list some, or name a file: gavel run PROBLEM FILE")
	}
	return chosen, errors.Join(err, proj.override(&chosen, sel))
}

// plan reads the cases of a choice. It reports their faults together with choiceErr.
func (proj *Project) plan(chosen choice, choiceErr error, sel *Selection, terms *model.Project) (*model.Plan, error) {
	problems, casesErr := WithCases(chosen.problems)
	if err := errors.Join(choiceErr, casesErr); err != nil {
		return nil, err
	}
	if err := selectCases(problems, sel.Cases); err != nil {
		return nil, err
	}
	plan := &model.Plan{Selection: proj.describeSelection(sel), Sanitize: sel.Sanitize, Warnings: chosen.warnings, Removed: proj.Removed}
	terms = sel.termsFor(terms)
	sanitized := false
	for i, p := range problems {
		switch {
		case len(p.Cases) > 0 || p.NoCases != nil:
			sel.apply(p, terms, chosen.solutions[chosen.problems[i]])
			plan.Problems = append(plan.Problems, p)
			sanitized = sanitized || slices.ContainsFunc(p.Solutions, func(s model.Solution) bool { return s.Language.Sanitized })
		case len(sel.Problems)+len(sel.Files) > 0:
			cause := fmt.Sprintf("no case of %s matches %s", p.Name, strings.Join(sel.Cases, " or "))
			return nil, commandError("Cases", cause, "leave the problem out, or add a --case")
		default:
			plan.Warnings = append(plan.Warnings, fmt.Sprintf("no case of %s matches, so it was not judged", p.Name))
		}
	}
	if sel.Sanitize && !sanitized {
		plan.Warnings = append(plan.Warnings, "--sanitize changed nothing: it is for C and C++, with GCC or Clang")
	}
	return plan, nil
}

// apply makes a copy of a manifest's problem ready for the engine.
func (sel *Selection) apply(p *model.Problem, terms *model.Project, solutions []model.Solution) {
	p.Project = terms
	p.Solutions = solutions
	sel.ReplaceLimits(&p.Limits)
	for i := range solutions {
		if sel.Sanitize {
			solutions[i].Language = cmp.Or(language.Sanitized(solutions[i].Language), solutions[i].Language)
		}
	}
}

// ReplaceLimits applies Time and Memory.
func (sel *Selection) ReplaceLimits(limits *model.Limits) {
	if sel.Time != 0 {
		limits.Time = sel.Time
		limits.Wall = 0
	}
	limits.Memory = cmp.Or(sel.Memory, limits.Memory)
}

// describeSelection must be called after choose, which checks that every name exists.
func (proj *Project) describeSelection(sel *Selection) result.Selection {
	selected := result.Selection{Files: len(sel.Files) > 0, Folders: proj.Folders, Cases: sel.Cases}
	if len(sel.Problems) > 0 {
		problems, _ := proj.Named(sel.Problems)
		selected.Problems = Names(problems)
	}
	if sel.Language != "" && !selected.Files {
		language, _ := proj.Languages.Named(sel.Language)
		selected.Language = language.Name
	}
	return selected
}

func in(language *model.Language) string {
	if language == nil {
		return ""
	}
	return " in " + language.Name
}

// Named returns the named problems in the manifest's order, or all if none is named.
func (proj *Project) Named(names []string) ([]*manifest.Problem, error) {
	named := map[*manifest.Problem]bool{}
	for _, name := range names {
		p, err := proj.Problem(name)
		if err != nil {
			return nil, err
		}
		named[p] = true
	}
	return slices.DeleteFunc(slices.Clone(proj.Problems), func(p *manifest.Problem) bool { return len(names) > 0 && !named[p] }), nil
}

func selectCases(problems []*model.Problem, patterns []string) error {
	if len(patterns) == 0 {
		return nil
	}
	example := ""
	used := make([]bool, len(patterns))
	for _, p := range problems {
		total := len(p.Cases)
		p.Cases = slices.DeleteFunc(p.Cases, func(c model.Case) bool {
			example = cmp.Or(example, c.Name)
			wanted := false
			for i, pattern := range patterns {
				if model.MatchesCase(pattern, c.Name) {
					wanted = true
					used[i] = true
				}
			}
			return !wanted
		})
		p.OmittedCases = total - len(p.Cases)
	}
	if i := slices.Index(used, false); i >= 0 {
		cure := fmt.Sprintf("a pattern matches a whole name, such as %q (`gavel list --cases` shows them)", example)
		return commandError("Cases", fmt.Sprintf("no case matches %q", patterns[i]), cure)
	}
	return nil
}

// commandError is a mistake in a field of a Selection, whose cure is for the command line.
func commandError(field, cause, cure string) error {
	return model.InField(field, &model.CurableError{Cause: cause, Cure: cure, NeedsCommand: true})
}
