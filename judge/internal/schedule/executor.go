package schedule

import (
	"context"
	"errors"

	"github.com/gavel/gavel/judge/internal/build"
	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/sandbox"
)

// An Executor does one piece of work at a time. A run has one for each job.
type Executor interface {
	Build(ctx context.Context, sig *model.Signature, limits model.Limits, source *model.Solution) (*build.Program, error)
	Grade(ctx context.Context, job *grade.Job, c model.Case) (grade.Outcome, error)
}

// Local is the Executor for this machine.
type Local struct {
	Builder *build.Builder
	Slots   grade.Slots
}

// Build implements Executor.
func (l Local) Build(ctx context.Context, sig *model.Signature, limits model.Limits, source *model.Solution) (*build.Program, error) {
	return survivingLauncher(func() (*build.Program, error) {
		return l.Builder.Build(ctx, l.Slots.Solution, sig, limits, source)
	})
}

// Grade implements Executor.
func (l Local) Grade(ctx context.Context, job *grade.Job, c model.Case) (grade.Outcome, error) {
	return survivingLauncher(func() (grade.Outcome, error) { return grade.Case(ctx, l.Slots, job, c) })
}

// survivingLauncher tries once more, with a new launcher, if the old one died.
func survivingLauncher[T any](work func() (T, error)) (T, error) {
	result, err := work()
	if errors.Is(err, sandbox.ErrLauncherLost) {
		return work()
	}
	return result, err
}
