// Package gate does what CI needs of stored reports: it merges shards, and
// compares a run with a baseline.
package gate

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A Stored report knows the file that it came from.
type Stored struct {
	*model.Report
	File string
	Hash string // of the file's content
}

// CheckBaseline refuses an incomplete report, since regressions in its missing cases would go unnoticed.
func CheckBaseline(baseline Stored) error {
	if shard := baseline.Shard; shard != nil && shard.Count > 1 {
		return model.Faultf(baseline.File, 0, "it is only shard %d of %d; merge the shards with `gavel report`, and use that as the baseline",
			shard.Index, shard.Count)
	}
	return checkFinished(baseline)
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

func resultsOf(report *model.Report) map[solutionKey]*model.Result {
	results := map[solutionKey]*model.Result{}
	for i := range report.Results {
		r := &report.Results[i]
		results[solutionKey{r.Problem, r.Solution}] = r
	}
	return results
}

func problemsOf(report *model.Report) map[string]*model.ProblemInfo {
	problems := map[string]*model.ProblemInfo{}
	for i := range report.Problems {
		problems[report.Problems[i].Name] = &report.Problems[i]
	}
	return problems
}

func casesOf(r *model.Result) map[string]*model.CaseResult {
	cases := make(map[string]*model.CaseResult, len(r.Cases))
	for i := range r.Cases {
		cases[r.Cases[i].Name] = &r.Cases[i]
	}
	return cases
}

// sharesSolution reports whether there is anything to compare.
func sharesSolution(baseline, report *model.Report) bool {
	old := resultsOf(baseline)
	return slices.ContainsFunc(report.Results, func(r model.Result) bool { return old[solutionKey{r.Problem, r.Solution}] != nil })
}

// sameProgram reports whether two results come from the same sources, flags and checker.
func sameProgram(old, r *model.Result) bool {
	return old.SourceHash != "" && old.SourceHash == r.SourceHash
}

// passedInBoth gives each case that passed in both runs: as it was, and as it is.
func passedInBoth(old, r *model.Result) iter.Seq2[*model.CaseResult, *model.CaseResult] {
	return func(yield func(before, now *model.CaseResult) bool) {
		oldCases := casesOf(old)
		for i := range r.Cases {
			before := oldCases[r.Cases[i].Name]
			now := &r.Cases[i]
			if before != nil && before.Verdict == model.AC && now.Verdict == model.AC && !yield(before, now) {
				return
			}
		}
	}
}

type comparison struct {
	*model.Gate
	before, now *model.Report
}

func (c *comparison) add(kind model.ChangeKind, regression bool, who solutionKey, cases []string, format string, args ...any) {
	c.Changes = append(c.Changes, model.Change{
		Kind: kind, Regression: regression, Problem: who.problem, Solution: who.solution, Cases: cases, Message: fmt.Sprintf(format, args...),
	})
}

// aboutBaseline begins every warning of a comparison, so that a later comparison can find and replace them.
const aboutBaseline = "the baseline "

func (c *comparison) warn(format string, args ...any) {
	c.now.Warnings = append(c.now.Warnings, aboutBaseline+fmt.Sprintf(format, args...))
}

func newGate(baseline Stored) *model.Gate {
	return &model.Gate{Baseline: text.Valid(baseline.File), BaselineHash: baseline.Hash, Changes: []model.Change{}}
}

// Compare gives the report a gate that lists its differences from the baseline. It also checks time and memory against
// their bounds, if Measure was called with the same baseline.
func Compare(baseline Stored, report *model.Report) {
	c := &comparison{newGate(baseline), baseline.Report, report}
	report.Warnings = slices.DeleteFunc(report.Warnings, func(w string) bool { return strings.HasPrefix(w, aboutBaseline) })
	c.takeBounds(report.Gate)
	if !sharesSolution(c.before, report) {
		c.warn("%s has none of this run's solutions, so nothing was compared with it", c.Baseline)
	}
	oldProblems, problems := problemsOf(c.before), problemsOf(report)
	oldResults, results := resultsOf(c.before), resultsOf(report)
	for _, p := range report.Problems {
		if old := oldProblems[p.Name]; old != nil {
			c.compareArchives(old, &p)
			c.listEdits(old, &p)
		}
	}
	for _, old := range c.before.Results {
		if who := (solutionKey{old.Problem, old.Solution}); results[who] == nil && c.selects(oldProblems[old.Problem], &old) {
			c.add(model.Vanished, true, who, nil, "it is no longer judged")
		}
	}
	for i := range report.Results {
		r := &report.Results[i]
		who := solutionKey{r.Problem, r.Solution}
		old := oldResults[who]
		switch {
		case r.Message == model.InOtherShards || model.HasJudgeError(r):
		case r.Verdict == model.SKIP:
			if old != nil && old.Verdict != model.SKIP {
				c.add(model.Vanished, true, who, nil, "it was skipped: %s", r.Message)
			}
		case old != nil && old.Verdict != model.SKIP && !model.HasJudgeError(old):
			c.listSolutionEdits(who, old, r)
			c.compareVerdicts(who, old, r)
			c.compareScores(who, oldProblems[r.Problem], problems[r.Problem], old, r)
			c.compareResources(who, old, r)
		case r.AsExpected:
			c.add(model.New, false, who, nil, "it is %s, as expected", r.Verdict)
		default:
			c.add(model.New, true, who, unexpectedCases(r), "%s", describeMiss(r))
		}
	}
	report.Gate = c.Gate
	slices.SortStableFunc(report.Gate.Changes, func(a, b model.Change) int {
		return slices.Index(model.ChangeKinds, a.Kind) - slices.Index(model.ChangeKinds, b.Kind)
	})
}

// selects reports whether this run would have judged a baseline's solution, were it still there.
func (c *comparison) selects(p *model.ProblemInfo, r *model.Result) bool {
	s := c.now.Selection
	return !s.Files && cmp.Or(s.Language, r.Language) == r.Language && (len(s.Problems) == 0 || slices.Contains(s.Problems, r.Problem)) &&
		(len(s.Cases) == 0 || slices.ContainsFunc(p.Cases, func(one model.CaseInfo) bool { return model.SelectsCase(s, one.Name) }))
}

func (c *comparison) compareArchives(before, now *model.ProblemInfo) {
	onlyIn := func(a, b *model.ProblemInfo) (names []string) {
		has := map[string]bool{}
		for _, one := range b.Cases {
			has[one.Name] = true
		}
		for _, one := range a.Cases {
			if !has[one.Name] && model.SelectsCase(c.now.Selection, one.Name) {
				names = append(names, one.Name)
			}
		}
		return names
	}
	if gone := onlyIn(before, now); gone != nil {
		c.add(model.Vanished, true, solutionKey{problem: now.Name}, gone, "%s", text.List("case", gone))
	}
	if added := onlyIn(now, before); added != nil {
		c.add(model.New, false, solutionKey{problem: now.Name}, added, "%s", text.List("case", added))
	}
}

func (c *comparison) compareVerdicts(who solutionKey, old, r *model.Result) {
	var broke, fixed, unrun []string
	oldCases := casesOf(old)
	for _, now := range r.Cases {
		before := oldCases[now.Name]
		passed := before != nil && before.Verdict == model.AC
		switch fails := model.Unexpected(r, now) || now.Unstable; {
		// A case that a failing solution never reached may have failed all along.
		case fails && (passed || old.AsExpected || before == nil && len(old.Cases) > 0):
			broke = append(broke, now.Name)
		case now.Verdict == model.AC && before != nil && model.Unexpected(old, *before):
			fixed = append(fixed, now.Name)
		case now.Verdict == model.SKIP && passed && !r.AsExpected:
			unrun = append(unrun, now.Name)
		}
	}
	switch {
	case broke != nil:
		c.add(model.Broke, true, who, broke, "now %s on %s", casesOf(r)[broke[0]].Verdict, text.List("case", broke))
	case !r.AsExpected && (old.AsExpected || r.Verdict == model.CE && old.Verdict != model.CE):
		c.add(model.Broke, true, who, nil, "%s", describeMiss(r))
	case unrun != nil:
		c.add(model.Vanished, true, who, unrun, "it passed %s, which this run stopped before; add --all", text.List("case", unrun))
	}
	switch {
	case fixed != nil:
		c.add(model.Fixed, false, who, fixed, "now AC on %s", text.List("case", fixed))
	case r.AsExpected && !old.AsExpected && c.isWhole(r) && (r.Verdict != old.Verdict || expectation(r) == expectation(old)):
		c.add(model.Fixed, false, who, nil, "it is %s, as expected", r.Verdict)
	case old.Verdict == model.CE && r.Verdict != model.CE && !r.AsExpected && !old.AsExpected:
		c.add(model.Fixed, false, who, nil, "it compiles now, though it is %s", r.Verdict)
	}
}

func (c *comparison) isWhole(r *model.Result) bool {
	return r.Verdict == model.CE || len(r.Cases) == problemsOf(c.now)[r.Problem].TotalCases
}

func unexpectedCases(r *model.Result) (names []string) {
	for _, c := range r.Cases {
		if model.Unexpected(r, c) || c.Unstable {
			names = append(names, c.Name)
		}
	}
	return names
}

func describeMiss(r *model.Result) string {
	switch cases := unexpectedCases(r); {
	case cases != nil:
		return fmt.Sprintf("it is %s on %s", casesOf(r)[cases[0]].Verdict, text.List("case", cases))
	case slices.Contains(r.Expect, r.Verdict) && r.Score != nil:
		return fmt.Sprintf("its score of %s is not the one expected", model.FormatScore(*r.Score))
	}
	return fmt.Sprintf("it is %s, where %s is expected", r.Verdict, model.JoinVerdicts(r.Expect))
}

func (c *comparison) compareScores(who solutionKey, before, now *model.ProblemInfo, old, r *model.Result) {
	if before.Scoring == nil || c.now.Shard != nil {
		return
	}
	if now.Scoring == nil || before.Scoring.Objective != now.Scoring.Objective {
		c.add(model.Unchecked, false, who, nil, "its score was not compared, since the objective has changed")
		return
	}
	same := sameInputs(before, now)
	_, bounded := model.FullScore(now.Scoring)
	var was, is float64
	scope := ""
	switch {
	case old.Score != nil && r.Score != nil && (bounded || len(same) == len(before.Cases) && len(same) == len(now.Cases)):
		was = *old.Score
		is = *r.Score
	case old.Score != nil && r.Score == nil && c.isWhole(r):
		c.add(model.Broke, true, who, nil, "it had a score of %s, and now has none", model.FormatScore(*old.Score))
		return
	case !bounded:
		// An unbounded total changes whenever an input is added or edited, so only comparable cases are added up.
		scope = " on the cases that both runs passed"
		var unchecked []string
		for before, now := range passedInBoth(old, r) {
			switch {
			case same[now.Name]:
				was += before.Mark.Value
				is += now.Mark.Value
			case now.Growth != nil && now.Growth.SideBySide:
				was += now.Growth.BaselineMark.Value
				is += now.Mark.Value
			case !sameProgram(old, r):
				unchecked = append(unchecked, now.Name)
			}
		}
		if unchecked != nil {
			c.add(model.Unchecked, false, who, unchecked, "its score was not compared on %s, whose input was edited", text.List("case", unchecked))
		}
	case len(before.Cases) < before.TotalCases || len(now.Cases) < now.TotalCases:
		c.add(model.Unchecked, false, who, nil, "its score was not compared, since that takes every case in both runs")
	}
	if model.FormatScore(was) == model.FormatScore(is) {
		return
	}
	kind := model.Fixed
	if (is < was) == (now.Scoring.Objective == model.Maximize) {
		kind = model.Broke
	}
	c.add(kind, kind == model.Broke, who, nil, "its score%s went from %s to %s", scope, model.FormatScore(was), model.FormatScore(is))
}
