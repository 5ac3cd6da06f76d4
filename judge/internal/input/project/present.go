package project

import (
	"crypto/sha256"
	"fmt"
	"io"
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/input/statement"

	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/model"
)

// Examples are the cases from the statement, or else the first three.
func Examples(p *model.Problem) []model.Case {
	if p.Kind.Name == model.TestKind {
		return nil // Its one case holds nothing.
	}
	examples := slices.DeleteFunc(slices.Clone(p.Cases), func(c model.Case) bool { return c.Origin != "statement" })
	if len(examples) == 0 {
		return p.Cases[:min(3, len(p.Cases))]
	}
	return examples
}

// ShowCase gives a case's input, and then its answer if it has one, clipped.
func ShowCase(p *model.Problem, c model.Case) ([]result.Field, error) {
	k := kind.DisplayOf(p.Kind)
	fields, err := describeBlob(c.Input, k.DescribeInput)
	if digest, _ := c.Answer.Digest(); err != nil || digest == sha256.Sum256(nil) {
		return fields, err
	}
	answer, err := describeBlob(c.Answer, k.DescribeAnswer)
	if err != nil {
		return nil, err
	}
	return append(fields, answer), nil
}

func describeBlob[T any](blob model.Blob, describe func(io.Reader) (T, error)) (description T, err error) {
	content, err := blob.Open()
	if err != nil {
		return description, err
	}
	defer content.Close()
	return describe(content)
}

// Kind says how a solution gets its input.
func Kind(p *model.Problem) string {
	if p.Interactor != nil {
		return "interactive"
	}
	return kind.DisplayOf(p.Kind).Describe(p.Files)
}

// DescribeTerms describes the wall, output and source limits, and how output is checked.
func DescribeTerms(p *model.Problem) string {
	l := p.Limits.Scaled(1)
	return fmt.Sprintf("wall %s, output %s, source %s; %s", model.FormatDuration(l.Wall),
		model.FormatSize(l.Output), model.FormatSize(l.Source), describeChecker(p))
}

func describeChecker(p *model.Problem) string {
	switch {
	case p.Kind.Name == model.TestKind:
		return "tested by " + p.Kind.TestsName
	case p.Interactor != nil:
		return "judged by " + p.Interactor.Name
	case p.CustomChecker != nil:
		return "checked by " + p.CustomChecker.Name
	}
	words := map[result.Comparison]string{
		result.Tokens: "compared as tokens",
		result.Lines:  "compared as lines",
		result.Exact:  "compared exactly",
	}[p.Checker.Compare]
	k := kind.DisplayOf(p.Kind)
	if k.ReturnsValue() {
		words = "compared by value"
	}
	if p.Checker.AnyOrder > 1 {
		words += fmt.Sprintf(", %d levels in any order", p.Checker.AnyOrder)
	} else if p.Checker.AnyOrder == 1 {
		words += ", in any order"
	}
	if p.Checker.ASCIICase {
		words += ", ignoring the case of A to Z"
	} else if p.Checker.IgnoreCase {
		words += ", ignoring case"
	}
	if p.Checker.IgnoreSpacing {
		words += ", ignoring spacing"
	}
	if p.Checker.IgnoreBlankLines {
		words += ", ignoring blank lines"
	}
	if p.Checker.Numeric && !k.ReturnsValue() {
		words += ", numbers by value"
	}
	if p.Checker.Tolerance > 0 && k.HasFractions() {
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

// Statement is a problem's statement, followed by its prefix. It may be empty.
func (proj *Project) Statement(p *model.Problem) (*statement.Document, error) {
	document := &statement.Document{}
	if p.Statement != "" {
		var err error
		if document, err = statement.Read(proj.FS, p.Statement); err != nil {
			return nil, err
		}
		document.DropTitle(p.Name)
	}
	if p.Kind.Prefix != "" {
		lead := fmt.Sprintf("A solution in %s follows this source:", p.Kind.Syntax)
		document.Nodes = append(document.Nodes, statement.Paragraph(lead), statement.Preformatted(p.Kind.Prefix))
	}
	return document, nil
}
