package cli

import (
	"errors"
	"fmt"
	"os"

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
	return gate.Stored{Report: stored, File: path}, err
}

// A bar is what the flags hold a run to. Without a baseline, it is nothing.
type bar struct {
	baseline gate.Stored
	bounds   gate.Bounds
}

func (b bar) boundsResources() bool { return b.bounds != gate.Bounds{} }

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
	if gate.Compare(b.baseline, result); !b.boundsResources() {
		return nil
	}
	options.OnEvent, options.Shard, options.Jobs, options.Repeat = nil, nil, 1, gate.RunsPerTrial
	var told *model.Result
	err := gate.Resources(b.baseline, result, b.bounds, func(r *model.Result, cases []string, earlierBuild string) (now, before *model.Result, err error) {
		if r != told {
			told = r
			terminal.Tell(fmt.Sprintf("measuring %s again, alone", r.Solution))
		}
		options.Only = &suite.Part{Problem: r.Problem, Solution: r.Solution, Cases: cases, Beside: earlierBuild}
		again, err := p.Run(c.Context, options)
		if err != nil {
			return nil, nil, err
		}
		ran := func(i int) bool {
			return i < len(again.Results) && len(again.Results[i].Cases) == len(cases) && !model.HasJudgeError(&again.Results[i])
		}
		if !ran(0) || again.Results[0].SourceHash != r.SourceHash {
			return nil, nil, fmt.Errorf("%s could not be measured again; did its files change during the run?", r.Solution)
		}
		if ran(1) {
			before = &again.Results[1]
		}
		return &again.Results[0], before, c.Err()
	})
	if c.Err() != nil {
		result.Interrupted, result.OK = true, false
		return nil
	}
	return err
}
