package schedule

import (
	"context"
	"sync"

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
