package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/report"
	"github.com/gavel/gavel/judge/internal/suite"
)

func (a *app) runCommand() *cli.Command {
	return &cli.Command{
		Name:      "run",
		Usage:     "judge the manifest's solutions, or the named files",
		ArgsUsage: "[PROBLEM | FILE ...]",
		Description: `Exits 0 if every solution met its expectation, 1 if one did not, 2 on an
error, and 130 if interrupted.

Examples:
  gavel run                               every solution in judge.yaml
  gavel run Balance                       one problem's solutions
  gavel run Balance mine.cpp --case '1?'  one file, on cases 10 to 19
  gavel run --json report.json            keep a report too`,
		Flags: slices.Concat([]cli.Flag{
			caseFlag(),
			toggle("all", "go on after a solution's third TLE"),
			toggle("fail-fast", "stop a solution at its first failure"),
			toggle("rerun", "ignore stored results, but keep builds"),
			option("repeat", "run each case `N` times, and fail a verdict that varies"),
		}, judgingFlags(), []cli.Flag{
			baselineFlag(),
			option("max-slowdown", "fail if CPU time has grown by more than `P`, such as 20%, since the baseline"),
			option("max-memory-growth", "fail if memory has grown by more than `P` since the baseline"),
			option("shard", "judge only part `I/N` of the cases; gavel report merges the parts"),
		}, reportFlags("show every case, and the detail of expected failures"), projectFlags()),
		Action: a.run,
	}
}

const noManifest = `there is no judge.yaml here or above, so there is nothing to judge
  gavel %s Balance FILE   judges a file on a built-in problem; gavel list names them
  gavel %[1]s --builtin      judges the whole built-in archive
  gavel init               starts a project here`

// run serves rank too, which is the same but for its order and its report.
func (a *app) run(c *cli.Context) error {
	p, err := a.openProject(c)
	var problems []string
	if err == nil {
		problems = suite.Names(p.Problems)
	}
	outputs, refused := checkOutputs(c, problems, []string{c.String("baseline")})
	var result *model.Report
	if err = errors.Join(err, refused); err == nil {
		result, err = a.judge(c, p)
	}
	return a.publish(c, p, outputs, result, err)
}

func (a *app) judge(c *cli.Context, p project) (*model.Report, error) {
	options, err := judgingOptions(c)
	if err != nil {
		return nil, err
	}
	if p.isBuiltin && c.NArg() == 0 && !c.Bool("builtin") {
		return nil, fmt.Errorf(noManifest, c.Command.Name)
	}
	if options.Problems, options.Files, err = a.sortArguments(p, c.Args().Slice()); err != nil {
		return nil, err
	}
	bar, err := readBar(c)
	if err != nil {
		return nil, err
	}
	terminal, err := a.terminal(c, p)
	if err != nil {
		return nil, err
	}
	options.OnEvent = terminal.Event
	bar.adapt(&options)
	if c.Command.Name == "rank" {
		options.Rank, terminal.Ranks, options.OnProgress = true, true, terminal.Advance
	}
	result, err := p.Run(c.Context, options)
	if err != nil {
		return nil, err
	}
	err = bar.hold(c, p, options, result, terminal)
	if err == nil {
		terminal.Finish(result)
	}
	return result, err
}

func (a *app) terminal(c *cli.Context, p project) (t *report.Terminal, err error) {
	t = &report.Terminal{Verbose: c.Bool("verbose"), Again: func(r *model.Result, name string) string { return again(c, p, r, name) }}
	t.Screen, err = screen(c, a.human(c))
	return t, err
}

// sortArguments tells problems from files. A problem's exact name wins.
func (a *app) sortArguments(p project, args []string) (problems, files []string, err error) {
	for _, arg := range args {
		problem, notProblem := p.Problem(arg)
		info, notFile := os.Stat(arg)
		switch {
		case notProblem == nil && (problem.Name == arg || notFile != nil || info.IsDir()):
			problems = append(problems, problem.Name)
		case notFile == nil, p.isBuiltin && p.Lists(arg):
			files = append(files, arg)
		case strings.ContainsAny(arg, "./"):
			return nil, nil, fmt.Errorf("cannot read %s: %w", arg, archive.Reason(notFile))
		case a.isBuiltinProblem(arg):
			return nil, nil, fmt.Errorf("this project has no problem %q; for the built-in one, add --builtin", arg)
		default:
			return nil, nil, notProblem
		}
	}
	return problems, files, nil
}
