package cli

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/gavel/gavel/judge/internal/app/bundle"
	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/input/loose"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

func (a *app) bundleCommand() *cli.Command {
	return &cli.Command{
		Name:      "bundle",
		Usage:     "print a C or C++ source and its own headers as one file to submit",
		ArgsUsage: "FILE",
		Description: `Headers beside the source and in the library folders are expanded, and the system's
are kept. If the result does not compile alone, nothing is printed and it exits 1.

Examples:
  gavel bundle a.cpp > submit.cpp
  gavel bundle a.cpp --strip-comments --lang cpp20`,
		Flags: []cli.Flag{
			toggle("strip-comments", "drop comments and blank lines"),
			toggle("no-check", "do not compile the result"),
			option("lang", "take the file to be in `LANGUAGE`"),
			option("manifest", "use the settings of `FILE`, not of the judge.yaml in or above this folder"),
		},
		Action: a.bundle,
	}
}

func (a *app) bundle(c *cli.Context) error {
	files, err := arguments(c, 1, 1)
	if err != nil {
		return err
	}
	file := files[0]
	if disk.IsFolder(file) {
		return fmt.Errorf("%s is a folder; name the source that has main", file)
	}
	settings, err := a.manifestPath(c)
	if err != nil {
		return err
	}
	p, err := loose.Open(settings, files, c.String("lang"))
	if err == nil {
		err = a.admit(c, p.Project)
	}
	if err != nil {
		return err
	}
	problem := p.Problems[len(p.Problems)-1]
	own := problem.Solutions[0].Language
	plain, folders := language.WithoutUserHeaders(own, p.Dir, build.LibraryFolders(p.Terms(), own))
	if plain == nil {
		return fmt.Errorf("%s is in %s, but only C and C++ can be bundled", file, own.Name)
	}
	made, err := bundle.Make(file, bundle.Options{Folders: folders, StripComments: c.Bool("strip-comments")})
	if err != nil {
		return err
	}
	summary := fmt.Sprintf("%s with %s is %d bytes", file, text.Count(made.Headers, "header"), len(made.Text))
	if !c.Bool("no-check") {
		if int64(len(made.Text)) > problem.Limits.Source {
			return a.refuseBundle(fmt.Sprintf("%s, over the source limit of %s; try --strip-comments, or include less",
				summary, model.FormatSize(problem.Limits.Source)))
		}
		e, err := newEngine(engine.Config{Jobs: 1}, a.noteProtection)
		if err != nil {
			return err
		}
		defer e.Close()
		failure, err := made.CompileAlone(c.Context, e, plain, *p.Terms(), problem.Limits)
		if err != nil {
			return err
		}
		if failure != "" {
			return a.refuseBundle(fmt.Sprintf(notAlone, file, plain.Name, failure))
		}
		summary += ", and compiles alone"
	}
	a.printSource(made.Text)
	fmt.Fprintln(a.stderr, text.Inert(summary))
	return nil
}

const notAlone = `once bundled, %s does not compile alone as %s:
%s
If a header of yours is missing, add its folder to "include" in the settings. --no-check prints the bundle as it is.`

func (a *app) refuseBundle(reason string) error {
	a.printError(errors.New(reason))
	a.status = model.StatusFailed
	return nil
}

// printSource keeps every byte, unless a terminal would act on some.
func (a *app) printSource(source []byte) {
	if term.IsTerminal(int(a.stdout.file.Fd())) {
		source = []byte(text.InertLines(string(source)))
	}
	a.stdout.Write(source) // Main reports a failed write
}
