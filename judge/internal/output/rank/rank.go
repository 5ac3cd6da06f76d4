// Package rank orders the solutions of a report, and combines runs into one report. It does no I/O.
package rank

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// Of ranks a report's solutions, on each problem and across them.
func Of(report *result.Report) *result.Ranking {
	byProblem := resultsByProblem(report)
	ranking := &result.Ranking{Boards: []result.Board{}}
	for i := range report.Problems {
		p := &report.Problems[i]
		ranking.Boards = append(ranking.Boards, board(p, byProblem[p.Name], report.UnlikeTimes))
	}
	if len(ranking.Boards) > 1 || len(report.Entrants) > 0 {
		ranking.Standings = standings(report, ranking.Boards)
	}
	return ranking
}

func resultsByProblem(report *result.Report) map[string][]*result.Result {
	byProblem := map[string][]*result.Result{}
	for i := range report.Results {
		r := &report.Results[i]
		byProblem[r.Problem] = append(byProblem[r.Problem], r)
	}
	return byProblem
}

// An entry is a row, with the measurement error of its total time.
type entry struct {
	result.Row
	ran    bool
	noise  float64
	scores caseScores // empty unless the row has OfBest
}

// wideTie is the ratio of slowest to fastest time in a tie above which the board advises more rounds.
const wideTie = 1.15

// An order is one of the two ways to sort a board.
type order struct {
	minimises, relative bool
}

func (o order) describe() string {
	switch {
	case o.relative:
		return "highest mean share of each case's best score, then most cases passed, then score" + thenTime
	case o.minimises:
		return "lowest score, then " + unscoredOrder
	}
	return "highest score, then " + unscoredOrder
}

const (
	thenTime      = ", then least total CPU time"
	unscoredOrder = "most cases passed" + thenTime
)

// key holds all that an entry is sorted by before time. A greater key is better.
func (o order) key(e entry) []float64 {
	score := math.Inf(-1)
	var share, ran float64
	if e.Score != nil {
		score = model.RoundScore(*e.Score)
		if o.minimises {
			score = -score
		}
	}
	shareCounts := o.relative || e.Score == nil
	if e.OfBest != nil && shareCounts {
		share = *e.OfBest
	}
	if e.ran {
		ran = 1
	}
	if o.relative {
		return []float64{share, float64(e.Passed), score, ran}
	}
	return []float64{score, float64(e.Passed), share, ran}
}

func (o order) compare(a, b entry) int {
	return cmp.Or(slices.Compare(o.key(b), o.key(a)), cmp.Compare(a.TotalCPUMS, b.TotalCPUMS), cmp.Compare(a.Solution, b.Solution))
}

func board(p *result.ProblemInfo, results []*result.Result, unlikeTimes bool) result.Board {
	b := result.Board{Problem: p.Name, Order: unscoredOrder, Rows: []result.Row{}}
	entries := make([]entry, len(results))
	for i, r := range results {
		entries[i] = measure(r, len(p.Cases))
		if unlikeTimes {
			entries[i].noise = math.Inf(1)
		}
	}
	var by order
	var scores []caseScores
	withoutRatio := 0
	if p.Scoring != nil {
		by = order{minimises: p.Scoring.Objective == result.Minimize, relative: p.Order == model.RelativeOrder}
		b.Order = by.describe()
		b.Relative = by.relative
		if _, bounded := model.FullScore(p.Scoring); !bounded || by.relative {
			scores, withoutRatio = scoreCases(p, results)
		}
	}
	for i, own := range scores {
		entries[i].scores = own
		entries[i].OfBest = new(own.meanShare())
	}
	slices.SortFunc(entries, by.compare)
	addRows(&b, entries, by)
	if unlikeTimes {
		b.Order = strings.TrimSuffix(b.Order, thenTime)
		b.Advice = ""
	}
	if len(scores) > 0 {
		addLeads(&b, entries, p.Scoring)
		if note := otherWinner(entries, by); note != "" {
			b.Notes = append(b.Notes, note)
		}
	}
	if by.relative && withoutRatio > 0 {
		b.Notes = append(b.Notes, fmt.Sprintf(
			"on %s a score counts 0, as a failure does, because the best is 0 or has the other sign", text.Count(withoutRatio, "case")))
	}
	b.Hardest = hardest(results)
	b.Splits = splits(results)
	b.Catches = catches(results)
	return b
}

// otherWinner names the winner by the other order, or is "" if that order has none that beats the first entry.
func otherWinner(entries []entry, by order) string {
	other := order{minimises: by.minimises, relative: !by.relative}
	first := entries[0]
	winner := slices.MinFunc(entries, other.compare)
	switch {
	case other.key(winner)[0] == other.key(first)[0]:
		return ""
	case other.relative:
		return fmt.Sprintf("by the mean share of each case's best score, %s wins; --order relative ranks that way", winner.Solution)
	}
	return fmt.Sprintf("by total score, %s wins; --order total ranks that way", winner.Solution)
}

// addRows gives sorted entries their places.
func addRows(b *result.Board, entries []entry, by order) {
	// Each row is compared with the fastest member of a tie, so that a chain of small gaps does not become one tie.
	widest := 1.0
	for rest := entries; len(rest) > 0; {
		leader := rest[0]
		size := 1
		for size < len(rest) && slices.Equal(by.key(leader), by.key(rest[size])) &&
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
}

// round rounds a time or a ratio to six decimals, which hides floating-point error.
func round(x float64) float64 {
	if math.Abs(x) > 1e9 {
		return x
	}
	return math.Round(x*1e6) / 1e6
}

// The noise of a total time has three parts: a fraction of each run, which averages out over cases and rounds; a
// fraction of the total, which does not; and the clock's resolution.
const runNoise, steadyNoise, leastNoiseMS = 0.25, 0.025, 0.5

func measure(r *result.Result, cases int) entry {
	e := entry{Row: result.Row{Solution: r.Solution, Language: r.Language, Verdict: r.Verdict, Cases: cases, Score: r.Score}}
	var rounds []float64
	squares := 0.0
	for _, c := range r.Cases {
		if c.Verdict == result.SKIP {
			continue
		}
		e.ran = true
		if c.Verdict == result.AC {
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
