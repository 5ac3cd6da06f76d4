package schedule

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/model"
)

// BuildJob builds all that judging a source takes. Even with an error, the job
// holds the programs that were built. The caller must release it.
func BuildJob(ctx context.Context, e Executor, request build.Request) (*grade.Job, error) {
	return new(juryBuilds).job(ctx, e, request)
}

// juryBuilds builds each checker and interactor once, for all the solutions of a run.
type juryBuilds struct {
	built sync.Map // of *model.Jury to the function that builds it
}

func (j *juryBuilds) job(ctx context.Context, e Executor, request build.Request) (job *grade.Job, err error) {
	problem := request.Problem
	language := request.Source.Language
	job = &grade.Job{Problem: problem, Language: language, Limits: request.Limits.For(language)}
	if len(problem.Unresolved) > 0 {
		return job, fmt.Errorf("%s gives no verdict while this is unresolved: %s", problem.Name, strings.Join(problem.Unresolved, "; "))
	}
	if job.Program, err = e.Build(ctx, request); err != nil {
		return job, err
	}
	if job.Checker, err = j.build(ctx, e, request, problem.CustomChecker); err != nil {
		return job, err
	}
	job.Interactor, err = j.build(ctx, e, request, problem.Interactor)
	return job, err
}

func (j *juryBuilds) build(ctx context.Context, e Executor, ofSolution build.Request, jury *model.Jury) (*build.Program, error) {
	if jury == nil {
		return nil, nil
	}
	once, _ := j.built.LoadOrStore(jury, sync.OnceValues(func() (*build.Program, error) {
		program, err := e.Build(ctx, build.Request{
			Problem: ofSolution.Problem.ForTools(),
			Limits:  ofSolution.Limits.ForJury(),
			Source:  &jury.Source,
		})
		if err == nil && program.Failure != "" {
			err = &juryBuildError{jury.Name, program}
		}
		return program, err
	}))
	return once.(func() (*build.Program, error))()
}

func (j *juryBuilds) release() {
	for _, once := range j.built.Range {
		program, _ := once.(func() (*build.Program, error))()
		program.Release()
	}
}

// A juryBuildError is a checker or an interactor that does not compile.
type juryBuildError struct {
	name    string
	program *build.Program
}

func (b *juryBuildError) Error() string {
	return fmt.Sprintf("the problem's %s cannot be built: %s", b.name, b.program.Failure)
}
