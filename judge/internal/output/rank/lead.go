package rank

import (
	"fmt"
	"math"
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/text"
)

// significance is the p-value below which a lead is called more than noise.
const significance = 0.05

// addLeads compares the first two entries, and each fresh one with its stored selves.
func addLeads(b *result.Board, entries []entry, scoring *result.Scoring) {
	for i, first := range entries {
		file, run := SplitRun(first.Solution)
		for j := i + 1; j < len(entries); j++ {
			second := entries[j]
			otherFile, otherRun := SplitRun(second.Solution)
			hasFresh := run == "" || otherRun == ""
			isSelf := file == otherFile && hasFresh
			if j != 1 && !isSelf {
				continue
			}
			lead := leadOf(first, second, scoring, b.Relative)
			if j == 1 {
				b.Lead = lead
			}
			if lead != nil {
				b.Notes = append(b.Notes, DescribeLead(first.Solution, second.Solution, lead, "case"))
			}
		}
	}
}

// leadOf compares an entry with a later one by what the board is ordered by. It is nil if their cases cannot show that.
func leadOf(first, second entry, scoring *result.Scoring, relative bool) *result.Lead {
	if second.Passed == 0 || len(first.scores.shares) < 2 {
		return nil
	}
	ours, theirs := first.scores.shares, second.scores.shares
	switch {
	case relative, first.Score == nil && first.Passed == second.Passed:
	case second.Score == nil || !first.isSumOfCases() || !second.isSumOfCases():
		return nil
	case scoring.Objective == result.Minimize:
		ours, theirs = second.scores.earned, first.scores.earned
	default:
		ours, theirs = first.scores.earned, second.scores.earned
	}
	return Compare(ours, theirs)
}

// Compare tests two lists of figures pair by pair. The higher figure is the better.
func Compare(ours, theirs []float64) *result.Lead {
	lead := &result.Lead{}
	var gaps []float64
	for i := range ours {
		switch {
		case ours[i] == theirs[i]:
			lead.Equal++
			continue
		case ours[i] > theirs[i]:
			lead.Better++
		default:
			lead.Worse++
		}
		gaps = append(gaps, ours[i]-theirs[i])
	}
	lead.PValue = signFlipTest(gaps)
	return lead
}

// isSumOfCases is false where a group's rule or needs made the score something other than the sum of the cases' scores.
func (e entry) isSumOfCases() bool {
	sum, size := 0.0, 0.0
	for _, earned := range e.scores.earned {
		sum += earned
		size += math.Abs(earned)
	}
	return math.Abs(sum-*e.Score) <= 1e-9*size
}

// signFlipTest is the two-sided paired permutation test. Between equally good solutions each gap is as likely to have
// either sign, so it returns the share of the choices of signs whose sum is as far from 0 as the real one.
func signFlipTest(gaps []float64) float64 {
	const mostExact = 14
	var observed, size float64
	for _, gap := range gaps {
		observed += gap
		size += math.Abs(gap)
	}
	threshold := math.Abs(observed) - 1e-12*size
	// The seed is fixed, so that a report always reads the same. The page's noise.js draws the same numbers.
	var drawn uint32
	trials := 1 << min(len(gaps), mostExact)
	extreme := 0
	for trial := range trials {
		sum := 0.0
		for some := range slices.Chunk(gaps, 32) {
			// Trial 0 has the real signs, which keeps a sampled p-value above 0.
			flips := uint32(trial)
			if len(gaps) > mostExact && trial > 0 {
				drawn++
				flips = scramble(drawn)
			}
			for i, gap := range some {
				sum += gap * (1 - 2*float64(flips>>i&1))
			}
		}
		if math.Abs(sum) >= threshold {
			extreme++
		}
	}
	return float64(extreme) / float64(trials)
}

// scramble turns a counter into random bits.
func scramble(x uint32) uint32 {
	for _, factor := range []uint32{0x9e3779b1, 0x85ebca6b, 0xc2b2ae35} {
		x *= factor
		x ^= x >> 15
	}
	return x
}

// DescribeLead words a comparison. noun is what each pair of figures is for, such as a case.
func DescribeLead(first, second string, lead *result.Lead, noun string) string {
	if lead.Better+lead.Worse == 0 {
		return fmt.Sprintf("%s and %s score the same on every %s", first, second, noun)
	}
	verdict := "may be noise"
	if lead.PValue < significance {
		verdict = "is more than noise"
	}
	chance := fmt.Sprintf("p = %.3f", lead.PValue)
	if lead.PValue < 0.001 {
		chance = "p < 0.001"
	}
	return fmt.Sprintf("the lead of %s over %s %s (%s): it is better on %s, worse on %d and equal on %d",
		first, second, verdict, chance, text.Count(lead.Better, noun), lead.Worse, lead.Equal)
}
