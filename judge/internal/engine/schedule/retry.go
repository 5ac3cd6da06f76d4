package schedule

import (
	"context"
	"errors"

	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
)

// An assessment is what retry needs to know of a build or of a case.
type assessment struct {
	// failed is set for anything less than a plain success.
	failed bool
	// doubtful says that other work on the machine may have caused the failure.
	doubtful bool
}

// retry is the one place that tells the machine's trouble from a program's own
// failure, for solutions, compilers, checkers and interactors. If the machine may
// have caused a failure, it does the work again with nothing beside it, and the
// second result counts. If the machine surely caused that one too, it is an error.
func retry[T any](ctx context.Context, slots grade.Slots, work func() (T, assessment, error)) (results []T, err error) {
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
	wasCrowded := overlapped && assessed.doubtful
	if noticed.Severity >= sandbox.Possible || wasCrowded {
		waitErr = machineLoad.runAlone(ctx, attempt)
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
