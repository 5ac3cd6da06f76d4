package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/harness"
	"github.com/gavel/gavel/judge/internal/machine"
	"github.com/gavel/gavel/judge/internal/manifest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/stress"
	"github.com/gavel/gavel/judge/internal/text"
	"github.com/gavel/gavel/judge/internal/trial"
)

// Tools name programs that take the place of a problem's own.
type Tools struct{ Generator, Validator, Reference string }

// A Subject is one solution of one problem, to be tried on inputs outside the archive.
type Subject struct {
	suite    *Suite
	options  Options
	Listed   *manifest.Problem
	Problem  model.Problem
	Solution model.Solution
}

// Subject finds the one solution that the options select.
func (s *Suite) Subject(o Options, tools Tools) (*Subject, error) {
	if err := o.normalize(); err != nil {
		return nil, err
	}
	problems, solutions, _, err := s.selectSolutions(context.Background(), &o)
	if err != nil {
		return nil, err
	}
	if len(problems) > 1 || len(solutions[problems[0]]) > 1 {
		return nil, errors.New("this takes one solution of one problem; name the problem and the file")
	}
	u := &Subject{suite: s, options: o, Listed: problems[0], Problem: problems[0].Problem, Solution: solutions[problems[0]][0]}
	o.ReplaceLimits(&u.Problem.Limits)
	replace := func(tool **model.Solution, file string, complete func(*model.Solution) error) error {
		if file == "" {
			return nil
		}
		path, err := s.pathOf(file)
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", file, archive.Reason(err))
		}
		*tool = &model.Solution{Name: text.Valid(path), FS: archive.Dir(s.Dir), Path: path}
		if err := complete(*tool); err != nil {
			return fmt.Errorf("%s %w", file, err)
		}
		return nil
	}
	return u, errors.Join(
		replace(&u.Problem.Generator, tools.Generator, s.Languages.CompleteTool),
		replace(&u.Problem.Validator, tools.Validator, s.Languages.CompleteTool),
		replace(&u.Problem.Reference, tools.Reference, u.Listed.Complete),
	)
}

// Try runs the solution on a text of the user's, which messages call name. It
// has the trial shown before it looks into a crash.
func (u *Subject) Try(ctx context.Context, name string, input []byte, show func(*model.Trial)) (t *model.Trial, err error) {
	input, err = text.Decode(input)
	if sig := u.Problem.Signature; err == nil && sig != nil {
		input, err = harness.ParseArgs(sig, input)
	}
	if err != nil {
		return nil, model.Faultf(name, 0, "%v", err)
	}
	problem := u.Problem
	problem.Generator = nil
	err = u.onBench(ctx, &problem, func(bench *trial.Bench, q inquest) (err error) {
		if t = bench.Uncompiled(); t == nil {
			t, err = bench.Try(ctx, input)
		}
		if t != nil {
			show(t)
			q.diagnoseTrial(ctx, t, nil)
		}
		return err
	})
	return t, err
}

// Stress looks for a failure, and has it shown before it looks into a crash.
func (u *Subject) Stress(ctx context.Context, o stress.Options, show func(*model.Search)) (search *model.Search, err error) {
	if u.Problem.Generator == nil {
		return nil, fmt.Errorf("%s has no generator; name one with --generator FILE, or with `generator:` in the manifest", u.Problem.Name)
	}
	search = &model.Search{}
	err = u.onBench(ctx, &u.Problem, func(bench *trial.Bench, q inquest) (err error) {
		if search.Failure = bench.Uncompiled(); search.Failure == nil {
			benches := []*trial.Bench{bench}
			for jobs := cmp.Or(u.options.Jobs, machine.Jobs(u.Problem.Limits.Memory)); len(benches) < jobs; {
				benches = append(benches, bench.NewBench(q.session.executor))
			}
			search, err = stress.Run(ctx, benches, o)
		}
		if search.Failure != nil || err == nil {
			show(search)
		}
		if search.Failure != nil {
			q.diagnoseTrial(ctx, search.Failure, search.Original)
		}
		return err
	})
	return search, err
}

// onBench builds the programs, and keeps them while work runs.
func (u *Subject) onBench(ctx context.Context, problem *model.Problem, work func(*trial.Bench, inquest) error) error {
	o, solution := &u.options, u.Solution
	cache, err := OpenCache(o.CacheDir)
	if err != nil {
		return err
	}
	n, err := u.suite.openSession(o, cache)
	if err != nil {
		return err
	}
	defer n.close()
	if variant := n.sanitized(solution.Language); o.Sanitize && variant != nil {
		solution.Language = variant
	}
	limits := problem.Limits.Scaled(o.TimeFactor * solution.Language.TimeFactor)
	bench, err := trial.Build(ctx, n.executor, problem, limits, &solution)
	if err != nil {
		return err
	}
	defer n.precompile(ctx, o)
	return work(bench, inquest{n, o.OnEvent, n.executor(), problem, limits, &solution})
}
