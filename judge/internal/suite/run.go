package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/gavel/gavel/judge/internal/build"
	"github.com/gavel/gavel/judge/internal/machine"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/rank"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/schedule"
	"github.com/gavel/gavel/judge/internal/store"
	"github.com/gavel/gavel/judge/internal/text"
)

// Run judges what the options select. If ctx ends first, the report holds what
// is known so far. An error means that nothing was judged.
func (s *Suite) Run(ctx context.Context, o Options) (*model.Report, error) {
	if err := o.normalize(); err != nil {
		return nil, err
	}
	work, warnings, err := s.selectWork(ctx, &o)
	if err != nil && errors.Is(err, ctx.Err()) {
		// The search for files was interrupted, which gives a report without results.
		o.Server, o.Shard, err = nil, nil, nil
	}
	if err != nil {
		return nil, err
	}
	cache, err := OpenCache(o.CacheDir)
	if err != nil {
		return nil, err
	}
	return s.judge(ctx, &o, cache, work, warnings)
}

// Hello judges a program that prints "hello" in each language that has one.
func (s *Suite) Hello(ctx context.Context, o Options) (*model.Report, error) {
	if err := o.normalize(); err != nil {
		return nil, err
	}
	problem, _ := build.Hello(&model.Language{})
	for _, language := range s.Languages.All {
		if _, solution := build.Hello(language); language.Hello != "" {
			problem.Solutions = append(problem.Solutions, solution)
		}
	}
	return s.judge(ctx, &o, &store.Store{}, []selection{{problem, 1}}, nil)
}

func (s *Suite) judge(ctx context.Context, o *Options, cache *store.Store, work []selection, warnings []string) (*model.Report, error) {
	start := time.Now()
	here := *o
	if o.Server != nil {
		here.Sandbox = sandboxAuto // only the workers' counts
	}
	n, err := s.openSession(&here, cache)
	if err != nil {
		return nil, err
	}
	defer n.close()
	report := &model.Report{
		Version: model.ReportVersion, TimeFactor: o.TimeFactor, Repeat: o.Repeat, Sanitize: o.Sanitize, Machine: n.builder.Machine, Sandbox: n.protection,
		Warnings: warnings, Stop: o.stopRule(), Selection: s.describeSelection(o), Shard: o.Shard,
	}
	for _, w := range work {
		if o.Rank {
			n.builder.Solutions = append(n.builder.Solutions, w.Solutions...)
		}
	}
	tasks, err := planTasks(o, work, n, report)
	if err != nil {
		return nil, err
	}
	config := schedule.Config{
		Store: cache, World: store.NewKey(ownIdentity(), report.Machine, n.builder.Features, sandbox.Ceilings(), o.Server != nil), Project: s.Dir,
		Stop: report.Stop, Repeat: o.Repeat, Rerun: o.Rerun, Interleave: o.Rank || o.Only != nil, Emit: o.OnEvent, Advance: o.OnProgress,
	}
	journal := journalKey(s.Dir, report, o.Server != nil)
	// A stored result belongs to one machine, so a remote run keeps only a journal.
	if o.Rank || o.Server != nil {
		config.Journal = schedule.OpenJournal(cache, journal, o.Rerun)
	}
	var executors []schedule.Executor
	var workers *crew
	if o.Server == nil {
		executors = n.localExecutors(o, tasks, report)
	} else {
		if workers, err = n.hire(ctx, o, journal, config.Journal.Resumes()); err != nil {
			return nil, err
		}
		defer workers.Close()
		executors = workers.executors(o, tasks, report)
	}
	o.OnEvent(model.Event{Kind: model.RunStarted, Report: report})
	schedule.Run(ctx, config, executors, tasks)
	for _, t := range tasks {
		if t.Warning != "" && !slices.Contains(report.Warnings, t.Warning) {
			report.Warnings = append(report.Warnings, t.Warning)
		}
	}

	report.Interrupted, report.WallMS = ctx.Err() != nil, model.Milliseconds(time.Since(start))
	if o.Diagnose && !config.Interleave {
		n.diagnoseAll(ctx, o, executors[0], tasks)
	}
	n.precompile(ctx, o)
	if !report.Interrupted {
		addHashes(report, work)
	}
	if config.Journal != nil {
		if resumed := config.Journal.Close(!report.Interrupted && (workers == nil || !workers.GaveUp())); resumed > 0 {
			report.Warnings = append(report.Warnings, fmt.Sprintf("resumed a run that was cut short, and kept its %s; --rerun would have started afresh", text.Count(resumed, "measurement")))
		}
	}
	if workers != nil {
		workers.describe(report, o.Rank)
	}
	if o.Rank {
		report.Ranking = rank.Of(report)
	}
	if cache.Failure() != nil {
		report.Warnings = append(report.Warnings, fmt.Sprintf("the cache cannot be written, so the next run will be no faster: %v", cache.Failure()))
	}
	model.Conclude(report)
	return report, nil
}

// localExecutors fits the run to this machine.
func (n *session) localExecutors(o *Options, tasks []*schedule.Task, report *model.Report) []schedule.Executor {
	var neediest int64
	for _, t := range tasks {
		neediest = max(neediest, t.Limits.For(t.Solution.Language).Memory)
	}
	report.Warnings = append(report.Warnings, ceilingWarnings(neediest)...)
	if report.Jobs = o.Jobs; o.Jobs == 0 {
		report.Jobs = machine.Jobs(neediest)
	}
	executors := make([]schedule.Executor, report.Jobs)
	for i := range executors {
		executors[i] = n.executor()
	}
	return executors
}

func ceilingWarnings(memory int64) (warnings []string) {
	for _, ceiling := range sandbox.Ceilings() {
		switch isStack := ceiling.Flag == "-s"; {
		case isStack && ceiling.Value >= memory:
		case isStack && runtime.GOOS == "darwin" && ceiling.Value > 63*model.MB:
			warnings = append(warnings, "macOS allows no stack above 64 MB, so a deeper recursion fails here even within the memory limit")
		default:
			warnings = append(warnings, fmt.Sprintf(
				"a hard `ulimit %s` holds solutions' %s below their own limits, and may make them fail; run from a shell without it", ceiling.Flag, ceiling.What))
		}
	}
	return warnings
}

// journalKey is shared by the runs that do the same work in the same way.
func journalKey(project string, report *model.Report, isRemote bool) store.Key {
	parts := []any{"journal", project, isRemote, report.Selection, report.Stop, report.Repeat, report.TimeFactor, *cmp.Or(report.Shard, &model.Shard{})}
	for _, r := range report.Results {
		parts = append(parts, r.Problem, r.Solution, r.Limits)
	}
	return store.NewKey(parts...)
}

// ownIdentity differs between builds of the judge, which may judge differently.
// The head of a Go binary holds a hash of all that went into it.
func ownIdentity() []byte {
	path, err := sandbox.OwnExecutable()
	var f *os.File
	if err == nil {
		f, err = os.Open(path)
	}
	if err != nil {
		return fmt.Append(nil, time.Now(), os.Getpid()) // unlike any other run's
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, 16*model.KB))
	return head
}
