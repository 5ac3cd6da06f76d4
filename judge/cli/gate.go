package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/run"
)

func baselineFlag() cli.Flag {
	return option("baseline", "compare with the JSON report in `FILE`, and fail only on regressions")
}

func readGate(c *cli.Context) (g run.Gate, err error) {
	err = errors.Join(
		parseFlag(c, "max-slowdown", &g.Bounds.Slowdown, model.ParseGrowth),
		parseFlag(c, "max-memory-growth", &g.Bounds.MemoryGrowth, model.ParseGrowth),
	)
	switch {
	case err != nil:
	case !c.IsSet("baseline") && g.HasBounds():
		err = errors.New("growth is measured against an earlier run; add --baseline REPORT.json")
	case !c.IsSet("baseline"):
	case c.Bool("fail-fast"):
		err = run.ErrFailFast
	default:
		g.Baseline, err = run.ReadWhole(c.String("baseline"))
	}
	return g, err
}
