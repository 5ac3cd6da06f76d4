package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/archive"
	"github.com/gavel/gavel/judge/internal/input/manifest"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/input/loose"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// again is the command that repeats one case, from the current folder.
func again(c *cli.Context, p loose.Target, r *result.Result, caseName string) string {
	flags := slices.Concat(flagWith("case", model.CasePattern(caseName)), sameJudgingFlags(c), sameFlags(c, "repeat"))
	return commandLine("run", argumentsFor(p, r), flags)
}

func argumentsFor(p loose.Target, r *result.Result) []string {
	if r.Path != "" {
		return []string{r.Problem, r.Solution}
	}
	return fileArguments(p, r.Problem, p.PathTo(r.Solution))
}

// sameJudgingFlags gives the flags with which another command judges as this one does.
func sameJudgingFlags(c *cli.Context) []string {
	flags := append(sameProject(c), sameFlags(c, "lang", "time", "memory", "time-factor", "sandbox")...)
	flags = append(flags, sameFlags(c, "tolerance", "checker", "interactor", "flags")...)
	for _, name := range []string{"sanitize", "cold-start"} {
		if c.Bool(name) {
			flags = append(flags, "--"+name)
		}
	}
	return flags
}

func sameFlags(c *cli.Context, names ...string) (flags []string) {
	for _, name := range names {
		if c.IsSet(name) {
			flags = append(flags, flagWith(name, c.String(name))...)
		}
	}
	return flags
}

func runCommandLine(p loose.Target, problem, file string, flags []string) string {
	return commandLine("run", fileArguments(p, problem, file), flags)
}

// fileArguments names a file so that it is not taken for a flag or a problem.
func fileArguments(p loose.Target, problem, file string) []string {
	isProblem := !p.IsMadeUp && p.Lookup(file) != nil
	if isProblem || strings.HasPrefix(file, "-") {
		file = "./" + file
	}
	if p.IsMadeUp {
		return []string{file}
	}
	return []string{problem, file}
}

func commandLine(command string, args, flags []string) string {
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") }) {
		return text.ShellWords(slices.Concat([]string{"gavel", command}, flags, []string{"--"}, args))
	}
	return text.ShellWords(slices.Concat([]string{"gavel", command}, args, flags))
}

func flagWith(name, value string) []string {
	if strings.HasPrefix(value, "-") {
		return []string{"--" + name + "=" + value}
	}
	return []string{"--" + name, value}
}

// mostWatchedCases bounds the cases of a problem whose whole outputs are held in memory to be shown.
const mostWatchedCases = 10

// watchesCases reports whether the user asked to see what a few cases print, even if they pass.
func watchesCases(c *cli.Context, plan *model.Plan) bool {
	return c.IsSet("case") && c.Bool("verbose") && !c.IsSet("nats") &&
		!slices.ContainsFunc(plan.Problems, func(p *model.Problem) bool { return len(p.Cases) > mostWatchedCases })
}

// locateInput says where a case's input lies, and how to print it.
func locateInput(c *cli.Context, p loose.Target, plan *model.Plan, r *result.Result, caseName string) (file, command string) {
	subject := r.Problem
	if p.IsMadeUp {
		subject = p.PathTo(r.Solution)
	}
	command = commandLine("show", []string{subject}, slices.Concat(flagWith("case", caseName), []string{"--raw"}, sameProject(c)))
	for _, problem := range plan.Problems {
		at := slices.IndexFunc(problem.Cases, func(one model.Case) bool { return one.Name == caseName })
		if problem.Name != r.Problem || at < 0 {
			continue
		}
		for _, name := range archive.Files(nil, nil, []model.Case{{Input: problem.Cases[at].Input}}) {
			isOnDisk := !p.IsBuiltin || problem.Cases[at].Origin == manifest.SavedOrigin
			if _, err := os.Stat(disk.Dir(p.Dir).Path(name)); err == nil && isOnDisk {
				file = p.PathTo(name)
			}
		}
	}
	return file, command
}
