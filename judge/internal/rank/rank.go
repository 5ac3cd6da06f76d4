// Package rank orders the solutions of a report. It does no I/O.
package rank

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gavel/gavel/judge/internal/model"
)

// Of ranks a report's solutions, on each problem and across them.
func Of(report *model.Report) *model.Ranking {
	byProblem := map[string][]*model.Result{}
	for i := range report.Results {
		r := &report.Results[i]
		byProblem[r.Problem] = append(byProblem[r.Problem], r)
	}
	ranking := &model.Ranking{Boards: []model.Board{}}
	for i := range report.Problems {
		p := &report.Problems[i]
		ranking.Boards = append(ranking.Boards, board(p, byProblem[p.Name]))
	}
	if len(ranking.Boards) > 1 {
		ranking.Standings = standings(report.Problems, ranking.Boards)
	}
	return ranking
}

// An entry is a row, with how far its total time may be from the truth.
type entry struct {
	model.Row
	ran   bool
	noise float64
}

// wideTie is the ratio of times beyond which a tie is worth more rounds.
const wideTie = 1.15

func board(p *model.ProblemInfo, results []*model.Result) model.Board {
	b := model.Board{Problem: p.Name, Order: "most cases passed, then least total CPU time", Rows: []model.Row{}}
	entries := make([]entry, len(results))
	for i, r := range results {
		entries[i] = measure(r, len(p.Cases))
	}
	sign := 1.0
	if p.Scoring != nil {
		best := "highest"
		if p.Scoring.Objective == model.Minimize {
			best, sign = "lowest", -1
		}
		b.Order = best + " score, then " + b.Order
		if _, bounded := model.FullScore(p.Scoring); !bounded {
			for i, share := range relativeScores(results, p.Scoring.Objective) {
				entries[i].OfBest = &share
			}
		}
	}
	merit := func(e entry) []float64 {
		score, relative, ran := math.Inf(-1), 0.0, 0.0
		if e.Score != nil {
			score = sign * round(*e.Score)
		} else if e.OfBest != nil {
			relative = round(*e.OfBest)
		}
		if e.ran {
			ran = 1
		}
		return []float64{score, float64(e.Passed), relative, ran}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(slices.Compare(merit(b), merit(a)), cmp.Compare(a.TotalCPUMS, b.TotalCPUMS), cmp.Compare(a.Solution, b.Solution))
	})

	// A tie is judged against its fastest member, so that it cannot creep down the board.
	widest := 1.0
	for rest := entries; len(rest) > 0; {
		leader, size := rest[0], 1
		for size < len(rest) && slices.Equal(merit(leader), merit(rest[size])) && rest[size].TotalCPUMS-leader.TotalCPUMS <= leader.noise+rest[size].noise {
			size++
		}
		place := len(b.Rows) + 1
		for _, e := range rest[:size] {
			if e.Place, e.Tied = place, size > 1; e.ran && entries[0].TotalCPUMS > 0 {
				e.Ratio = round(e.TotalCPUMS / entries[0].TotalCPUMS)
			}
			b.Rows = append(b.Rows, e.Row)
		}
		// No number of rounds parts times that differ by only the clock's grain.
		if slowest := rest[size-1].TotalCPUMS; leader.TotalCPUMS > 0 && slowest-leader.TotalCPUMS > 2*leastNoiseMS {
			widest = max(widest, slowest/leader.TotalCPUMS)
		}
		rest = rest[size:]
	}
	if widest > wideTie {
		b.Advice = fmt.Sprintf("a tie spans %.2f× in time; a higher --repeat may part it", widest)
	}
	b.Hardest, b.Splits, b.Catches = hardest(results), splits(results), catches(results)
	return b
}

// round drops what is only the dust of floating-point sums.
func round(x float64) float64 {
	if math.Abs(x) > 1e9 {
		return x
	}
	return math.Round(x*1e6) / 1e6
}

// The noise of a total time: a share of each run, which averages out over cases
// and rounds; a share of the whole, which does not; and the clock's own grain.
const runNoise, steadyNoise, leastNoiseMS = 0.25, 0.025, 0.5

func measure(r *model.Result, cases int) entry {
	e := entry{Row: model.Row{Solution: r.Solution, Language: r.Language, Verdict: r.Verdict, Cases: cases, Score: r.Score}}
	var rounds []float64
	squares := 0.0
	for _, c := range r.Cases {
		if c.Verdict == model.SKIP {
			continue
		}
		if e.ran = true; c.Verdict == model.AC {
			e.Passed++
		}
		times := model.RunTimes(c)
		if rounds == nil {
			rounds = make([]float64, len(times))
		}
		typical := model.TypicalTime(c)
		for i := range rounds {
			rounds[i] += times[min(i, len(times)-1)]
		}
		e.TotalCPUMS, e.WorstCPUMS, e.MemoryKiB = e.TotalCPUMS+typical, max(e.WorstCPUMS, round(typical)), max(e.MemoryKiB, c.MemoryKiB)
		squares += typical * typical
	}
	if e.ran {
		e.TotalCPUMS, e.SpreadMS = round(e.TotalCPUMS), round((slices.Max(rounds)-slices.Min(rounds))/2)
		e.noise = max(e.SpreadMS, runNoise*math.Sqrt(squares/float64(len(rounds)))) + steadyNoise*e.TotalCPUMS + leastNoiseMS
	}
	return e
}

// relativeScores gives each result the mean of its scores against the best on each case.
func relativeScores(results []*model.Result, objective model.Objective) []float64 {
	earned := func(c model.CaseResult) float64 {
		if c.Mark.Unit == "" {
			return 1
		}
		return c.Mark.Value
	}
	best, cases := map[string]float64{}, 1
	for _, r := range results {
		cases = max(cases, len(r.Cases))
		for _, c := range r.Cases {
			known, seen := best[c.Name]
			if c.Verdict == model.AC && (!seen || (earned(c) < known) == (objective == model.Minimize)) {
				best[c.Name] = earned(c)
			}
		}
	}
	shares := make([]float64, len(results))
	for i, r := range results {
		for _, c := range r.Cases {
			if c.Verdict == model.AC {
				shares[i] += against(earned(c), best[c.Name])
			}
		}
		shares[i] = round(shares[i] / float64(cases))
	}
	return shares
}

// against is a score's share of the best. The smaller over the larger serves
// both objectives, and negative scores too. Across zero there is no ratio.
func against(own, best float64) float64 {
	switch {
	case own == best:
		return 1
	case own*best > 0:
		return min(own/best, best/own)
	}
	return 0
}
