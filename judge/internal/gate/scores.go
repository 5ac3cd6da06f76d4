package gate

import (
	"fmt"
	"slices"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

func (c *comparison) compareScores(who solutionKey, before, now *model.ProblemInfo, old, r *model.Result) {
	if before.Scoring == nil || c.now.Shard != nil {
		return
	}
	if now.Scoring == nil || before.Scoring.Objective != now.Scoring.Objective {
		c.add(model.Unchecked, false, who, nil, "its score was not compared, since the objective has changed")
		return
	}
	same := sameInputs(before, now)
	_, bounded := model.FullScore(now.Scoring)
	var was, is float64
	var figures []model.Figure
	scope := ""
	switch {
	case old.Score != nil && r.Score != nil && (bounded || len(same) == len(before.Cases) && len(same) == len(now.Cases)):
		was = *old.Score
		is = *r.Score
		earnedBefore, earnedNow := earnings(before, old), earnings(now, r)
		for _, one := range r.Cases {
			earned, known := earnedBefore[one.Name]
			if known || one.Verdict != model.AC {
				figures = append(figures, model.Figure{Case: one.Name, Before: earned, After: earnedNow[one.Name]})
			}
		}
	case old.Score != nil && r.Score == nil && c.isWhole(r):
		var failed []string
		for _, one := range r.Cases {
			if model.Failed(one.Verdict) {
				failed = append(failed, one.Name)
			}
		}
		c.add(model.Broke, true, who, failed, "it had a score of %s, and now has none", model.FormatScore(*old.Score))
		return
	case !bounded:
		// An unbounded total changes whenever an input is added or edited, so only comparable cases are added up.
		scope = " on the cases that both runs passed"
		figures = c.comparableMarks(who, same, old, r)
		for _, f := range figures {
			was += f.Before
			is += f.After
		}
	case len(before.Cases) < before.TotalCases || len(now.Cases) < now.TotalCases:
		c.add(model.Unchecked, false, who, nil, "its score was not compared, since that takes every case in both runs")
	}
	if model.RoundScore(was) == model.RoundScore(is) {
		return
	}
	kind := model.Fixed
	if (is < was) == (now.Scoring.Objective == model.Maximize) {
		kind = model.Broke
	}
	// Only the cases that moved the way of the total explain it.
	figures = slices.DeleteFunc(figures, func(f model.Figure) bool {
		return model.RoundScore(f.Before) == model.RoundScore(f.After) || (f.After < f.Before) != (is < was)
	})
	c.addFigures(kind, who, figures, fmt.Sprintf("its score%s went from %s to %s", scope, model.FormatScore(was), model.FormatScore(is)))
}

// earnings maps each case to what a solution earned on it. A failed case earns 0.
func earnings(p *model.ProblemInfo, r *model.Result) map[string]float64 {
	groups := map[string]model.Group{}
	for _, g := range p.Scoring.Groups {
		groups[g.Name] = g
	}
	infos := infosOf(p)
	earned := map[string]float64{}
	for _, c := range r.Cases {
		earned[c.Name] = 0
		if group, counts := groups[infos[c.Name].Group]; counts && c.Verdict == model.AC {
			earned[c.Name] = model.RoundScore(model.Earned(group, c.Mark))
		}
	}
	return earned
}

// comparableMarks returns both marks for each case that both programs passed on the same input, and lists the others as unchecked.
func (c *comparison) comparableMarks(who solutionKey, same map[string]bool, old, r *model.Result) (figures []model.Figure) {
	var unchecked []string
	for before, now := range passedInBoth(old, r) {
		switch {
		case same[now.Name]:
			figures = append(figures, model.Figure{Case: now.Name, Before: before.Mark.Value, After: now.Mark.Value})
		case now.Growth != nil && now.Growth.SideBySide:
			figures = append(figures, model.Figure{Case: now.Name, Before: now.Growth.BaselineMark.Value, After: now.Mark.Value})
		case !sameProgram(old, r):
			unchecked = append(unchecked, now.Name)
		}
	}
	if unchecked != nil {
		c.add(model.Unchecked, false, who, unchecked, "its score was not compared on %s, whose input was edited", text.List("case", unchecked))
	}
	return figures
}
