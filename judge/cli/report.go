package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/gate"
	"github.com/gavel/gavel/judge/internal/model"
)

func (a *app) reportCommand() *cli.Command {
	return &cli.Command{
		Name:      "report",
		Usage:     "show a stored JSON report, or merge those of shards",
		ArgsUsage: "REPORT.json ...",
		Description: `Runs nothing, and exits as a single run would have.

Examples:
  gavel report run.json --html run.html
  gavel report shard-*.json --json whole.json --junit junit.xml
  gavel report new.json --baseline old.json`,
		Flags:  slices.Concat([]cli.Flag{baselineFlag()}, reportFlags("show every case, and the detail of expected failures"), projectFlags()),
		Action: a.report,
	}
}

func (a *app) report(c *cli.Context) error {
	files, err := arguments(c, 1, math.MaxInt)
	if err != nil {
		return err
	}
	outputs, err := checkOutputs(c, nil, append(files, c.String("baseline")))
	if err != nil {
		return a.publish(c, target{}, outputs, nil, err)
	}
	// The project serves only to find solutions' files, so it need not be here.
	p, err := a.openUnchecked(c)
	if err != nil {
		if p, err = a.openBuiltin(); err != nil {
			return err
		}
	}
	result, err := a.replay(c, p, files)
	return a.publish(c, p, outputs, result, err)
}

func (a *app) replay(c *cli.Context, p target, files []string) (*model.Report, error) {
	terminal, screenErr := a.terminal(c, p)
	gating, gateErr := readGateOptions(c)
	stored := make([]gate.Stored, len(files))
	faults := make([]error, len(files))
	for i, file := range files {
		stored[i], faults[i] = readStored(file)
	}
	if err := errors.Join(append(faults, screenErr, gateErr)...); err != nil {
		return nil, err
	}
	result, err := gate.Merge(stored)
	switch {
	case err != nil:
		return nil, err
	case result.Error != "":
		return nil, fmt.Errorf("the run of %s judged nothing: %s", files[0], result.Error)
	case stored[0].Shard != nil && result.Gate != nil && result.Gate.BaselineHash != gating.baseline.Hash:
		if gating.baseline.Report != nil {
			return nil, model.Faultf(gating.baseline.File, 0,
				"it is not the baseline that the shards had; name their %s, as it was then", result.Gate.Baseline)
		}
		return nil, fmt.Errorf("the shards had a baseline, which their whole must be held to as well; add --baseline %s", result.Gate.Baseline)
	case gating.baseline.Report != nil && result.Stop == model.StopAfterFailure:
		return nil, errFailFast
	case gating.baseline.Report != nil && !result.Interrupted:
		result.Ranking = nil
		gate.Compare(gating.baseline, result)
	}
	terminal.Replay(result)
	return result, nil
}
