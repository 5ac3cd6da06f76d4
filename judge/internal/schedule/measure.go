package schedule

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/model"
)

// A crowd knows whether pieces of work overlap, and can clear the machine for one.
type crowd struct {
	gate            sync.RWMutex
	active, started atomic.Int64
}

// beside runs work, and reports whether any other ran at the same time.
func (c *crowd) beside(work func()) bool {
	c.gate.RLock()
	defer c.gate.RUnlock()
	ticket := c.started.Add(1)
	others := c.active.Add(1) > 1
	work()
	c.active.Add(-1)
	return others || c.started.Load() != ticket
}

func (c *crowd) alone(work func()) {
	c.gate.Lock()
	defer c.gate.Unlock()
	work()
}

// resultOf takes a case's stored result, or runs it. needsDetail says that a
// failure is of no use without its evidence.
func (s *scheduler) resultOf(ctx context.Context, w *worker, t *Task, c model.Case, needsDetail bool) model.CaseResult {
	judgeError := func(err error) model.CaseResult { return model.CaseResult{Verdict: model.JE, Message: err.Error()} }
	// With nothing to look up, hashing can wait, and go on while the case runs.
	if !s.Rerun && s.Repeat == 1 && len(t.history.known) > 0 {
		hash, err := CaseHash(c)
		if err != nil {
			return judgeError(err)
		}
		if stored := t.history.known[hash]; stored.Verdict == model.AC || stored.Verdict != "" && (stored.Detail != nil || !needsDetail) {
			stored.Cached = true
			return stored
		}
	}
	outcome, err := s.repeat(ctx, w, t.job, c)
	if err != nil {
		return judgeError(err)
	}
	hash, err := CaseHash(c)
	if err != nil {
		return judgeError(err)
	}
	if !needsDetail {
		outcome.Detail = nil
	}
	t.history.add(hash, outcome)
	return outcome.CaseResult
}

// repeat runs a case as often as was asked. The first failure stands, or else
// the slowest pass.
func (s *scheduler) repeat(ctx context.Context, w *worker, job *grade.Job, c model.Case) (grade.Outcome, error) {
	var kept grade.Outcome
	var runs []model.Run
	lucky, unstable := false, false
	for i := range s.Repeat {
		outcome, superseded, err := s.measure(ctx, w, job, c)
		if err != nil {
			return outcome, err
		}
		if superseded != nil {
			runs = append(runs, *superseded)
		}
		runs = append(runs, runOf(outcome))
		lucky, unstable = lucky || outcome.Lucky || superseded != nil, unstable || i > 0 && outcome.Verdict != kept.Verdict
		if i == 0 || kept.Verdict == model.AC && (outcome.Verdict != model.AC || outcome.CPUMS > kept.CPUMS) {
			kept = outcome
		}
	}
	if len(runs) > 1 {
		kept.Runs = runs
	}
	kept.Lucky, kept.Unstable = lucky, unstable
	return kept, nil
}

// measure runs a case, and again alone if its neighbours may have decided the verdict.
func (s *scheduler) measure(ctx context.Context, w *worker, job *grade.Job, c model.Case) (o grade.Outcome, superseded *model.Run, err error) {
	run := func() { o, err = w.Grade(ctx, job, c) }
	if crowded := s.crowd.beside(run); err == nil && (o.Doubtful && crowded || o.Stalled) {
		first := runOf(o)
		first.Superseded, superseded = true, &first
		s.crowd.alone(run)
	}
	return o, superseded, err
}

func runOf(o grade.Outcome) model.Run {
	return model.Run{Verdict: o.Verdict, CPUMS: o.CPUMS, WallMS: o.WallMS, MemoryKiB: o.MemoryKiB}
}
