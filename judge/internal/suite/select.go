package suite

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/manifest"
	"github.com/gavel/gavel/judge/internal/model"
)

// A selection is a problem with only the solutions and cases that a run judges.
type selection struct {
	*model.Problem
	totalCases int
}

// selectSolutions reads no cases of the problems that it chooses. It may choose some even with an error.
func (s *Suite) selectSolutions(ctx context.Context, o *Options) (
	chosen []*manifest.Problem, solutions map[*manifest.Problem][]model.Solution, warnings []string, err error,
) {
	problems, err := s.Named(o.Problems)
	if err != nil {
		return nil, nil, nil, err
	}
	var language *model.Language
	if o.Language != "" {
		if language, err = s.Languages.Named(o.Language); err != nil {
			return nil, nil, nil, err
		}
	}
	selected := s.newIndex(problems)
	assigned := s.newAssignment(selected, len(o.Problems) > 0, language)
	solutions = assigned.solutions
	var faults []error
	files := o.Files
	if o.Rank {
		if files, warnings, err = solvers(ctx, files, s.newAssignment(selected, assigned.named, language)); err != nil {
			return nil, nil, nil, err
		}
	}
	for _, file := range files {
		if ctx.Err() != nil {
			return nil, nil, nil, ctx.Err()
		}
		faults = append(faults, assigned.assign(file))
	}
	if err := errors.Join(faults...); err != nil {
		return nil, nil, nil, err
	}
	if o.Pasted != nil {
		pasted := *o.Pasted
		if err := problems[0].Complete(&pasted); err != nil {
			return nil, nil, nil, fmt.Errorf("%s %w", pasted.Name, err)
		}
		return problems[:1], map[*manifest.Problem][]model.Solution{problems[0]: {pasted}}, nil, nil
	}

	for _, p := range problems {
		if len(o.Files) == 0 {
			solutions[p] = slices.DeleteFunc(slices.Clone(p.Solutions), func(s model.Solution) bool { return language != nil && s.Language != language })
		}
		switch {
		case len(solutions[p]) > 0:
			chosen = append(chosen, p)
		case len(o.Problems) > 0 && len(o.Files) > 0:
			faults = append(faults, fmt.Errorf("none of the files is a solution of %s; judge one problem at a time", p.Name))
		case len(o.Problems) > 0:
			faults = append(faults, fmt.Errorf("%s has no solutions%s; name a file after it", p.Name, in(language)))
		case len(o.Files) == 0 && language == nil:
			_, err := p.WithCases()
			faults, warnings = append(faults, err), append(warnings, p.Name+" has no solutions, so it was not judged")
		}
	}
	if len(chosen) == 0 && errors.Join(faults...) == nil {
		return nil, nil, nil, fmt.Errorf("the manifest has no solutions%s; list some, or name a file: gavel run PROBLEM FILE", in(language))
	}
	return chosen, solutions, warnings, errors.Join(faults...)
}

// selectWork applies the options. Whatever matches nothing is an error.
func (s *Suite) selectWork(ctx context.Context, o *Options) (work []selection, warnings []string, err error) {
	chosen, solutions, warnings, err := s.selectSolutions(ctx, o)
	loaded, casesErr := WithCases(chosen)
	if err := errors.Join(err, casesErr); err != nil {
		return nil, nil, err
	}
	if len(o.Files) == 0 && o.Pasted == nil {
		warnings = append(warnings, s.noteUnlisted(chosen)...)
	}
	for i, p := range loaded {
		p.Solutions = solutions[chosen[i]]
		work = append(work, selection{p, len(p.Cases)})
	}
	if err := selectCases(work, o.Cases); err != nil {
		return nil, nil, err
	}
	for _, w := range work {
		if len(w.Cases) == 0 && len(o.Problems)+len(o.Files) > 0 {
			return nil, nil, fmt.Errorf("no case of %s matches %s; leave the problem out, or add a --case", w.Name, strings.Join(o.Cases, " or "))
		} else if len(w.Cases) == 0 {
			warnings = append(warnings, fmt.Sprintf("no case of %s matches, so it was not judged", w.Name))
		}
	}
	if o.Only != nil {
		narrow(work, o.Only)
	}
	return slices.DeleteFunc(work, func(w selection) bool { return len(w.Cases) == 0 }), warnings, nil
}

func narrow(work []selection, part *Part) {
	wanted := map[string]bool{}
	for _, name := range part.Cases {
		wanted[name] = true
	}
	for _, w := range work {
		w.Solutions = slices.DeleteFunc(w.Solutions, func(s model.Solution) bool { return s.Name != part.Solution })
		if part.Beside != "" && len(w.Solutions) == 1 {
			w.Solutions = append(w.Solutions, w.Solutions[0])
			w.Solutions[1].Build = part.Beside
		}
		w.Cases = slices.DeleteFunc(w.Cases, func(c model.Case) bool { return w.Name != part.Problem || !wanted[c.Name] })
	}
}

// describeSelection follows selectWork, which has found every name to be known.
func (s *Suite) describeSelection(o *Options) model.Selection {
	selected := model.Selection{Files: len(o.Files) > 0 || o.Pasted != nil, Cases: o.Cases}
	if len(o.Problems) > 0 {
		problems, _ := s.Named(o.Problems)
		selected.Problems = Names(problems)
	}
	if o.Language != "" && !selected.Files {
		language, _ := s.Languages.Named(o.Language)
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
func (s *Suite) Named(names []string) ([]*manifest.Problem, error) {
	named := map[*manifest.Problem]bool{}
	for _, name := range names {
		p, err := s.Problem(name)
		if err != nil {
			return nil, err
		}
		named[p] = true
	}
	return slices.DeleteFunc(slices.Clone(s.Problems), func(p *manifest.Problem) bool { return len(names) > 0 && !named[p] }), nil
}

func selectCases(work []selection, patterns []string) error {
	if len(patterns) == 0 {
		return nil
	}
	example, used := work[0].Cases[0].Name, make([]bool, len(patterns))
	for _, w := range work {
		w.Cases = slices.DeleteFunc(w.Cases, func(c model.Case) bool {
			wanted := false
			for i, pattern := range patterns {
				if model.MatchesCase(pattern, c.Name) {
					wanted, used[i] = true, true
				}
			}
			return !wanted
		})
	}
	if i := slices.Index(used, false); i >= 0 {
		return fmt.Errorf("no case matches %q; a pattern matches a whole name, such as %q (`gavel list --cases` shows them)", patterns[i], example)
	}
	return nil
}
