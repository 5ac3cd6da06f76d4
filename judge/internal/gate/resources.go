package gate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// Growth below these is noise, whatever share it is. The last is what starting
// a process may cost more on a busy machine, and applies to a total.
const (
	timeNoiseMS    = 10
	memoryNoiseKiB = 4 * 1024
	startNoiseMS   = 1
)

// measurements is how often a case runs, at most, before it is blamed. Noise
// only ever adds, so the least of them counts.
const measurements = 6

// Bounds are the shares by which resources may grow. Nil is no bound.
type Bounds struct{ Slowdown, MemoryGrowth *float64 }

// Remeasure runs a solution on some cases again, with nothing beside it.
type Remeasure func(problem, solution string, cases []string) ([]model.CaseResult, error)

// A pair is one case that passed both in the baseline and now.
type pair struct{ before, now model.CaseResult }

// Resources follows Compare, and adds the solutions that have outgrown the bounds.
func Resources(baseline Stored, report *model.Report, bounds Bounds, remeasure Remeasure) error {
	c := &comparison{report.Gate, baseline.Report, report}
	c.MaxSlowdown, c.MaxMemoryGrowth = bounds.Slowdown, bounds.MemoryGrowth
	if was, is := baseline.Machine, report.Machine; !model.Alike(was, is) {
		report.Warnings = append(report.Warnings, fmt.Sprintf(
			"the baseline came from a different machine (%s; this is %s), so times and memory may differ for that reason alone", model.DescribeMachine(was), model.DescribeMachine(is)))
	}
	oldResults, oldProblems, problems := resultsOf(c.before), problemsOf(c.before), problemsOf(report)
	for _, r := range report.Results {
		who := subject{r.Problem, r.Solution}
		if oldResults[who] == nil {
			continue
		}
		same, oldCases := sameContent(oldProblems[r.Problem], problems[r.Problem]), casesOf(oldResults[who])
		var pairs []pair
		for _, now := range r.Cases {
			if before := oldCases[now.Name]; same[now.Name] && before != nil && before.Verdict == model.AC && now.Verdict == model.AC {
				pairs = append(pairs, pair{*before, now})
			}
		}
		if err := c.hold(who, pairs, bounds, remeasure); err != nil {
			return err
		}
	}
	conclude(report)
	return nil
}

func (c *comparison) hold(who subject, pairs []pair, bounds Bounds, remeasure Remeasure) error {
	for round := 1; ; round++ {
		slow, large := slowCases(pairs, bounds.Slowdown), largeCases(pairs, bounds.MemoryGrowth)
		if len(slow)+len(large) == 0 {
			return nil
		}
		if round == measurements {
			c.blame(who, slow, large)
			return nil
		}
		suspects := map[string]*pair{}
		for _, p := range slices.Concat(slow, large) {
			suspects[p.now.Name] = p
		}
		again, err := remeasure(who.problem, who.solution, slices.Collect(maps.Keys(suspects)))
		if err != nil {
			return err
		}
		for _, run := range again {
			// A run that failed may have ended early.
			if p := suspects[run.Name]; p != nil && run.Verdict == model.AC {
				p.now.CPUMS, p.now.MemoryKiB = min(p.now.CPUMS, run.CPUMS), min(p.now.MemoryKiB, run.MemoryKiB)
			}
		}
	}
}

func where(pairs []pair, wanted func(pair) bool) (chosen []*pair) {
	for i := range pairs {
		if wanted(pairs[i]) {
			chosen = append(chosen, &pairs[i])
		}
	}
	return chosen
}

func totals(pairs []*pair) (before, now float64) {
	for _, p := range pairs {
		before, now = before+p.before.CPUMS, now+p.now.CPUMS
	}
	return before, now
}

// slowCases is all of them if their total is too slow, or else those that are by themselves.
func slowCases(pairs []pair, bound *float64) []*pair {
	if bound == nil {
		return nil
	}
	all := where(pairs, func(pair) bool { return true })
	if before, now := totals(all); now > before*(1+*bound)+timeNoiseMS+startNoiseMS*float64(len(all)) {
		return all
	}
	return where(pairs, func(p pair) bool { return p.now.CPUMS > p.before.CPUMS*(1+*bound)+timeNoiseMS })
}

func largeCases(pairs []pair, bound *float64) []*pair {
	return where(pairs, func(p pair) bool {
		return bound != nil && !p.now.MemoryIsBound && float64(p.now.MemoryKiB) > float64(p.before.MemoryKiB)*(1+*bound)+memoryNoiseKiB
	})
}

func (c *comparison) blame(who subject, slow, large []*pair) {
	names := func(pairs []*pair) (names []string) {
		for _, p := range pairs {
			names = append(names, p.now.Name)
		}
		return names
	}
	if before, now := totals(slow); slow != nil {
		c.add(model.Slower, true, who, names(slow), "CPU time went from %.0f ms to %.0f ms on %s, at the best of %d runs",
			before, now, text.List("case", names(slow)), measurements)
	}
	if large != nil {
		worst := slices.MaxFunc(large, func(a, b *pair) int { return int(a.now.MemoryKiB - b.now.MemoryKiB) })
		c.add(model.Larger, true, who, names(large), "memory went from %.1f MB to %.1f MB on %s, at the best of %d runs",
			float64(worst.before.MemoryKiB)/1024, float64(worst.now.MemoryKiB)/1024, text.List("case", names(large)), measurements)
	}
}

func resourceChanges(g *model.Gate) []model.Change {
	return slices.DeleteFunc(slices.Clone(g.Changes), func(c model.Change) bool { return c.Kind != model.Slower && c.Kind != model.Larger })
}
