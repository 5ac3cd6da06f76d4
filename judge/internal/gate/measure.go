package gate

import (
	"maps"
	"math"
	"slices"

	"github.com/gavel/gavel/judge/internal/model"
)

// A busy neighbour can double a program's CPU time for seconds on end, so times
// from different moments say little. Where the baseline's own program can be
// had, its time now takes the place of its stored one; but only up to this
// factor, beyond which something else has changed, such as a runtime.
const mostDrift = 2

// A suspect is blamed only if this many further trials all show its growth.
const trials, runsPerTrial = 3, 2

// A Rerun runs a result's solution on some cases again, with nothing beside
// it. If it has the earlier build, the two take turns, and before is not nil.
type Rerun func(r *model.Result, cases []string, runs int, earlierBuild string) (now, before *model.Result, err error)

// Measure gives a Growth to each case that can have one. Compare must follow.
func Measure(baseline Stored, report *model.Report, bounds Bounds, rerun Rerun) error {
	if !sharesSolution(baseline.Report, report) {
		return model.Faultf(baseline.File, 0, "it has none of this run's solutions, so no growth can be measured; name a report of the same solutions")
	}
	report.Gate = newGate(baseline)
	report.Gate.MaxSlowdown, report.Gate.MaxMemoryGrowth = bounds.Slowdown, bounds.MemoryGrowth
	drift, totalNoiseMS := float64(mostDrift), float64(timeNoiseMS)
	if !model.Alike(baseline.Machine, report.Machine) {
		drift = math.Inf(1)
	}
	if report.Shard != nil {
		// The allowance is the whole's, so a shard must be sure of any part that it uses.
		totalNoiseMS = 0
	}
	oldResults, oldProblems, problems := resultsOf(baseline.Report), problemsOf(baseline.Report), problemsOf(report)
	for i := range report.Results {
		r := &report.Results[i]
		old := oldResults[subject{r.Problem, r.Solution}]
		if old == nil {
			continue
		}
		s := &suspect{old: old, r: r, bounds: bounds, totalNoiseMS: totalNoiseMS, ceilings: map[string]float64{}}
		same := sameInputs(oldProblems[r.Problem], problems[r.Problem])
		for before, now := range passedInBoth(old, r) {
			s.cases = append(s.cases, now)
			if same[now.Name] {
				now.Growth, s.ceilings[now.Name] = growth(before, now), max(before.CPUMS, 0.001)*drift
			} else if sameProgram(old, r) {
				now.Growth = growth(now, now)
			}
		}
		if err := s.try(rerun); err != nil {
			return err
		}
	}
	return nil
}

func growth(before, now *model.CaseResult) *model.Growth {
	return &model.Growth{BaselineCPUMS: before.CPUMS, CPUMS: now.CPUMS, BaselineMemoryKiB: before.MemoryKiB, MemoryKiB: now.MemoryKiB}
}

// A suspect is one solution whose resources may have grown.
type suspect struct {
	old, r       *model.Result
	bounds       Bounds
	totalNoiseMS float64
	cases        []*model.CaseResult // those that passed in both runs
	// ceilings has the most that the baseline's time may drift to, on each case whose input is the same.
	ceilings map[string]float64
}

func (s *suspect) try(rerun Rerun) error {
	unchanged, earlierBuild := sameProgram(s.old, s.r), ""
	if !unchanged && (s.bounds.Slowdown != nil || len(s.ceilings) < len(s.cases)) {
		earlierBuild = s.old.Build
	}
	for trial := 0; ; trial++ {
		var known measured
		for _, c := range s.cases {
			if unchanged {
				s.rebase(c, c.Growth.CPUMS)
			}
			if c.Growth != nil {
				known = append(known, c)
			}
		}
		large, _ := known.large(s.bounds.MemoryGrowth)
		chosen := slices.Concat(known.slow(s.bounds.Slowdown, s.totalNoiseMS), large)
		if trial == 0 && earlierBuild != "" {
			// A baseline from a busy moment would hide a slowdown, and one of other inputs says nothing.
			chosen = s.cases
		}
		if len(chosen) == 0 || trial == trials {
			return nil
		}
		byName := map[string]*model.CaseResult{}
		for _, c := range chosen {
			byName[c.Name] = c
		}
		now, before, err := rerun(s.r, slices.Collect(maps.Keys(byName)), runsPerTrial, earlierBuild)
		if err != nil {
			return err
		}
		s.update(byName, now, before)
	}
}

func (s *suspect) rebase(c *model.CaseResult, ms float64) {
	if ceiling, isStored := s.ceilings[c.Name]; isStored {
		ms = min(ms, ceiling)
	}
	c.Growth.BaselineCPUMS = ms
}

// update takes in a trial. A run that failed may have ended early, and does not count.
func (s *suspect) update(byName map[string]*model.CaseResult, now, before *model.Result) {
	for i, again := range now.Cases {
		c, beside := byName[again.Name], before != nil && before.Cases[i].Verdict == model.AC
		if c == nil || again.Verdict != model.AC || c.Growth == nil && !beside {
			continue
		}
		if c.Growth == nil {
			c.Growth = growth(&before.Cases[i], c)
		}
		// Noise only ever adds, so the least counts, unless both sides share it.
		g := c.Growth
		for _, run := range again.Runs {
			g.CPUMS, g.MemoryKiB = min(g.CPUMS, run.CPUMS), min(g.MemoryKiB, run.MemoryKiB)
		}
		if beside {
			g.SideBySide, g.CPUMS, g.BaselineMark = true, model.TypicalTime(again), before.Cases[i].Mark
			s.rebase(c, model.TypicalTime(before.Cases[i]))
		}
	}
}
