package gate

import (
	"fmt"
	"maps"
	"math"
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

// A busy neighbour can double a program's CPU time for seconds on end, so times
// from different moments say little. Where the baseline's own program can be
// had, its time now takes the place of its stored one; but only up to this
// factor, beyond which something else has changed, such as a runtime.
const mostDrift = 2

// A suspect is blamed only if this many further trials all show its growth.
const trials = 3

// RunsPerTrial is how often a Remeasure runs each case.
const RunsPerTrial = 2

// Bounds are the shares by which resources may grow. Nil is no bound.
type Bounds struct{ Slowdown, MemoryGrowth *float64 }

// Remeasure runs a result's solution on some cases again, with nothing beside
// it. If it has the earlier build, the two take turns, and before is not nil.
type Remeasure func(r *model.Result, cases []string, earlierBuild string) (now, before *model.Result, err error)

// A pair is one case that passed both in the baseline and now.
type pair struct {
	stored      float64 // the baseline's CPU time
	before, now model.CaseResult
}

// Resources follows Compare, and adds the solutions that have outgrown the bounds.
func Resources(baseline Stored, report *model.Report, bounds Bounds, remeasure Remeasure) error {
	c := &comparison{report.Gate, baseline.Report, report}
	c.MaxSlowdown, c.MaxMemoryGrowth = bounds.Slowdown, bounds.MemoryGrowth
	if was, is := baseline.Machine, report.Machine; !model.Alike(was, is) {
		report.Warnings = append(report.Warnings, fmt.Sprintf(
			"the baseline came from a different machine (%s; this is %s), so times and memory may differ for that reason alone", model.DescribeMachine(was), model.DescribeMachine(is)))
	}
	oldResults, oldProblems, problems := resultsOf(c.before), problemsOf(c.before), problemsOf(report)
	for i := range report.Results {
		r := &report.Results[i]
		old := oldResults[subject{r.Problem, r.Solution}]
		if old == nil {
			continue
		}
		s := &suspect{old: old, r: r, bounds: bounds, drift: mostDrift}
		if !model.Alike(baseline.Machine, report.Machine) {
			s.drift = math.Inf(1)
		}
		same, oldCases := sameContent(oldProblems[r.Problem], problems[r.Problem]), casesOf(old)
		for _, now := range r.Cases {
			if before := oldCases[now.Name]; same[now.Name] && before != nil && before.Verdict == model.AC && now.Verdict == model.AC {
				s.pairs = append(s.pairs, pair{before.CPUMS, *before, now})
			}
		}
		slow, large, err := s.try(remeasure)
		if err != nil {
			return err
		}
		c.blame(s, slow, large)
	}
	conclude(report)
	return nil
}

// A suspect is one solution whose resources may have grown.
type suspect struct {
	old, r     *model.Result
	bounds     Bounds
	drift      float64
	pairs      []pair
	sideBySide bool
}

func (s *suspect) try(remeasure Remeasure) (slow, large []*pair, err error) {
	unchanged, earlierBuild := s.old.SourceHash != "" && s.old.SourceHash == s.r.SourceHash, ""
	if !unchanged && s.bounds.Slowdown != nil {
		earlierBuild = s.old.Build
	}
	for trial := 0; ; trial++ {
		for i := range s.pairs {
			if p := &s.pairs[i]; unchanged {
				s.rebase(p, p.now.CPUMS)
			}
		}
		slow, large = slowCases(s.pairs, s.bounds.Slowdown), largeCases(s.pairs, s.bounds.MemoryGrowth)
		chosen := slices.Concat(slow, large)
		if trial == 0 && earlierBuild != "" {
			// A baseline from a busy moment would hide a slowdown.
			chosen = where(s.pairs, func(pair) bool { return true })
		}
		if len(chosen) == 0 || trial == trials {
			return slow, large, nil
		}
		byName := map[string]*pair{}
		for _, p := range chosen {
			byName[p.now.Name] = p
		}
		now, before, err := remeasure(s.r, slices.Collect(maps.Keys(byName)), earlierBuild)
		if err != nil {
			return nil, nil, err
		}
		s.update(byName, now, before)
	}
}

func (s *suspect) rebase(p *pair, ms float64) {
	if p.before.CPUMS = ms; ms > p.stored {
		p.before.CPUMS = min(ms, max(p.stored, 0.001)*s.drift)
	}
}

// update takes in a trial. A run that failed may have ended early, and does not count.
func (s *suspect) update(byName map[string]*pair, now, before *model.Result) {
	for i, c := range now.Cases {
		p := byName[c.Name]
		if p == nil || c.Verdict != model.AC {
			continue
		}
		// Noise only ever adds, so the least counts, unless both sides share it.
		for _, run := range c.Runs {
			p.now.CPUMS, p.now.MemoryKiB = min(p.now.CPUMS, run.CPUMS), min(p.now.MemoryKiB, run.MemoryKiB)
		}
		if before != nil && before.Cases[i].Verdict == model.AC {
			s.sideBySide, p.now.CPUMS = true, model.TypicalTime(c)
			s.rebase(p, model.TypicalTime(before.Cases[i]))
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

func (c *comparison) blame(s *suspect, slow, large []*pair) {
	who, method := subject{s.r.Problem, s.r.Solution}, "against the baseline's stored times"
	if s.sideBySide {
		method = "side by side with the baseline's build"
	}
	names := func(pairs []*pair) (names []string) {
		for _, p := range pairs {
			names = append(names, p.now.Name)
		}
		return names
	}
	if before, now := totals(slow); slow != nil {
		c.add(model.Slower, true, who, names(slow), "CPU time went from %.0f ms to %.0f ms on %s, %s",
			before, now, text.List("case", names(slow)), method)
	}
	if large != nil {
		worst := slices.MaxFunc(large, func(a, b *pair) int { return int(a.now.MemoryKiB - b.now.MemoryKiB) })
		c.add(model.Larger, true, who, names(large), "memory went from %.1f MB to %.1f MB on %s",
			float64(worst.before.MemoryKiB)/1024, float64(worst.now.MemoryKiB)/1024, text.List("case", names(large)))
	}
}

func resourceChanges(g *model.Gate) []model.Change {
	return slices.DeleteFunc(slices.Clone(g.Changes), func(c model.Change) bool { return c.Kind != model.Slower && c.Kind != model.Larger })
}
