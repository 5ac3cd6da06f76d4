package run

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/gate"
)

// A Gate is a baseline with the bounds on growth since then. The zero Gate compares nothing.
type Gate struct {
	Baseline gate.Stored
	Bounds   gate.Bounds
}

// ErrFailFast refuses a gate on a run that stops at its first failure.
var ErrFailFast = errors.New("--fail-fast stops at a known failure, and so would hide the cases after it from --baseline; choose one")

// HasBaseline reports whether there is anything to compare with.
func (g Gate) HasBaseline() bool { return g.Baseline.Report != nil }

// HasBounds reports whether time or memory is compared.
func (g Gate) HasBounds() bool { return g.Bounds != gate.Bounds{} }

// adapt sets the options that the comparison needs.
func (g Gate) adapt(options *engine.Options) {
	if !g.HasBaseline() {
		return
	}
	options.Rerun = options.Rerun || g.HasBounds()
	options.MoreDetailed = gate.MostKnownFailures(g.Baseline)
	if g.Baseline.Stop == result.StopNever {
		options.Stop = result.StopNever
	}
}

func (g Gate) compare(ctx context.Context, report *result.Report, rerun gate.Rerun, tell func(string)) error {
	if report.Interrupted {
		return nil
	}
	if g.HasBounds() {
		start := time.Now()
		var told *result.Result
		announced := func(r *result.Result, cases []string, runs int, earlierBuild string) (now, before *result.Result, err error) {
			if r != told {
				told = r
				call(tell, fmt.Sprintf("measuring %s again, alone", r.Solution))
			}
			return rerun(r, cases, runs, earlierBuild)
		}
		err := gate.Measure(g.Baseline, report, g.Bounds, announced)
		report.WallMS += model.Milliseconds(time.Since(start))
		if ctx.Err() != nil {
			// What was not measured to the end must not count as a regression.
			report.Interrupted = true
			report.Gate = nil
			return nil
		}
		if err != nil {
			return err
		}
	}
	gate.Compare(g.Baseline, report)
	return nil
}
