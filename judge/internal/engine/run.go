package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/engine/schedule"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// Options say how one run judges. The zero value judges each case once, and stores no result.
type Options struct {
	// Jobs, unless 0, is the most of the engine's slots that the run uses.
	Jobs       int
	TimeFactor float64
	Repeat     int
	Stop       result.StopRule
	Shard      *result.Shard
	// Interleave has a problem's solutions take turns on each case, for a fair comparison.
	Interleave bool
	Reuse      Reuse
	// Rerun measures afresh, and still stores what Reuse says.
	Rerun bool
	// Retime is Rerun for the cases whose instructions are not counted.
	Retime bool
	// CountsInstructions has those of each pass counted, in the languages that allow it. Only Run does so, on this machine.
	CountsInstructions bool
	KeepOutput         bool
	// MoreDetailed is how many failures of each solution keep their evidence, beyond model.MaxDetailed.
	MoreDetailed int
	// KeepStreams has KeepOutput keep the whole of stderr, and what an interactive solution sent.
	KeepStreams bool
	// Expected, unless 0, is how many sources the caller has to judge over all its calls. Some builds speed up when many are coming.
	Expected int
	// OneOff says that the sources are unlikely to be judged again.
	OneOff bool

	// OnEvent and OnProgress are never called concurrently. The run waits for them.
	OnEvent    func(result.Event)
	OnProgress func(model.Progress)
	// EventsMayBlock has the run give its slot back before each event, which is slower among many callers.
	EventsMayBlock bool
}

// Reuse says which earlier measurements a run takes over.
type Reuse int

// The kinds of reuse.
const (
	ReuseNothing Reuse = iota
	// ReuseResults takes the reliable results of any earlier run.
	ReuseResults
	// ReuseUnfinished takes only what the same run had measured before it was cut short.
	ReuseUnfinished
)

// turn is long enough for a submission to keep its launcher from case to case,
// and short enough for a large run not to shut other callers out.
const turn = time.Second

func (o *Options) normalize() error {
	o.TimeFactor = cmp.Or(o.TimeFactor, 1)
	o.Repeat = cmp.Or(o.Repeat, 1)
	o.Stop = cmp.Or(o.Stop, result.StopAfterTimeouts)
	if o.OnEvent == nil {
		o.OnEvent = func(result.Event) {}
	}
	if o.Repeat < 0 {
		return model.FieldErrorf("Repeat", "the repeat count cannot be negative")
	}
	return model.InField("TimeFactor", model.CheckFactor(o.TimeFactor))
}

// Run judges a plan. If ctx ends first, the report holds what is known so far.
// An error means that nothing was judged.
func (e *Engine) Run(ctx context.Context, plan *model.Plan, o Options) (*result.Report, error) {
	start := time.Now()
	if err := o.normalize(); err != nil {
		return nil, err
	}
	report := &result.Report{
		Version: model.ReportVersion, TimeFactor: o.TimeFactor, Repeat: o.Repeat, Stop: o.Stop, Shard: o.Shard,
		Sanitize: plan.Sanitize, Selection: plan.Selection, Warnings: slices.Clone(plan.Warnings), Removed: plan.Removed, Entrants: plan.Entrants,
		Machine: e.host.Machine, Sandbox: result.Protection{Mode: e.protection.Mode, Enforced: []string{}, NotEnforced: []string{}},
	}
	var valgrind string
	shares, tasks, err := planTasks(plan, &o, report)
	report.CountsInstructions = o.CountsInstructions
	if err == nil && o.CountsInstructions {
		valgrind, err = grade.FindValgrind()
	}
	if err != nil {
		return nil, err
	}
	if err := e.prepare(ctx, o.OnProgress, shares...); err != nil && ctx.Err() == nil {
		return nil, err
	}
	for _, problem := range plan.Problems {
		excuses, err := e.vetTests(ctx, problem, o.TimeFactor)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", problem.Name, err)
		}
		if excuses == nil {
			continue
		}
		for _, t := range tasks {
			if t.Problem.Name == problem.Name {
				t.Problem = withExcuses(t.Problem, excuses)
			}
		}
	}
	config := e.configure(&o, tasks)
	config.Valgrind = valgrind
	if e.site.IsOneMachine() {
		report.Jobs = config.Jobs
		report.Sandbox = e.protection
	} else if o.Reuse == ReuseResults {
		o.Reuse = ReuseUnfinished
	}
	if o.Reuse == ReuseUnfinished {
		config.History = false
		config.Journal = e.host.Store.OpenJournal(journalKey(plan, report, e.site.IsOneMachine()), o.Rerun || o.Retime)
	}
	o.OnEvent(result.Event{Kind: result.RunStarted, Report: report})
	e.schedule(ctx, config, tasks)

	report.Interrupted = ctx.Err() != nil
	report.WallMS = model.Milliseconds(time.Since(start))
	if !report.Interrupted {
		addHashes(report, plan)
	}
	if config.Journal != nil {
		complete := !report.Interrupted && !e.site.GaveUp()
		if resumed := config.Journal.Close(complete); resumed > 0 {
			report.Warnings = append(report.Warnings, fmt.Sprintf(
				"resumed a run that was cut short, and kept its %s; --rerun would have started afresh", text.Count(resumed, "measurement")))
		}
	}
	e.site.Describe(report, o.Interleave)
	if failure := e.host.Store.Failure(); failure != nil {
		report.Warnings = append(report.Warnings, fmt.Sprintf("the cache cannot be written, so the next run will be no faster: %v", failure))
	}
	model.Conclude(report)
	return report, nil
}

// Judge is Run for one solution, without the cost of a report. If ctx ends first,
// the result holds what is known so far. It does not shard, and keeps no journal.
func (e *Engine) Judge(ctx context.Context, problem *model.Problem, solution *model.Solution, o Options) (*result.Result, error) {
	if err := o.normalize(); err != nil {
		return nil, err
	}
	if err := e.prepare(ctx, nil, problem); err != nil && ctx.Err() == nil {
		return nil, err
	}
	judged := e.judge(ctx, problem, solution, o).Result
	// Most samples that are judged alone pass, or do not compile, and then the reference need not run.
	if model.Failed(judged.Verdict) && judged.Verdict != result.CE && judged.MissingPackage == "" {
		excuses, err := e.vetTests(ctx, problem, o.TimeFactor)
		if excuses != nil {
			judged = e.judge(ctx, withExcuses(problem, excuses), solution, o).Result
		}
		if unfit, ok := errors.AsType[*UnfitTestsError](err); ok {
			model.Withdraw(judged, unfit.Error())
			judged.Reason = unfit.Reason
			judged.MissingPackage = unfit.MissingPackage
		}
	}
	if warning := ungroupedWarning(problem); warning != "" {
		judged.Notes = append(judged.Notes, warning)
	}
	return judged, nil
}

func (e *Engine) judge(ctx context.Context, problem *model.Problem, solution *model.Solution, o Options) *schedule.Task {
	tasks := []*schedule.Task{newTask(problem, solution, o.TimeFactor)}
	e.schedule(ctx, e.configure(&o, tasks), tasks)
	return tasks[0]
}

func (e *Engine) configure(o *Options, tasks []*schedule.Task) schedule.Config {
	config := schedule.Config{
		Pool: e.pool, Turn: turn, Store: e.host.Store, World: e.world,
		Stop: o.Stop, Repeat: o.Repeat, Interleave: o.Interleave, KeepOutput: o.KeepOutput, Expected: o.Expected, OneOff: o.OneOff,
		History: o.Reuse == ReuseResults, Rerun: o.Rerun, Retime: o.Retime,
		Emit: o.OnEvent, Advance: o.OnProgress, KeepStreams: o.KeepStreams,
	}
	if o.EventsMayBlock {
		config.Turn = 0
	}
	// With one job, finding how much memory is free would take longer than a short solution.
	config.Jobs = 1
	if o.Jobs != 1 {
		config.Jobs = min(e.site.Jobs(mostMemory(tasks)), cmp.Or(o.Jobs, math.MaxInt))
	}
	return config
}

func (e *Engine) schedule(ctx context.Context, config schedule.Config, tasks []*schedule.Task) {
	schedule.Run(ctx, config, tasks)
	e.host.Store.TrimIfGrown()
}

func mostMemory(tasks []*schedule.Task) (memory int64) {
	for _, t := range tasks {
		memory = max(memory, t.Limits.For(t.Solution.Language).Memory)
	}
	return memory
}

// journalKey is shared by the runs that do the same work in the same way.
func journalKey(plan *model.Plan, report *result.Report, isLocal bool) store.Key {
	parts := []any{"journal", isLocal, report.Selection, report.Stop, report.Repeat, report.TimeFactor, *cmp.Or(report.Shard, &result.Shard{})}
	for _, p := range plan.Problems {
		parts = append(parts, p.Project.Dir)
	}
	for _, r := range report.Results {
		parts = append(parts, r.Problem, r.Solution, r.Limits)
	}
	return store.NewKey(parts...)
}
