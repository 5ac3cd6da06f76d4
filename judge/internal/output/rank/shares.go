package rank

import (
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
)

// caseScores is what one solution got on each case that counts towards the score. A failed case has 0 in both lists.
type caseScores struct {
	earned []float64
	shares []float64 // of the best that any solution earned
}

// scoreCases compares the results case by case. It also counts the cases on which a score has no ratio to the best.
func scoreCases(p *result.ProblemInfo, results []*result.Result) (all []caseScores, withoutRatio int) {
	all = make([]caseScores, len(results))
	var cases []result.CaseResult
	if at := slices.IndexFunc(results, func(r *result.Result) bool { return len(r.Cases) > 0 }); at >= 0 {
		cases = results[at].Cases
	}
	groups := scoringGroups(p)
	for index, c := range cases {
		group, counts := groups[c.Name]
		if !counts {
			continue
		}
		passed := map[int]float64{}
		var best float64
		for i, r := range results {
			if len(r.Cases) == 0 || r.Cases[index].Verdict != result.AC {
				continue
			}
			passed[i] = model.RoundScore(model.Earned(group, r.Cases[index].Mark))
			if len(passed) == 1 || (passed[i] < best) == (p.Scoring.Objective == result.Minimize) {
				best = passed[i]
			}
		}
		lacksRatio := false
		for i := range results {
			share := 0.0
			if earned, ok := passed[i]; ok {
				share = model.ShareOfBest(earned, best)
				earnedInVain := share == 0 && earned != 0
				lacksRatio = lacksRatio || earnedInVain
			}
			all[i].earned = append(all[i].earned, passed[i])
			all[i].shares = append(all[i].shares, share)
		}
		if lacksRatio {
			withoutRatio++
		}
	}
	return all, withoutRatio
}

// scoringGroups maps the name of each case that can earn something to its group.
func scoringGroups(p *result.ProblemInfo) map[string]result.Group {
	named := map[string]result.Group{}
	for _, g := range p.Scoring.Groups {
		if g.Points == nil || *g.Points > 0 {
			named[g.Name] = g
		}
	}
	groups := map[string]result.Group{}
	for _, c := range p.Cases {
		if g, counts := named[c.Group]; counts {
			groups[c.Name] = g
		}
	}
	return groups
}

func (s caseScores) meanShare() float64 {
	sum := 0.0
	for _, share := range s.shares {
		sum += share
	}
	return model.RoundScore(sum / float64(max(1, len(s.shares))))
}
