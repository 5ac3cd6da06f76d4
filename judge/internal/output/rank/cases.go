package rank

import (
	"fmt"
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
)

// mostListed bounds the lists of hard cases and of splits.
const mostListed = 10

// A column is one case across the solutions that ran it.
type column struct {
	name    string
	failing []string
	ran     int
}

func columns(results []*result.Result) []column {
	var all []column
	for _, r := range results {
		for i, c := range r.Cases {
			if i == len(all) {
				all = append(all, column{name: c.Name})
			}
			if c.Verdict != result.SKIP {
				all[i].ran++
			}
			if model.Failed(c.Verdict) {
				all[i].failing = append(all[i].failing, r.Solution)
			}
		}
	}
	return all
}

func hardest(results []*result.Result) []result.HardCase {
	var hard []result.HardCase
	for _, c := range columns(results) {
		if len(c.failing) > 0 {
			hard = append(hard, result.HardCase{Name: c.name, Failed: len(c.failing), Ran: c.ran})
		}
	}
	slices.SortStableFunc(hard, func(a, b result.HardCase) int { return b.Failed - a.Failed })
	return hard[:min(mostListed, len(hard))]
}

func splits(results []*result.Result) []result.Split {
	var all []result.Split
	known := map[string]int{}
	for _, c := range columns(results) {
		if len(c.failing) == 0 || len(c.failing) == c.ran {
			continue
		}
		key := fmt.Sprintf("%q", c.failing)
		if _, seen := known[key]; !seen {
			known[key] = len(all)
			all = append(all, result.Split{Failing: c.failing})
		}
		all[known[key]].Cases = append(all[known[key]].Cases, c.name)
	}
	slices.SortStableFunc(all, func(a, b result.Split) int { return len(b.Cases) - len(a.Cases) })
	return all[:min(mostListed, len(all))]
}

func catches(results []*result.Result) []result.Catch {
	var all []result.Catch
	notPassed := func(c result.CaseResult) bool { return c.Verdict != result.AC }
	for _, r := range results {
		i := slices.IndexFunc(r.Cases, notPassed)
		if i >= 0 && len(r.Cases) > 1 && model.Failed(r.Cases[i].Verdict) && !slices.ContainsFunc(r.Cases[i+1:], notPassed) {
			all = append(all, result.Catch{Solution: r.Solution, Case: r.Cases[i].Name, Verdict: r.Cases[i].Verdict})
		}
	}
	return all
}
