package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/input/loose"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/report"
)

func (a *app) listCommand() *cli.Command {
	return &cli.Command{
		Name:      "list",
		Usage:     "list the problems and their solutions",
		ArgsUsage: "[PROBLEM ...]",
		Description: `It reads every case, so it also checks a manifest without judging.

Examples:
  gavel list
  gavel list Balance --cases`,
		Flags: append([]cli.Flag{
			toggle("cases", "list the cases in place of the solutions"), colorFlag(),
		}, projectFlags()...),
		Action: a.list,
	}
}

func (a *app) list(c *cli.Context) error {
	out, problems, _, err := a.readProblems(c, c.Args().Slice())
	if err != nil {
		return err
	}
	for i, p := range problems {
		if i > 0 {
			out.Line()
		}
		printHeading(out, p)
		var rows [][]report.Span
		if c.Bool("cases") {
			for _, one := range p.Cases {
				rows = append(rows, []report.Span{{Text: one.Name}, report.Dim(one.Origin)})
			}
		} else {
			for _, s := range p.Solutions {
				facts := fmt.Sprintf("%-10s  %s", s.Language.Name, strings.Trim(fmt.Sprint(s.Expect), "[]"))
				rows = append(rows, []report.Span{{Text: s.Name}, report.Dim(facts)})
			}
		}
		out.List(rows)
	}
	return nil
}

// readProblems loads the named problems, or all, for a command that prints them.
func (a *app) readProblems(c *cli.Context, names []string) (report.Screen, []*model.Problem, loose.Target, error) {
	out, err := screen(c, a.stdout)
	if err != nil {
		return out, nil, loose.Target{}, err
	}
	p, err := a.openProject(c)
	if err != nil {
		return out, nil, p, err
	}
	named, err := p.Named(names)
	if err != nil {
		return out, nil, p, err
	}
	problems, err := project.WithCases(named)
	return out, problems, p, err
}

func printHeading(out report.Screen, p *model.Problem) {
	info := engine.Describe(p)
	out.Heading(&info)
	out.Wrap(report.Plain(""), report.Dim(project.Kind(p)))
}
