package engine

import (
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/engine/schedule"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// planTasks makes a task of each solution, and lays the report out for them. shares are the problems with the shard's cases.
func planTasks(plan *model.Plan, o *Options, report *result.Report) (shares []*model.Problem, tasks []*schedule.Task, err error) {
	cases := 0
	for _, problem := range plan.Problems {
		report.Problems = append(report.Problems, Describe(problem))
		if warning := ungroupedWarning(problem); warning != "" {
			report.Warnings = append(report.Warnings, warning)
		}
		share := *problem
		share.Cases = model.InShard(o.Shard, cases, problem.Cases)
		share.OmittedCases += len(problem.Cases) - len(share.Cases)
		cases += len(problem.Cases)
		shares = append(shares, &share)
		for i := range problem.Solutions {
			task := newTask(&share, &problem.Solutions[i], o.TimeFactor)
			task.MoreDetailed = o.MoreDetailed
			tasks = append(tasks, task)
			report.Results = append(report.Results, *task.Result)
		}
	}
	for i, t := range tasks {
		t.Result = &report.Results[i]
	}
	if o.Shard != nil && len(tasks) > 0 && cases < o.Shard.Count {
		return nil, nil, fmt.Errorf("%s cannot be split into %d shards; use fewer", text.Count(cases, "case"), o.Shard.Count)
	}
	return shares, tasks, nil
}

func newTask(problem *model.Problem, solution *model.Solution, timeFactor float64) *schedule.Task {
	language := solution.Language
	limits := problem.Limits.Scaled(timeFactor * language.TimeFactor)
	return &schedule.Task{Problem: problem, Solution: solution, Limits: limits, Result: &result.Result{
		Problem: problem.Name, Solution: solution.Name, Language: language.Name, Limits: limits.For(language).Info(),
		Expect: solution.Expect, Permit: solution.Permit, ExpectScore: solution.Score, Cases: []result.CaseResult{},
		Isolated: kind.IsIsolated(problem.Kind), Path: solution.FileName, Args: solution.Args, Env: solution.Env,
		Solver: solution.Solver, Entry: text.Valid(solution.Entry),
	}}
}

// ungroupedWarning names a case that a problem's groups leave out, or is "". A statement's examples seldom earn points.
func ungroupedWarning(p *model.Problem) string {
	if p.Scoring == nil || p.Scoring.Groups[0].Name == "" {
		return ""
	}
	at := slices.IndexFunc(p.Cases, func(c model.Case) bool { return c.Group == "" && c.Origin != "statement" })
	if at < 0 {
		return ""
	}
	return fmt.Sprintf("%s has cases in no group, such as %s, which earn nothing", p.Name, p.Cases[at].Name)
}

// Describe is a problem as reports give it, with the limits that it states.
func Describe(p *model.Problem) result.ProblemInfo {
	info := result.ProblemInfo{Name: p.Name, Limits: p.Limits.Scaled(1).Info(), Checker: p.Checker,
		TotalCases: len(p.Cases) + p.OmittedCases, Passes: p.Passes, Files: p.Files, Scoring: p.Scoring, Order: p.Order}
	if p.CustomChecker != nil {
		info.CustomChecker = &p.CustomChecker.JuryInfo
	}
	if p.Interactor != nil {
		info.Interactor = &p.Interactor.JuryInfo
	}
	info.Signature = kind.DisplayOf(p.Kind).Declaration()
	info.Cases = make([]result.CaseInfo, len(p.Cases))
	for i, c := range p.Cases {
		info.Cases[i] = result.CaseInfo{Name: c.Name, Origin: c.Origin, Group: c.Group}
	}
	return info
}

// CaseHash is a case's hash as a report gives it, or "" if the case cannot be read, or is generated in another shard.
func CaseHash(c model.Case) string {
	hash, err := schedule.CaseHash(c)
	if err != nil {
		return ""
	}
	return hex.EncodeToString(hash[:])
}

// addHashes comes last, when judging has already read most of the cases.
func addHashes(report *result.Report, plan *model.Plan) {
	for i, problem := range plan.Problems {
		for j, c := range problem.Cases {
			if hash := CaseHash(c); hash != "" {
				report.Problems[i].Cases[j].Hash = hash
				input, _ := c.Input.Digest() // CaseHash has read it
				report.Problems[i].Cases[j].InputHash = hex.EncodeToString(input[:])
			}
		}
	}
}
