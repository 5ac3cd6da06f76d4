package gate

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// This file finds what was edited since the baseline. An edit is no regression,
// but it can hide one, so none goes unmentioned.

func infosOf(p *result.ProblemInfo) map[string]result.CaseInfo {
	infos := make(map[string]result.CaseInfo, len(p.Cases))
	for _, c := range p.Cases {
		infos[c.Name] = c
	}
	return infos
}

func sameInput(a, b result.CaseInfo) bool {
	hasSameInput := a.InputHash != "" && a.InputHash == b.InputHash
	return a.Hash == b.Hash || hasSameInput
}

// sameInputs returns the names of the cases whose input is unchanged, so that their stored measurements and marks
// still apply.
func sameInputs(before, now *result.ProblemInfo) map[string]bool {
	old := infosOf(before)
	same := map[string]bool{}
	for _, c := range now.Cases {
		if was, known := old[c.Name]; known && sameInput(was, c) {
			same[c.Name] = true
		}
	}
	return same
}

// asStored encodes values as JSON, so that a comparison ignores whatever a stored baseline cannot hold.
func asStored(values ...any) string {
	data, _ := json.Marshal(values)
	return string(data)
}

type term struct{ name, value string }

func termsOf(p *result.ProblemInfo) []term {
	var scoring result.Scoring
	if p.Scoring != nil {
		scoring = result.Scoring{Objective: p.Scoring.Objective, Groups: slices.Clone(p.Scoring.Groups)}
	}
	for i := range scoring.Groups {
		scoring.Groups[i].Size = 0 // cases that come and go are listed by themselves
	}
	return []term{
		{"signature", p.Signature}, {"limits", asStored(p.Limits)}, {"checker", asStored(p.Checker, p.CustomChecker)},
		{"interactor", asStored(p.Interactor)}, {"passes", asStored(p.Passes)}, {"files", asStored(p.Files)},
		{"objective", string(scoring.Objective)}, {"groups", asStored(scoring.Groups)},
	}
}

func (c *comparison) listEdits(before, now *result.ProblemInfo) {
	who := solutionKey{problem: now.Name}
	oldTerms := termsOf(before)
	var terms []string
	for i, t := range termsOf(now) {
		if t != oldTerms[i] {
			terms = append(terms, t.name)
		}
	}
	if terms != nil {
		c.add(result.Edited, false, who, nil, "its %s", strings.Join(terms, ", "))
		c.markJudging(slices.Contains(terms, "checker") || slices.Contains(terms, "interactor"))
	}
	old := infosOf(before)
	edited := map[string][]string{}
	for _, is := range now.Cases {
		switch was, known := old[is.Name]; {
		case !known || is.Hash == "":
		case !sameInput(was, is):
			edited["input"] = append(edited["input"], is.Name)
		case was.Hash != is.Hash:
			edited["answer"] = append(edited["answer"], is.Name)
		case was.Group != is.Group:
			edited["group"] = append(edited["group"], is.Name)
		}
	}
	for _, part := range []string{"input", "answer", "group"} {
		if cases := edited[part]; cases != nil {
			c.add(result.Edited, false, who, cases, "the %s of %s", part, text.List("case", cases))
			c.markJudging(part == "answer")
		}
	}
}

// markJudging applies to the last change.
func (c *comparison) markJudging(edits bool) { c.Changes[len(c.Changes)-1].EditsJudging = edits }

// isRunAlike reports whether two results have the same language and parameters, whose changes are listed by themselves.
func isRunAlike(old, r *result.Result) bool {
	return old.Language == r.Language && slices.Equal(old.Args, r.Args) && slices.Equal(old.Env, r.Env)
}

func (c *comparison) listSolutionEdits(who solutionKey, old, r *result.Result) {
	was, is := expectation(old), expectation(r)
	if was != is {
		c.add(result.Edited, false, who, nil, "its expectation went from %s to %s", was, is)
	}
	if model.JuryDiffers(old, r) {
		c.add(result.Edited, false, who, nil, "the source of its checker or interactor")
		c.markJudging(true)
	} else if old.SourceHash != "" && r.SourceHash != "" && !sameProgram(old, r) && isRunAlike(old, r) {
		figures := model.DescribeGrowth(r.Cases)
		c.add(result.Edited, false, who, nil, "%s", strings.TrimSuffix("its source or flags; "+figures, "; "))
	}
	if !slices.Equal(old.Args, r.Args) || !slices.Equal(old.Env, r.Env) {
		c.add(result.Edited, false, who, nil, "its parameters went from %q to %q", slices.Concat(old.Env, old.Args), slices.Concat(r.Env, r.Args))
	}
	if old.Language != r.Language {
		c.add(result.Edited, false, who, nil, "its language went from %s to %s", old.Language, r.Language)
	}
}

// expectation describes all that is expected of a solution.
func expectation(r *result.Result) string {
	inOrder := func(verdicts []result.Verdict) string {
		return model.JoinVerdicts(slices.Sorted(slices.Values(verdicts)))
	}
	words := inOrder(r.Expect)
	if r.ExpectScore != nil && len(r.Permit) >= len(model.Permissible) {
		words = "any verdict"
	} else if len(r.Permit) > 0 {
		words += " (allowing " + inOrder(r.Permit) + ")"
	}
	if score := r.ExpectScore; score != nil {
		words += " with a score"
		if score.Least != nil {
			words += " from " + model.FormatScore(*score.Least)
		}
		if score.Most != nil {
			words += " up to " + model.FormatScore(*score.Most)
		}
	}
	return words
}
