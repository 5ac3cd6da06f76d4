package gate

import (
	"maps"
	"math"
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
)

// Other load on the machine can double a program's CPU time for seconds, so times from different moments compare
// badly. If the baseline's program is available, a new measurement of it replaces the stored time. That is accepted up
// to maxDrift times the stored time; beyond it, something else has changed, such as a runtime.
const maxDrift = 2

// Growth is reported only if it shows in every one of this many further trials.
const trials, runsPerTrial = 3, 2

// A Rerun runs a result's solution on some cases again, with nothing else running. If the earlier build is in the
// cache, the two take turns, and before is its result.
type Rerun func(r *result.Result, cases []string, runs int, earlierBuild string) (now, before *result.Result, err error)

// Measure gives a Growth to each case that can have one. Compare must follow.
func Measure(baseline Stored, report *result.Report, bounds Bounds, rerun Rerun) error {
	baseline.Report, _ = followRenames(baseline.Report, report)
	if !sharesSolution(baseline.Report, report) {
		return model.Faultf(baseline.File, 0,
			"it has none of this run's solutions, so no growth can be measured; name a report of the same solutions")
	}
	if report.CountsInstructions && !baseline.CountsInstructions && bounds.Slowdown != nil {
		return model.Faultf(baseline.File, 0, "it has no counts of instructions to compare with; make it again with --count-instructions")
	}
	// Valgrind shows every program a processor of its own, so only the architecture matters.
	if report.CountsInstructions && baseline.Machine.Arch != report.Machine.Arch && bounds.Slowdown != nil {
		return model.Faultf(baseline.File, 0, "its instructions were counted on %s, and this is %s; make it again here",
			baseline.Machine.Arch, report.Machine.Arch)
	}
	report.Gate = newGate(baseline)
	report.Gate.MaxSlowdown = bounds.Slowdown
	report.Gate.MaxMemoryGrowth = bounds.MemoryGrowth
	drift := float64(maxDrift)
	totalNoiseMS := float64(timeNoiseMS)
	if !model.Alike(baseline.Machine, report.Machine) {
		drift = math.Inf(1)
	}
	if report.Shard != nil {
		// The noise allowance applies once to the merged total, so a shard measures again on any excess at all.
		totalNoiseMS = 0
	}
	oldResults := resultsOf(baseline.Report)
	oldProblems := problemsOf(baseline.Report)
	problems := problemsOf(report)
	for i := range report.Results {
		r := &report.Results[i]
		old := oldResults[solutionKey{r.Problem, r.Solution}]
		if old == nil {
			continue
		}
		s := &growthCheck{old: old, r: r, bounds: bounds, totalNoiseMS: totalNoiseMS, ceilings: map[string]float64{}}
		same := sameInputs(oldProblems[r.Problem], problems[r.Problem])
		for before, now := range passedInBoth(old, r) {
			s.cases = append(s.cases, now)
			if same[now.Name] {
				now.Growth = growth(before, now)
				if now.Instructions > 0 {
					now.Growth.BaselineInstructions = before.Instructions
				}
				s.ceilings[now.Name] = max(before.CPUMS, 0.001) * drift
			} else if sameProgram(old, r) {
				now.Growth = growth(now, now)
			}
		}
		if err := s.confirm(rerun); err != nil {
			return err
		}
	}
	return nil
}

func growth(before, now *result.CaseResult) *result.Growth {
	return &result.Growth{BaselineCPUMS: before.CPUMS, CPUMS: now.CPUMS, BaselineMemoryKiB: before.MemoryKiB, MemoryKiB: now.MemoryKiB}
}

// A growthCheck measures one solution again, to confirm that its time or memory has grown.
type growthCheck struct {
	old, r       *result.Result
	bounds       Bounds
	totalNoiseMS float64
	cases        []*result.CaseResult // those that passed in both runs
	// ceilings holds the highest baseline time that is accepted, for each case whose input is unchanged.
	ceilings map[string]float64
}

func (s *growthCheck) confirm(rerun Rerun) error {
	unchanged := sameProgram(s.old, s.r)
	earlierBuild := ""
	needsRuns := s.bounds.Slowdown != nil || len(s.ceilings) < len(s.cases)
	if !unchanged && needsRuns {
		earlierBuild = s.old.Build
	}
	for trial := 0; ; trial++ {
		var known measured
		for _, c := range s.cases {
			if unchanged {
				s.setBaselineTime(c, c.Growth.CPUMS)
			}
			if c.Growth != nil {
				known = append(known, c)
			}
		}
		large, _ := known.large(s.bounds.MemoryGrowth)
		chosen := slices.Concat(known.slow(s.bounds.Slowdown, s.totalNoiseMS), large)
		if trial == 0 && earlierBuild != "" {
			// The first trial runs every case: a baseline measured under load would hide a slowdown, and edited inputs have no
			// baseline.
			chosen = slices.Concat(measured(s.cases).where(isTimed), large)
		}
		if len(chosen) == 0 || trial == trials {
			return nil
		}
		byName := map[string]*result.CaseResult{}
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

func (s *growthCheck) setBaselineTime(c *result.CaseResult, ms float64) {
	if ceiling, isStored := s.ceilings[c.Name]; isStored {
		ms = min(ms, ceiling)
	}
	c.Growth.BaselineCPUMS = ms
}

// update records the measurements of a trial. A run that failed may have ended early, and does not count.
func (s *growthCheck) update(byName map[string]*result.CaseResult, now, before *result.Result) {
	for i, again := range now.Cases {
		c := byName[again.Name]
		beside := before != nil && before.Cases[i].Verdict == result.AC
		isComparable := c != nil && c.Growth != nil
		if c == nil || again.Verdict != result.AC || !(isComparable || beside) {
			continue
		}
		if c.Growth == nil {
			c.Growth = growth(&before.Cases[i], c)
		}
		// Noise only increases a measurement, so the minimum counts. Builds that ran side by side share their noise, and use
		// medians.
		g := c.Growth
		for _, run := range again.Runs {
			g.CPUMS, g.MemoryKiB = min(g.CPUMS, run.CPUMS), min(g.MemoryKiB, run.MemoryKiB)
		}
		if beside {
			g.SideBySide = true
			g.CPUMS = model.TypicalTime(again)
			g.BaselineMark = before.Cases[i].Mark
			s.setBaselineTime(c, model.TypicalTime(before.Cases[i]))
		}
	}
}
