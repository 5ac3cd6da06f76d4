package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/sys/unix"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/report"
	"github.com/gavel/gavel/judge/internal/suite"
	"github.com/gavel/gavel/judge/internal/text"
)

func (a *app) runCommand() *cli.Command {
	toggle := func(name, usage string, aliases ...string) cli.Flag {
		return &cli.BoolFlag{Name: name, Aliases: aliases, Usage: usage, DisableDefaultText: true}
	}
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
		Flags: append([]cli.Flag{
			&cli.StringSliceFlag{Name: "case", Usage: "judge only the cases whose whole name matches `GLOB`", KeepSpace: true},
			&cli.StringFlag{Name: "lang", Usage: "the `LANGUAGE` of the files; with no files, judge only solutions in it"},
			&cli.StringFlag{Name: "jobs", Aliases: []string{"j"}, Usage: "run `N` programs at once (default: what the machine has room for)"},
			&cli.StringFlag{Name: "time", Usage: "replace the time limit with `D`, such as 500ms"},
			&cli.StringFlag{Name: "memory", Usage: "replace the memory limit with `SIZE`, such as 512MB"},
			&cli.StringFlag{Name: "time-factor", Usage: "multiply time limits by `X`, for a slower machine"},
			&cli.StringFlag{Name: "repeat", Usage: "run each case `N` times, and fail a verdict that varies"},
			toggle("all", "go on after a solution's third TLE"),
			toggle("fail-fast", "stop a solution at its first failure"),
			toggle("rerun", "ignore stored results, but keep builds"),
			&cli.StringFlag{Name: "sandbox", Value: "auto", Usage: "`MODE` is auto, require (refuse to run without it) or off"},
			&cli.StringFlag{Name: "json", Usage: "write a JSON report to `FILE`; - is stdout"},
			colorFlag(),
			toggle("verbose", "show every case, and the detail of expected failures", "v"),
		}, projectFlags()...),
		Action: a.run,
	}
}

const noManifest = `there is no judge.yaml here or above, so there is nothing to judge
  gavel run Balance FILE   judges a file on a built-in problem; gavel list names them
  gavel run --builtin      judges the whole built-in archive
  gavel init               starts a project here`

func (a *app) run(c *cli.Context) error {
	p, err := a.openProject(c)
	jsonPath := c.String("json")
	if c.IsSet("json") && jsonPath != "-" {
		if err == nil && slices.Contains(suite.Names(p.Problems), jsonPath) {
			return fmt.Errorf("--json needs the name of a file, but %s is a problem", jsonPath)
		}
		if err := checkReportPath(jsonPath); err != nil {
			return err
		}
	}
	var result *model.Report
	if err == nil {
		result, err = a.judge(c, p)
	}
	switch {
	case jsonPath == "" || jsonPath == "-" && err != nil:
		return err
	case jsonPath == "-":
		return report.WriteJSON(a.stdout, result)
	case err != nil:
		// An earlier run's report must not be taken for this one's.
		result = &model.Report{Version: model.ReportVersion, Error: text.Valid(err.Error())}
	}
	return errors.Join(err, writeFile(jsonPath, true, func(w io.Writer) error { return report.WriteJSON(w, result) }))
}

func (a *app) judge(c *cli.Context, p project) (*model.Report, error) {
	options, err := runOptions(c)
	if err != nil {
		return nil, err
	}
	if p.isBuiltin && c.NArg() == 0 && !c.Bool("builtin") {
		return nil, errors.New(noManifest)
	}
	if options.Problems, options.Files, err = a.sortArguments(p, c.Args().Slice()); err != nil {
		return nil, err
	}
	human := a.stdout
	if c.String("json") == "-" {
		human = a.stderr
	}
	terminal := &report.Terminal{Verbose: c.Bool("verbose"), Again: func(r *model.Result, name string) string { return again(c, p, r, name) }}
	if terminal.Screen, err = screen(c, human); err != nil {
		return nil, err
	}
	options.OnEvent = terminal.Event
	result, err := p.Run(c.Context, options)
	if err != nil {
		return nil, err
	}
	terminal.Finish(result)
	a.status = model.Status(result)
	return result, nil
}

func runOptions(c *cli.Context) (suite.Options, error) {
	o := suite.Options{
		Cases: c.StringSlice("case"), Language: c.String("lang"), Sandbox: c.String("sandbox"),
		All: c.Bool("all"), FailFast: c.Bool("fail-fast"), Rerun: c.Bool("rerun"),
	}
	count := func(s string) (int, error) {
		n, err := strconv.Atoi(s)
		if err != nil || n < 1 {
			return 0, fmt.Errorf("%q is not a count; use a whole number from 1", s)
		}
		return n, nil
	}
	err := errors.Join(
		parseFlag(c, "jobs", &o.Jobs, count),
		parseFlag(c, "repeat", &o.Repeat, count),
		parseFlag(c, "time", &o.Time, model.ParseDuration),
		parseFlag(c, "memory", &o.Memory, model.ParseMemory),
		parseFlag(c, "time-factor", &o.TimeFactor, model.ParseFactor),
	)
	return o, err
}

func parseFlag[T any](c *cli.Context, name string, into *T, parse func(string) (T, error)) (err error) {
	if !c.IsSet(name) {
		return nil
	}
	if *into, err = parse(c.String(name)); err != nil {
		return fmt.Errorf("--%s: %w", name, err)
	}
	return nil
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

// checkReportPath fails before a long run would, and catches `--json mine.cpp`.
func checkReportPath(path string) error {
	info, err := os.Stat(path)
	switch {
	case path == "" || err == nil && info.IsDir():
		return fmt.Errorf("--json: %q is not a file; name one, or - for stdout", path)
	case err == nil && !info.Mode().IsRegular():
		return nil
	case err == nil && info.Size() > 0 && !strings.EqualFold(filepath.Ext(path), ".json") && !report.IsJSON(path):
		return fmt.Errorf("--json would overwrite %s, which is not a report; name another file", path)
	}
	if err := unix.Access(filepath.Dir(path), unix.W_OK); err != nil {
		return fmt.Errorf("--json: cannot write in %s: %w", filepath.Dir(path), err)
	}
	return nil
}
