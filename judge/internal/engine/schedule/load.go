package schedule

import (
	"context"
	"math"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
)

// wholeMachine is the weight of work that runs alone. Any other work weighs 1.
const wholeMachine = math.MaxInt32

// machineLoad covers every engine of the process, since they all share one machine.
var machineLoad = load{gate: semaphore.NewWeighted(wholeMachine)}

// A load knows whether pieces of work overlap, and can clear the machine for one.
// Its methods fail, without running the work, if ctx ends while they wait.
type load struct {
	gate            *semaphore.Weighted
	active, started atomic.Int64
}

// runShared runs work, and reports whether any other ran at the same time.
func (l *load) runShared(ctx context.Context, work func()) (overlapped bool, err error) {
	if err := l.gate.Acquire(ctx, 1); err != nil {
		return false, err
	}
	defer l.gate.Release(1)
	ticket := l.started.Add(1)
	others := l.active.Add(1) > 1
	defer l.active.Add(-1)
	work()
	return others || l.started.Load() != ticket, nil
}

// runAlone waits for the work under way, and holds back new work while its own runs.
func (l *load) runAlone(ctx context.Context, work func()) error {
	if err := l.gate.Acquire(ctx, wholeMachine); err != nil {
		return err
	}
	defer l.gate.Release(wholeMachine)
	work()
	return nil
}
