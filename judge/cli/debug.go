package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"

	"github.com/gavel/gavel/judge/result"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/input/loose"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

func (a *app) debugCommand() *cli.Command {
	isUnused := func(flag cli.Flag) bool {
		return !slices.Contains([]string{"lang", "flags", "memory", "sandbox"}, flag.Names()[0])
	}
	buildFlags := slices.DeleteFunc(append(judgingFlags(languageOfFiles), overrideFlags()...), isUnused)
	return &cli.Command{
		Name:      "debug",
		Usage:     "open one case of a solution in its language's debugger",
		ArgsUsage: "[PROBLEM] FILE",
		Description: `The solution stops at its start, with the case as its input. It runs outside the
sandbox, so debug only code that you trust.

Examples:
  gavel debug a.cpp --case a-2
  gavel debug Balance mine.py --case 17`,
		Flags:  slices.Concat([]cli.Flag{option("case", "the case called `NAME`, if there are several")}, buildFlags, projectFlags()),
		Action: a.debug,
	}
}

func (a *app) debug(c *cli.Context) error {
	names, err := arguments(c, 1, 2)
	if err != nil {
		return err
	}
	script, err := a.writeDebugScript(c, requestOf(c, loose.Other, names))
	if err != nil {
		return err
	}
	// The debugger takes this process's place, and so has the terminal and its signals to itself.
	return syscall.Exec("/bin/sh", []string{"sh", script}, os.Environ())
}

func (a *app) writeDebugScript(c *cli.Context, request loose.Request) (string, error) {
	p, err := a.openFor(c, request)
	if err != nil {
		return "", err
	}
	options, err := a.selectingOptions(c, p, request)
	if err != nil {
		return "", err
	}
	options.selection.Cases = nil
	plan, err := p.Select(c.Context, options.selection)
	if err != nil {
		return "", err
	}
	if len(plan.Problems) != 1 || len(plan.Problems[0].Solutions) != 1 {
		return "", errors.New("this takes one solution of one problem; name the problem and the file")
	}
	problem := plan.Problems[0]
	chosen, err := caseNamed(problem, c.String("case"))
	switch count := len(problem.Cases); {
	case !c.IsSet("case") && count == 1:
		chosen = problem.Cases[0]
	case !c.IsSet("case"):
		return "", fmt.Errorf("%s has %s; name one with --case", problem.Name, text.Count(count, "case"))
	case err != nil:
		return "", err
	}
	e, err := newEngine(options.engine, a.noteProtection)
	if err != nil {
		return "", err
	}
	defer e.Close()
	if err := e.Generate(c.Context, problem, chosen); err != nil {
		return "", err
	}
	source := &problem.Solutions[0].Source
	return e.DebugScript(c.Context, build.Request{Problem: problem, Limits: problem.Limits, Source: source}, chosen.Input, build.AtStart)
}

// debugCommandLine opens a case in the debugger. It is "" if there is none.
func debugCommandLine(c *cli.Context, p loose.Target, plan *model.Plan, r *result.Result, caseName string) string {
	language, err := p.Languages.Named(r.Language)
	at := slices.IndexFunc(plan.Problems, func(problem *model.Problem) bool { return problem.Name == r.Problem })
	if err != nil || at < 0 || build.CheckDebugger(plan.Problems[at], language) != nil {
		return ""
	}
	flags := slices.Concat(flagWith("case", caseName), sameProject(c), sameFlags(c, "lang", "flags"))
	return commandLine("debug", argumentsFor(p, r), flags)
}
