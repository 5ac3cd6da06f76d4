package schedule

import (
	"context"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/model"
)

// Local is the Executor for this machine.
type Local struct {
	pool  *LocalPool
	lanes [grade.Lanes]grade.Slots
}

func newLocal(pool *LocalPool) *Local {
	l := &Local{pool: pool}
	host := pool.host
	for i := range l.lanes {
		l.lanes[i] = grade.Slots{Solution: sandbox.NewSlot(host.Features, host.Work), Jury: sandbox.NewSlot(host.Features, host.Work)}
	}
	return l
}

// Slot is the one in which the executor builds.
func (l *Local) Slot() *sandbox.Slot { return l.lanes[0].Solution }

// Release implements Executor.
func (l *Local) Release() { l.pool.release(l) }

// Build implements Executor.
func (l *Local) Build(ctx context.Context, request build.Request) (*build.Program, error) {
	attempts, err := retry(ctx, l.lanes[0], func() (*build.Program, assessment, error) {
		program, err := l.pool.host.Build(ctx, l.Slot(), request)
		return program, assessment{failed: err != nil || program.Failure != ""}, err
	})
	if err != nil {
		return nil, err
	}
	return attempts[len(attempts)-1], nil
}

// Grade implements Executor.
func (l *Local) Grade(ctx context.Context, job *grade.Job, c model.Case) (grade.Outcome, error) {
	slots := l.lanes[job.Lane]
	attempts, err := retry(ctx, slots, func() (grade.Outcome, assessment, error) {
		o, err := grade.Case(ctx, slots, job, c)
		return o, assessment{failed: err != nil || mayHaveSuffered(o), doubtful: o.Doubtful}, err
	})
	if err != nil {
		return grade.Outcome{}, err
	}
	last := attempts[len(attempts)-1]
	if first := runOf(attempts[0]); len(attempts) > 1 && first.Verdict != "" {
		first.Superseded = true
		last.Runs = []result.Run{first, runOf(last)}
	}
	disturbed := slots.Interference().Severity != sandbox.Undisturbed && mayHaveSuffered(last)
	last.Uncacheable = last.Uncacheable || len(attempts) > 1 || disturbed
	return last, nil
}

// mayHaveSuffered reports whether the machine could have made an outcome worse. That is true of any failure, and of
// any scored pass.
func mayHaveSuffered(o grade.Outcome) bool { return o.Verdict != result.AC || o.Mark.Unit != "" }
