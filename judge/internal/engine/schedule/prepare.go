package schedule

import (
	"context"
	"errors"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
)

// build takes a task from unbuilt to judging, or else to its verdict.
func (s *scheduler) build(ctx context.Context, w *worker) {
	t := w.task
	r := w.task.Result
	if len(t.Problem.Cases) == 0 && t.Problem.NoCases == nil {
		r.Verdict = result.SKIP
		model.GiveReason(r, result.InOtherShards)
		r.AsExpected = true
		s.progress.Built++
		s.finish(t)
		return
	}
	var job *grade.Job
	var err error
	expected := max(s.Expected, s.sources[t.Solution.Language.Name])
	t.request = build.Request{
		Problem: t.Problem, Limits: t.Limits, Source: &t.Solution.Source, Expected: expected,
		OneOff: s.OneOff, MayDeferCheck: s.OneOff, Repeated: s.Repeat > 1,
	}
	s.execute(w, func() {
		job, err = s.juryBuilds.job(ctx, w, t.request)
		if err != nil || job.Program.Failure != "" || t.Problem.NoCases != nil {
			return
		}
		if err = s.testChecker(ctx, w, job); err != nil {
			job.Program.Release()
			return
		}
		s.prepare(t, job)
	})
	s.progress.Built++
	if p := job.Program; p != nil {
		r.CompilerOutput = p.Output
		r.BuildCached = p.Cached
		r.Notes = p.Notes
		r.Tools = p.Tools
		r.SourceHash = job.SourceHash()
		r.JuryHash = job.JuryHash()
		r.Build = p.Build
		r.Worker = p.Worker
		r.Toolchain = p.Toolchain
		r.MissingPackage = p.MissingPackage
	}
	if missing, ok := errors.AsType[*grade.MissingPackageError](err); ok {
		r.MissingPackage = missing.Name
	}
	if broken, ok := errors.AsType[*juryBuildError](err); ok {
		r.CompilerOutput = broken.program.Output
	}
	if failed, ok := errors.AsType[*build.CompilerError](err); ok {
		r.CompilerOutput = failed.Output
		err = errors.New(failed.Summary)
	}
	switch _, missing := errors.AsType[*build.MissingError](err); {
	case ctx.Err() != nil:
		return
	case missing && t.Solution.Optional:
		r.Verdict = result.SKIP
		r.Message = err.Error()
		r.AsExpected = true
	case err != nil:
		r.Verdict = result.JE
		r.Message = err.Error()
	case job.Program.Failure != "":
		t.reject(job.Program)
	case t.Problem.NoCases != nil:
		job.Program.Release()
		r.AsExpected = t.Problem.NoCases.IsAllowed
		r.Verdict = map[bool]result.Verdict{true: result.SKIP, false: result.JE}[r.AsExpected]
		r.Reason = result.NoCases
		r.Message = "it compiles, but is not verified: " + t.Problem.NoCases.Why
	default:
		t.phase = judging
		s.changed.Broadcast()
		return
	}
	s.progress.Runs -= len(t.Problem.Cases) * s.Repeat
	s.finish(t)
}

func (s *scheduler) prepare(t *Task, job *grade.Job) {
	t.job = job
	if s.Valgrind != "" {
		t.counting = job.Counting(s.Valgrind)
	}
	t.identity = store.NewKey(s.World, job.Identity())
	t.stop = model.StopOn(s.Stop, t.Problem.Scoring)
	t.rounds = s.Repeat
	t.byRound = s.Interleave
	t.end = len(t.Problem.Cases)
	var failed []string
	job.KeepsOutput = s.KeepOutput
	job.KeepsStreams = s.KeepStreams
	if s.History {
		t.history = openHistory(&s.Config, t)
		failed = t.history.lastFailures()
	} else if s.Journal != nil {
		// A journal is written after every case, too often to check granted files. With
		// their state in the key, what was measured around an edit is never found again.
		t.identity = store.NewKey(t.identity, job.Program.Snapshot(), job.Checker.Snapshot(), job.Interactor.Snapshot())
	}
	t.order = failingFirst(t.Problem.Cases, failed)
	if s.Interleave {
		// This writes the program to disk, so that hundreds of them do not wait in memory. If it fails, the first case reports
		// the error.
		job.Program.Command()
	}
	t.Result.Cases = make([]result.CaseResult, len(t.Problem.Cases))
	for i, c := range t.Problem.Cases {
		t.Result.Cases[i].Name = c.Name
	}
}
