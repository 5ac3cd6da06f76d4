package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/app/score"
	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/page"
	"github.com/gavel/gavel/judge/internal/output/report"
	"github.com/gavel/gavel/judge/internal/text"
)

func (a *app) scoreCommand() *cli.Command {
	return &cli.Command{
		Name:      "score",
		Usage:     "judge files of samples on a data set, and work out pass@k",
		ArgsUsage: "SAMPLES ...",
		Description: `A sample is a JSON line with task_id or problem, and completion or solution.
Exits 0 however the samples did, 2 for bad input or a JE, and 130 if interrupted.
The same command resumes a run that was cut short.

Examples:
  gavel score a.jsonl --problems mbpp.jsonl   pass@k on a data set
  gavel score a.jsonl b.jsonl --out r.jsonl   on the project's problems
  gavel score - --out -                       answer a pipe line by line`,
		Flags: slices.Concat([]cli.Flag{
			option("problems", "take the tasks from the data set in `FILE`, not from the project"),
			option("k", "work out pass@k for each k in `LIST` (default: 1,10,100)"),
			option("out", "write a JSON line for each sample to `FILE`; here and below, - is stdout"),
			option("summary", "write the scores as JSON to `FILE`"),
			option("html", "write a page of the scores and the samples to `FILE`"),
			toggle("fenced", "take each sample's code from a chat reply"),
			toggle("shared-process", "run Python tests in each sample's own process, where a sample can fake a pass"),
			toggle("all", "run every case of a sample, even after a failure"),
			toggle("rerun", "start afresh, even if an earlier run was cut short"),
			option("shard", "judge only part `I/N` of the tasks"),
		}, judgingFlags("the `LANGUAGE` of samples that name none"), coordinatorFlags(), []cli.Flag{colorFlag()}, projectFlags()),
		Action: a.score,
	}
}

func (a *app) score(c *cli.Context) error {
	options, err := readJudgingOptions(c)
	options.engine.OthersCode = true
	options.engine.NeverPauses = true
	a.givesVerdicts = true
	config := score.Config{
		Remote: options.server != nil, Selection: options.selection, Options: options.run, Fenced: c.Bool("fenced"), K: []int{1, 10, 100},
	}
	config.SharedProcess = c.Bool("shared-process")
	config.Options.Reuse = engine.ReuseNothing
	config.Options.Stop = score.StopRule(c.Bool("all"))
	if err := errors.Join(err, parseFlag(c, "k", &config.K, parseKs)); err != nil {
		return err
	}
	if config.Project, config.Builtin, err = a.scoringProjects(c); err != nil {
		return err
	}
	config.Inputs, err = openSamples(c)
	for _, input := range config.Inputs {
		defer input.Close()
		options.engine.Hidden = append(options.engine.Hidden, input.Paths()...)
	}
	if err := errors.Join(err, checkScoreOutputs(c, config)); err != nil {
		return err
	}
	human := a.stdout
	if slices.Contains([]string{c.String("out"), c.String("summary"), c.String("html")}, "-") {
		human = a.stderr
	}
	table, err := screen(c, human)
	if err != nil {
		return err
	}

	progress := score.NewProgress(a.progressScreen(c))
	tell := func(remark string) {
		progress.WhileHidden(func() { fmt.Fprintln(a.stderr, "gavel:", text.Inert(remark)) })
	}
	config.OnJudged = progress.Advance
	config.OnFault = func(err error) {
		a.status = model.StatusError
		progress.WhileHidden(func() { a.printError(err) })
	}
	var closeEngine func()
	if config.Engine, closeEngine, err = a.openEngine(c.Context, options, tell, a.noteProtection); err != nil {
		return err
	}
	defer closeEngine()
	var asked []int
	if c.IsSet("k") {
		asked = config.K
	}
	var summary *score.Summary
	if c.IsSet("html") {
		summary, err = a.runScoreWithPage(c, config, progress, asked)
	} else {
		summary, err = a.runScore(c, config, progress)
	}
	if c.Context.Err() != nil {
		a.status = model.StatusInterrupted
	}
	if summary == nil {
		return err
	}
	if summary.HasJudgeError() && a.status == model.StatusOK {
		a.status = model.StatusError
	}
	summary.Print(table, asked)
	if c.String("summary") != "" {
		err = errors.Join(err, a.withOutput(c.String("summary"), summary.WriteJSON))
	}
	return err
}

// runScoreWithPage writes the page as the samples come. A run without a summary leaves an earlier page as it was.
func (a *app) runScoreWithPage(c *cli.Context, config score.Config, progress *score.Progress, asked []int) (*score.Summary, error) {
	var summary *score.Summary
	var runErr error
	hasRun := false
	err := a.withOutput(c.String("html"), func(html io.Writer) error {
		config.Page = page.NewSamples(html)
		summary, runErr = a.runScore(c, config, progress)
		hasRun = true
		if summary == nil {
			return errors.New("there are no scores")
		}
		return config.Page.Finish(summary.ForPage(asked))
	})
	if hasRun && summary == nil {
		return nil, runErr
	}
	return summary, err
}

// runScore opens the data set and the file of results, and judges. If it is interrupted before that, it returns nothing.
func (a *app) runScore(c *cli.Context, config score.Config, progress *score.Progress) (summary *score.Summary, err error) {
	if c.IsSet("problems") {
		progress.Say("reading " + c.String("problems"))
		config.Set, err = openProblems(c, config.Engine)
		progress.Say("")
		if err != nil && c.Context.Err() != nil {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		defer config.Set.Close()
		if faults := config.Set.Faults(); len(faults) > 0 {
			config.OnFault(errors.Join(faults...))
		}
	}
	closeOut := func() error { return nil }
	if c.IsSet("out") {
		if config.Out, closeOut, err = a.createResults(c.String("out")); err != nil {
			return nil, err
		}
	}
	stop := progress.Show(config)
	summary, err = score.Run(c.Context, config)
	stop()
	if err = errors.Join(err, closeOut()); err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", c.String("out"), disk.Reason(err))
	}
	return summary, nil
}

// progressScreen is stderr, unless the bar would get in the way of lines that are typed or results that are printed.
func (a *app) progressScreen(c *cli.Context) report.Screen {
	bar, _ := screen(c, a.stderr)
	results, _ := screen(c, a.stdout)
	isInteractive := results.Width != nil || slices.Contains(c.Args().Slice(), "-")
	if c.String("out") == "-" && isInteractive {
		bar.Width = nil
	}
	return bar
}

// scoringProjects gives the project that has the problems, or with --problems only the languages and the grants.
// builtin is nil unless the built-in problems stand behind those of a project.
func (a *app) scoringProjects(c *cli.Context) (own, builtin *project.Project, err error) {
	if err := refuseCombination(c, "problems", "names the tasks", "builtin"); err != nil {
		return nil, nil, err
	}
	projects := make([]*project.Project, 1)
	path, err := a.manifestPath(c)
	switch {
	case err != nil:
	case c.String("problems") == "-":
		err = errors.New("--problems is read more than once, so it cannot be stdin; name a file")
	case c.IsSet("problems"):
		if projects[0], err = project.OpenTerms(path); err == nil {
			err = a.admit(c, projects[0])
		}
	default:
		projects, err = a.openWithBuiltin(c)
	}
	if err != nil {
		return nil, nil, err
	}
	own = projects[0]
	if len(projects) > 1 {
		builtin = projects[1]
	}
	var language *model.Language
	return own, builtin, parseFlag(c, "lang", &language, own.Languages.Named)
}

func parseKs(list string) ([]int, error) {
	var ks []int
	for word := range strings.SplitSeq(list, ",") {
		k, err := parseCount(strings.TrimSpace(word))
		if err != nil {
			return nil, err
		}
		ks = append(ks, k)
	}
	slices.Sort(ks)
	return slices.Compact(ks), nil
}
