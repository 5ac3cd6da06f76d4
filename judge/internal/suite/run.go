package suite

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing/fstest"
	"time"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/build"
	"github.com/gavel/gavel/judge/internal/grade"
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
	work, warnings, err := s.selectWork(&o)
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
	cases, err := archive.Load(nil, nil, []archive.Source{{Inline: &archive.Record{"input": "", "output": "hello"}}})
	if err != nil {
		return nil, err
	}
	problem := &model.Problem{Name: "hello", Limits: model.DefaultLimits, Checker: model.Checker{Compare: model.Tokens}, Cases: cases}
	for _, language := range s.Languages.All {
		if language.Hello != "" {
			problem.Solutions = append(problem.Solutions, model.Solution{
				Name: language.Name, FS: fstest.MapFS{"hello": {Data: []byte(language.Hello)}}, Path: "hello",
				Language: language, Expect: []model.Verdict{model.AC}, Optional: true,
			})
		}
	}
	return s.judge(ctx, &o, &store.Store{}, []selection{{problem, 1}}, nil)
}

func (s *Suite) judge(ctx context.Context, o *Options, cache *store.Store, work []selection, warnings []string) (*model.Report, error) {
	start := time.Now()
	features, protection, err := o.protection()
	if err != nil {
		return nil, err
	}
	workspace := sandbox.NewWorkspace(workspaceParents(cache)...)
	defer workspace.Close()
	report := &model.Report{
		Version: model.ReportVersion, TimeFactor: o.TimeFactor, Repeat: o.Repeat, Machine: machine.Describe(), Sandbox: protection, Warnings: warnings,
		Stop: o.stopRule(), Selection: s.describeSelection(o), Shard: o.Shard,
	}
	builder := &build.Builder{
		Store: cache, Work: workspace, Features: features, Machine: report.Machine, Project: s.Dir, Grants: s.Grants,
		Solutions: s.solutions(), Queued: map[*model.Language]int{},
	}
	for _, w := range work {
		if o.Rank {
			builder.Solutions = append(builder.Solutions, w.Solutions...)
		}
	}
	tasks, err := planTasks(o, work, builder, report)
	if err != nil {
		return nil, err
	}
	var neediest int64
	for _, t := range tasks {
		neediest = max(neediest, t.Limits.For(t.Solution.Language).Memory)
	}
	for _, ceiling := range sandbox.Ceilings() {
		if ceiling.Flag != "-s" || ceiling.Value < neediest {
			report.Warnings = append(report.Warnings, fmt.Sprintf(
				"a hard `ulimit %s` holds solutions' %s below their own limits, and may make them fail; run from a shell without it", ceiling.Flag, ceiling.What))
		}
	}
	if report.Jobs = o.Jobs; o.Jobs == 0 {
		report.Jobs = machine.Jobs(neediest)
	}
	executors := make([]schedule.Executor, report.Jobs)
	var slots grade.Slots
	for i := range executors {
		slots = grade.Slots{Solution: sandbox.NewSlot(features, workspace), Jury: sandbox.NewSlot(features, workspace)}
		defer slots.Solution.Close()
		defer slots.Jury.Close()
		executors[i] = schedule.Local{Builder: builder, Slots: slots}
	}

	o.OnEvent(model.Event{Kind: model.RunStarted, Report: report})
	config := schedule.Config{
		Store: cache, World: store.NewKey(ownIdentity(), report.Machine, features, sandbox.Ceilings()), Project: s.Dir,
		Stop: report.Stop, Repeat: o.Repeat, Rerun: o.Rerun, Interleave: o.Rank || o.Only != nil, Emit: o.OnEvent, Advance: o.OnProgress,
	}
	if o.Rank {
		config.Journal = schedule.OpenJournal(cache, journalKey(s.Dir, report), o.Rerun)
	}
	schedule.Run(ctx, config, executors, tasks)

	report.Interrupted, report.WallMS = ctx.Err() != nil, model.Milliseconds(time.Since(start))
	builder.Precompile(ctx, slots.Solution, func() { o.OnEvent(model.Event{Kind: model.Precompiling}) })
	if !report.Interrupted {
		addHashes(report, work)
	}
	if config.Journal != nil {
		if resumed := config.Journal.Close(!report.Interrupted); resumed > 0 {
			report.Warnings = append(report.Warnings, fmt.Sprintf("resumed a run that was cut short, and kept its %s; --rerun would have started afresh", text.Count(resumed, "measurement")))
		}
	}
	if o.Rank {
		report.Ranking = rank.Of(report)
	}
	if cache.Close(); cache.Failure() != nil {
		report.Warnings = append(report.Warnings, fmt.Sprintf("the cache cannot be written, so the next run will be no faster: %v", cache.Failure()))
	}
	model.Conclude(report)
	return report, nil
}

// journalKey is shared by the runs that do the same work in the same way.
func journalKey(project string, report *model.Report) store.Key {
	parts := []any{"journal", project, report.Selection, report.Stop, report.Repeat, report.TimeFactor, *cmp.Or(report.Shard, &model.Shard{})}
	for _, r := range report.Results {
		parts = append(parts, r.Problem, r.Solution, r.Limits)
	}
	return store.NewKey(parts...)
}

// workspaceParents has fallbacks for a TMPDIR that is unwritable, noexec or oddly named.
func workspaceParents(cache *store.Store) []string {
	if cache.Dir() == "" {
		return []string{os.TempDir(), "/tmp"}
	}
	return []string{os.TempDir(), filepath.Join(cache.Dir(), "work"), "/tmp"}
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
