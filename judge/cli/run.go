package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/diagnosis"
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/gate"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/project"
	"github.com/gavel/gavel/judge/internal/report"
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
			option("max-memory-growth", "fail if memory has grown by more than `P` since the baseline"),
			option("shard", "judge only part `I/N` of the cases; gavel report merges the parts"),
		}, coordinatorFlags(), reportFlags("show every case, and the detail of expected failures"), projectFlags()),
		Action: a.chooseRun,
	}
}

func (a *app) chooseRun(c *cli.Context) error {
	archiveFlags := []string{
		"case", "all", "fail-fast", "repeat", "baseline", "max-slowdown", "max-memory-growth", "shard", "nats",
		"keep-output",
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
		refuseCombination(c, "sanitize", "changes time and memory", "max-slowdown", "max-memory-growth"),
	)
	once := a.run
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

// run implements both run and rank, which differ only in the order of judging and in the report.
func (a *app) run(c *cli.Context) error {
	p, err := a.openForFiles(c)
	var problems []string
	if err == nil {
		problems = project.Names(p.Problems)
	}
	outputs, refused := checkOutputs(c, problems, append(storedRuns(c), c.String("baseline")))
	var result *model.Report
	if err = errors.Join(err, refused); err == nil {
		result, err = a.judge(c, p)
	}
	return a.publish(c, p, outputs, result, err)
}

// selectingOptions is readJudgingOptions with the problems and files that the arguments name.
func (a *app) selectingOptions(c *cli.Context, p target) (judgingOptions, error) {
	options, err := readJudgingOptions(c)
	switch {
	case err != nil:
	case p.isBuiltin && len(namesToJudge(c)) == 0 && !c.Bool("builtin"):
		err = fmt.Errorf(noManifest, c.Command.Name)
	case p.Found != nil:
		options.selection.Files = namesToJudge(c)
	default:
		options.selection.Problems, options.selection.Files, err = a.classifyArguments(p, namesToJudge(c))
	}
	return options, err
}

func (a *app) judge(c *cli.Context, p target) (*model.Report, error) {
	options, err := a.selectingOptions(c, p)
	if err != nil {
		return nil, err
	}
	gating, err := readGateOptions(c)
	if err != nil {
		return nil, err
	}
	ranking, err := readRankOptions(c)
	if err != nil {
		return nil, err
	}
	terminal, err := a.terminal(c, p)
	if err != nil {
		return nil, err
	}
	if err := p.printFoundCases(terminal.Screen); err != nil {
		return nil, err
	}
	run := options.run
	selectPlan := p.Select
	run.OnEvent = terminal.Event
	run.OnProgress = terminal.Advance
	gating.adapt(&run)
	terminal.AwaitsGate = gating.baseline.Report != nil
	terminal.Ranks = c.Command.Name == "rank"
	if terminal.Ranks {
		// Every case is measured afresh and in turns, unless a run that was cut short is resumed.
		run.Stop = model.StopNever
		run.Interleave = true
		run.Reuse = engine.ReuseUnfinished
		selectPlan = p.SelectSolvers
	}
	plan, err := selectPlan(c.Context, options.selection)
	if err != nil {
		return nil, err
	}
	terminal.Locate = func(r *model.Result, name string) (file, command string) { return locateInput(c, p, plan, r, name) }
	watches := watchesCases(c, plan)
	if watches {
		keepOutputs(&run)
	}
	judging := run // Measuring again for a baseline must not replace the outputs.
	kept, err := keepInFolder(c, plan, &judging, watches)
	if err != nil {
		return nil, err
	}
	e, closeEngine, err := options.openEngine(c.Context, plan, terminal.Tell, terminal.PrintProtection)
	if err != nil {
		return nil, err
	}
	defer closeEngine()
	result, err := e.Run(c.Context, plan, judging)
	if err != nil {
		return nil, err
	}
	if watches {
		dropOutputs(result)
	}
	err = gating.compare(c.Context, result, gate.OnEngine(c.Context, e, plan, run), terminal)
	if terminal.AwaitsGate {
		terminal.PrintResults(result)
	}
	if err != nil {
		return nil, err
	}
	if terminal.Ranks {
		if result, err = ranking.apply(result); err != nil {
			return nil, err
		}
	} else {
		diagnosis.AddTo(c.Context, result, e, plan, terminal.Event)
	}
	e.Precompile(c.Context, terminal.Event)
	terminal.Finish(result)
	return result, kept.err
}

func (a *app) terminal(c *cli.Context, p target) (t *report.Terminal, err error) {
	t = &report.Terminal{Verbose: c.Bool("verbose"), Again: func(r *model.Result, name string) string { return again(c, p, r, name) }}
	t.Screen, err = screen(c, a.human(c))
	return t, err
}

// classifyArguments separates problem names from files. An argument that is exactly a problem's name is that problem.
func (a *app) classifyArguments(p target, args []string) (problems, files []string, err error) {
	for _, arg := range args {
		problem := p.Lookup(arg)
		info, notFile := os.Stat(arg)
		switch {
		case problem != nil && (problem.Name == arg || notFile != nil || info.IsDir()):
			problems = append(problems, problem.Name)
		case notFile == nil, p.Lists(arg):
			files = append(files, arg)
		case strings.ContainsAny(arg, "./"):
			return nil, nil, fmt.Errorf("cannot read %s: %w", arg, archive.Reason(notFile))
		case a.isBuiltinProblem(arg):
			return nil, nil, fmt.Errorf("this project has no problem %q; for the built-in one, add --builtin", arg)
		default:
			_, err := p.Problem(arg)
			return nil, nil, err
		}
	}
	return problems, files, nil
}
