// Package gate does what CI needs of stored reports: it merges shards, and
// compares a run with a baseline.
package gate

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A Stored report knows the file that it came from.
type Stored struct {
	*result.Report
	File string
	Hash string // of the file's content
}

// CheckWhole refuses an incomplete report, since what it lacks would go unnoticed in a comparison.
func CheckWhole(s Stored) error {
	if shard := s.Shard; shard != nil && shard.Count > 1 {
		return model.Faultf(s.File, 0, "it is only shard %d of %d; merge the shards with `gavel report`, and use that report",
			shard.Index, shard.Count)
	}
	return checkFinished(s)
}

func checkFinished(s Stored) error {
	switch {
	case s.Error != "":
		first, _, _ := strings.Cut(s.Error, "\n")
		return model.Faultf(s.File, 0, "its run judged nothing (%s); make the report again", first)
	case s.Interrupted:
		return model.Faultf(s.File, 0, "its run was interrupted; make the report again")
	}
	return nil
}

type solutionKey struct{ problem, solution string }

func resultsOf(report *result.Report) map[solutionKey]*result.Result {
	results := map[solutionKey]*result.Result{}
	for i := range report.Results {
		r := &report.Results[i]
		results[solutionKey{r.Problem, r.Solution}] = r
	}
	return results
}

func problemsOf(report *result.Report) map[string]*result.ProblemInfo {
	problems := map[string]*result.ProblemInfo{}
	for i := range report.Problems {
		problems[report.Problems[i].Name] = &report.Problems[i]
	}
	return problems
}

func casesOf(r *result.Result) map[string]*result.CaseResult {
	cases := make(map[string]*result.CaseResult, len(r.Cases))
	for i := range r.Cases {
		cases[r.Cases[i].Name] = &r.Cases[i]
	}
	return cases
}

// sharesSolution reports whether there is anything to compare.
func sharesSolution(baseline, report *result.Report) bool {
	old := resultsOf(baseline)
	return slices.ContainsFunc(report.Results, func(r result.Result) bool { return old[solutionKey{r.Problem, r.Solution}] != nil })
}

// sameProgram reports whether two results come from the same sources, flags and checker.
func sameProgram(old, r *result.Result) bool {
	return old.SourceHash != "" && old.SourceHash == r.SourceHash
}

// passedInBoth gives each case that passed in both runs: as it was, and as it is.
func passedInBoth(old, r *result.Result) iter.Seq2[*result.CaseResult, *result.CaseResult] {
	return func(yield func(before, now *result.CaseResult) bool) {
		oldCases := casesOf(old)
		for i := range r.Cases {
			before := oldCases[r.Cases[i].Name]
			now := &r.Cases[i]
			if before != nil && before.Verdict == result.AC && now.Verdict == result.AC && !yield(before, now) {
				return
			}
		}
	}
}

type comparison struct {
	*result.Gate
	before, now *result.Report
}

func (c *comparison) add(kind result.ChangeKind, regression bool, who solutionKey, cases []string, format string, args ...any) {
	c.Changes = append(c.Changes, result.Change{
		Kind: kind, Regression: regression, Problem: who.problem, Solution: who.solution, Cases: cases, Message: fmt.Sprintf(format, args...),
	})
}

func newGate(baseline Stored) *result.Gate {
	return &result.Gate{Baseline: text.Valid(baseline.File), BaselineHash: baseline.Hash, Changes: []result.Change{}}
}

// Compare gives the report a gate that lists its differences from the baseline. It also checks time and memory against
// their bounds, if Measure was called with the same baseline.
func Compare(baseline Stored, report *result.Report) {
	before, renames := followRenames(baseline.Report, report)
	c := &comparison{newGate(baseline), before, report}
	c.Changes = append(c.Changes, renames...)
	earlier := cmp.Or(report.Gate, &result.Gate{}).Warnings
	report.Warnings = slices.DeleteFunc(report.Warnings, func(warning string) bool { return slices.Contains(earlier, warning) })
	c.takeBounds(report.Gate)
	if !sharesSolution(c.before, report) {
		c.Warnings = []string{fmt.Sprintf("the baseline %s has none of this run's solutions, so nothing was compared with it", c.Baseline)}
	}
	report.Warnings = append(report.Warnings, c.Warnings...)
	oldProblems, problems := problemsOf(c.before), problemsOf(report)
	storedProblems, oldResults := map[string]*result.ProblemInfo{}, resultsOf(c.before)
	for i, renamed := range c.before.Problems {
		storedProblems[renamed.Name] = &baseline.Problems[i]
	}
	for _, p := range report.Problems {
		if old := oldProblems[p.Name]; old != nil {
			c.compareArchives(storedProblems[p.Name], old, &p)
			c.listEdits(old, &p)
		}
	}
	c.listMissingSolutions()
	for i := range report.Results {
		r := &report.Results[i]
		who := solutionKey{r.Problem, r.Solution}
		old := oldResults[who]
		switch {
		case r.Reason == result.InOtherShards || model.HasJudgeError(r):
		case r.Verdict == result.SKIP:
			if old != nil && old.Verdict != result.SKIP {
				c.add(result.Vanished, true, who, nil, "it was skipped: %s", r.Message)
			}
		case old != nil && old.Verdict != result.SKIP && !model.HasJudgeError(old):
			c.listSolutionEdits(who, old, r)
			c.compareVerdicts(who, old, r)
			c.compareScores(who, oldProblems[r.Problem], problems[r.Problem], old, r)
			c.compareResources(who, old, r)
		case r.AsExpected:
			c.add(result.New, false, who, nil, "it is %s, as expected", r.Verdict)
		default:
			c.add(result.New, true, who, unexpectedCases(r), "%s", describeMiss(r))
		}
	}
	report.Gate = c.Gate
	slices.SortStableFunc(report.Gate.Changes, func(a, b result.Change) int {
		return slices.Index(model.ChangeKinds, a.Kind) - slices.Index(model.ChangeKinds, b.Kind)
	})
	for i := range report.Results {
		limitEvidence(&report.Results[i], model.NewFailures(report.Gate, &report.Results[i]))
	}
}

// MostKnownFailures bounds how many of a solution's failures can be known from a baseline. A run must keep the evidence
// of that many more, or it may have none for the new ones.
func MostKnownFailures(baseline Stored) (most int) {
	for _, r := range baseline.Results {
		count := 0
		for _, c := range r.Cases {
			if c.Verdict != result.AC || c.Unstable {
				count++
			}
		}
		most = max(most, count)
	}
	return most
}

// limitEvidence keeps the evidence of the first new failures, and of as many others.
func limitEvidence(r *result.Result, isNew map[string]bool) {
	kept := map[bool]int{}
	for i, c := range r.Cases {
		if c.Detail == nil {
			continue
		}
		kept[isNew[c.Name]]++
		if kept[isNew[c.Name]] > model.MaxDetailed {
			r.Cases[i].Detail = nil
		}
	}
}

func (c *comparison) compareVerdicts(who solutionKey, old, r *result.Result) {
	var broke, fixed, unrun []string
	oldCases := casesOf(old)
	for _, now := range r.Cases {
		before := oldCases[now.Name]
		passed := before != nil && before.Verdict == result.AC
		fails := model.Unexpected(r, now.Verdict) || now.Unstable
		isNewCase := before == nil && len(old.Cases) > 0
		// A case that a failing solution never reached may have failed all along.
		didNotFail := passed || old.AsExpected || isNewCase
		switch {
		case fails && didNotFail:
			broke = append(broke, now.Name)
		case now.Verdict == result.AC && before != nil && model.Unexpected(old, before.Verdict):
			fixed = append(fixed, now.Name)
		case now.Verdict == result.SKIP && passed && !r.AsExpected:
			unrun = append(unrun, now.Name)
		}
	}
	stoppedCompiling := r.Verdict == result.CE && old.Verdict != result.CE
	switch {
	case broke != nil:
		c.add(result.Broke, true, who, broke, "now %s on %s", casesOf(r)[broke[0]].Verdict, text.List("case", broke))
	case !r.AsExpected && old.AsExpected, !r.AsExpected && stoppedCompiling:
		c.add(result.Broke, true, who, nil, "%s", describeMiss(r))
	case unrun != nil:
		c.add(result.Vanished, true, who, unrun, "it passed %s, which this run stopped before; add --all", text.List("case", unrun))
	}
	isOwnMerit := r.Verdict != old.Verdict || expectation(r) == expectation(old)
	switch {
	case fixed != nil:
		c.add(result.Fixed, false, who, fixed, "now AC on %s", text.List("case", fixed))
	case r.AsExpected && !old.AsExpected && c.isWhole(r) && isOwnMerit:
		c.add(result.Fixed, false, who, nil, "it is %s, as expected", r.Verdict)
	case old.Verdict == result.CE && r.Verdict != result.CE && !r.AsExpected && !old.AsExpected:
		c.add(result.Fixed, false, who, nil, "it compiles now, though it is %s", r.Verdict)
	}
}

func (c *comparison) isWhole(r *result.Result) bool {
	return r.Verdict == result.CE || len(r.Cases) == problemsOf(c.now)[r.Problem].TotalCases
}

func unexpectedCases(r *result.Result) (names []string) {
	for _, c := range r.Cases {
		if model.Unexpected(r, c.Verdict) || c.Unstable {
			names = append(names, c.Name)
		}
	}
	return names
}

func describeMiss(r *result.Result) string {
	switch cases := unexpectedCases(r); {
	case cases != nil:
		return fmt.Sprintf("it is %s on %s", casesOf(r)[cases[0]].Verdict, text.List("case", cases))
	case slices.Contains(r.Expect, r.Verdict) && r.Score != nil:
		return fmt.Sprintf("its score of %s is not the one expected", model.FormatScore(*r.Score))
	}
	return fmt.Sprintf("it is %s, where %s is expected", r.Verdict, model.JoinVerdicts(r.Expect))
}
