package schedule

import (
	"context"
	"errors"

	"github.com/gavel/gavel/judge/internal/sandbox"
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
func retry[T any](ctx context.Context, l Local, work func() (T, assessment, error)) (results []T, err error) {
	var assessed assessment
	var noticed sandbox.Interference
	attempt := func() {
		var result T
		l.Slots.ResetInterference()
		result, assessed, err = work()
		results = append(results, result)
		noticed = l.Slots.Interference()
		switch {
		case !assessed.failed || ctx.Err() != nil:
			noticed = sandbox.Interference{}
		case noticed.Severity == sandbox.LowResources:
			noticed = findShortage(l, work)
		}
	}
	crowded := l.Crowd.beside(attempt)
	if noticed.Severity >= sandbox.Possible || crowded && assessed.doubtful {
		l.Crowd.alone(attempt)
	}
	if noticed.Severity == sandbox.Certain {
		return results, errors.New(noticed.Cause)
	}
	return results, err
}

// findShortage repeats failed work with its system calls traced, to see whether
// it asks for what the machine lacks. The result itself is of no use, since tracing is slow.
func findShortage[T any](l Local, work func() (T, assessment, error)) sandbox.Interference {
	l.Slots.TraceCalls(true)
	defer l.Slots.TraceCalls(false)
	_, assessed, _ := work()
	noticed := l.Slots.Interference()
	if !assessed.failed {
		noticed.Severity = sandbox.Possible
	}
	return noticed
}
