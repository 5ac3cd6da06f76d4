package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/report"
	"github.com/gavel/gavel/judge/internal/suite"
	"github.com/gavel/gavel/judge/internal/text"
)

// openForFiles is openProject, but for files that neither a manifest nor the
// built-in archive knows it makes up problems from the cases near them.
func (a *app) openForFiles(c *cli.Context) (project, error) {
	p, err := a.openProject(c)
	if err != nil || !p.isBuiltin || c.Bool("builtin") {
		return p, err
	}
	problems, files, err := a.sortArguments(p, c.Args().Slice())
	isOwn := func(file string) bool {
		info, err := os.Stat(file)
		return err != nil || info.IsDir() || p.Declares(file)
	}
	if err != nil || len(problems) > 0 || len(files) == 0 || slices.ContainsFunc(files, isOwn) {
		return p, nil
	}
	loose, err := suite.Loose(files, c.String("lang"))
	if err != nil {
		return p, err
	}
	if !slices.ContainsFunc(loose.Found, func(f suite.Found) bool { return len(f.Inputs) > 0 || !p.Guesses(f.File) }) {
		return p, nil
	}
	return project{Suite: loose}, nil
}

const noCases = `there is no judge.yaml here or above, and no case for %s beside it or in tests/, test/ or samples/%s
  %s.in with %[3]s.ans   would be one
  gavel run %[4]s --input FILE   runs it on an input without an answer
  gavel run PROBLEM %[4]s        judges it on a built-in problem; gavel list names them`

// tellFound says which cases each loose file has. One that has none is an error.
func tellFound(out report.Screen, found []suite.Found) error {
	var faults []error
	for _, f := range found {
		if len(f.Inputs) == 0 {
			others := ""
			if len(f.Others) > 0 {
				others = fmt.Sprintf(" (not named for it: %s)", text.List("", f.Others))
			}
			faults = append(faults, fmt.Errorf(noCases, f.File, others, strings.TrimSuffix(f.File, filepath.Ext(f.File)), text.ShellWord(f.File)))
			continue
		}
		out.Wrap(report.Plain(""), report.Dim(fmt.Sprintf("found for %s: %s", f.File, text.List("", f.Inputs))))
		if len(f.Others) > 0 {
			out.Wrap(report.Caution("note: "), report.Plain("left out, as not named for it: %s", text.List("", f.Others)))
		}
		for _, name := range f.Scratch {
			out.Wrap(report.Caution("note: "), report.Plain("%s has no answer, so it is not judged; --input runs it", name))
		}
	}
	return errors.Join(faults...)
}
