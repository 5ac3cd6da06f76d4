package suite

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing/fstest"
	"time"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/build"
	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/harness"
	"github.com/gavel/gavel/judge/internal/machine"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/schedule"
	"github.com/gavel/gavel/judge/internal/store"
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
	}
	builder := &build.Builder{
		Store: cache, Work: workspace, Features: features, Machine: report.Machine, Project: s.Dir, Grants: s.Grants,
		Solutions: s.solutions(), Queued: map[*model.Language]int{},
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
	schedule.Run(ctx, schedule.Config{
		Store: cache, World: store.NewKey(ownIdentity(), report.Machine, features, sandbox.Ceilings()), Project: s.Dir,
		Stop: o.stopRule(), Repeat: o.Repeat, Rerun: o.Rerun, Emit: o.OnEvent,
	}, executors, tasks)

	report.Interrupted, report.WallMS = ctx.Err() != nil, model.Milliseconds(time.Since(start))
	builder.Precompile(ctx, slots.Solution, func() { o.OnEvent(model.Event{Kind: model.Precompiling}) })
	if !report.Interrupted {
		addHashes(report, work)
	}
	if cache.Close(); cache.Failure() != nil {
		report.Warnings = append(report.Warnings, fmt.Sprintf("the cache cannot be written, so the next run will be no faster: %v", cache.Failure()))
	}
	report.OK = model.Status(report) == model.StatusOK
	return report, nil
}

// workspaceParents has fallbacks for a TMPDIR that is unwritable, noexec or oddly named.
func workspaceParents(cache *store.Store) []string {
	if cache.Dir() == "" {
		return []string{os.TempDir(), "/tmp"}
	}
	return []string{os.TempDir(), filepath.Join(cache.Dir(), "work"), "/tmp"}
}

// planTasks makes a task of each solution, and lays the report out for them.
func planTasks(o *Options, work []selection, builder *build.Builder, report *model.Report) ([]*schedule.Task, error) {
	var tasks []*schedule.Task
	var faults []error
	checked := map[*model.Language]bool{}
	for _, w := range work {
		if o.Time != 0 {
			w.Limits.Time, w.Limits.Wall = o.Time, 0
		}
		w.Limits.Memory = cmp.Or(o.Memory, w.Limits.Memory)
		info := Describe(w.Problem)
		info.TotalCases = w.totalCases
		report.Problems = append(report.Problems, info)
		if w.Scoring != nil && w.Scoring.Groups[0].Name != "" {
			if i := slices.IndexFunc(w.Cases, func(c model.Case) bool { return c.Group == "" && c.Origin != "statement" }); i >= 0 {
				report.Warnings = append(report.Warnings, fmt.Sprintf("%s has cases in no group, such as %s, which earn nothing", w.Name, w.Cases[i].Name))
			}
		}
		for i := range w.Solutions {
			solution := &w.Solutions[i]
			language := solution.Language
			limits := w.Limits.Scaled(o.TimeFactor * language.TimeFactor)
			result := model.Result{
				Problem: w.Name, Solution: solution.Name, Language: language.Name, Limits: limits.For(language).Info(),
				Expect: solution.Expect, Permit: solution.Permit, ExpectScore: solution.Score, Cases: []model.CaseResult{},
			}
			builder.Queued[language]++
			for _, source := range append(w.JurySources(), *solution) {
				if solution.Optional || checked[source.Language] {
					continue
				}
				checked[source.Language] = true
				if err := builder.Installed(source.Language); err != nil && len(o.Files) > 0 {
					faults = append(faults, fmt.Errorf("%s cannot be judged: %w; install it, and check with `gavel doctor`", solution.Name, err))
				} else if err != nil {
					faults = append(faults, fmt.Errorf("%s cannot be judged: %w; install it, or say `missing_toolchain: skip` in the manifest", solution.Name, err))
				}
			}
			report.Results = append(report.Results, result)
			tasks = append(tasks, &schedule.Task{Problem: w.Problem, Solution: solution, Limits: limits, Subset: len(w.Cases) < w.totalCases})
		}
	}
	for i, t := range tasks {
		t.Result = &report.Results[i]
	}
	return tasks, errors.Join(faults...)
}

// Describe is a problem as reports give it, with the limits that it states.
func Describe(p *model.Problem) model.ProblemInfo {
	info := model.ProblemInfo{Name: p.Name, Limits: p.Limits.Scaled(1).Info(), Checker: p.Checker, TotalCases: len(p.Cases),
		CustomChecker: p.CustomChecker, Interactor: p.Interactor, Passes: p.Passes, Files: p.Files, Scoring: p.Scoring}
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
			}
		}
	}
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
