package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/app/run"
	"github.com/gavel/gavel/judge/internal/input/loose"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/output/report"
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
  gavel run a.cpp --watch                 the cases beside a file, at every save
  gavel run a.cpp --input mine.txt        once, on an input of your own
  gavel run a.cpp --play                  answer an interactive solution by hand
  gavel run --json report.json            keep a report too`,
		Flags: slices.Concat([]cli.Flag{
			caseFlag(), keepOutputFlag(),
			toggle("watch", "judge again whenever a source, a case or the manifest changes"),
			option("input", "run one solution on the input in `FILE`, or - for stdin"),
			option("answer", "judge that --input against the answer in `FILE`"),
			referenceFlag(), validatorFlag(),
			toggle("play", "run one solution with you as its interactor"),
			toggle("save", "keep the --input as a case"), sanitizeFlag(),
			toggle("all", "go on after a solution's third TLE"),
			toggle("fail-fast", "stop a solution at its first unexpected failure"),
			toggle("rerun", "ignore stored results, but keep builds"),
			option("repeat", "run each case `N` times, and fail a verdict that varies"),
		}, judgingFlags(languageOfFiles), overrideFlags(), []cli.Flag{
			baselineFlag(),
			option("max-slowdown", "fail if CPU time has grown by more than `P`, such as 20%, since the baseline"),
			toggle("count-instructions", "count those of C, C++ and Rust under Valgrind; --max-slowdown then compares counts"),
			option("max-memory-growth", "fail if memory has grown by more than `P` since the baseline"),
			option("shard", "judge only part `I/N` of the cases; gavel report merges the parts"),
		}, coordinatorFlags(), reportFlags("show every case, and the detail of expected failures"), projectFlags()),
		Action: a.chooseRun,
	}
}

func (a *app) chooseRun(c *cli.Context) error {
	archiveFlags := []string{
		"case", "all", "fail-fast", "repeat", "baseline", "max-slowdown", "max-memory-growth", "shard", "nats",
		"keep-output", "count-instructions",
	}
	for _, f := range formats() {
		archiveFlags = append(archiveFlags, f.flag)
	}
	err := cmp.Or(
		refuseCombination(c, "input", "judges no cases and writes no report", archiveFlags...),
		refuseCombination(c, "play", "judges no cases and writes no report", archiveFlags...),
		refuseCombination(c, "play", "reads what you type, once", "input", "watch", "interactor", "checker", "tolerance"),
		refuseCombination(c, "answer", "gives the answer", "reference"),
		refuseCombination(c, "watch", "runs again and again", "save"),
		refuseCombination(c, "sanitize", "changes time and memory", "max-slowdown", "max-memory-growth", "count-instructions"),
		refuseCombination(c, "count-instructions", "needs the programs to run on this machine", "nats"),
	)
	once := func(c *cli.Context) error {
		return a.judgeAndPublish(c, requestOf(c, loose.Judge, c.Args().Slice()), nil)
	}
	if c.IsSet("input") {
		once = a.tryInput
	} else if at := slices.IndexFunc([]string{"save", "reference", "validator"}, c.IsSet); at >= 0 {
		err = errors.New("--save, --reference and --validator are for an input of your own; add --input FILE, or see `gavel help stress`")
	} else if c.IsSet("answer") {
		err = errors.New("--answer is for an input of your own; add --input FILE")
	} else if c.Bool("play") {
		once = a.play
	}
	switch {
	case err != nil:
		return err
	case c.Bool("watch"):
		return a.watch(c, once)
	}
	return once(c)
}

const noManifest = `no judge.yaml here or above lists a problem, so there is nothing to judge
  gavel %s FILE           judges a file on the cases beside it
  gavel %[1]s Balance FILE   judges a file on a built-in problem; gavel list names them
  gavel %[1]s --builtin      judges the whole built-in archive
  gavel init               starts a project here`

// judgeAndPublish serves both run and rank. stored lists the reports to rank beside the fresh run.
func (a *app) judgeAndPublish(c *cli.Context, request loose.Request, stored []string) error {
	p, err := a.openFor(c, request)
	var problems []string
	if err == nil {
		problems = project.Names(p.Problems)
	}
	// A run that failed must not become the baseline of the next, which would pass.
	outputs, refused := checkOutputs(c, problems, append(stored, c.String("baseline")))
	var judged *result.Report
	if err = errors.Join(err, refused); err == nil {
		judged, err = a.judge(c, p, request, stored)
	}
	return a.publish(c, p, outputs, judged, err)
}

// selectingOptions is readJudgingOptions with the problems and files of a request.
func (a *app) selectingOptions(c *cli.Context, p loose.Target, request loose.Request) (judgingOptions, error) {
	options, err := readJudgingOptions(c)
	if err != nil {
		return options, err
	}
	search, _ := a.searchOf(c) // Opening the project has checked the flags.
	if p.IsBuiltin && len(request.Names) == 0 && !search.OnlyBuiltin {
		return options, fmt.Errorf(noManifest, request.Command)
	}
	options.selection.Problems, options.selection.Files, err = search.Classify(p, request.Names)
	return options, err
}

func (a *app) judge(c *cli.Context, p loose.Target, request loose.Request, stored []string) (*result.Report, error) {
	options, err := a.selectingOptions(c, p, request)
	if err != nil {
		return nil, err
	}
	o := run.Options{Options: options.run, Diagnose: true, OutputFolder: c.String("keep-output")}
	o.CountsInstructions = c.Bool("count-instructions")
	if o.Gate, err = readGate(c); err != nil {
		return nil, err
	}
	if c.IsSet("keep-output") && o.OutputFolder == "" {
		return nil, errors.New("--keep-output needs the name of a folder")
	}
	if err := refuseCombination(c, "keep-output", "needs the programs to run on this machine", "nats"); err != nil {
		return nil, err
	}
	selectPlan := p.Select
	if request.Use == loose.Rank {
		selectPlan = p.SelectSolvers
		options.engine.OthersCode = true
		o.Diagnose = false
		if o.Ranking, err = readRanking(c, stored); err != nil {
			return nil, err
		}
	}
	terminal, err := a.terminal(c, p)
	if err != nil {
		return nil, err
	}
	if err := printFoundCases(terminal.Screen, p); err != nil {
		return nil, err
	}
	plan, err := selectPlan(c.Context, options.selection)
	if err != nil {
		return nil, err
	}
	terminal.AwaitsGate = o.Gate.HasBaseline()
	terminal.Ranks = o.Ranking != nil
	terminal.Locate = func(r *result.Result, name string) (file, command string) { return locateInput(c, p, plan, r, name) }
	terminal.Debug = func(r *result.Result, name string) string { return debugCommandLine(c, p, plan, r, name) }
	o.ShowsOutput = o.Ranking == nil && watchesCases(c, plan)
	o.OnEvent = terminal.Event
	o.OnProgress = terminal.Advance
	o.OnCompared = terminal.PrintResults
	o.Tell = terminal.Tell
	e, closeEngine, err := a.openEngine(c.Context, options, terminal.Tell, terminal.PrintProtection)
	if err != nil {
		return nil, err
	}
	defer closeEngine()
	judged, err := run.Plan(c.Context, e, plan, o)
	if judged != nil {
		terminal.Finish(judged)
	}
	return judged, err
}

func (a *app) terminal(c *cli.Context, p loose.Target) (t *report.Terminal, err error) {
	a.givesVerdicts = true
	t = &report.Terminal{Verbose: c.Bool("verbose"), Again: func(r *result.Result, name string) string { return again(c, p, r, name) }}
	t.Screen, err = screen(c, a.human(c))
	return t, err
}
