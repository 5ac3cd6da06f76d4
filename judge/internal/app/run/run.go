// Package run takes a plan to its finished report: it checks the toolchains, judges, compares with a baseline or ranks,
// looks into crashes, and prepares for the next run. The command, the arena and the public Suite all go through it.
package run

import (
	"context"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/app/diagnosis"
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
)

// NewEngine makes an engine on this machine. Unless the config has a sandbox mode, it takes that of the personal settings.
func NewEngine(config engine.Config) (_ *engine.Engine, err error) {
	if config.Sandbox, err = project.SandboxMode(config.Sandbox); err != nil {
		return nil, err
	}
	return engine.New(config)
}

// Options say how a plan is judged, and what is made of the results.
type Options struct {
	engine.Options
	Gate Gate
	// Ranking, unless nil, makes the run a comparison of its solutions.
	Ranking *Ranking
	// Diagnose has the first crashes looked into.
	Diagnose bool
	// OutputFolder, unless empty, takes each case's output.
	OutputFolder string
	// ShowsOutput has the events hold each case's output.
	ShowsOutput bool

	// These may be nil. OnCompared gets the results once a gate has marked them. OnFinished gets the report
	// before headers are precompiled, which takes seconds.
	Tell       func(remark string)
	OnCompared func(*result.Report)
	OnFinished func(*result.Report)
}

// Plan judges a plan. If ctx ends first, the report holds what is known so far. It may come with an error if only its
// outputs could not be kept.
func Plan(ctx context.Context, e *engine.Engine, plan *model.Plan, o Options) (*result.Report, error) {
	if err := e.CheckInstalled(plan); err != nil {
		return nil, err
	}
	if o.OnEvent == nil {
		o.OnEvent = func(result.Event) {}
	}
	o.Gate.adapt(&o.Options)
	if o.Ranking != nil {
		// Every case is measured afresh and in turns, unless a run that was cut short is resumed.
		o.Stop = result.StopNever
		o.Interleave = true
		o.Reuse = engine.ReuseUnfinished
	}
	// Measuring again for a baseline must not replace the outputs, so it has the options as they are now.
	rerun := rerunOn(ctx, e, plan, o.Options)
	folder, err := o.keepOutputs(plan)
	if err != nil {
		return nil, err
	}
	report, err := e.Run(ctx, plan, o.Options)
	if err != nil {
		return nil, err
	}
	if o.ShowsOutput {
		dropOutputs(report)
	}
	if o.Gate.HasBaseline() {
		err = o.Gate.compare(ctx, report, rerun, o.Tell)
		call(o.OnCompared, report)
	}
	if err == nil && o.Ranking != nil {
		report, err = o.Ranking.With(report)
	}
	if err != nil {
		return nil, err
	}
	if o.Diagnose {
		diagnosis.AddTo(ctx, report, e, plan, o.OnEvent)
	}
	call(o.OnFinished, report)
	e.Precompile(ctx, o.OnEvent)
	return report, folder.err
}

func call[T any](hook func(T), value T) {
	if hook != nil {
		hook(value)
	}
}
