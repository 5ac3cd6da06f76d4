package schedule

import (
	"context"
	"errors"
	"math"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
)

// An assessment is what retry needs to know of a build or of a case.
type assessment struct {
	// failed is set for anything less than a plain success.
	failed bool
	// doubtful says that other work on the machine may have caused the failure.
	doubtful bool
	// seenAlone, unless nil, says the same until it is set. It is shared by a program's failures of one kind,
	// since repeating each of them would keep the machine waiting for too long.
	seenAlone *atomic.Bool
}

// retry is the one place that tells the machine's trouble from a program's own
// failure, for solutions, compilers, checkers and interactors. If the machine may
// have caused a failure, it does the work again, and the
// second result counts. If the machine surely caused that one too, it is an error.
func retry[T any](ctx context.Context, machineLoad *load, slots grade.Slots, work func() (T, assessment, error)) (results []T, err error) {
	defer func() {
		// A worker survives a panic, which may have left a program running in a slot.
		if cause := recover(); cause != nil {
			slots.Close()
			panic(cause)
		}
	}()
	var assessed assessment
	var noticed sandbox.Interference
	attempt := func() {
		var result T
		slots.ResetInterference()
		result, assessed, err = work()
		results = append(results, result)
		noticed = slots.Interference()
		switch {
		case !assessed.failed || ctx.Err() != nil:
			noticed = sandbox.Interference{}
		case noticed.Severity == sandbox.LowResources:
			noticed = findShortage(slots, work)
		}
	}
	overlapped, waitErr := machineLoad.runShared(ctx, attempt)
	isInDoubt := func() bool {
		isFirstOfKind := assessed.seenAlone != nil && !assessed.seenAlone.Load() && !machineLoad.neverPauses
		mayBeCrowding := assessed.doubtful || isFirstOfKind
		wasCrowded := overlapped && mayBeCrowding
		return noticed.Severity >= sandbox.Possible || wasCrowded
	}
	if isInDoubt() {
		waitErr = machineLoad.runAgain(ctx, func() {
			// Another case may have settled the doubt while this one waited.
			if !isInDoubt() {
				return
			}
			attempt()
			if assessed.seenAlone != nil {
				assessed.seenAlone.Store(true)
			}
		})
	}
	if waitErr != nil {
		return nil, waitErr
	}
	if noticed.Severity == sandbox.Certain {
		return results, errors.New(noticed.Cause)
	}
	return results, err
}

// findShortage repeats failed work with its system calls traced, to see whether
// it asks for what the machine lacks. The result itself is of no use, since tracing is slow.
func findShortage[T any](slots grade.Slots, work func() (T, assessment, error)) sandbox.Interference {
	slots.TraceCalls(true)
	defer slots.TraceCalls(false)
	_, assessed, _ := work()
	noticed := slots.Interference()
	if !assessed.failed {
		noticed.Severity = sandbox.Possible
	}
	return noticed
}

// wholeMachine is the weight of work that runs alone. Any other work weighs 1.
const wholeMachine = math.MaxInt32

// A load knows whether the pieces of a pool's work overlap, and can clear the pool for one.
// Its methods fail, without running the work, if ctx ends while they wait.
type load struct {
	gate            *semaphore.Weighted
	active, started atomic.Int64
	neverPauses     bool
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

// runAgain waits for the work under way, and holds back new work while its own runs, unless the load never pauses.
func (l *load) runAgain(ctx context.Context, work func()) error {
	if l.neverPauses {
		_, err := l.runShared(ctx, work)
		return err
	}
	if err := l.gate.Acquire(ctx, wholeMachine); err != nil {
		return err
	}
	defer l.gate.Release(wholeMachine)
	work()
	return nil
}
