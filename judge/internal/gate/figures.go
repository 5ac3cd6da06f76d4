package gate

import (
	"cmp"
	"math"
	"slices"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// addFigures adds a change that names its cases with both their values, the largest change first.
func (c *comparison) addFigures(kind model.ChangeKind, who solutionKey, figures []model.Figure, summary string) {
	slices.SortStableFunc(figures, func(a, b model.Figure) int {
		return cmp.Compare(math.Abs(b.After-b.Before), math.Abs(a.After-a.Before))
	})
	change := model.Change{
		Kind: kind, Regression: kind != model.Fixed, Problem: who.problem, Solution: who.solution, Figures: figures, Message: summary,
	}
	var described []string
	for _, f := range figures {
		change.Cases = append(change.Cases, f.Case)
		described = append(described, model.DescribeFigure(kind, f))
	}
	if described != nil {
		change.Message += ": " + text.List("case", described)
	}
	c.Changes = append(c.Changes, change)
}
