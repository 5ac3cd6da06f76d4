package suite

import (
	"context"
	"fmt"

	"github.com/gavel/gavel/judge/internal/model"
)

// Remeasure runs a result's solution on some cases again, with nothing beside
// it. o are the options of the run that gave r. If the cache has earlierBuild,
// the two take turns, and before is not nil.
func (s *Suite) Remeasure(ctx context.Context, o Options, r *model.Result, cases []string, runs int, earlierBuild string) (now, before *model.Result, err error) {
	o.OnEvent, o.Shard, o.Jobs, o.Repeat = nil, nil, 1, runs
	o.Only = &Part{Problem: r.Problem, Solution: r.Solution, Cases: cases, Beside: earlierBuild}
	again, err := s.Run(ctx, o)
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
