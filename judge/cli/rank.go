package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/app/run"
	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/loose"
	"github.com/gavel/gavel/judge/internal/model"
)

func (a *app) rankCommand() *cli.Command {
	return &cli.Command{
		Name:      "rank",
		Usage:     "judge many solutions on every case, and print a leaderboard",
		ArgsUsage: "[PROBLEM | FILE | FOLDER | ZIP | REPORT.json ...]",
		Description: `Solutions take turns on each case, and are measured afresh; but a run that was
cut short goes on where it was. Exits 0 however the solutions did.

Examples:
  gavel rank Balance                      the manifest's solutions
  gavel rank Balance entries/ --repeat 5  each source in a folder
  gavel rank class.zip --standings-csv marks.csv --feedback feedback
  gavel rank --html board.html            every problem, with standings
  gavel rank old.json new.json            stored runs, without judging anything
  gavel rank Tour old.json                a fresh run beside a stored one`,
		Flags: slices.Concat([]cli.Flag{
			caseFlag(), keepOutputFlag(),
			option("order", "rank scores by their `ORDER`: total, or relative for the mean share of each case's best"),
			option("repeat", "run each case `N` times, and take the median"),
			option("feedback", "write each solver a file with its own results, in `FOLDER`"),
			toggle("rerun", "start afresh, even after a run that was cut short"),
		}, judgingFlags(languageOfFiles), overrideFlags(), coordinatorFlags(),
			reportFlags("list every finding under a leaderboard"), projectFlags()),
		Action: a.rank,
	}
}

func (a *app) rank(c *cli.Context) error {
	if folder := c.String("feedback"); c.IsSet("feedback") && !disk.IsFolder(folder) {
		if _, err := os.Lstat(folder); err == nil || folder == "" {
			return fmt.Errorf("--feedback: %q is not a folder; name one", folder)
		}
	}
	var names, stored []string
	for _, arg := range c.Args().Slice() {
		if strings.EqualFold(filepath.Ext(arg), ".json") {
			stored = append(stored, arg)
		} else {
			names = append(names, arg)
		}
	}
	if len(stored) == 0 || len(names) > 0 {
		return a.judgeAndPublish(c, requestOf(c, loose.Rank, names), stored)
	}
	outputs, err := checkOutputs(c, nil, stored)
	var ranked *result.Report
	if err == nil {
		ranked, err = rankStored(c, stored)
	}
	return a.replay(c, loose.Target{}, outputs, ranked, err)
}

func rankStored(c *cli.Context, files []string) (*result.Report, error) {
	for _, flag := range c.Command.Flags {
		name := flag.Names()[0]
		shapesReport := name == "order" || name == "feedback" ||
			slices.ContainsFunc(reportFlags(""), func(f cli.Flag) bool { return f.Names()[0] == name })
		if c.IsSet(name) && !shapesReport {
			return nil, fmt.Errorf("--%s is for a fresh run, but only reports are named; name a problem or a file too, or leave it out", name)
		}
	}
	ranking, err := readRanking(c, files)
	if err != nil {
		return nil, err
	}
	return ranking.With(nil)
}

func readRanking(c *cli.Context, stored []string) (*run.Ranking, error) {
	ranking := &run.Ranking{}
	faults := []error{parseFlag(c, "order", &ranking.Order, func(s string) (string, error) {
		if s != model.TotalOrder && s != model.RelativeOrder {
			return "", fmt.Errorf("%q is not an order; use total or relative", s)
		}
		return s, nil
	})}
	for _, file := range stored {
		faults = append(faults, ranking.AddStored(file))
	}
	return ranking, errors.Join(faults...)
}
