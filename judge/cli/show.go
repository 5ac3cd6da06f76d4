package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/project"
	"github.com/gavel/gavel/judge/internal/report"
)

func (a *app) showCommand() *cli.Command {
	return &cli.Command{
		Name:      "show",
		Usage:     "print a problem's statement, limits and examples",
		ArgsUsage: "PROBLEM",
		Description: `The examples are the cases whose origin is "statement", or else the first three.

Examples:
  gavel show Balance
  gavel show Balance --case 17`,
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "case", Usage: "print only the case called `NAME`"}, colorFlag(),
		}, projectFlags()...),
		Action: a.show,
	}
}

func (a *app) show(c *cli.Context) error {
	names, err := arguments(c, 1, 1)
	if err != nil {
		return err
	}
	out, problems, opened, err := a.readProblems(c, names)
	if err != nil {
		return err
	}
	p := problems[0]
	if name := c.String("case"); c.IsSet("case") {
		at := slices.IndexFunc(p.Cases, func(one model.Case) bool { return one.Name == name })
		if at < 0 {
			return fmt.Errorf("%s has no case %q; `gavel list --cases` shows their names", p.Name, name)
		}
		return printCase(out, p, "Case", p.Cases[at])
	}

	printHeading(out, p)
	out.Wrap(report.Plain(""), report.Dim(project.DescribeTerms(p)))
	statement, err := opened.Statement(p)
	if err != nil {
		return err
	}
	if statement != "" {
		out.Line()
		for line := range strings.Lines(statement) {
			out.Whole(report.Plain("%s", strings.TrimRight(line, "\r\n")))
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
