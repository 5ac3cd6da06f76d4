package rank

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
)

func standings(problems []result.ProblemInfo, boards []result.Board) []result.Standing {
	var all []result.Standing
	index := map[string]int{}
	for b, names := range solverNames(boards) {
		for i, row := range boards[b].Rows {
			if _, seen := index[names[i]]; !seen {
				index[names[i]] = len(all)
				all = append(all, result.Standing{Solver: names[i], Places: make([]int, len(boards))})
			}
			s := &all[index[names[i]]]
			if s.Places[b] != 0 {
				continue // only a solver's best entry counts
			}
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

// withoutExtension leaves a name such as "rate=0.5" whole, since its end is no extension.
func withoutExtension(name string) string {
	if extension := path.Ext(name); strings.Trim(extension, ".0123456789") != "" {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// solverNames returns the solver of each row on each board. That is the solution's path without the problem's name,
// the extension, and the folders that all paths share. So A/ada.cpp and B/ada.py are one solver, and so are ada/A.cpp
// and ada/B.py.
func solverNames(boards []result.Board) [][]string {
	parts := make([][][]string, len(boards))
	var shared []string
	first := true
	for b, board := range boards {
		for _, row := range board.Rows {
			file, run := SplitRun(row.Solution)
			own := withoutProblem(withoutExtension(file), board.Problem)
			own[len(own)-1] += run
			folders := own[:len(own)-1]
			if first {
				shared = folders
				first = false
			} else {
				n := 0
				for n < min(len(shared), len(folders)) && shared[n] == folders[n] {
					n++
				}
				shared = shared[:n]
			}
			parts[b] = append(parts[b], own)
		}
	}
	names := make([][]string, len(boards))
	for b := range boards {
		for _, own := range parts[b] {
			names[b] = append(names[b], strings.Join(own[len(shared):], "/"))
		}
	}
	return names
}

func withoutProblem(stem, problem string) []string {
	var parts []string
	for part := range strings.SplitSeq(stem, "/") {
		for _, separator := range []string{"_", "-", "."} {
			if n := len(problem) + 1; len(part) > n && strings.EqualFold(part[:n], problem+separator) {
				part = part[n:]
			} else if len(part) > n && strings.EqualFold(part[len(part)-n:], separator+problem) {
				part = part[:len(part)-n]
			}
		}
		if !strings.EqualFold(part, problem) {
			parts = append(parts, part)
		}
	}
	if parts == nil {
		return []string{"."}
	}
	return parts
}
