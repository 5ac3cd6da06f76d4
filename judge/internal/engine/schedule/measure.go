package schedule

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/store"

	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/model"
)

// resultOf runs a worker's case, or reuses a stored result. The result has no verdict while other rounds are to come.
// needsDetail says that a failure is of no use without its evidence.
func (s *scheduler) resultOf(ctx context.Context, w *worker, needsDetail bool) (outcome grade.Outcome, reused bool) {
	t := w.task
	c := w.task.Problem.Cases[w.index]
	outcome, reused = s.storedOutcome(w, c, needsDetail)
	var hash model.Digest
	if !reused {
		var err error
		outcome, err = w.Grade(ctx, t.job, c)
		if err == nil && outcome.Verdict == result.RE && t.job.Program.Unchecked {
			err = t.checkLate(ctx, w)
		}
		needsHash := s.History || s.Journal != nil
		if err == nil && needsHash {
			hash, err = CaseHash(c)
		}
		if err != nil {
			outcome = grade.Outcome{CaseResult: result.CaseResult{Verdict: result.JE, Message: err.Error()}}
		}
		if missing, ok := errors.AsType[*grade.MissingPackageError](err); ok {
			outcome.MissingPackage = missing.Name
		}
		if _, ok := errors.AsType[grade.SharedProcessError](err); ok {
			outcome.Reason = result.NeedsSharedProcess
		}
		if !needsDetail || isPass(outcome.CaseResult) {
			outcome.Detail = nil
		}
		if s.Journal != nil && err == nil {
			s.Journal.Add(runKey(t.identity, hash, c.Name, w.round), outcome.CaseResult)
		}
	}
	outcome = t.repeats.add(w.index, w.round, t.rounds, outcome)
	if reused && t.counting != nil {
		hash, _ = CaseHash(c) // The result was found by it.
	}
	isNew := addCount(ctx, w, hash, &outcome) || !reused
	if t.history != nil && isNew && outcome.Verdict != "" && outcome.Verdict != result.JE {
		t.history.add(hash, outcome)
	}
	outcome.Instructions = max(0, outcome.Instructions)
	return outcome, reused
}

// checkLate makes the check that a build has put off. Only a crash can come of what that check would have refused.
func (t *Task) checkLate(ctx context.Context, e Executor) error {
	request := t.request
	request.MayDeferCheck = false
	program, err := e.Build(ctx, request)
	if err == nil && program.Failure != "" {
		t.rejected = program
	}
	program.Release()
	return err
}

// storedOutcome looks for a reusable result. It finds none for a case that cannot be read, so that running the case
// reports the error.
func (s *scheduler) storedOutcome(w *worker, c model.Case, needsDetail bool) (grade.Outcome, bool) {
	t := w.task
	reruns := s.Rerun || s.retimes(t, c)
	reuses := s.History && !reruns && s.Repeat == 1 && len(t.history.known) > 0
	resumes := s.Journal != nil && s.Journal.Resumes()
	// With nothing to look up, hashing can wait, and go on while the case runs.
	if !reuses && !resumes {
		return grade.Outcome{}, false
	}
	hash, err := CaseHash(c)
	var stored result.CaseResult
	if s.Journal != nil {
		s.Journal.Take(runKey(t.identity, hash, c.Name, w.round), &stored)
	} else {
		stored = t.history.known[hash]
	}
	stored.Cached = true
	lacksDetail := needsDetail && stored.Detail == nil && !isPass(stored)
	return grade.Outcome{CaseResult: stored}, err == nil && stored.Verdict != "" && !lacksDetail
}

func isPass(c result.CaseResult) bool { return c.Verdict == result.AC && !c.Unanswered }

func runOf(o grade.Outcome) result.Run {
	return result.Run{Verdict: o.Verdict, CPUMS: o.CPUMS, WallMS: o.WallMS, MemoryKiB: o.MemoryKiB}
}

// runKey names one measurement in a journal.
func runKey(job store.Key, content model.Digest, name string, round int) store.Key {
	return sha256.Sum256(slices.Concat(job[:], content[:], binary.AppendUvarint(nil, uint64(round)), []byte(name)))
}
