package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/gate"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/rank"
	"github.com/gavel/gavel/judge/internal/text"
)

func (a *app) rankCommand() *cli.Command {
	return &cli.Command{
		Name:      "rank",
		Usage:     "judge many solutions on every case, and print a leaderboard",
		ArgsUsage: "[PROBLEM | FILE | FOLDER | REPORT.json ...]",
		Description: `Solutions take turns on each case, and are measured afresh; but a run that was
cut short goes on where it was. Exits 0 however the solutions did.

Examples:
  gavel rank Balance                      the manifest's solutions
  gavel rank Balance entries/ --repeat 5  each source in a folder
  gavel rank --html board.html            every problem, with standings
  gavel rank old.json new.json            stored runs, without judging anything
  gavel rank Tour old.json                a fresh run beside a stored one`,
		Flags: slices.Concat([]cli.Flag{
			caseFlag(), keepOutputFlag(),
			option("order", "rank scores by their `ORDER`: total, or relative for the mean share of each case's best"),
			option("repeat", "run each case `N` times, and take the median"),
			toggle("rerun", "start afresh, even after a run that was cut short"),
		}, judgingFlags(languageOfFiles), overrideFlags(), coordinatorFlags(),
			reportFlags("list every finding under a leaderboard"), projectFlags()),
		Action: a.rank,
	}
}

func isStoredRun(c *cli.Context, arg string) bool {
	return c.Command.Name == "rank" && strings.EqualFold(filepath.Ext(arg), ".json")
}

// storedRuns returns the arguments that are reports to rank.
func storedRuns(c *cli.Context) []string {
	return slices.DeleteFunc(c.Args().Slice(), func(arg string) bool { return !isStoredRun(c, arg) })
}

// namesToJudge returns the arguments that are problems, files and folders.
func namesToJudge(c *cli.Context) []string {
	return slices.DeleteFunc(c.Args().Slice(), func(arg string) bool { return isStoredRun(c, arg) })
}

func (a *app) rank(c *cli.Context) error {
	if len(storedRuns(c)) == 0 || len(namesToJudge(c)) > 0 {
		return a.run(c)
	}
	outputs, err := checkOutputs(c, nil, storedRuns(c))
	var result *model.Report
	if err == nil {
		result, err = a.rankStored(c)
	}
	return a.publish(c, target{}, outputs, result, err)
}

func (a *app) rankStored(c *cli.Context) (*model.Report, error) {
	for _, flag := range c.Command.Flags {
		name := flag.Names()[0]
		shapesReport := name == "order" || slices.ContainsFunc(reportFlags(""), func(f cli.Flag) bool { return f.Names()[0] == name })
		if c.IsSet(name) && !shapesReport {
			return nil, fmt.Errorf("--%s is for a fresh run, but only reports are named; name a problem or a file too, or leave it out", name)
		}
	}
	ranking, err := readRankOptions(c)
	if err != nil {
		return nil, err
	}
	terminal, err := a.terminal(c, target{})
	if err != nil {
		return nil, err
	}
	result, err := ranking.apply(nil)
	if err != nil {
		return nil, err
	}
	terminal.Replay(result)
	return result, nil
}

// rankOptions are the order that was asked for, or "", and the stored runs to rank.
type rankOptions struct {
	order string
	runs  []rank.Run
}

func readRankOptions(c *cli.Context) (o rankOptions, _ error) {
	faults := []error{parseFlag(c, "order", &o.order, func(s string) (string, error) {
		if s != model.TotalOrder && s != model.RelativeOrder {
			return "", fmt.Errorf("%q is not an order; use total or relative", s)
		}
		return s, nil
	})}
	for _, file := range storedRuns(c) {
		stored, err := readStored(file)
		if err == nil {
			err = gate.CheckWhole(stored)
		}
		faults = append(faults, err)
		o.runs = append(o.runs, rank.Run{Report: stored.Report, Name: text.Valid(strings.TrimSuffix(file, filepath.Ext(file)))})
	}
	return o, errors.Join(faults...)
}

// apply ranks the stored runs together with a fresh one, which may be nil.
func (o rankOptions) apply(fresh *model.Report) (*model.Report, error) {
	runs := o.runs
	if fresh != nil && fresh.Interrupted {
		runs = nil
	}
	if fresh != nil {
		runs = append(runs, rank.Run{Report: fresh})
	}
	result, unused, err := rank.Combine(runs)
	if err != nil {
		return nil, err
	}
	for _, run := range unused {
		result.Warnings = append(result.Warnings, fmt.Sprintf("nothing of %s is ranked: it has no problem and case in common with the rest", run))
	}
	if o.order != "" {
		isScored := false
		for i := range result.Problems {
			if p := &result.Problems[i]; p.Scoring != nil {
				p.Order = o.order
				isScored = true
			}
		}
		if !isScored {
			result.Warnings = append(result.Warnings, "--order changes nothing, since no problem has an `objective` or `groups`")
		}
	}
	result.Ranking = rank.Of(result)
	model.Conclude(result)
	return result, nil
}
