package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/loose"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// again is the command that repeats one case, from the current folder.
func again(c *cli.Context, p loose.Target, r *model.Result, caseName string) string {
	flags := slices.Concat(flagWith("case", model.CasePattern(caseName)), sameJudgingFlags(c), sameFlags(c, "repeat"))
	if r.Path != "" {
		return commandLine("run", []string{r.Problem, r.Solution}, flags)
	}
	return runCommandLine(p, r.Problem, p.PathTo(r.Solution), flags)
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

// runCommandLine writes a run command so that no name is taken for a flag or a problem.
func runCommandLine(p loose.Target, problem, file string, flags []string) string {
	isProblem := !p.IsMadeUp && p.Lookup(file) != nil
	if isProblem || strings.HasPrefix(file, "-") {
		file = "./" + file
	}
	if p.IsMadeUp {
		return commandLine("run", []string{file}, flags)
	}
	return commandLine("run", []string{problem, file}, flags)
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
