package cli

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/input/loose"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/report"
	"github.com/gavel/gavel/judge/internal/text"
)

func (a *app) showCommand() *cli.Command {
	return &cli.Command{
		Name:      "show",
		Usage:     "print a problem's statement, limits and examples",
		ArgsUsage: "PROBLEM",
		Description: `The examples are the cases whose origin is "statement", or else the first three.

Examples:
  gavel show Balance
  gavel show Balance --case 17
  gavel show a.cpp --case a-1 --raw`,
		Flags: append([]cli.Flag{
			option("case", "print only the case called `NAME`"),
			toggle("raw", "print that case's whole input, and nothing else; PROBLEM may be a file with cases beside it"), colorFlag(),
		}, projectFlags()...),
		Action: a.show,
	}
}

func (a *app) show(c *cli.Context) error {
	names, err := arguments(c, 1, 1)
	if err != nil {
		return err
	}
	if c.Bool("raw") {
		return a.showInput(c)
	}
	out, problems, opened, err := a.readProblems(c, names)
	if err != nil {
		return err
	}
	p := problems[0]
	if c.IsSet("case") {
		one, err := caseNamed(p, c.String("case"))
		if err != nil {
			return err
		}
		done, err := a.generate(c, opened, p, one)
		defer done()
		if err != nil {
			return err
		}
		return printCase(out, p, "Case", one)
	}
	done, err := a.generate(c, opened, p, project.Examples(p)...)
	defer done()
	if err != nil {
		return err
	}

	printHeading(out, p)
	out.Wrap(report.Plain(""), report.Dim(project.DescribeTerms(p)))
	statement, err := opened.Statement(p)
	if err != nil {
		return err
	}
	width := 100 // longer lines are hard to read
	if out.Width != nil {
		width = min(width, out.Width())
	}
	if lines := statement.Lines(width, opened.PathTo(path.Dir(p.Statement))); len(lines) > 0 {
		out.Line()
		for _, line := range lines {
			out.Whole(report.Plain("%s", line))
		}
	}
	for _, example := range project.Examples(p) {
		out.Line()
		if err := printCase(out, p, "Example", example); err != nil {
			return err
		}
	}
	return nil
}

// generate makes those of some cases that are generated. They can be read until done is called.
func (a *app) generate(c *cli.Context, opened loose.Target, p *model.Problem, cases ...model.Case) (done func(), err error) {
	if !slices.ContainsFunc(cases, func(one model.Case) bool { return one.Generated() != nil }) {
		return func() {}, nil
	}
	e, err := newEngine(engine.Config{}, a.noteProtection)
	if err != nil {
		return func() {}, err
	}
	p.Project = opened.Terms()
	return e.Close, e.Generate(c.Context, p, cases...)
}

func caseNamed(p *model.Problem, name string) (model.Case, error) {
	at := slices.IndexFunc(p.Cases, func(one model.Case) bool { return one.Name == name })
	if at < 0 {
		return model.Case{}, fmt.Errorf("%s has no case %q; `gavel list --cases` shows their names", p.Name, name)
	}
	return p.Cases[at], nil
}

// showInput prints a case's input in the form that --input takes.
func (a *app) showInput(c *cli.Context) error {
	if !c.IsSet("case") {
		return errors.New("--raw prints the input of one case; name it with --case")
	}
	p, err := a.openFor(c, requestOf(c, loose.Other, c.Args().Slice()))
	if err != nil {
		return err
	}
	listed, err := p.Problem(c.Args().First())
	if p.IsMadeUp {
		listed, err = p.Problems[0], nil
	}
	if err != nil {
		return err
	}
	problem, err := listed.ToRun()
	if err != nil {
		return err
	}
	one, err := caseNamed(problem, c.String("case"))
	if err != nil {
		return err
	}
	done, err := a.generate(c, p, problem, one)
	defer done()
	if err != nil {
		return err
	}
	input, err := one.Input.Open()
	if err != nil {
		return err
	}
	defer input.Close()
	out, err := screen(c, a.stdout)
	if err != nil {
		return err
	}
	if out.Width == nil {
		return kind.GradingOf(problem.Kind).WriteInput(a.stdout, input)
	}
	var whole strings.Builder
	err = kind.GradingOf(problem.Kind).WriteInput(&whole, input)
	fmt.Fprintln(a.stdout, text.InertLines(strings.TrimSuffix(whole.String(), "\n")))
	return err
}

func printCase(out report.Screen, p *model.Problem, title string, c model.Case) error {
	if p.Kind.Name == model.TestKind {
		return fmt.Errorf("%s is a test program, whose case holds nothing; read %s", p.Name, p.Kind.TestsName)
	}
	fields, err := project.ShowCase(p, c)
	if err != nil {
		return err
	}
	width := 0
	for _, field := range fields {
		width = max(width, len(field.Name))
	}
	out.Line(report.Bold(title + " " + c.Name))
	out.Width = nil // an example that is cut is of no use
	for _, field := range fields {
		out.Block(2, field.Name, width, field.Value, 200)
	}
	return nil
}
