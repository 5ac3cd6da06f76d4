package suite

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/gavel/gavel/judge/internal/harness"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/schedule"
	"github.com/gavel/gavel/judge/internal/text"
)

// planTasks makes a task of each solution, and lays the report out for them.
func planTasks(o *Options, work []selection, n *session, report *model.Report) ([]*schedule.Task, error) {
	var tasks []*schedule.Task
	var faults []error
	checked := map[*model.Language]bool{}
	position := 0
	for _, w := range work {
		o.ReplaceLimits(&w.Limits)
		info := Describe(w.Problem)
		info.TotalCases = w.totalCases
		report.Problems = append(report.Problems, info)
		if w.Scoring != nil && w.Scoring.Groups[0].Name != "" {
			if i := slices.IndexFunc(w.Cases, func(c model.Case) bool { return c.Group == "" && c.Origin != "statement" }); i >= 0 {
				report.Warnings = append(report.Warnings, fmt.Sprintf("%s has cases in no group, such as %s, which earn nothing", w.Name, w.Cases[i].Name))
			}
		}
		problem := w.Problem
		if o.Shard != nil {
			share := *problem
			share.Cases = model.InShard(o.Shard, position, w.Cases)
			problem, position = &share, position+len(w.Cases)
		}
		for i := range w.Solutions {
			solution := &w.Solutions[i]
			if o.Sanitize {
				solution.Language = cmp.Or(n.sanitized(solution.Language), solution.Language)
			}
			language := solution.Language
			limits := w.Limits.Scaled(o.TimeFactor * language.TimeFactor)
			result := model.Result{
				Problem: w.Name, Solution: solution.Name, Language: language.Name, Limits: limits.For(language).Info(),
				Expect: solution.Expect, Permit: solution.Permit, ExpectScore: solution.Score, Cases: []model.CaseResult{},
			}
			n.builder.Queued[language]++
			for _, source := range append(w.JurySources(), *solution) {
				if solution.Optional || o.Server != nil || checked[source.Language] {
					continue
				}
				checked[source.Language] = true
				if err := n.builder.Installed(source.Language); err != nil && report.Selection.Files {
					faults = append(faults, fmt.Errorf("%s cannot be judged: %w; install it, and check with `gavel doctor`", solution.Name, err))
				} else if err != nil {
					faults = append(faults, fmt.Errorf("%s cannot be judged: %w; install it, or say `missing_toolchain: skip` in the manifest", solution.Name, err))
				}
			}
			report.Results = append(report.Results, result)
			tasks = append(tasks, &schedule.Task{Problem: problem, Solution: solution, Limits: limits, Subset: len(problem.Cases) < w.totalCases})
		}
	}
	for i, t := range tasks {
		t.Result = &report.Results[i]
	}
	if o.Sanitize && !slices.ContainsFunc(tasks, func(t *schedule.Task) bool { return t.Solution.Language.Sanitized }) {
		report.Warnings = append(report.Warnings, "--sanitize changed nothing: it is for C and C++, with GCC or Clang")
	}
	if o.Shard != nil && position < o.Shard.Count {
		faults = append(faults, fmt.Errorf("%s cannot be split into %d shards; use fewer", text.Count(position, "case"), o.Shard.Count))
	}
	return tasks, errors.Join(faults...)
}

// Describe is a problem as reports give it, with the limits that it states.
func Describe(p *model.Problem) model.ProblemInfo {
	info := model.ProblemInfo{Name: p.Name, Limits: p.Limits.Scaled(1).Info(), Checker: p.Checker, TotalCases: len(p.Cases),
		Passes: p.Passes, Files: p.Files, Scoring: p.Scoring}
	if p.CustomChecker != nil {
		info.CustomChecker = &p.CustomChecker.JuryInfo
	}
	if p.Interactor != nil {
		info.Interactor = &p.Interactor.JuryInfo
	}
	if p.Signature != nil {
		info.Signature = harness.Declaration(model.CPP, p.Signature)
	}
	info.Cases = make([]model.CaseInfo, len(p.Cases))
	for i, c := range p.Cases {
		info.Cases[i] = model.CaseInfo{Name: c.Name, Origin: c.Origin, Group: c.Group}
	}
	return info
}

// addHashes comes last, when judging has already read most of the cases.
func addHashes(report *model.Report, work []selection) {
	for i, w := range work {
		for j, c := range w.Cases {
			if hash, err := schedule.CaseHash(c); err == nil {
				report.Problems[i].Cases[j].Hash = hex.EncodeToString(hash[:])
				input, _ := c.Input.Digest() // CaseHash has read it
				report.Problems[i].Cases[j].InputHash = hex.EncodeToString(input[:])
			}
		}
	}
}
