package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/engine/schedule"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
)

// A Site is where programs are built and run: this machine, or the workers of a server.
type Site interface {
	schedule.Pool
	// Jobs is how many pieces of work that each need some memory should be under way at once.
	Jobs(memory int64) int
	// IsOneMachine reports whether results may be stored for later runs, which is so only if one machine measured them.
	IsOneMachine() bool
	// Installed fails if the site is known to lack a language.
	Installed(*model.Project, *model.Language) error
	// ToolchainKey identifies a language as it is installed now, as far as that can be known without building.
	ToolchainKey(context.Context, *model.Project, *model.Language) (store.Key, error)
	// GaveUp reports whether some work was left undone for want of machines.
	GaveUp() bool
	// Describe makes a report speak of the machines that measured.
	Describe(report *result.Report, comparesTimes bool)
}

type thisMachine struct {
	schedule.Pool
	engine *Engine
}

func (m thisMachine) Jobs(memory int64) int { return m.engine.Jobs(memory) }

func (thisMachine) IsOneMachine() bool { return true }

func (thisMachine) Installed(project *model.Project, language *model.Language) error {
	builder := build.Builder{Project: project}
	return builder.Installed(language)
}

func (m thisMachine) ToolchainKey(ctx context.Context, project *model.Project, language *model.Language) (key store.Key, err error) {
	builder := build.Builder{Host: m.engine.host, Project: project}
	m.engine.onLocalSlot(ctx, func(slot *sandbox.Slot) { key, err = builder.ToolchainKey(ctx, slot, language) })
	return key, cmp.Or(ctx.Err(), err)
}

func (thisMachine) GaveUp() bool { return false }

func (thisMachine) Describe(*result.Report, bool) {}

// CheckInstalled fails, before anything is judged, for each language of a plan that the site lacks.
// Each error wraps a *build.MissingError.
func (e *Engine) CheckInstalled(plan *model.Plan) error {
	cure := "install it, or say `missing_toolchain: skip` in the manifest"
	if plan.Selection.Files {
		cure = "install it, and check with `gavel doctor`"
	}
	var faults []error
	checked := map[string]bool{}
	for _, p := range plan.Problems {
		for _, solution := range p.Solutions {
			for _, source := range append(p.JurySources(), solution.Source) {
				if solution.Optional || checked[source.Language.Name] {
					continue
				}
				checked[source.Language.Name] = true
				if err := e.site.Installed(p.Project, source.Language); err != nil {
					faults = append(faults, fmt.Errorf("%s cannot be judged: %w; %s", solution.Name, err, cure))
				}
			}
		}
	}
	return errors.Join(faults...)
}
