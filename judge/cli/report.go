package cli

import (
	"errors"
	"math"
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/app/run"
	"github.com/gavel/gavel/judge/internal/input/loose"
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
		return a.publish(c, loose.Target{}, outputs, nil, err)
	}
	// The project serves only to find solutions' files, so it need not be here.
	search, _ := a.searchOf(c)
	p, err := search.Open()
	if err != nil {
		if p, err = search.OpenBuiltin(); err != nil {
			return err
		}
	}
	gating, err := readGate(c)
	var whole *result.Report
	if err == nil {
		whole, err = run.Replay(files, gating)
	}
	return a.replay(c, p, outputs, whole, err)
}

// replay shows a report that no fresh run has made, unless there is an error, and writes it.
func (a *app) replay(c *cli.Context, p loose.Target, outputs []format, stored *result.Report, err error) error {
	terminal, screenErr := a.terminal(c, p)
	if err = errors.Join(err, screenErr); err == nil {
		terminal.Replay(stored)
	}
	return a.publish(c, p, outputs, stored, err)
}
