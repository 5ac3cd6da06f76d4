package gate

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// Growth below these amounts is noise, however large it is as a fraction. startNoiseMS is the extra time that starting
// a process may take on a busy machine. It is allowed once for each case in a total.
const (
	timeNoiseMS    = 10
	memoryNoiseKiB = 4 * 1024
	startNoiseMS   = 1
)

// Bounds are the fractions by which CPU time and memory may grow. Nil is no bound.
type Bounds struct{ Slowdown, MemoryGrowth *float64 }

func boundsOf(g *result.Gate) Bounds {
	if g == nil {
		return Bounds{}
	}
	return Bounds{g.MaxSlowdown, g.MaxMemoryGrowth}
}

// takeBounds copies the bounds of the report's earlier gate, unless that gate measured against another baseline.
func (c *comparison) takeBounds(earlier *result.Gate) {
	switch {
	case boundsOf(earlier) == Bounds{}:
	case earlier.BaselineHash != c.BaselineHash:
		for i, r := range c.now.Results {
			for j := range r.Cases {
				c.now.Results[i].Cases[j].Growth = nil
			}
		}
		for _, p := range c.now.Problems {
			c.add(result.Unchecked, true, solutionKey{problem: p.Name}, nil,
				"time and memory were not compared, since the run measured them against another baseline")
		}
	default:
		c.MaxSlowdown = earlier.MaxSlowdown
		c.MaxMemoryGrowth = earlier.MaxMemoryGrowth
	}
}

// measured is a list of cases that have a Growth.
type measured []*result.CaseResult

func (m measured) where(wanted func(*result.CaseResult) bool) measured {
	return slices.DeleteFunc(slices.Clone(m), func(c *result.CaseResult) bool { return !wanted(c) })
}

func (m measured) names() (names []string) {
	for _, c := range m {
		names = append(names, c.Name)
	}
	return names
}

func (m measured) totals() (before, now float64) {
	for _, c := range m {
		before += c.Growth.BaselineCPUMS
		now += c.Growth.CPUMS
	}
	return before, now
}

func isTimed(c *result.CaseResult) bool { return c.Growth == nil || c.Growth.BaselineInstructions == 0 }

// slow returns all the timed cases if their total time is over the bound, and otherwise those that each are.
func (m measured) slow(bound *float64, totalNoiseMS float64) measured {
	if bound == nil {
		return nil
	}
	m = m.where(isTimed)
	if before, now := m.totals(); now > before*(1+*bound)+totalNoiseMS+startNoiseMS*float64(len(m)) {
		return m
	}
	return m.where(func(c *result.CaseResult) bool { return c.Growth.CPUMS > c.Growth.BaselineCPUMS*(1+*bound)+timeNoiseMS })
}

// slowed returns the cases that explain why slow found something. Cases that grew by no more than noise are named only if
// together they are too slow.
func (m measured) slowed(bound float64) measured {
	noise := float64(timeNoiseMS)
	grew := func(c *result.CaseResult) bool { return c.Growth.CPUMS > c.Growth.BaselineCPUMS*(1+bound)+noise }
	others := m.where(func(c *result.CaseResult) bool { return !grew(c) })
	if len(others.slow(&bound, timeNoiseMS)) > 0 {
		noise = 0
	}
	return m.where(grew)
}

// large returns the cases whose memory grew beyond the bound, and those for which only an upper bound on memory says
// so.
func (m measured) large(bound *float64) (surely, perhaps measured) {
	for _, c := range m {
		switch {
		case bound == nil || float64(c.Growth.MemoryKiB) <= float64(c.Growth.BaselineMemoryKiB)*(1+*bound)+memoryNoiseKiB:
		case c.MemoryIsBound:
			perhaps = append(perhaps, c)
		default:
			surely = append(surely, c)
		}
	}
	return surely, perhaps
}

func (c *comparison) compareResources(who solutionKey, old, r *result.Result) {
	if boundsOf(c.Gate) == (Bounds{}) {
		return
	}
	var all measured
	var unchecked []string
	for _, now := range passedInBoth(old, r) {
		if now.Growth == nil {
			unchecked = append(unchecked, now.Name)
		} else {
			all = append(all, now)
		}
	}
	if unchecked != nil {
		c.add(result.Unchecked, true, who, unchecked,
			"time and memory were not compared on %s, whose input was edited: the baseline's build is not in the cache, or fails there",
			text.List("case", unchecked))
	}
	c.compareCounts(who, all)
	large, perhaps := all.large(c.MaxMemoryGrowth)
	all = all.where(isTimed)
	isStoredTime := func(one *result.CaseResult) bool { return !one.Growth.SideBySide && !sameProgram(old, r) }
	stored := all.where(isStoredTime)
	if c.MaxSlowdown != nil && len(stored) > 0 && !model.Alike(c.before.Machine, c.now.Machine) {
		c.add(result.Unchecked, true, who, stored.names(),
			"time was not compared: the baseline came from a different machine (%s; this is %s), and its build is not in the cache",
			model.DescribeMachine(c.before.Machine), model.DescribeMachine(c.now.Machine))
	} else if slow := all.slow(c.MaxSlowdown, timeNoiseMS); len(slow) > 0 {
		method := "against the baseline's stored times"
		if slices.ContainsFunc(slow, func(c *result.CaseResult) bool { return c.Growth.SideBySide }) {
			method = "side by side with the baseline's build"
		}
		var figures []result.Figure
		for _, one := range all.slowed(*c.MaxSlowdown) {
			figures = append(figures, result.Figure{Case: one.Name, Before: one.Growth.BaselineCPUMS, After: one.Growth.CPUMS})
		}
		before, now := all.totals()
		c.addFigures(result.Slower, who, figures, fmt.Sprintf("CPU time went from %.0f ms to %.0f ms in all, %s", before, now, method))
	}
	if large != nil {
		var figures []result.Figure
		for _, one := range large {
			g := one.Growth
			figures = append(figures, result.Figure{Case: one.Name, Before: float64(g.BaselineMemoryKiB), After: float64(g.MemoryKiB)})
		}
		c.addFigures(result.Larger, who, figures, "memory grew")
	}
	if perhaps != nil {
		c.add(result.Unchecked, true, who, perhaps.names(), "memory was not compared on %s, where only an upper bound is known",
			text.List("case", perhaps.names()))
	}
}

// compareCounts needs no rule for the total, which is over the bound only if some case is.
func (c *comparison) compareCounts(who solutionKey, all measured) {
	if c.MaxSlowdown == nil {
		return
	}
	growth := func(one *result.CaseResult) float64 {
		return float64(one.Instructions)/float64(one.Growth.BaselineInstructions) - 1
	}
	slow := all.where(func(one *result.CaseResult) bool {
		return !isTimed(one) && float64(one.Instructions) > float64(one.Growth.BaselineInstructions)*(1+*c.MaxSlowdown)+model.InstructionNoise
	})
	slices.SortStableFunc(slow, func(a, b *result.CaseResult) int { return cmp.Compare(growth(b), growth(a)) })
	var described []string
	for _, one := range slow {
		described = append(described,
			fmt.Sprintf("%s (%d to %d, %+.2f%%)", one.Name, one.Growth.BaselineInstructions, one.Instructions, 100*growth(one)))
	}
	if described != nil {
		c.add(result.Slower, true, who, slow.names(), "instructions grew: %s", text.List("case", described))
	}
}

// addFigures adds a change that names its cases with both their values, the largest change first.
func (c *comparison) addFigures(kind result.ChangeKind, who solutionKey, figures []result.Figure, summary string) {
	slices.SortStableFunc(figures, func(a, b result.Figure) int {
		return cmp.Compare(math.Abs(b.After-b.Before), math.Abs(a.After-a.Before))
	})
	change := result.Change{
		Kind: kind, Regression: kind != result.Fixed, Problem: who.problem, Solution: who.solution, Figures: figures, Message: summary,
	}
	var described []string
	for _, f := range figures {
		change.Cases = append(change.Cases, f.Case)
		described = append(described, model.DescribeFigure(kind, f))
	}
	if described != nil {
		change.Message += ": " + text.List("case", described)
	}
	c.Changes = append(c.Changes, change)
}
