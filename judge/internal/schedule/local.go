package schedule

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/gavel/gavel/judge/internal/build"
	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/sandbox"
)

// Local is the Executor for this machine.
type Local struct {
	Builder *build.Builder
	Slots   grade.Slots
	Crowd   *Crowd // shared by all on the machine
}

// Build implements Executor.
func (l Local) Build(ctx context.Context, sig *model.Signature, limits model.Limits, source *model.Solution) (*build.Program, error) {
	attempts, err := retry(ctx, l, func() (*build.Program, assessment, error) {
		program, err := l.Builder.Build(ctx, l.Slots.Solution, sig, limits, source)
		return program, assessment{failed: err != nil || program.Failure != ""}, err
	})
	if err != nil {
		return nil, err
	}
	return attempts[len(attempts)-1], nil
}

// Grade implements Executor.
func (l Local) Grade(ctx context.Context, job *grade.Job, c model.Case) (grade.Outcome, error) {
	attempts, err := retry(ctx, l, func() (grade.Outcome, assessment, error) {
		o, err := grade.Case(ctx, l.Slots, job, c)
		return o, assessment{failed: err != nil || fellShort(o), doubtful: o.Doubtful}, err
	})
	if err != nil {
		return grade.Outcome{}, err
	}
	last := attempts[len(attempts)-1]
	if first := runOf(attempts[0]); len(attempts) > 1 && first.Verdict != "" {
		first.Superseded = true
		last.Runs = []model.Run{first, runOf(last)}
	}
	disturbed := l.Slots.Interference().Severity != sandbox.Undisturbed
	last.Lucky = last.Lucky || len(attempts) > 1 || disturbed && fellShort(last)
	return last, nil
}

// fellShort includes every scored pass, since a score can suffer from the machine as a verdict can.
func fellShort(o grade.Outcome) bool { return o.Verdict != model.AC || o.Mark.Unit != "" }

// A Crowd knows whether pieces of work overlap, and can clear the machine for one.
type Crowd struct {
	gate            sync.RWMutex
	active, started atomic.Int64
}

// beside runs work, and reports whether any other ran at the same time.
func (c *Crowd) beside(work func()) bool {
	c.gate.RLock()
	defer c.gate.RUnlock()
	ticket := c.started.Add(1)
	others := c.active.Add(1) > 1
	work()
	c.active.Add(-1)
	return others || c.started.Load() != ticket
}

func (c *Crowd) alone(work func()) {
	c.gate.Lock()
	defer c.gate.Unlock()
	work()
}
