package manifest

import (
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
)

// An Override replaces how a problem's output is checked. An empty field changes nothing.
type Override struct {
	Tolerance string
	// Checker is a built-in mode or a program, and Interactor a program. A
	// program is a path, which may follow its convention, as in icpc:check.py.
	Checker, Interactor string
}

// Overridden returns a copy of a problem with an override. locate finds a program by the path that the user gave.
func (p *Problem) Overridden(o Override, locate func(string) (model.Source, error)) (*Problem, error) {
	changed := *p
	steps := []struct {
		flag, value string
		apply       func(*model.Problem, func(string) (model.Source, error)) error
	}{{"checker", o.Checker, o.setChecker}, {"tolerance", o.Tolerance, o.setTolerance}, {"interactor", o.Interactor, o.setInteractor}}
	last := ""
	for _, step := range steps {
		if step.value == "" {
			continue
		}
		if p.Kind.Name == model.TestKind {
			return nil, model.Faultf("--"+step.flag, 0, "%s is judged by its tests; leave the flag out", p.Name)
		}
		last = "--" + step.flag
		if err := step.apply(&changed.Problem, locate); err != nil {
			return nil, model.Faultf(last, 0, "%w", err)
		}
	}
	if err := model.Complete(&changed.Problem); err != nil {
		return nil, model.Faultf(last, 0, "%w (that is for %s; name other problems, or leave the flag out)", model.Flatten(err)[0], p.Name)
	}
	changed.sources = slices.Clone(p.sources)
	for i := range changed.sources {
		changed.sources[i].AnswerOptional = changed.CustomChecker != nil || changed.Interactor != nil
	}
	return &changed, nil
}

func (o Override) setChecker(p *model.Problem, locate func(string) (model.Source, error)) (err error) {
	isMode := slices.Contains(CheckerModes, o.Checker)
	p.CustomChecker = nil
	// A mode adds to the rules by which a class problem's values are compared.
	if p.Kind.Name != model.ClassKind || !isMode {
		clearComparison(p)
	}
	if isMode {
		p.HasComparison = true
		applyMode(&p.Checker, o.Checker)
		return nil
	}
	p.ChecksAlone = true
	p.CustomChecker, err = juryOf(o.Checker, locate)
	return err
}

func (o Override) setTolerance(p *model.Problem, _ func(string) (model.Source, error)) (err error) {
	if o.Checker == "" {
		p.CustomChecker = nil
		p.Checker.Compare = result.Tokens
	}
	p.HasComparison = true
	p.ExactNumbers = true
	p.Checker.AbsoluteTolerance = 0
	p.Checker.RelativeTolerance = 0
	p.Checker.Tolerance, err = parseTolerance(o.Tolerance)
	return err
}

func (o Override) setInteractor(p *model.Problem, locate func(string) (model.Source, error)) (err error) {
	p.Files = result.Files{}
	if p.Interactor, err = juryOf(o.Interactor, locate); err != nil || o.Checker+o.Tolerance != "" {
		return err
	}
	// The problem's own checker stays only where it can follow the interactor.
	clearComparison(p)
	if p.Interactor.Convention != result.Testlib {
		p.CustomChecker = nil
	}
	return nil
}

func clearComparison(p *model.Problem) {
	p.Checker = result.Checker{}
	p.ExactNumbers = false
	p.HasComparison = false
}

func juryOf(program string, locate func(string) (model.Source, error)) (*model.Jury, error) {
	convention, file, _ := strings.Cut(program, ":")
	if !slices.Contains(conventions, result.Convention(convention)) {
		convention = string(result.Testlib)
		file = program
	}
	source, err := locate(file)
	return &model.Jury{JuryInfo: result.JuryInfo{Convention: result.Convention(convention), Name: source.Name}, Source: source}, err
}
