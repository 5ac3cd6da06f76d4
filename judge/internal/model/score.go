package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gavel/gavel/judge/result"
)

// atMost reports whether a <= b, with some slack for scores that were rounded when they were printed. The slack is
// never more than 1%, or all very small scores would be equal.
func atMost(a, b float64) bool {
	return a <= b+min(1e-6*max(1, math.Abs(b)), 0.01*max(math.Abs(a), math.Abs(b)))
}

func isWithin(score float64, r result.Range) bool {
	reachesLeast := r.Least == nil || atMost(*r.Least, score)
	staysUnderMost := r.Most == nil || atMost(score, *r.Most)
	return reachesLeast && staysUnderMost
}

// FullScore is the most that can be earned, if every group has a bound.
func FullScore(s *result.Scoring) (total float64, bounded bool) {
	for _, g := range s.Groups {
		if g.Points == nil {
			return 0, false
		}
		total += *g.Points
	}
	return total, true
}

// Score sets a result's scores, and checks them against the expected score. Call it after Decide. If subset says that
// only some cases were selected, it only validates their marks. groupOf names the group of a case.
func Score(r *result.Result, s *result.Scoring, subset bool, groupOf func(index int) string) {
	members := map[string][]*result.CaseResult{}
	for i := range r.Cases {
		members[groupOf(i)] = append(members[groupOf(i)], &r.Cases[i])
	}
	total := 0.0
	passed := map[string]bool{}
	for _, g := range s.Groups {
		earned := result.GroupResult{Name: g.Name, Score: groupScore(g, s.Objective, members[g.Name])}
		if i := slices.IndexFunc(g.Needs, func(name string) bool { return !passed[name] }); i >= 0 {
			earned.Score = 0
			earned.Blocked = g.Needs[i]
		}
		earnedNothing := s.Objective == result.Maximize && g.Points != nil && *g.Points > 0 && earned.Score == 0
		passed[g.Name] = earned.Blocked == "" && !earnedNothing &&
			!slices.ContainsFunc(members[g.Name], func(c *result.CaseResult) bool { return c.Verdict != result.AC })
		total = addScores(total, earned.Score)
		r.Groups = append(r.Groups, earned)
	}
	if HasJudgeError(r) {
		r.AsExpected = false
		r.Groups = nil
		r.Verdict = r.Cases[slices.IndexFunc(r.Cases, func(c result.CaseResult) bool { return Failed(c.Verdict) })].Verdict
		return
	}
	if subset {
		r.Groups = nil
		return
	}
	// Where lower is better, a solution that fails a case gets no score, or failing would improve it.
	UnscoreFailedGroups(r, s, groupOf)
	if s.Objective == result.Maximize || r.Verdict == result.AC {
		r.Score = &total
	}

	full, bounded := FullScore(s)
	switch want := r.ExpectScore; {
	case want != nil:
		r.AsExpected = r.AsExpected && r.Score != nil && isWithin(total, *want)
	case bounded && s.Objective == result.Maximize && slices.Equal(r.Expect, []result.Verdict{result.AC}) && len(r.Permit) == 0:
		r.AsExpected = r.AsExpected && atMost(full, total)
	}
}

// UnscoreFailedGroups removes the score of each group that did not pass, if the problem minimises. groupOf names the
// group of a case.
func UnscoreFailedGroups(r *result.Result, s *result.Scoring, groupOf func(index int) string) {
	if s.Objective != result.Minimize {
		return
	}
	failed := map[string]bool{}
	for i, c := range r.Cases {
		if c.Verdict != result.AC {
			failed[groupOf(i)] = true
		}
	}
	for i := range r.Groups {
		if g := &r.Groups[i]; failed[g.Name] || g.Blocked != "" {
			g.Score = 0
			g.Unscored = true
		}
	}
}

// caseWorth is what a case of a group earns with full marks.
func caseWorth(g result.Group) float64 {
	switch {
	case g.Points == nil:
		return 1
	case g.Rule == result.Sum:
		return *g.Points / float64(max(1, g.Size))
	}
	return *g.Points
}

// FullMark is the number of points that means full marks for a case of a group. It is infinite if no number does.
func FullMark(s *result.Scoring, group string) float64 {
	for _, g := range cmp.Or(s, &result.Scoring{}).Groups {
		if g.Name == group && g.Points != nil && *g.Points > 0 && s.Objective == result.Maximize {
			return caseWorth(g)
		}
	}
	return math.Inf(1)
}

// Earned is what a case of a group earns if it passes with a mark.
func Earned(g result.Group, mark result.Mark) float64 {
	switch {
	case mark.Unit == "":
		return caseWorth(g)
	case mark.Unit == result.Share:
		return caseWorth(g) * mark.Value
	case g.Points == nil:
		return mark.Value
	}
	return max(0, min(caseWorth(g), mark.Value))
}

// groupScore adds up a group's cases by its rule. A case whose mark is impossible becomes JE.
func groupScore(g result.Group, objective result.Objective, cases []*result.CaseResult) float64 {
	worth := caseWorth(g)
	sum := 0.0
	least := math.Inf(1)
	for _, c := range cases {
		earned := 0.0
		isOutOfRange := c.Mark.Value < 0 || !atMost(c.Mark.Value, worth)
		switch {
		case c.Verdict != result.AC:
		case c.Mark.Unit == "" && g.Points == nil && objective == result.Minimize:
			c.Verdict = result.JE
			c.Message = "the checker gave no score, which a problem that minimises needs for every case"
		// A group that is worth nothing, such as the samples, takes any mark.
		case c.Mark.Unit == result.Points && g.Points != nil && worth > 0 && isOutOfRange:
			c.Verdict = result.JE
			c.Message = fmt.Sprintf("the checker gave %g points to a case that is worth %g; see the group's points and rule, and full_score",
				c.Mark.Value, worth)
		default:
			earned = Earned(g, c.Mark)
		}
		sum = addScores(sum, earned)
		least = min(least, earned)
	}
	switch {
	case g.Rule == result.Sum && g.Points != nil && least == worth:
		return *g.Points // This avoids the rounding error of dividing the points among the cases.
	case g.Rule == result.Sum:
		return sum
	case g.Rule == result.Min:
		return least
	case atMost(worth, least):
		return worth
	}
	return 0
}

// addScores gives exactly 0 for scores that cancel, since the floating-point error would show as a very small score.
func addScores(a, b float64) float64 {
	if math.Abs(a+b) < min(1e-6, 1e-13*math.Abs(b)) {
		return 0
	}
	return a + b
}

// ShareOfBest returns a score relative to the best one, from 0 to 1. Dividing the smaller by the larger works for
// both objectives, and for negative scores. Scores of opposite signs give 0.
func ShareOfBest(own, best float64) float64 {
	switch {
	case own == best:
		return 1
	case own > 0 && best > 0, own < 0 && best < 0:
		return min(own/best, best/own)
	}
	return 0
}

// JuryDiffers reports whether two results are known to come from different sources of a checker or an interactor.
func JuryDiffers(a, b *result.Result) bool {
	return a.JuryHash != "" && b.JuryHash != "" && a.JuryHash != b.JuryHash
}
