package cli

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/harness"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/report"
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
	out, problems, project, err := a.readProblems(c, names)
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
	l := p.Limits.Scaled(1)
	out.Wrap(report.Plain(""), report.Dim(fmt.Sprintf("wall %s, output %s, source %s; %s",
		model.FormatDuration(l.Wall), model.FormatSize(l.Output), model.FormatSize(l.Source), describeChecker(p))))
	if p.Statement != "" {
		statement, err := fs.ReadFile(project.FS, p.Statement)
		if err == nil {
			statement, err = text.Decode(statement)
		}
		if err != nil {
			return model.Faultf(p.Statement, 0, "cannot read the statement: %v", archive.Reason(err))
		}
		out.Line()
		for line := range strings.Lines(strings.TrimSpace(strings.TrimPrefix(string(statement), "# "+p.Name+"\n"))) {
			out.Whole(report.Plain("%s", strings.TrimRight(line, "\r\n")))
		}
	}
	examples := slices.DeleteFunc(slices.Clone(p.Cases), func(one model.Case) bool { return one.Origin != "statement" })
	if len(examples) == 0 {
		examples = p.Cases[:min(3, len(p.Cases))]
	}
	for _, example := range examples {
		out.Line()
		if err := printCase(out, p, "Example", example); err != nil {
			return err
		}
	}
	return nil
}

func describeChecker(p *model.Problem) string {
	switch {
	case p.Interactor != nil:
		return "judged by " + p.Interactor.Name
	case p.CustomChecker != nil:
		return "checked by " + p.CustomChecker.Name
	}
	words := map[model.Comparison]string{model.Tokens: "compared as tokens", model.Lines: "compared as lines", model.Exact: "compared exactly"}[p.Checker.Compare]
	if p.Signature != nil {
		words = "compared by value"
	}
	if p.Checker.IgnoreCase {
		words += ", ignoring case"
	}
	if p.Checker.Tolerance > 0 && (p.Signature == nil || p.Signature.Returns.Kind == model.Double) {
		words += fmt.Sprintf(", numbers within %g", p.Checker.Tolerance)
	}
	if p.Checker.AbsoluteTolerance > 0 {
		words += fmt.Sprintf(", absolute error up to %g", p.Checker.AbsoluteTolerance)
	}
	if p.Checker.RelativeTolerance > 0 {
		words += fmt.Sprintf(", relative error up to %g", p.Checker.RelativeTolerance)
	}
	return words
}

func printCase(out report.Screen, p *model.Problem, title string, c model.Case) error {
	var answerAs *model.Signature
	answerName := "output"
	if p.Signature != nil {
		answerAs, answerName = &model.Signature{Params: []model.Param{{Type: p.Signature.Returns}}}, "returns"
	}
	describe := func(sig *model.Signature, blob model.Blob) (fields []model.Field, err error) {
		var content io.ReadCloser
		if content, err = blob.Open(); err != nil {
			return nil, err
		}
		defer content.Close()
		return harness.DescribeInput(sig, content)
	}
	fields, err := describe(p.Signature, c.Input)
	if err != nil {
		return err
	}
	if digest, _ := c.Answer.Digest(); digest != sha256.Sum256(nil) {
		answer, err := describe(answerAs, c.Answer)
		if err != nil {
			return err
		}
		fields = append(fields, model.Field{Name: answerName, Value: answer[0].Value})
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
