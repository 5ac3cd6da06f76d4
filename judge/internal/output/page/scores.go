package page

import (
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
)

// A caseKey names a case of a problem.
type caseKey struct{ problem, name string }

// A scoreTable has what is needed to set a passed case's points beside the best that any solution earned on it.
type scoreTable struct {
	// groups has only the cases of problems in which a checker gave a mark. In the others, verdicts say it all.
	groups map[caseKey]result.Group
	best   map[caseKey]float64
}

func newScoreTable(report *result.Report) scoreTable {
	t := scoreTable{groups: map[caseKey]result.Group{}, best: map[caseKey]float64{}}
	marked := map[string]bool{}
	for _, r := range report.Results {
		if slices.ContainsFunc(r.Cases, func(c result.CaseResult) bool { return c.Mark.Unit != "" }) {
			marked[r.Problem] = true
		}
	}
	minimises := map[string]bool{}
	for _, p := range report.Problems {
		if p.Scoring == nil || !marked[p.Name] {
			continue
		}
		minimises[p.Name] = p.Scoring.Objective == result.Minimize
		named := map[string]result.Group{}
		for _, g := range p.Scoring.Groups {
			named[g.Name] = g
		}
		for _, c := range p.Cases {
			t.groups[caseKey{p.Name, c.Name}] = named[c.Group]
		}
	}
	for _, r := range report.Results {
		for _, c := range r.Cases {
			key := caseKey{r.Problem, c.Name}
			points, scored := t.earned(&r, c)
			best, known := t.best[key]
			isBest := !known || (points < best) == minimises[r.Problem]
			if scored && isBest {
				t.best[key] = points
			}
		}
	}
	return t
}

// earned is what the case's whole group earned, where that goes by its worst case or needs another group.
func (t scoreTable) earned(r *result.Result, c result.CaseResult) (points float64, scored bool) {
	group, marked := t.groups[caseKey{r.Problem, c.Name}]
	if !marked || c.Verdict != result.AC {
		return 0, false
	}
	points = model.Earned(group, c.Mark)
	for _, whole := range r.Groups {
		isOneScore := group.Rule != result.Sum || whole.Blocked != ""
		if whole.Name == group.Name && isOneScore && !whole.Unscored {
			points = whole.Score
		}
	}
	return model.RoundScore(points), true
}

// pack gives a case's points, the best points, and its share of those. It gives nil for a case without a score.
func (t scoreTable) pack(r *result.Result, c result.CaseResult) []float64 {
	key := caseKey{r.Problem, c.Name}
	points, scored := t.earned(r, c)
	if !scored {
		return nil
	}
	return []float64{points, t.best[key], model.ShareOfBest(points, t.best[key])}
}
