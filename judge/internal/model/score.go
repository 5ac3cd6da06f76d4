package model

import (
	"fmt"
	"math"
	"slices"
)

// atMost allows for scores that were rounded when they were printed.
func atMost(a, b float64) bool { return a <= b+1e-6*max(1, math.Abs(b)) }

// FullScore is the most that can be earned, if every group has a bound.
func FullScore(s *Scoring) (total float64, bounded bool) {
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
func Score(r *Result, s *Scoring, subset bool, groupOf func(index int) string) {
	members := map[string][]*CaseResult{}
	for i := range r.Cases {
		members[groupOf(i)] = append(members[groupOf(i)], &r.Cases[i])
	}
	total := 0.0
	passed := map[string]bool{}
	for _, g := range s.Groups {
		result := GroupResult{Name: g.Name, Score: groupScore(g, s.Objective, members[g.Name])}
		if i := slices.IndexFunc(g.Needs, func(name string) bool { return !passed[name] }); i >= 0 {
			result.Score = 0
			result.Blocked = g.Needs[i]
		}
		earnedNothing := s.Objective == Maximize && g.Points != nil && *g.Points > 0 && result.Score == 0
		passed[g.Name] = result.Blocked == "" && !earnedNothing &&
			!slices.ContainsFunc(members[g.Name], func(c *CaseResult) bool { return c.Verdict != AC })
		total += result.Score
		r.Groups = append(r.Groups, result)
	}
	if HasJudgeError(r) {
		r.AsExpected = false
		r.Groups = nil
		r.Verdict = r.Cases[slices.IndexFunc(r.Cases, func(c CaseResult) bool { return Failed(c.Verdict) })].Verdict
		return
	}
	if subset {
		r.Groups = nil
		return
	}
	// Where lower is better, a solution that fails a case gets no score, or failing would improve it.
	if s.Objective == Maximize || r.Verdict == AC {
		r.Score = &total
	}

	full, bounded := FullScore(s)
	switch want := r.ExpectScore; {
	case want != nil:
		r.AsExpected = r.AsExpected && r.Score != nil &&
			(want.Least == nil || atMost(*want.Least, total)) && (want.Most == nil || atMost(total, *want.Most))
	case bounded && s.Objective == Maximize && slices.Equal(r.Expect, []Verdict{AC}) && len(r.Permit) == 0:
		r.AsExpected = r.AsExpected && atMost(full, total)
	}
}

// groupScore adds up a group's cases by its rule. A case whose mark is impossible becomes JE.
func groupScore(g Group, objective Objective, cases []*CaseResult) float64 {
	worth := 1.0
	if g.Points != nil {
		worth = *g.Points
		if g.Rule == Sum {
			worth /= float64(g.Size)
		}
	}
	sum := 0.0
	least := math.Inf(1)
	for _, c := range cases {
		earned := worth
		switch {
		case c.Verdict != AC:
			earned = 0
		case c.Mark.Unit == "" && g.Points == nil && objective == Minimize:
			c.Verdict = JE
			c.Message = "the checker gave no score, which a problem that minimises needs for every case"
		case c.Mark.Unit == Share:
			earned = worth * c.Mark.Value
		case c.Mark.Unit == "" || g.Points != nil && worth == 0: // no mark, or a group worth nothing, such as the samples
		case g.Points == nil:
			earned = c.Mark.Value
		case c.Mark.Value < 0 || !atMost(c.Mark.Value, worth):
			c.Verdict = JE
			c.Message = fmt.Sprintf("the checker gave %g points to a case that is worth %g; see the group's points and rule, and full_score",
				c.Mark.Value, worth)
		default:
			earned = min(worth, c.Mark.Value)
		}
		sum += earned
		least = min(least, earned)
	}
	switch {
	case g.Rule == Sum && g.Points != nil && least == worth:
		return *g.Points // exactly, whatever the division lost
	case g.Rule == Sum:
		return sum
	case g.Rule == Min:
		return least
	case atMost(worth, least):
		return worth
	}
	return 0
}
