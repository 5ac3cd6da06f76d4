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
func again(c *cli.Context, p project, r *model.Result, caseName string) string {
	flags := append(flagWith("case", escapeGlob(caseName)), sameProject(c)...)
	for _, name := range []string{"lang", "time", "memory", "time-factor", "repeat", "sandbox"} {
		if c.IsSet(name) {
			flags = append(flags, flagWith(name, c.String(name))...)
		}
	}
	return runCommandLine(p, r.Problem, solutionPath(p, r.Solution), flags)
}

// solutionPath leads from the current folder to the file that a report names.
func solutionPath(p project, name string) string {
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

// runCommandLine words a run so that no name is taken for a flag or a problem.
func runCommandLine(p project, problem, file string, flags []string) string {
	if _, err := p.Problem(file); err == nil || strings.HasPrefix(file, "-") {
		file = "./" + file
	}
	words := slices.Concat([]string{"gavel", "run", problem, file}, flags)
	if strings.HasPrefix(problem, "-") {
		words = slices.Concat(words[:2], flags, []string{"--", problem, file})
	}
	return shellWords(words)
}

func shellWords(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = text.ShellWord(word)
	}
	return strings.Join(quoted, " ")
}

func flagWith(name, value string) []string {
	if strings.HasPrefix(value, "-") {
		return []string{"--" + name + "=" + value}
	}
	return []string{"--" + name, value}
}

// escapeGlob has a wildcard stand for NUL, which no argument can hold.
func escapeGlob(name string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`, "\x00", "?").Replace(name)
}
