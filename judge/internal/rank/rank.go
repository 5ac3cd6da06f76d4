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

// An entry is a row, with the measurement error of its total time.
type entry struct {
	model.Row
	ran   bool
	noise float64
}

// wideTie is the ratio of slowest to fastest time in a tie above which the board advises more rounds.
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
			best = "lowest"
			sign = -1
		}
		b.Order = best + " score, then " + b.Order
		if _, bounded := model.FullScore(p.Scoring); !bounded {
			for i, share := range relativeScores(results, p.Scoring.Objective) {
				entries[i].OfBest = &share
			}
		}
	}
	sortKey := func(e entry) []float64 {
		score := math.Inf(-1)
		relative := 0.0
		ran := 0.0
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
		return cmp.Or(slices.Compare(sortKey(b), sortKey(a)), cmp.Compare(a.TotalCPUMS, b.TotalCPUMS), cmp.Compare(a.Solution, b.Solution))
	})

	// Each row is compared with the fastest member of a tie, so that a chain of small gaps does not become one tie.
	widest := 1.0
	for rest := entries; len(rest) > 0; {
		leader := rest[0]
		size := 1
		for size < len(rest) && slices.Equal(sortKey(leader), sortKey(rest[size])) &&
			rest[size].TotalCPUMS-leader.TotalCPUMS <= leader.noise+rest[size].noise {
			size++
		}
		place := len(b.Rows) + 1
		for _, e := range rest[:size] {
			e.Place = place
			e.Tied = size > 1
			if e.ran && entries[0].TotalCPUMS > 0 {
				e.Ratio = round(e.TotalCPUMS / entries[0].TotalCPUMS)
			}
			b.Rows = append(b.Rows, e.Row)
		}
		// More rounds cannot separate times that differ by no more than the clock's resolution.
		if slowest := rest[size-1].TotalCPUMS; leader.TotalCPUMS > 0 && slowest-leader.TotalCPUMS > 2*leastNoiseMS {
			widest = max(widest, slowest/leader.TotalCPUMS)
		}
		rest = rest[size:]
	}
	if widest > wideTie {
		b.Advice = fmt.Sprintf("a tie spans %.2f× in time; a higher --repeat may part it", widest)
	}
	b.Hardest = hardest(results)
	b.Splits = splits(results)
	b.Catches = catches(results)
	return b
}

// round rounds to six decimals, which hides floating-point error.
func round(x float64) float64 {
	if math.Abs(x) > 1e9 {
		return x
	}
	return math.Round(x*1e6) / 1e6
}

// The noise of a total time has three parts: a fraction of each run, which averages out over cases and rounds; a
// fraction of the total, which does not; and the clock's resolution.
const runNoise, steadyNoise, leastNoiseMS = 0.25, 0.025, 0.5

func measure(r *model.Result, cases int) entry {
	e := entry{Row: model.Row{Solution: r.Solution, Language: r.Language, Verdict: r.Verdict, Cases: cases, Score: r.Score}}
	var rounds []float64
	squares := 0.0
	for _, c := range r.Cases {
		if c.Verdict == model.SKIP {
			continue
		}
		e.ran = true
		if c.Verdict == model.AC {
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
		e.TotalCPUMS += typical
		e.WorstCPUMS = max(e.WorstCPUMS, round(typical))
		e.MemoryKiB = max(e.MemoryKiB, c.MemoryKiB)
		squares += typical * typical
	}
	if e.ran {
		e.TotalCPUMS = round(e.TotalCPUMS)
		e.SpreadMS = round((slices.Max(rounds) - slices.Min(rounds)) / 2)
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
	best := map[string]float64{}
	cases := 1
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
				shares[i] += fractionOfBest(earned(c), best[c.Name])
			}
		}
		shares[i] = round(shares[i] / float64(cases))
	}
	return shares
}

// fractionOfBest returns a score relative to the best one, from 0 to 1. Dividing the smaller by the larger works for
// both objectives, and for negative scores. Scores of opposite signs give 0.
func fractionOfBest(own, best float64) float64 {
	switch {
	case own == best:
		return 1
	case own*best > 0:
		return min(own/best, best/own)
	}
	return 0
}
