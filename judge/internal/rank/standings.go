package rank

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

func standings(problems []model.ProblemInfo, boards []model.Board) []model.Standing {
	var all []model.Standing
	index := map[string]int{}
	for b, names := range solverNames(boards) {
		for i, row := range boards[b].Rows {
			if _, seen := index[names[i]]; !seen {
				index[names[i]], all = len(all), append(all, model.Standing{Solver: names[i], Places: make([]int, len(boards))})
			}
			s := &all[index[names[i]]]
			if s.Places[b], s.Points = row.Place, round(s.Points+points(&problems[b], row)); row.Verdict == model.AC {
				s.Solved++
			}
		}
	}
	merit := func(s model.Standing) []float64 {
		places := 0
		for b, place := range s.Places {
			places += cmp.Or(place, len(boards[b].Rows)+1)
		}
		return []float64{float64(s.Solved), s.Points, -float64(places)}
	}
	slices.SortFunc(all, func(a, b model.Standing) int {
		return cmp.Or(slices.Compare(merit(b), merit(a)), cmp.Compare(a.Solver, b.Solver))
	})
	for i := range all {
		if all[i].Place = i + 1; i > 0 && slices.Equal(merit(all[i]), merit(all[i-1])) {
			all[i].Place, all[i].Tied, all[i-1].Tied = all[i-1].Place, true, true
		}
	}
	return all
}

// points put every problem on the same scale, from 0 to 1.
func points(p *model.ProblemInfo, row model.Row) float64 {
	if row.Relative != nil {
		return *row.Relative
	}
	if row.Score != nil && p.Scoring.Objective == model.Maximize {
		if full, _ := model.FullScore(p.Scoring); full > 0 {
			return *row.Score / full
		}
	}
	return float64(row.Passed) / float64(max(1, row.Cases))
}

// solverNames tells whose each row is: its path without the problem's name, the
// extension, and the folders that all share. So A/ada.cpp and B/ada.py are one
// solver, and so are ada/A.cpp and ada/B.py.
func solverNames(boards []model.Board) [][]string {
	parts := make([][][]string, len(boards))
	var shared []string
	first := true
	for b, board := range boards {
		for _, row := range board.Rows {
			own := withoutProblem(strings.TrimSuffix(row.Solution, path.Ext(row.Solution)), board.Problem)
			if folders := own[:len(own)-1]; first {
				shared, first = folders, false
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
	for b, board := range boards {
		for _, own := range parts[b] {
			names[b] = append(names[b], strings.Join(own[len(shared):], "/"))
		}
		// Two solutions of one problem are never one solver.
		for _, longer := range []func(i int) string{
			func(i int) string { return names[b][i] + path.Ext(board.Rows[i].Solution) },
			func(i int) string { return board.Rows[i].Solution },
		} {
			uses := map[string]int{}
			for _, name := range names[b] {
				uses[name]++
			}
			for i, name := range names[b] {
				if uses[name] > 1 {
					names[b][i] = longer(i)
				}
			}
		}
	}
	return names
}

func withoutProblem(stem, problem string) []string {
	var parts []string
	for part := range strings.SplitSeq(stem, "/") {
		for _, joint := range []string{"_", "-", "."} {
			if n := len(problem) + 1; len(part) > n && strings.EqualFold(part[:n], problem+joint) {
				part = part[n:]
			} else if len(part) > n && strings.EqualFold(part[len(part)-n:], joint+problem) {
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
