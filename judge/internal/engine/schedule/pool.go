package schedule

import (
	"context"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/model"

	"github.com/gavel/gavel/judge/internal/engine/build"
)

// Sharing says how much the callers of a pool may hold each other up.
type Sharing struct {
	// NeverPauses has a close call run again beside other work. Otherwise all other work waits for it.
	NeverPauses bool
	// SpareMemory, unless 0, is what long runs may take together while they let new work overtake them.
	SpareMemory int64
}

// A LocalPool is the Pool of this machine. No more programs than its size run at once, beside those that are overtaken.
type LocalPool struct {
	host *build.Host
	// lent holds a token for each executor in use. Goroutines wait on a channel in order of arrival.
	lent chan struct{}
	load load
	long *longRuns // nil unless they are overtaken
	// waiting counts the callers that want a token.
	waiting atomic.Int64

	mu sync.Mutex
	// idle is a stack, so that a light load keeps to the launchers that have already started.
	idle []*lanes
}

type lanes [grade.Lanes]grade.Slots

// NewLocalPool starts nothing until it is needed.
func NewLocalPool(host *build.Host, size int, sharing Sharing) *LocalPool {
	p := &LocalPool{host: host, lent: make(chan struct{}, size)}
	p.load.gate = semaphore.NewWeighted(wholeMachine)
	p.load.neverPauses = sharing.NeverPauses
	if sharing.SpareMemory > 0 {
		p.long = newLongRuns(sharing.SpareMemory, size)
	}
	return p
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
	p.waiting.Add(1)
	defer p.waiting.Add(-1)
	select {
	case p.lent <- struct{}{}:
		return &Local{pool: p, lanes: p.takeLanes(), hasToken: true}, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (p *LocalPool) takeLanes() *lanes {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		taken := p.idle[last]
		p.idle = p.idle[:last]
		return taken
	}
	made := new(lanes)
	for i := range made {
		made[i].Solution = sandbox.NewSlot(p.host.Features, p.host.Work)
		made[i].Jury = sandbox.NewSlot(p.host.Features, p.host.Work)
	}
	return made
}

// Close waits until every executor has been released, and ends the launchers. It lends none afterwards.
func (p *LocalPool) Close() {
	for range p.Size() {
		p.lent <- struct{}{}
	}
	if p.long != nil {
		p.long.room.Acquire(context.Background(), p.long.memory)
	}
	for _, idle := range p.idle {
		for _, slots := range idle {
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
	lanes *lanes // nil once it is released
	// It has a token of its pool, or else some of the memory for long runs.
	hasToken bool
	reserved int64
}

// Slot is the one in which the executor builds.
func (l *Local) Slot() *sandbox.Slot { return l.lanes[0].Solution }

// Release implements Executor.
func (l *Local) Release() {
	p := l.pool
	if l.lanes != nil {
		p.mu.Lock()
		p.idle = append(p.idle, l.lanes)
		p.mu.Unlock()
	}
	if l.hasToken {
		<-p.lent
	}
	if l.reserved > 0 {
		p.long.room.Release(l.reserved)
	}
	*l = Local{pool: p}
}

// Build implements Executor.
func (l *Local) Build(ctx context.Context, request build.Request) (*build.Program, error) {
	attempts, err := retry(ctx, &l.pool.load, l.lanes[0], func() (*build.Program, assessment, error) {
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
	if err := c.Fetch(ctx); err != nil {
		return grade.Outcome{}, err
	}
	if l.pool.long != nil {
		return l.gradeOvertaken(ctx, job, c)
	}
	return l.grade(ctx, job, c)
}

func (l *Local) grade(ctx context.Context, job *grade.Job, c model.Case) (grade.Outcome, error) {
	slots := l.lanes[job.Lane]
	attempts, err := retry(ctx, &l.pool.load, slots, func() (grade.Outcome, assessment, error) {
		o, err := grade.Case(ctx, slots, job, c)
		assessed := assessment{failed: err != nil || mayHaveSuffered(o), doubtful: o.Doubtful}
		if o.StoppedForCPU {
			// Programs that share a core or the way to memory can double each other's CPU time.
			assessed.seenAlone = job.TimedOutAlone(c.Group)
		}
		return o, assessed, err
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
	isConfirmed := attempts[0].StoppedForCPU && last.StoppedForCPU
	mayVary := len(attempts) > 1 && !isConfirmed
	last.Uncacheable = last.Uncacheable || mayVary || disturbed
	return last, nil
}

// mayHaveSuffered reports whether the machine could have made an outcome worse. That is true of any failure, and of
// any scored pass.
func mayHaveSuffered(o grade.Outcome) bool { return o.Verdict != result.AC || o.Mark.Unit != "" }
