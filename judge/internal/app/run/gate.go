package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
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
	options.Rerun = options.Rerun || g.Bounds.MemoryGrowth != nil
	options.Retime = g.Bounds.Slowdown != nil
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

// rerunOn is the gate.Rerun for the results that an engine gave for a plan, with these options.
func rerunOn(ctx context.Context, e *engine.Engine, plan *model.Plan, options engine.Options) gate.Rerun {
	options.OnEvent, options.Shard = nil, nil
	options.CountsInstructions = false
	options.Jobs = 1
	options.Interleave = true
	return func(r *result.Result, cases []string, runs int, earlierBuild string) (now, before *result.Result, err error) {
		options.Repeat = runs
		again, err := e.Run(ctx, narrow(plan, r, cases, earlierBuild), options)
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
		return &again.Results[0], before, ctx.Err()
	}
}

// narrow is the plan of one result's solution on some cases. An earlier build, if one is named, is a second solution.
func narrow(plan *model.Plan, r *result.Result, cases []string, earlierBuild string) *model.Plan {
	whole := plan.Problems[slices.IndexFunc(plan.Problems, func(p *model.Problem) bool { return p.Name == r.Problem })]
	solution := whole.Solutions[slices.IndexFunc(whole.Solutions, func(s model.Solution) bool { return s.Name == r.Solution })]
	part := *whole
	part.Solutions = []model.Solution{solution}
	if earlierBuild != "" {
		solution.Build = earlierBuild
		part.Solutions = append(part.Solutions, solution)
	}
	wanted := map[string]bool{}
	for _, name := range cases {
		wanted[name] = true
	}
	part.Cases = slices.DeleteFunc(slices.Clone(whole.Cases), func(c model.Case) bool { return !wanted[c.Name] })
	part.OmittedCases += len(whole.Cases) - len(part.Cases)
	return &model.Plan{Problems: []*model.Problem{&part}}
}
