// Package trial judges a solution on inputs that are not in the archive. A
// problem's generator, validator and reference are jobs like any solution's.
package trial

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/schedule"
)

// A part is what one of a rig's programs does.
type part int

const (
	solving part = iota
	answering
	generating
	validating
	parts
)

func (p part) String() string {
	return [...]string{"solution", "reference", "generator", "validator"}[p]
}

// A Rig is a solution and its problem's own programs, built.
type Rig struct {
	problem *model.Problem
	sources [parts]*model.Solution
	jobs    [parts]*grade.Job
	// control judges the reference as a solution, where a checker might refuse it.
	control *grade.Job
}

// A Bench is a Rig for one goroutine. Each program has an executor of its own,
// so that no launcher need confine itself anew between inputs.
type Bench struct {
	*Rig
	executors [parts]schedule.Executor
}

// NewBench calls executor for each that it needs.
func (r *Rig) NewBench(executor func() schedule.Executor) *Bench {
	b := &Bench{Rig: r}
	for i := range b.executors {
		b.executors[i] = executor()
	}
	return b
}

// Build builds a solution, and those of the problem's programs that it has.
func Build(ctx context.Context, executor func() schedule.Executor, problem *model.Problem, limits model.Limits, solution *model.Solution) (*Bench, error) {
	r := &Rig{problem: problem, sources: [parts]*model.Solution{solution, problem.Reference, problem.Generator, problem.Validator}}
	b := r.NewBench(executor)
	alone := &model.Problem{Name: problem.Name, Signature: problem.Signature, Files: problem.Files}
	problems := [parts]*model.Problem{problem, alone, {}, {}}
	var juries schedule.Juries
	var faults [parts]error
	var group sync.WaitGroup
	for i, source := range r.sources {
		if source == nil {
			continue
		}
		group.Go(func() {
			limits := limits
			if part(i) != solving {
				limits = limits.ForJury() // a reference is often a brute force
			}
			job, err := juries.Job(ctx, b.executors[i], problems[i], limits, source)
			if err == nil && job.Program.Failure != "" && part(i) != solving {
				err = errors.New(strings.TrimSpace(job.Program.Failure + "\n" + job.Program.Output))
			}
			if job.KeepsOutput, r.jobs[i] = true, job; err != nil {
				faults[i] = fmt.Errorf("the %s %s cannot be built: %w", part(i), source.Name, err)
			}
		})
	}
	group.Wait()
	if err := errors.Join(faults[:]...); err != nil {
		return nil, err
	}
	if own, reference := r.jobs[solving], r.jobs[answering]; reference != nil && (own.Checker != nil || own.Interactor != nil) {
		r.control = &grade.Job{Problem: problem, Language: reference.Language, Limits: reference.Limits,
			Program: reference.Program, Checker: own.Checker, Interactor: own.Interactor}
	}
	return b, nil
}

// Uncompiled is the trial of a solution that does not compile, or nil.
func (r *Rig) Uncompiled() *model.Trial {
	p := r.jobs[solving].Program
	if p.Failure == "" {
		return nil
	}
	return &model.Trial{Solution: r.sources[solving].Name, Result: model.CaseResult{Verdict: model.CE, Message: p.Failure}, CompilerOutput: p.Output}
}

// Validates reports whether there is a validator.
func (r *Rig) Validates() bool { return r.jobs[validating] != nil }

// Signature is the problem's.
func (r *Rig) Signature() *model.Signature { return r.problem.Signature }
