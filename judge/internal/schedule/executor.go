package schedule

import (
	"context"

	"github.com/gavel/gavel/judge/internal/build"
	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/model"
)

// A Pool lends executors to all the callers of one engine.
type Pool interface {
	// Acquire waits in a queue until an executor is free. It fails only if ctx ends.
	Acquire(ctx context.Context) (Executor, error)
}

// An Executor does one piece of work at a time.
type Executor interface {
	Build(ctx context.Context, request build.Request) (*build.Program, error)
	Grade(ctx context.Context, job *grade.Job, c model.Case) (grade.Outcome, error)
	// Release gives the executor back to its pool.
	Release()
}
