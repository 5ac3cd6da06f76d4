package schedule

import (
	"context"
	"sync"

	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/model"

	"github.com/gavel/gavel/judge/internal/engine/build"
)

// A LocalPool is the Pool of this machine. No more programs than its size run at once.
type LocalPool struct {
	host *build.Host
	// lent holds a token for each executor in use. Goroutines wait on a channel in order of arrival.
	lent chan struct{}

	mu sync.Mutex
	// idle is a stack, so that a light load keeps to the launchers that have already started.
	idle []*Local
}

// NewLocalPool starts nothing until it is needed.
func NewLocalPool(host *build.Host, size int) *LocalPool {
	return &LocalPool{host: host, lent: make(chan struct{}, size)}
}

// Size is the number of executors.
func (p *LocalPool) Size() int { return cap(p.lent) }

// Acquire implements Pool.
func (p *LocalPool) Acquire(ctx context.Context) (Executor, error) {
	local, err := p.AcquireLocal(ctx)
	if err != nil {
		return nil, err
	}
	return local, nil
}

// AcquireLocal is Acquire for work that needs a slot of this machine.
func (p *LocalPool) AcquireLocal(ctx context.Context) (*Local, error) {
	select {
	case p.lent <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return newLocal(p), nil
	}
	local := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return local, nil
}

func (p *LocalPool) release(local *Local) {
	p.mu.Lock()
	p.idle = append(p.idle, local)
	p.mu.Unlock()
	<-p.lent
}

// Close waits until every executor has been released, and ends the launchers. It lends none afterwards.
func (p *LocalPool) Close() {
	for range p.Size() {
		p.lent <- struct{}{}
	}
	for _, local := range p.idle {
		for _, slots := range local.lanes {
			slots.Close()
		}
	}
}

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
