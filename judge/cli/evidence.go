package cli

import (
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/loose"
	"github.com/gavel/gavel/judge/internal/manifest"
	"github.com/gavel/gavel/judge/internal/model"
)

// mostWatchedCases bounds the cases of a problem whose whole outputs are held in memory to be shown.
const mostWatchedCases = 10

// watchesCases reports whether the user asked to see what a few cases print, even if they pass.
func watchesCases(c *cli.Context, plan *model.Plan) bool {
	return c.IsSet("case") && c.Bool("verbose") && !c.IsSet("nats") &&
		!slices.ContainsFunc(plan.Problems, func(p *model.Problem) bool { return len(p.Cases) > mostWatchedCases })
}

// locateInput says where a case's input lies, and how to print it.
func locateInput(c *cli.Context, p loose.Target, plan *model.Plan, r *model.Result, caseName string) (file, command string) {
	subject := r.Problem
	if p.IsMadeUp {
		subject = p.PathTo(r.Solution)
	}
	command = commandLine("show", []string{subject}, slices.Concat(flagWith("case", caseName), []string{"--raw"}, sameProject(c)))
	for _, problem := range plan.Problems {
		at := slices.IndexFunc(problem.Cases, func(one model.Case) bool { return one.Name == caseName })
		if problem.Name != r.Problem || at < 0 {
			continue
		}
		for _, name := range archive.Files(nil, nil, []model.Case{{Input: problem.Cases[at].Input}}) {
			isOnDisk := !p.IsBuiltin || problem.Cases[at].Origin == manifest.SavedOrigin
			if _, err := os.Stat(archive.Dir(p.Dir).Path(name)); err == nil && isOnDisk {
				file = p.PathTo(name)
			}
		}
	}
	return file, command
}
