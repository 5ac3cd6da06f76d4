// Package trial judges a solution on inputs that are not in the archive. A
// problem's generator, validator and reference are jobs like any solution's.
package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/app/diagnosis"
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/model"
)

// A role is what one of a runner's programs does. It is also the lane of its job.
type role int

const (
	solution role = iota
	reference
	generator
	validator
	roles
)

func (r role) String() string {
	return [...]string{"solution", "reference", "generator", "validator"}[r]
}

// A Runner is a solution and its problem's own programs, built. It is safe for concurrent use.
type Runner struct {
	engine  *engine.Engine
	problem *model.Problem
	limits  model.Limits // of the solution
	sources [roles]*model.Source
	jobs    [roles]*grade.Job
	// unchecked runs the solution without its checker, for an input that has no answer.
	unchecked *grade.Job
	// control judges the reference as a solution, where a checker might refuse it.
	control *grade.Job
	// These say what the checker has made of empty outputs.
	checkerIsStrict atomic.Bool
	emptyAccepted   atomic.Int64
}

// Build builds a problem's first solution, and those of its own programs that it has.
// Without an error, the caller must close the runner.
func Build(ctx context.Context, e *engine.Engine, problem *model.Problem, timeFactor float64) (*Runner, error) {
	source := &problem.Solutions[0].Source
	r := &Runner{
		engine: e, problem: problem, limits: problem.Limits.Scaled(cmp.Or(timeFactor, 1) * source.Language.TimeFactor),
		sources: [roles]*model.Source{source, problem.Reference, problem.Generator, problem.Validator},
	}
	var faults [roles]error
	var group sync.WaitGroup
	for role := range roles {
		if r.sources[role] != nil {
			group.Go(func() { faults[role] = r.build(ctx, role) })
		}
	}
	group.Wait()
	if err := errors.Join(faults[:]...); err != nil {
		r.Close()
		return nil, err
	}
	own := r.jobs[solution]
	r.unchecked = &grade.Job{Problem: problem, Language: own.Language, Limits: own.Limits, Program: own.Program, Settings: own.Settings}
	hasJury := own.Checker != nil || own.Interactor != nil
	if other := r.jobs[reference]; other != nil && hasJury {
		r.control = &grade.Job{
			Problem: problem, Language: other.Language, Limits: other.Limits, Settings: grade.Settings{Lane: other.Lane},
			Program: other.Program, Checker: own.Checker, Interactor: own.Interactor,
		}
	}
	return r, nil
}

func (r *Runner) request(role role) build.Request {
	// A reference is often a brute force, so it has the generous limits of a checker.
	request := build.Request{Problem: r.problem.ForTools(), Limits: r.limits.ForJury(), Source: r.sources[role]}
	switch role {
	case solution:
		request.Problem = r.problem
		request.Limits = r.limits
	case generator:
		request.Problem = r.problem.ForGenerator()
	case reference:
		request.Problem = r.problem.ForReference()
	}
	return request
}

func (r *Runner) build(ctx context.Context, role role) error {
	job, err := r.engine.Build(ctx, r.request(role))
	job.Settings = grade.Settings{KeepsOutput: true, Lane: int(role)}
	r.jobs[role] = job
	if err == nil && job.Program.Failure != "" && role != solution {
		err = errors.New(strings.TrimSpace(job.Program.Failure + "\n" + job.Program.Output))
	}
	if err != nil {
		return fmt.Errorf("the %s %s cannot be built: %w", role, r.sources[role].Name, err)
	}
	return nil
}

// Close frees the programs.
func (r *Runner) Close() {
	for _, job := range r.jobs {
		if job != nil {
			job.Release()
		}
	}
}

// CompileError is the trial of a solution that does not compile, or nil.
func (r *Runner) CompileError() *model.Trial {
	p := r.jobs[solution].Program
	if p.Failure == "" {
		return nil
	}
	c := result.CaseResult{Verdict: result.CE, Message: p.Failure}
	return &model.Trial{Solution: r.sources[solution].Name, Result: c, CompilerOutput: p.Output}
}

// Finish looks into a trial, which may be nil, or have been shrunk from an original. Then it prepares for the next run.
func (r *Runner) Finish(ctx context.Context, t, original *model.Trial, onEvent func(result.Event)) {
	if t != nil {
		diagnosis.OfTrial(ctx, r.engine, r.request(solution), t, original, onEvent)
	}
	r.engine.Precompile(ctx, onEvent)
}

// Validates reports whether there is a validator.
func (r *Runner) Validates() bool { return r.jobs[validator] != nil }

// Problem is the one that the runner was built for.
func (r *Runner) Problem() *model.Problem { return r.problem }
