package schedule

import (
	"context"

	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/model"
)

// resultOf does a worker's run of a case, or recalls it. The result has no
// verdict while other rounds are to come. needsDetail says that a failure is of
// no use without its evidence.
func (s *scheduler) resultOf(ctx context.Context, w *worker, needsDetail bool) (result model.CaseResult, reused bool) {
	t, c := w.task, w.task.Problem.Cases[w.index]
	outcome, reused := s.recall(w, c, needsDetail)
	var hash model.Digest
	if !reused {
		var err error
		outcome, err = w.Grade(ctx, t.job, c)
		if err == nil && (s.History || s.Journal != nil) {
			hash, err = CaseHash(c)
		}
		if err != nil {
			outcome = grade.Outcome{CaseResult: model.CaseResult{Verdict: model.JE, Message: err.Error()}}
		}
		if !needsDetail || outcome.Verdict == model.AC {
			outcome.Detail = nil
		}
		if s.Journal != nil && err == nil {
			s.Journal.add(runKey(t.identity, hash, c.Name, w.round), outcome.CaseResult)
		}
	}
	outcome = t.repeats.add(w.index, w.round, t.rounds, outcome)
	if t.history != nil && !reused && outcome.Verdict != "" && outcome.Verdict != model.JE {
		t.history.add(hash, outcome)
	}
	return outcome.CaseResult, reused
}

// recall leaves a case that cannot be read for its run to report.
func (s *scheduler) recall(w *worker, c model.Case, needsDetail bool) (grade.Outcome, bool) {
	t := w.task
	reuses := s.History && !s.Rerun && s.Repeat == 1 && len(t.history.known) > 0
	resumes := s.Journal != nil && s.Journal.resumes
	// With nothing to look up, hashing can wait, and go on while the case runs.
	if !reuses && !resumes {
		return grade.Outcome{}, false
	}
	hash, err := CaseHash(c)
	var stored model.CaseResult
	if s.Journal != nil {
		stored = s.Journal.take(runKey(t.identity, hash, c.Name, w.round))
	} else {
		stored = t.history.known[hash]
	}
	stored.Cached = true
	return grade.Outcome{CaseResult: stored}, err == nil && (stored.Verdict == model.AC || stored.Verdict != "" && (stored.Detail != nil || !needsDetail))
}

func runOf(o grade.Outcome) model.Run {
	return model.Run{Verdict: o.Verdict, CPUMS: o.CPUMS, WallMS: o.WallMS, MemoryKiB: o.MemoryKiB}
}
