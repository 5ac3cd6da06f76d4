package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// again is the command that repeats one case, from the current folder.
func again(c *cli.Context, p target, r *model.Result, caseName string) string {
	flags := slices.Concat(flagWith("case", model.CasePattern(caseName)), sameJudgingFlags(c), sameFlags(c, "repeat"))
	if r.Path != "" {
		return commandLine("run", []string{r.Problem, r.Solution}, flags)
	}
	return runCommandLine(p, r.Problem, solutionPath(p, r.Solution), flags)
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

// solutionPath leads from the current folder to the file that a report names.
func solutionPath(p target, name string) string {
	inProject := func(name string) string {
		if filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(p.Dir, name)
	}
	if _, err := os.Lstat(inProject(name)); err != nil {
		// Reports spell out the bytes of a name that are not UTF-8.
		name = regexp.MustCompile(`\\x[89a-f][0-9a-f]`).ReplaceAllStringFunc(name, func(escape string) string {
			raw, _ := strconv.Unquote(`"` + escape + `"`)
			return raw
		})
	}
	current, _ := os.Getwd()
	if current, err := filepath.EvalSymlinks(current); err == nil && !p.isBuiltin && !filepath.IsAbs(name) {
		name, _ = filepath.Rel(current, inProject(name))
	}
	return name
}

// runCommandLine writes a run command so that no name is taken for a flag or a problem.
func runCommandLine(p target, problem, file string, flags []string) string {
	if _, err := p.Problem(file); err == nil && p.Found == nil || strings.HasPrefix(file, "-") {
		file = "./" + file
	}
	if p.Found != nil {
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
