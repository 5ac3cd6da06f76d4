package cli

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/gate"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/report"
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

// gateOptions holds the baseline and the growth limits. It is zero without --baseline.
type gateOptions struct {
	baseline gate.Stored
	bounds   gate.Bounds
}

func (b gateOptions) boundsResources() bool { return b.bounds != gate.Bounds{} }

// adapt sets the run options that the comparison with the baseline needs.
func (b gateOptions) adapt(options *engine.Options) {
	options.Rerun = options.Rerun || b.boundsResources()
	if b.baseline.Report == nil {
		return
	}
	options.MoreDetailed = gate.MostKnownFailures(b.baseline)
	if b.baseline.Stop == model.StopNever {
		options.Stop = model.StopNever
	}
}

var errFailFast = errors.New("--fail-fast stops at a known failure, and so would hide the cases after it from --baseline; choose one")

func readGateOptions(c *cli.Context) (b gateOptions, err error) {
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
	return b, gate.CheckWhole(b.baseline)
}

// compare compares a finished run with the baseline.
func (b gateOptions) compare(ctx context.Context, result *model.Report, rerun gate.Rerun, terminal *report.Terminal) error {
	if b.baseline.Report == nil || result.Interrupted {
		return nil
	}
	if b.boundsResources() {
		start := time.Now()
		var told *model.Result
		err := gate.Measure(b.baseline, result, b.bounds,
			func(r *model.Result, cases []string, runs int, earlierBuild string) (now, before *model.Result, err error) {
				if r != told {
					told = r
					terminal.Tell(fmt.Sprintf("measuring %s again, alone", r.Solution))
				}
				return rerun(r, cases, runs, earlierBuild)
			})
		result.WallMS += model.Milliseconds(time.Since(start))
		if ctx.Err() != nil {
			// What was not measured to the end must not count as a regression.
			result.Interrupted = true
			result.Gate = nil
			return nil
		}
		if err != nil {
			return err
		}
	}
	gate.Compare(b.baseline, result)
	return nil
}
