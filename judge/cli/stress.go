package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/app/stress"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/report"
)

func (a *app) stressCommand() *cli.Command {
	return &cli.Command{
		Name:      "stress",
		Usage:     "look for a small input on which a solution fails",
		ArgsUsage: "[PROBLEM] FILE",
		Description: `Runs the generator as GENERATOR SEED SIZE, small sizes first, and judges the
solution against the reference. Exits 1 with a shrunken failure, 0 if there was
none, and 2 if the generator, the validator or the reference is at fault.

Examples:
  gavel stress Balance mine.cpp
  gavel stress Balance mine.cpp --for 1m --save
  gavel stress a.cpp --generator gen.py --reference brute.cpp --size 8`,
		Flags: slices.Concat([]cli.Flag{
			option("generator", "make inputs with the program in `FILE`"),
			validatorFlag(), referenceFlag(),
			option("for", "search for `D` (default: 10s, unless there is a --count)"),
			option("count", "try `N` inputs"),
			option("seed", "give the first input the seed `N` (default: a random one)"),
			option("size", "make `N` the largest size (default: 100)"),
			option("shrink-for", "shrink a failure for at most `D` (default: 30s)"),
			toggle("save", "keep the failure as a case"), sanitizeFlag(),
		}, judgingFlags("the `LANGUAGE` of the solution"), overrideFlags(), []cli.Flag{
			colorFlag(), toggle("verbose", "clip nothing", "v"),
		}, projectFlags()),
		Action: a.stress,
	}
}

func stressOptions(c *cli.Context) (stress.Options, error) {
	// Seeds fit an int of 32 bits, so that any generator can read them.
	o := stress.Options{Seed: 1 + rand.Int64N(1_000_000), Size: model.DefaultSize, ShrinkFor: 30 * time.Second}
	err := errors.Join(
		parseFlag(c, "for", &o.For, parseSpan),
		parseFlag(c, "shrink-for", &o.ShrinkFor, parseSpan),
		parseFlag(c, "count", &o.Count, parseCount),
		parseFlag(c, "size", &o.Size, parseCount),
		parseFlag(c, "seed", &o.Seed, func(s string) (int64, error) {
			seed, err := strconv.ParseUint(s, 10, 62)
			if err != nil {
				err = fmt.Errorf("%q is not a seed; use a whole number from 0", s)
			}
			return int64(seed), err
		}),
	)
	if o.For == 0 && o.Count == 0 {
		o.For = 10 * time.Second
	}
	return o, err
}

// parseSpan reads how long to go on, which unlike a limit may be hours.
func parseSpan(s string) (time.Duration, error) {
	d, err := time.ParseDuration(s)
	if err != nil || d <= 0 {
		return 0, fmt.Errorf("%q is not a duration; write one such as 30s, 5m or 1h", s)
	}
	return d, nil
}

func (a *app) stress(c *cli.Context) error {
	if _, err := arguments(c, 1, 2); err != nil {
		return err
	}
	options, err := stressOptions(c)
	if err != nil {
		return err
	}
	setup, err := a.setUpTrial(c)
	if err != nil {
		return err
	}
	defer setup.release()
	problem := setup.problem
	terminal := setup.terminal
	against := "for crashes and limits only, since there is no reference"
	switch {
	case problem.Interactor != nil || problem.Passes > 1:
		against = "against " + cmp.Or(problem.Interactor, problem.CustomChecker).Name
	case problem.Reference != nil:
		against = "against " + problem.Reference.Name
	case problem.ChecksAlone:
		against = "against " + problem.CustomChecker.Name
	}
	if problem.Generator != nil {
		terminal.Wrap(report.Bold(problem.Name+"  "),
			report.Dim(fmt.Sprintf("%s %s, from seed %d", problem.Solutions[0].Name, against, options.Seed)))
		terminal.Status(report.Dim("  building"))
	}
	options.OnProgress = (&report.SearchLine{Screen: terminal.Screen}).Update
	options.Show = func(s *model.Search) {
		terminal.PrintSearch(s, kind.DisplayOf(problem.Kind).ReturnsValue(), stressAgain(c, s))
	}
	options.OnEvent = terminal.Event
	options.TimeFactor = setup.timeFactor
	search, err := stress.Run(c.Context, setup.engine, problem, options)
	terminal.Status()
	switch {
	case c.Err() != nil:
		a.status = model.StatusInterrupted
	case err != nil:
		return err
	case search.Failure != nil:
		a.status = model.StatusFailed
	}
	if search == nil || search.Failure == nil || search.Failure.Result.Verdict == result.CE || !c.Bool("save") {
		return nil
	}
	return a.save(c, setup.target, problem.Name, "stress", search.Failure)
}

// stressAgain is the command that finds the same failure, on any machine.
func stressAgain(c *cli.Context, s *model.Search) string {
	flags := slices.Concat(sameFlags(c, "generator", "validator", "reference", "size"),
		sameJudgingFlags(c), []string{"--seed", fmt.Sprint(s.Seed), "--count", fmt.Sprint(s.Tried)})
	return commandLine("stress", c.Args().Slice(), flags)
}
