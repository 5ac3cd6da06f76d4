package schedule

import (
	"context"
	"time"

	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
	"github.com/gavel/gavel/judge/result"
)

// uncounted is what a history keeps for a case whose count failed or did not repeat, so that it is not tried again.
const uncounted = -1

// count gives the instructions of a case that has passed. It counts twice, since a program may draw random numbers or
// watch the clock, and a gate must not take that for a change.
func count(ctx context.Context, w *worker, c model.Case) (int64, error) {
	start := time.Now()
	first, err := w.Grade(ctx, w.task.counting, c)
	if err != nil || first.Instructions == 0 {
		return uncounted, err
	}
	if time.Since(start) < 2*time.Second {
		AwaitNextSecond(ctx, time.Now())
	}
	second, err := w.Grade(ctx, w.task.counting, c)
	const mostApart = 0.001
	least, most := min(first.Instructions, second.Instructions), max(first.Instructions, second.Instructions)
	if least == 0 || float64(most-least) > mostApart*float64(least)+model.InstructionNoise {
		return uncounted, err
	}
	return least, err
}

// AwaitNextSecond waits until a program that is seeded by the clock would get another seed than it did at some moment.
func AwaitNextSecond(ctx context.Context, since time.Time) {
	const margin = 10 * time.Millisecond // for the coarse clock that time(2) reads
	select {
	case <-time.After(time.Until(since.Truncate(time.Second).Add(time.Second + margin))):
	case <-ctx.Done():
	}
}

// addCount gives a pass its count, from the history if that has one. It reports whether it had to count.
func addCount(ctx context.Context, w *worker, hash model.Digest, outcome *grade.Outcome) (isFresh bool) {
	t := w.task
	outcome.Instructions = 0
	if t.counting == nil || !isPass(outcome.CaseResult) {
		return false
	}
	if t.history != nil && t.history.known[hash].Instructions != 0 {
		outcome.Instructions = t.history.known[hash].Instructions
		return false
	}
	var err error
	if outcome.Instructions, err = count(ctx, w, t.Problem.Cases[w.index]); err != nil {
		*outcome = grade.Outcome{CaseResult: result.CaseResult{Verdict: result.JE, Message: "counting its instructions failed: " + err.Error()}}
	}
	return true
}

// noteUncounted names the passes of a countable solution that have no count.
func noteUncounted(t *Task) {
	var names []string
	for _, c := range t.Result.Cases {
		if t.counting != nil && isPass(c) && c.Instructions == 0 {
			names = append(names, c.Name)
		}
	}
	if names != nil {
		t.Result.Notes = append(t.Result.Notes, "no count of instructions on "+text.List("case", names)+
			", where it varies from run to run or fails under Valgrind; a gate compares its time there")
	}
}

// retimes reports whether a stored result will not do, since a gate is to compare its time.
func (s *scheduler) retimes(t *Task, c model.Case) bool {
	if !s.Retime || t.history == nil {
		return s.Retime
	}
	hash, _ := CaseHash(c) // Running the case reports an error.
	return t.counting == nil || t.history.known[hash].Instructions == uncounted
}
