package cli

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/gate"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/report"
	"github.com/gavel/gavel/judge/internal/suite"
)

func baselineFlag() cli.Flag {
	return option("baseline", "compare with the JSON report in `FILE`, and fail only on regressions")
}

func readStored(path string) (gate.Stored, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return gate.Stored{}, fmt.Errorf("cannot read the report %s: %w", path, archive.Reason(err))
	}
	stored, err := report.ReadJSON(path, data)
	return gate.Stored{Report: stored, File: path, Hash: fmt.Sprintf("%x", sha256.Sum256(data))}, err
}

// A bar is what the flags hold a run to. Without a baseline, it is nothing.
type bar struct {
	baseline gate.Stored
	bounds   gate.Bounds
}

func (b bar) boundsResources() bool { return b.bounds != gate.Bounds{} }

// adapt has the run do all that the comparison needs.
func (b bar) adapt(options *suite.Options) {
	options.Rerun = options.Rerun || b.boundsResources()
	options.All = options.All || b.baseline.Report != nil && b.baseline.Stop == model.StopNever
}

var errFailFast = errors.New("--fail-fast stops at a known failure, and so would hide the cases after it from --baseline; choose one")

func readBar(c *cli.Context) (b bar, err error) {
	if err := errors.Join(
		parseFlag(c, "max-slowdown", &b.bounds.Slowdown, model.ParseGrowth),
		parseFlag(c, "max-memory-growth", &b.bounds.MemoryGrowth, model.ParseGrowth),
	); err != nil {
		return b, err
	}
	if !c.IsSet("baseline") {
		if b.boundsResources() {
			err = errors.New("growth is measured against an earlier run; add --baseline REPORT.json")
		}
		return b, err
	}
	if c.Bool("fail-fast") {
		return b, errFailFast
	}
	if b.baseline, err = readStored(c.String("baseline")); err != nil {
		return b, err
	}
	return b, gate.CheckBaseline(b.baseline)
}

// hold compares a finished run with the baseline. options are the run's own.
func (b bar) hold(c *cli.Context, p project, options suite.Options, result *model.Report, terminal *report.Terminal) error {
	if b.baseline.Report == nil || result.Interrupted {
		return nil
	}
	if b.boundsResources() {
		start := time.Now()
		var told *model.Result
		err := gate.Measure(b.baseline, result, b.bounds, func(r *model.Result, cases []string, runs int, earlierBuild string) (now, before *model.Result, err error) {
			if r != told {
				told = r
				terminal.Tell(fmt.Sprintf("measuring %s again, alone", r.Solution))
			}
			return p.Remeasure(c.Context, options, r, cases, runs, earlierBuild)
		})
		result.WallMS += model.Milliseconds(time.Since(start))
		if c.Err() != nil {
			// What was not measured to the end must not be blamed.
			result.Interrupted, result.Gate = true, nil
			return nil
		}
		if err != nil {
			return err
		}
	}
	gate.Compare(b.baseline, result)
	return nil
}
