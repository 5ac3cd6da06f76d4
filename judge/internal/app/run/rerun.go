package run

import (
	"context"
	"fmt"
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/gate"
)

// rerunOn is the gate.Rerun for the results that an engine gave for a plan, with these options.
func rerunOn(ctx context.Context, e *engine.Engine, plan *model.Plan, options engine.Options) gate.Rerun {
	options.OnEvent, options.Shard = nil, nil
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
