package gate

import (
	"fmt"
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

func (c *comparison) compareScores(who solutionKey, before, now *result.ProblemInfo, old, r *result.Result) {
	if before.Scoring == nil || c.now.Shard != nil {
		return
	}
	if now.Scoring == nil || before.Scoring.Objective != now.Scoring.Objective {
		c.add(result.Unchecked, true, who, nil, "its score was not compared, since the objective has changed")
		return
	}
	if old.Score != nil && r.Score == nil && c.isWhole(r) {
		var failed []string
		for _, one := range r.Cases {
			if model.Failed(one.Verdict) {
				failed = append(failed, one.Name)
			}
		}
		c.add(result.Broke, true, who, failed, "it had a score of %s, and now has none", model.FormatScore(*old.Score))
		return
	}
	scores := c.comparableScores(who, before, now, old, r)
	was, is := model.RoundScore(scores.was), model.RoundScore(scores.is)
	maximises := now.Scoring.Objective == result.Maximize
	worse := (is < was) == maximises
	summary := fmt.Sprintf("its score%s went from %s to %s", scores.scope, model.FormatScore(was), model.FormatScore(is))
	if now.Order == model.RelativeOrder && len(scores.cases) > 0 {
		was, is = meanShares(scores.cases, maximises)
		worse = is < was
		summary = fmt.Sprintf("its mean share of each case's better score%s went from %.6g%% to %.6g%%", scores.scope, 100*was, 100*is)
	}
	// Only the cases that moved the way of the whole explain it.
	figures := slices.DeleteFunc(scores.cases, func(f result.Figure) bool {
		return model.RoundScore(f.Before) == model.RoundScore(f.After) || ((f.After < f.Before) == maximises) != worse
	})
	switch {
	case was == is:
	case worse:
		c.addFigures(result.Broke, who, figures, summary)
	case model.JuryDiffers(old, r):
		c.add(result.Unchecked, false, who, nil, "%s, but an edited checker or interactor may be the cause", summary)
	default:
		c.addFigures(result.Fixed, who, figures, summary)
	}
}

// A scorePair is a solution's score in the baseline and now, on the cases that can be compared.
type scorePair struct {
	was, is float64
	cases   []result.Figure
	scope   string // says which cases those are, unless they are all
}

func (c *comparison) comparableScores(who solutionKey, before, now *result.ProblemInfo, old, r *result.Result) (s scorePair) {
	same := sameInputs(before, now)
	_, bounded := model.FullScore(now.Scoring)
	bothScored := old.Score != nil && r.Score != nil
	infos := infosOf(now)
	lostCases := slices.ContainsFunc(before.Cases, func(one result.CaseInfo) bool { return infos[one.Name].Name == "" })
	keepsFullScore := bounded && !lostCases
	hasSameCases := len(same) == len(before.Cases) && len(same) == len(now.Cases)
	switch {
	case bothScored && keepsFullScore, bothScored && hasSameCases:
		return scorePair{*old.Score, *r.Score, pairEarnings(earnings(before, old), earnings(now, r), r), ""}
	case bothScored && bounded:
		// The points of the cases that are gone are no loss of the solution's, so both runs are valued as the cases are now.
		s.scope = " on the cases that are left"
		s.cases = pairEarnings(earnings(now, old), earnings(now, r), r)
	case !bounded:
		// An unbounded total changes whenever an input is added or edited, so only comparable cases are added up.
		s.scope = " on the cases that both runs passed"
		s.cases = c.comparableMarks(who, same, old, r)
	case len(before.Cases) < before.TotalCases || len(now.Cases) < now.TotalCases:
		c.add(result.Unchecked, false, who, nil, "its score was not compared, since that takes every case in both runs")
	}
	for _, f := range s.cases {
		s.was += f.Before
		s.is += f.After
	}
	return s
}

// pairEarnings leaves out the new cases that pass.
func pairEarnings(before, now map[string]float64, r *result.Result) (figures []result.Figure) {
	for _, one := range r.Cases {
		if earned, known := before[one.Name]; known || one.Verdict != result.AC {
			figures = append(figures, result.Figure{Case: one.Name, Before: earned, After: now[one.Name]})
		}
	}
	return figures
}

// meanShares compares two runs as a leaderboard in relative order would.
func meanShares(figures []result.Figure, maximises bool) (was, is float64) {
	for _, f := range figures {
		best := min(f.Before, f.After)
		if maximises {
			best = max(f.Before, f.After)
		}
		was += model.ShareOfBest(f.Before, best)
		is += model.ShareOfBest(f.After, best)
	}
	return model.RoundScore(was / float64(len(figures))), model.RoundScore(is / float64(len(figures)))
}

// earnings maps each case to what a solution earned on it. A failed case earns 0.
func earnings(p *result.ProblemInfo, r *result.Result) map[string]float64 {
	groups := map[string]result.Group{}
	for _, g := range p.Scoring.Groups {
		groups[g.Name] = g
	}
	infos := infosOf(p)
	earned := map[string]float64{}
	for _, c := range r.Cases {
		earned[c.Name] = 0
		if group, counts := groups[infos[c.Name].Group]; counts && c.Verdict == result.AC {
			earned[c.Name] = model.RoundScore(model.Earned(group, c.Mark))
		}
	}
	return earned
}

// comparableMarks returns both marks for each case that both programs passed on the same input, and lists the others as unchecked.
func (c *comparison) comparableMarks(who solutionKey, same map[string]bool, old, r *result.Result) (figures []result.Figure) {
	var unchecked []string
	for before, now := range passedInBoth(old, r) {
		switch {
		case same[now.Name]:
			figures = append(figures, result.Figure{Case: now.Name, Before: before.Mark.Value, After: now.Mark.Value})
		case now.Growth != nil && now.Growth.SideBySide:
			figures = append(figures, result.Figure{Case: now.Name, Before: now.Growth.BaselineMark.Value, After: now.Mark.Value})
		case !sameProgram(old, r):
			unchecked = append(unchecked, now.Name)
		}
	}
	if unchecked != nil {
		c.add(result.Unchecked, true, who, unchecked, "its score was not compared on %s, whose input was edited", text.List("case", unchecked))
	}
	return figures
}
