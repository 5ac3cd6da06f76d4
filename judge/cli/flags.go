package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/app/run"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/remote"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
)

func toggle(name, usage string, aliases ...string) cli.Flag {
	return &cli.BoolFlag{Name: name, Aliases: aliases, Usage: usage, DisableDefaultText: true}
}

func option(name, usage string, aliases ...string) cli.Flag {
	return &cli.StringFlag{Name: name, Aliases: aliases, Usage: usage}
}

func caseFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "case", Usage: "judge only the cases whose whole name matches `GLOB`", KeepSpace: true}
}

func keepOutputFlag() cli.Flag {
	return option("keep-output", "write each case's output and stderr to `FOLDER`/PROBLEM/SOLUTION/CASE.out and .err")
}

func sanitizeFlag() cli.Flag {
	return toggle("sanitize", "build C and C++ with the sanitizers, to find what passes by luck")
}

// refuseCombination fails if a flag is given with any of some others.
func refuseCombination(c *cli.Context, name, reason string, others ...string) error {
	if at := slices.IndexFunc(others, c.IsSet); at >= 0 && c.IsSet(name) {
		return fmt.Errorf("--%s %s, so it cannot go with --%s; leave one out", name, reason, others[at])
	}
	return nil
}

const languageOfFiles = "the `LANGUAGE` of the files; with no files, judge only solutions in it"

// judgingFlags are those of every command that runs solutions. readJudgingOptions reads them.
func judgingFlags(langUsage string) []cli.Flag {
	return []cli.Flag{
		option("lang", langUsage),
		option("jobs", "run `N` programs at once (default: what the machine has room for)", "j"),
		option("time", "replace the time limit with `D`, such as 500ms"),
		option("memory", "replace the memory limit with `SIZE`, such as 512MB"),
		option("time-factor", "multiply time limits by `X`, for a slower machine"),
		sandboxFlag(),
		coldStartFlag(),
	}
}

// overrideFlags replace what a manifest would say, for one command.
func overrideFlags() []cli.Flag {
	return []cli.Flag{
		option("tolerance", "accept numbers that are within `X`, absolute or relative, such as 1e-6"),
		option("checker", "compare by tokens, lines, exact, ignore_case or any_order, "+
			"or run the testlib checker in `FILE` (or icpc:, cms:, ahc:FILE)"),
		option("interactor", "let the solution talk to the testlib interactor in `FILE` (or icpc:FILE, ahc:FILE)"),
		option("flags", "add `WORDS` to the language's flags, such as \"-DLOCAL -std=c++20\""),
	}
}

func sandboxFlag() cli.Flag {
	return option("sandbox", "`MODE` is auto, require (refuse to run without it) or off (default: require for other people's code, else auto)")
}

func coldStartFlag() cli.Flag {
	return toggle("cold-start", "start Python afresh for every case, and javac for every build")
}

// judgingOptions are the flags of a command that runs solutions, sorted by who takes them.
type judgingOptions struct {
	selection project.Selection
	engine    engine.Config
	run       engine.Options
	// server is nil without --nats. wait bounds how long it, or a fit worker, may be absent.
	server *remote.Server
	wait   time.Duration
}

// readJudgingOptions reads the judging flags. An option keeps its default if the command has no flag for it.
func readJudgingOptions(c *cli.Context) (judgingOptions, error) {
	o := judgingOptions{
		selection: project.Selection{Cases: c.StringSlice("case"), Language: c.String("lang"), Sanitize: c.Bool("sanitize")},
		engine:    engine.Config{Sandbox: c.String("sandbox"), ColdStart: c.Bool("cold-start")},
		run:       engine.Options{Reuse: engine.ReuseResults, Rerun: c.Bool("rerun")},
	}
	o.engine.Hidden = hiddenPaths(c)
	o.selection.Override = overrideOf(c)
	o.selection.Flags = strings.Fields(c.String("flags"))
	err := errors.Join(
		parseFlag(c, "jobs", &o.engine.Jobs, parseCount),
		parseFlag(c, "repeat", &o.run.Repeat, parseCount),
		parseFlag(c, "time", &o.selection.Time, model.ParseDuration),
		parseFlag(c, "memory", &o.selection.Memory, model.ParseMemory),
		parseFlag(c, "time-factor", &o.run.TimeFactor, model.ParseFactor),
		parseFlag(c, "shard", &o.run.Shard, model.ParseShard),
		readServer(c, &o),
	)
	switch all, failFast := c.Bool("all"), c.Bool("fail-fast"); {
	case all && failFast:
		err = errors.Join(err, errors.New("--all runs every case, and --fail-fast stops at the first failure; choose one"))
	case all:
		o.run.Stop = result.StopNever
	case failFast:
		o.run.Stop = result.StopAfterFailure
	}
	return o, err
}

func overrideOf(c *cli.Context) manifest.Override {
	return manifest.Override{Tolerance: c.String("tolerance"), Checker: c.String("checker"), Interactor: c.String("interactor")}
}

func parseCount(s string) (int, error) {
	n, err := strconv.Atoi(s)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("%q is not a count; use a whole number from 1", s)
	}
	return n, nil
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

func baselineFlag() cli.Flag {
	return option("baseline", "compare with the JSON report in `FILE`, and fail only on regressions")
}

func readGate(c *cli.Context) (g run.Gate, err error) {
	err = errors.Join(
		parseFlag(c, "max-slowdown", &g.Bounds.Slowdown, model.ParseGrowth),
		parseFlag(c, "max-memory-growth", &g.Bounds.MemoryGrowth, model.ParseGrowth),
	)
	switch {
	case err != nil:
	case !c.IsSet("baseline") && g.HasBounds():
		err = errors.New("growth is measured against an earlier run; add --baseline REPORT.json")
	case !c.IsSet("baseline"):
	case c.Bool("fail-fast"):
		err = run.ErrFailFast
	default:
		g.Baseline, err = run.ReadWhole(c.String("baseline"))
	}
	return g, err
}
