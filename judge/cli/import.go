package cli

import (
	"context"
	"fmt"
	"io/fs"
	"math"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/input/importer"
	"github.com/gavel/gavel/judge/internal/input/project"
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
them to judge.yaml in this folder, all or none, and overwrites nothing. If an ICPC
package has no time limit, its submissions are run to derive one.

Examples:
  gavel import ~/Downloads/contest.zip
  gavel import Balance.html --dry-run
  gavel import system-tests.html --replace-cases`,
		Flags: []cli.Flag{
			toggle("dry-run", "say what would be imported, and write nothing"),
			toggle("replace-cases", "put TopCoder system tests in place of their problem's cases, not after them"),
			&cli.StringSliceFlag{Name: "skip", Usage: "leave out the problem or package called `NAME`", KeepSpace: true},
			sandboxFlag(),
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
	config := engine.Config{Sandbox: c.String("sandbox"), OthersCode: true, NoCache: options.DryRun}
	options.Judge = func(ctx context.Context, name string, fsys fs.FS) (*result.Report, error) {
		fmt.Fprintln(a.stderr, text.Inert("timing the submissions of "+name))
		return a.judgeImported(ctx, config, fsys)
	}
	r, err := importer.Import(c.Context, ".", paths, options)
	if err != nil && c.Err() != nil {
		fmt.Fprintln(a.stderr, "gavel: interrupted; nothing is imported")
		a.status = model.StatusInterrupted
		return nil
	}
	if err != nil {
		return err
	}
	var unresolved []string
	for _, outcome := range r.Outcomes {
		a.printOutcome(outcome)
		if len(outcome.Unresolved) > 0 {
			unresolved = append(unresolved, outcome.Name)
		}
	}
	written := text.Count(r.Files, "file")
	if r.ManifestChanged && r.Files == 0 {
		written = "judge.yaml"
	} else if r.ManifestChanged {
		written += " and judge.yaml"
	}
	switch {
	case !r.ManifestChanged && r.Files == 0:
		fmt.Fprintln(a.stdout, "nothing to change")
	case options.DryRun:
		fmt.Fprintln(a.stdout, "would write", written)
	default:
		fmt.Fprintln(a.stdout, "wrote", written)
	}
	if len(unresolved) > 0 {
		const advice = "no verdict yet for %s: settle what judge.yaml lists under `unresolved:`, and remove that\n"
		fmt.Fprintf(a.stdout, advice, text.Inert(strings.Join(unresolved, ", ")))
	}
	return nil
}

// judgeImported judges a project that is not on disk yet.
func (a *app) judgeImported(ctx context.Context, config engine.Config, fsys fs.FS) (*result.Report, error) {
	proj, err := project.OpenFS(fsys)
	if err != nil {
		return nil, err
	}
	plan, err := proj.Select(ctx, project.Selection{})
	if err != nil {
		return nil, err
	}
	e, err := newEngine(config, a.noteProtection)
	if err != nil {
		return nil, err
	}
	defer e.Close()
	return e.Run(ctx, plan, engine.Options{})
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
	if o.MeasuredTime > 0 {
		line += "; its submissions give a time limit of " + model.FormatDuration(o.MeasuredTime)
	}
	fmt.Fprintln(a.stdout, text.Inert(line))
	for _, sentence := range o.Unresolved {
		fmt.Fprintln(a.stdout, "  unresolved, so no verdict:", text.Inert(sentence))
	}
	for _, note := range o.Unhonoured {
		fmt.Fprintln(a.stdout, "  note:", text.Inert(note))
	}
}
