package cli

import (
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/manifest"
	"github.com/gavel/gavel/judge/internal/model"
)

// mostWatchedCases bounds the cases of a problem whose whole outputs are held in memory to be shown.
const mostWatchedCases = 10

// watchesCases reports whether the user asked to see what a few cases print, even if they pass.
func watchesCases(c *cli.Context, plan *model.Plan) bool {
	return c.IsSet("case") && c.Bool("verbose") && c.Command.Name == "run" && !c.IsSet("nats") &&
		!slices.ContainsFunc(plan.Problems, func(p *model.Problem) bool { return len(p.Cases) > mostWatchedCases })
}

// keepOutputs has the cases run afresh, since a stored pass has no output.
func keepOutputs(run *engine.Options) {
	run.KeepOutput = true
	run.Reuse = engine.ReuseNothing
}

// dropOutputs leaves a report as it would have been without keepOutputs.
func dropOutputs(result *model.Report) {
	for _, r := range result.Results {
		for i := range r.Cases {
			r.Cases[i].Output = nil
			if r.Cases[i].Verdict == model.AC {
				r.Cases[i].Detail = nil
			}
		}
	}
}

// locateInput says where a case's input lies, and how to print it.
func locateInput(c *cli.Context, p target, plan *model.Plan, r *model.Result, caseName string) (file, command string) {
	subject := r.Problem
	if p.Found != nil {
		subject = solutionPath(p, r.Solution)
	}
	command = commandLine("show", []string{subject}, slices.Concat(flagWith("case", caseName), []string{"--raw"}, sameProject(c)))
	for _, problem := range plan.Problems {
		at := slices.IndexFunc(problem.Cases, func(one model.Case) bool { return one.Name == caseName })
		if problem.Name != r.Problem || at < 0 {
			continue
		}
		for _, name := range archive.Files(nil, nil, []model.Case{{Input: problem.Cases[at].Input}}) {
			if _, err := os.Stat(archive.Dir(p.Dir).Path(name)); err == nil && (!p.isBuiltin || problem.Cases[at].Origin == manifest.SavedOrigin) {
				file = solutionPath(p, name)
			}
		}
	}
	return file, command
}
