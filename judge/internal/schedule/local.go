package schedule

import (
	"context"
	"errors"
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
func (l Local) Build(ctx context.Context, sig *model.Signature, limits model.Limits, source *model.Solution) (program *build.Program, err error) {
	l.Crowd.beside(func() {
		program, err = survivingLauncher(func() (*build.Program, error) { return l.Builder.Build(ctx, l.Slots.Solution, sig, limits, source) })
	})
	return program, err
}

// Grade runs a case, and again alone if its neighbours may have decided the verdict.
func (l Local) Grade(ctx context.Context, job *grade.Job, c model.Case) (o grade.Outcome, err error) {
	run := func() {
		o, err = survivingLauncher(func() (grade.Outcome, error) { return grade.Case(ctx, l.Slots, job, c) })
	}
	if crowded := l.Crowd.beside(run); err == nil && (o.Doubtful && crowded || o.Stalled) {
		first := runOf(o)
		first.Superseded = true
		l.Crowd.alone(run)
		o.Runs, o.Lucky = []model.Run{first, runOf(o)}, true
	}
	return o, err
}

// survivingLauncher tries once more, with a new launcher, if the old one died.
func survivingLauncher[T any](work func() (T, error)) (T, error) {
	result, err := work()
	if errors.Is(err, sandbox.ErrLauncherLost) {
		return work()
	}
	return result, err
}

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
