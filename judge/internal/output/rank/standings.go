package rank

import (
	"cmp"
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
)

func standings(report *result.Report, boards []result.Board) []result.Standing {
	var all []result.Standing
	problems := report.Problems
	for _, solver := range solversOn(report, boards) {
		s := result.Standing{Solver: solver.Name, Places: make([]int, len(boards))}
		for b, entry := range solver.Entries {
			if entry.Result == nil {
				continue
			}
			row := entry.Row
			earned := points(&problems[b], row, boards[b].Rows[0])
			s.Places[b] = row.Place
			solved := earned == 1 && !isOpenEnded(&problems[b])
			if boards[b].Relative {
				earned = *row.OfBest
			}
			if solved && earned == 1 {
				s.Solved++
			}
			s.Points = model.RoundScore(s.Points + earned)
		}
		all = append(all, s)
	}
	sortKey := func(s result.Standing) []float64 {
		places := 0
		for b, place := range s.Places {
			places += cmp.Or(place, len(boards[b].Rows)+1)
		}
		return []float64{float64(s.Solved), s.Points, -float64(places)}
	}
	slices.SortFunc(all, func(a, b result.Standing) int {
		return cmp.Or(slices.Compare(sortKey(b), sortKey(a)), cmp.Compare(a.Solver, b.Solver))
	})
	for i := range all {
		all[i].Place = i + 1
		if i > 0 && slices.Equal(sortKey(all[i]), sortKey(all[i-1])) {
			all[i].Place = all[i-1].Place
			all[i].Tied = true
			all[i-1].Tied = true
		}
	}
	return all
}

// isOpenEnded reports whether a problem has a score but no full marks, and so is never solved.
func isOpenEnded(p *result.ProblemInfo) bool {
	if p.Scoring == nil {
		return false
	}
	_, bounded := model.FullScore(p.Scoring)
	return !bounded || p.Scoring.Objective == result.Minimize
}

// points puts a row's result on a scale from 0 to 1 that all problems share. It uses the first sort key of a board in
// total order, so no row there earns more than a row above it.
func points(p *result.ProblemInfo, row, first result.Row) float64 {
	passed := float64(row.Passed) / float64(max(1, row.Cases))
	switch {
	case first.Score == nil:
		return passed
	case row.Score == nil || first.Passed == 0:
		return 0
	case isOpenEnded(p):
		return model.ShareOfBest(model.RoundScore(*row.Score), model.RoundScore(*first.Score))
	}
	if full, _ := model.FullScore(p.Scoring); full > 0 {
		return model.RoundScore(*row.Score / full)
	}
	return passed
}

// HasWinner reports whether first place on a board means anything: it takes every case, or a score for some.
func HasWinner(b result.Board) bool {
	if len(b.Rows) == 0 || b.Rows[0].Passed == 0 {
		return false
	}
	first := b.Rows[0]
	hasScore := first.Score != nil && *first.Score != 0
	return first.Passed == first.Cases || hasScore || b.Relative
}
