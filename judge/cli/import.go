package cli

import (
	"fmt"
	"math"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/importer"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

func (a *app) importCommand() *cli.Command {
	return &cli.Command{
		Name:      "import",
		Usage:     "add problems from packages, statements or folders of cases",
		ArgsUsage: "PATH ...",
		Description: `It reads ICPC (Kattis, DOMjudge) and Polygon packages, TopCoder statements and
system tests, and plain cases: as files, folders, zips or whole contests. It adds
them to judge.yaml in this folder, all or none, and overwrites nothing.

Examples:
  gavel import ~/Downloads/contest.zip
  gavel import Balance.html --dry-run
  gavel import system-tests.html --replace-cases`,
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "dry-run", Usage: "say what would be imported, and write nothing", DisableDefaultText: true},
			&cli.BoolFlag{
				Name:               "replace-cases",
				Usage:              "put TopCoder system tests in place of their problem's cases, not after them",
				DisableDefaultText: true,
			},
			&cli.StringSliceFlag{Name: "skip", Usage: "leave out the problem or package called `NAME`", KeepSpace: true},
		},
		Action: a.importPaths,
	}
}

func (a *app) importPaths(c *cli.Context) error {
	paths, err := arguments(c, 1, math.MaxInt)
	if err != nil {
		return err
	}
	options := importer.Options{
		DryRun: c.Bool("dry-run"), ReplaceCases: c.Bool("replace-cases"),
		Skip: c.StringSlice("skip"), OnWait: a.printWaiting,
	}
	result, err := importer.Import(c.Context, ".", paths, options)
	if err != nil && c.Err() != nil {
		fmt.Fprintln(a.stderr, "gavel: interrupted; nothing is imported")
		a.status = model.StatusInterrupted
		return nil
	}
	if err != nil {
		return err
	}
	for _, outcome := range result.Outcomes {
		a.printOutcome(outcome)
	}
	written := text.Count(result.Files, "file")
	if result.ManifestChanged && result.Files == 0 {
		written = "judge.yaml"
	} else if result.ManifestChanged {
		written += " and judge.yaml"
	}
	switch {
	case !result.ManifestChanged && result.Files == 0:
		fmt.Fprintln(a.stdout, "nothing to change")
	case options.DryRun:
		fmt.Fprintln(a.stdout, "would write", written)
	default:
		fmt.Fprintln(a.stdout, "wrote", written)
	}
	return nil
}

func (a *app) printOutcome(o importer.Outcome) {
	if o.Change == importer.LeftOut {
		fmt.Fprintln(a.stdout, text.Inert(fmt.Sprintf("left out %s: %s", o.Name, o.Unhonoured[0])))
		return
	}
	verb := map[importer.Change]string{
		importer.Added: "added", importer.CasesAdded: "added cases to",
		importer.CasesReplaced: "replaced the cases of", importer.Unchanged: "already have",
	}[o.Change]
	line := fmt.Sprintf("%s %s (%s): %s", verb, o.Name, o.Format, text.Count(o.Cases, "case"))
	if o.Solutions > 0 {
		line += ", " + text.Count(o.Solutions, "solution")
	}
	fmt.Fprintln(a.stdout, text.Inert(line))
	for _, note := range o.Unhonoured {
		fmt.Fprintln(a.stdout, "  not honoured:", text.Inert(note))
	}
}
