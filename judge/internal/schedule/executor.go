package schedule

import (
	"context"

	"github.com/gavel/gavel/judge/internal/build"
	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/model"
)

// An Executor does one piece of work at a time. A run has one for each job.
type Executor interface {
	Build(ctx context.Context, sig *model.Signature, limits model.Limits, source *model.Solution) (*build.Program, error)
	Grade(ctx context.Context, job *grade.Job, c model.Case) (grade.Outcome, error)
}
