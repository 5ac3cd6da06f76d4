package rank

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A Run is a finished report to be ranked beside others.
type Run struct {
	*result.Report
	// Name is added to the names of its solutions. It is "" for a fresh run, whose solutions keep their names.
	Name string
}

func (r Run) String() string { return cmp.Or(r.Name, "this run") }

const runSeparator = " @ "

// qualify adds the run's name to a solution's or a solver's, unless that is empty or has one already.
func (r Run) qualify(name string) string {
	if name == "" || r.Name == "" || strings.Contains(name, runSeparator) {
		return name
	}
	return name + runSeparator + r.Name
}

// SplitRun divides a solution's name before the part that names its run, which may be "".
func SplitRun(name string) (solution, run string) {
	solution, _, _ = strings.Cut(name, runSeparator)
	return solution, name[len(solution):]
}

// A part is one run's results for one problem.
type part struct {
	run     int
	problem *result.ProblemInfo
	results []*result.Result
	cases   map[caseKey]int // the index of each case
}

// A caseKey identifies a case by its content. copy tells apart the cases of one problem that have the same content.
type caseKey struct {
	hash string
	copy int
}

type combination struct {
	faults []error
	runs   []Run
	report *result.Report
	used   []bool // whether each run has a result in the report
}

// Combine makes one report from several runs, without a ranking. Each problem keeps the cases that all its runs have,
// and the terms of the last one. If the last run is fresh, only its problems are kept. The report's warnings say what
// was left out, and unused lists the runs of which nothing is left.
func Combine(runs []Run) (report *result.Report, unused []Run, err error) {
	last := runs[len(runs)-1]
	report = new(*last.Report)
	report.Gate, report.Ranking, report.Shard = nil, nil, nil
	for _, run := range runs {
		if run.Name != "" && slices.ContainsFunc(run.Results, hasSkipped) {
			return nil, nil, fmt.Errorf("%s skipped cases, so it cannot be ranked; make it again with `gavel rank` or `gavel run --all`", run)
		}
	}
	if len(runs) == 1 {
		return report, nil, nil
	}
	report.Problems, report.Results, report.Warnings, report.Entrants = nil, nil, nil, nil
	c := &combination{runs: runs, report: report, used: make([]bool, len(runs))}
	report.WallMS = 0
	for _, run := range runs {
		c.addSetting(run)
	}
	if last.Name == "" {
		report.WallMS = last.WallMS
	}
	for _, parts := range matchProblems(runs) {
		if last.Name != "" || parts[0].run == len(runs)-1 {
			c.addProblem(parts)
		}
	}
	for i, run := range runs {
		if !c.used[i] {
			unused = append(unused, run)
			continue
		}
		for _, entrant := range run.Entrants {
			entrant.Name = run.qualify(entrant.Name)
			report.Entrants = append(report.Entrants, entrant)
		}
	}
	return report, unused, errors.Join(c.faults...)
}

func hasSkipped(r result.Result) bool {
	return slices.ContainsFunc(r.Cases, func(c result.CaseResult) bool { return c.Verdict == result.SKIP && !c.Unanswered })
}

func withFactor(limits result.LimitsInfo, timeFactor float64) result.LimitsInfo {
	limits.TimeMS *= cmp.Or(timeFactor, 1)
	return limits
}

// dependsOnLimits reports whether a result could have been another under the limits now in force.
func dependsOnLimits(r *result.Result, then, now result.LimitsInfo) bool {
	timeFactor := r.Limits.TimeMS / then.TimeMS
	allowance := r.Limits.MemoryKiB - then.MemoryKiB
	return then != now && slices.ContainsFunc(r.Cases, func(c result.CaseResult) bool {
		wasStopped := slices.Contains([]result.Verdict{result.TLE, result.MLE, result.OLE}, c.Verdict)
		return wasStopped || c.CPUMS > now.TimeMS*timeFactor || c.MemoryKiB > now.MemoryKiB+allowance
	})
}

func (c *combination) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(c.report.Warnings, warning) {
		c.report.Warnings = append(c.report.Warnings, warning)
	}
}

// addSetting carries over what a run says of how it was measured.
func (c *combination) addSetting(run Run) {
	c.report.WallMS += run.WallMS
	for _, warning := range run.Warnings {
		if !slices.Contains(c.runs[len(c.runs)-1].Warnings, warning) {
			warning = run.Name + ": " + warning
		}
		c.warn("%s", warning)
	}
	if !model.Alike(run.Machine, c.report.Machine) || run.TimeFactor != c.report.TimeFactor || run.Sanitize != c.report.Sanitize {
		c.report.UnlikeTimes = true
		c.warn("the runs differ in their machine, time factor or sanitizers, so their times decide no place")
	}
	c.report.UnlikeTimes = c.report.UnlikeTimes || run.UnlikeTimes
	if len(run.Sandbox.NotEnforced) > len(c.report.Sandbox.NotEnforced) {
		c.report.Sandbox = run.Sandbox
	}
}

// matchProblems lists the parts of each problem, from the last run to the first. Problems match by name, or else by
// having the same cases and terms, since a file outside a manifest gives its problem its own name.
func matchProblems(runs []Run) [][]part {
	var all [][]part
	named := map[string]int{}
	for index, run := range slices.Backward(runs) {
		own := partsOf(index, run)
		for _, p := range own {
			at, known := named[p.problem.Name]
			if !known {
				at = slices.IndexFunc(all, func(parts []part) bool {
					return isRenamed(parts[0], p) && parts[len(parts)-1].run != index &&
						!slices.ContainsFunc(own, func(other part) bool { return other.problem.Name == parts[0].problem.Name })
				})
			}
			if at < 0 {
				at = len(all)
				named[p.problem.Name] = at
				all = append(all, nil)
			}
			all[at] = append(all[at], p)
		}
	}
	return all
}

func partsOf(index int, run Run) []part {
	results := resultsByProblem(run.Report)
	parts := make([]part, len(run.Problems))
	for i := range run.Problems {
		p := &run.Problems[i]
		parts[i] = part{run: index, problem: p, results: results[p.Name], cases: map[caseKey]int{}}
		copies := map[string]int{}
		for at, info := range p.Cases {
			// A case that could not be read has no hash, and only its name is left to match it by.
			content := cmp.Or(info.Hash, "named "+info.Name)
			parts[i].cases[caseKey{content, copies[content]}] = at
			copies[content]++
		}
	}
	return parts
}

func isRenamed(a, b part) bool {
	return maps.EqualFunc(a.cases, b.cases, func(int, int) bool { return true }) &&
		objectiveOf(a.problem) == objectiveOf(b.problem) && sameJury(a.problem, b.problem)
}

func objectiveOf(p *result.ProblemInfo) result.Objective {
	return cmp.Or(p.Scoring, &result.Scoring{}).Objective
}

func sameJury(a, b *result.ProblemInfo) bool {
	return a.Checker == b.Checker && reflect.DeepEqual(a.CustomChecker, b.CustomChecker) && reflect.DeepEqual(a.Interactor, b.Interactor)
}

func (c *combination) addProblem(parts []part) {
	latest := parts[0]
	kept, common := c.intersect(parts)
	problem := narrow(latest.problem, latest.cases, common)
	c.report.Problems = append(c.report.Problems, problem)
	listed := map[string][]result.CaseResult{}
	for _, p := range slices.Backward(kept) {
		run := c.runs[p.run]
		c.used[p.run] = true
		if len(common) < len(p.cases) {
			c.warn("%s is ranked on the %s that the runs have in common; %s has %d",
				problem.Name, text.Count(len(common), "case"), run, len(p.cases))
		}
		juryEdited := slices.ContainsFunc(p.results, func(r *result.Result) bool {
			return slices.ContainsFunc(latest.results, func(newest *result.Result) bool { return model.JuryDiffers(r, newest) })
		})
		if !sameJury(p.problem, &problem) || juryEdited {
			c.faults = append(c.faults, fmt.Errorf("%s had another checker in %s; judge that run's solutions again", problem.Name, run))
		}
		then, now := withFactor(p.problem.Limits, run.TimeFactor), withFactor(problem.Limits, c.report.TimeFactor)
		if slices.ContainsFunc(p.results, func(r *result.Result) bool { return dependsOnLimits(r, then, now) }) {
			c.faults = append(c.faults, fmt.Errorf("%s had other limits in %s; judge that run's solutions again", problem.Name, run))
		}
		for _, stored := range p.results {
			r := rescore(*stored, &problem, p.cases, common)
			r.Solution = run.qualify(r.Solution)
			r.Solver = run.qualify(r.Solver)
			// The same entry comes twice where a run is named beside a report that already holds it.
			if cases, taken := listed[r.Solution]; taken && reflect.DeepEqual(cases, r.Cases) {
				continue
			}
			name := r.Solution
			for n := 2; listed[r.Solution] != nil; n++ {
				r.Solution = fmt.Sprintf("%s (%d)", name, n)
			}
			listed[r.Solution] = r.Cases
			c.report.Results = append(c.report.Results, r)
		}
	}
}

// intersect returns the parts that can be compared with the first, and the cases that they all have, in its order.
func (c *combination) intersect(parts []part) (kept []part, common []caseKey) {
	latest := parts[0]
	common = slices.SortedFunc(maps.Keys(latest.cases), func(a, b caseKey) int { return latest.cases[a] - latest.cases[b] })
	kept = []part{latest}
	for _, p := range parts[1:] {
		shared := slices.DeleteFunc(slices.Clone(common), func(key caseKey) bool {
			_, has := p.cases[key]
			return !has
		})
		switch {
		case objectiveOf(p.problem) != objectiveOf(latest.problem):
			c.warn("%s is left out of %s: it has another objective", c.runs[p.run], latest.problem.Name)
		case len(shared) == 0:
			c.warn("%s is left out of %s: it has no case in common with the later runs", c.runs[p.run], latest.problem.Name)
		default:
			kept = append(kept, p)
			common = shared
		}
	}
	return kept, common
}

// narrow returns a problem with only the common cases. Each group is scored on those that it has, and one that has
// none is dropped.
func narrow(whole *result.ProblemInfo, index map[caseKey]int, common []caseKey) result.ProblemInfo {
	p := *whole
	p.Cases = make([]result.CaseInfo, len(common))
	sizes := map[string]int{}
	for i, key := range common {
		p.Cases[i] = whole.Cases[index[key]]
		sizes[p.Cases[i].Group]++
	}
	if p.Scoring == nil {
		return p
	}
	isEmpty := func(group string) bool { return sizes[group] == 0 }
	var groups []result.Group
	for _, g := range p.Scoring.Groups {
		g.Size = sizes[g.Name]
		g.Needs = slices.DeleteFunc(slices.Clone(g.Needs), isEmpty)
		if g.Size > 0 {
			groups = append(groups, g)
		}
	}
	if groups == nil {
		return p
	}
	p.Scoring = &result.Scoring{Objective: p.Scoring.Objective, Groups: groups}
	p.TotalCases = len(common)
	return p
}

// rescore returns a result as it would have been on the common cases alone, under a problem's names and groups.
func rescore(r result.Result, p *result.ProblemInfo, index map[caseKey]int, common []caseKey) result.Result {
	r.Problem = p.Name
	r.Score, r.Groups, r.Diagnosis = nil, nil, nil
	stored := r.Cases
	r.Cases = []result.CaseResult{}
	if len(stored) == 0 {
		return r
	}
	for i, key := range common {
		c := stored[index[key]]
		c.Name = p.Cases[i].Name
		c.Growth = nil
		r.Cases = append(r.Cases, c)
	}
	model.Settle(&r, result.StopNever, p.Scoring, len(p.Cases) < p.TotalCases, func(i int) string { return p.Cases[i].Group })
	return r
}
