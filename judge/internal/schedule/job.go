package schedule

import (
	"context"
	"fmt"
	"sync"

	"github.com/gavel/gavel/judge/internal/build"
	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/model"
)

// Juries builds a problem's checker and interactor once, for all its solutions.
type Juries struct {
	built sync.Map // of *model.Jury to the function that builds it
}

// Job builds all that judging a solution takes. Even with an error, the job
// holds the programs that were built.
func (j *Juries) Job(ctx context.Context, e Executor, p *model.Problem, limits model.Limits, solution *model.Solution) (job *grade.Job, err error) {
	job = &grade.Job{Problem: p, Language: solution.Language, Limits: limits.For(solution.Language)}
	if job.Program, err = e.Build(ctx, p.Signature, limits, solution); err != nil {
		return job, err
	}
	if job.Checker, err = j.build(ctx, e, p.CustomChecker, limits); err != nil {
		return job, err
	}
	job.Interactor, err = j.build(ctx, e, p.Interactor, limits)
	return job, err
}

func (j *Juries) build(ctx context.Context, e Executor, jury *model.Jury, limits model.Limits) (*build.Program, error) {
	if jury == nil {
		return nil, nil
	}
	once, _ := j.built.LoadOrStore(jury, sync.OnceValues(func() (*build.Program, error) {
		program, err := e.Build(ctx, nil, limits.ForJury(), &jury.Source)
		if err == nil && program.Failure != "" {
			err = &brokenJury{jury.Name, program}
		}
		return program, err
	}))
	return once.(func() (*build.Program, error))()
}

// A brokenJury is a checker or an interactor that does not compile.
type brokenJury struct {
	name    string
	program *build.Program
}

func (b *brokenJury) Error() string {
	return fmt.Sprintf("the problem's %s cannot be built: %s", b.name, b.program.Failure)
}
