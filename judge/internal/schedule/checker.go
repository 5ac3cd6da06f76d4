package schedule

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/store"
)

// testChecker shows a task's custom checker an empty output for a case that has an
// answer, and returns a warning if it gives that full marks. The finding is kept in the cache.
func (s *scheduler) testChecker(ctx context.Context, e Executor, t *Task) (warning string) {
	checker := t.Problem.CustomChecker
	// After an interactor, or between passes, the checker reads something other than an answer.
	if checker == nil || t.Problem.Interactor != nil || t.Problem.Passes > 1 {
		return ""
	}
	if _, tested := s.testedCheckers.LoadOrStore(checker, true); tested {
		return ""
	}
	const mostTried = 20
	at := slices.IndexFunc(t.Problem.Cases[:min(mostTried, len(t.Problem.Cases))], hasAnswer)
	if at < 0 {
		return ""
	}
	c := t.Problem.Cases[at]
	hash, err := CaseHash(c)
	if err != nil {
		return "" // judging the case reports it
	}
	key := store.NewKey("empty output", s.World, t.job.Checker.Key, checker.JuryInfo, t.Problem.Scoring != nil, hash)
	if note, known := s.Store.Get(store.Notes, key); known && !s.Rerun {
		return string(note)
	}
	c.EmptyOutput = true
	outcome, err := e.Grade(ctx, t.job, c)
	if err != nil {
		return "" // a checker that fails proves nothing, and may not fail next time
	}
	fullMarks := outcome.Mark == model.Mark{} || outcome.Mark == model.Mark{Unit: model.Share, Value: 1}
	if outcome.Verdict == model.AC && fullMarks {
		warning = fmt.Sprintf("the checker %s accepts an empty output where the answer is not empty, so a pass may prove nothing; "+
			"check that `%s` is the convention that it was written for", checker.Name, checker.Convention)
	}
	if !outcome.Uncacheable {
		s.Store.Put(store.Notes, key, []byte(warning))
	}
	return warning
}

// warnOfMissingScores warns if a solution passed cases whose worth only a checker can give, and none got a score. That is
// no JE, since a group without points may be meant to count passes.
func warnOfMissingScores(t *Task) {
	p := t.Problem
	if p.Scoring == nil {
		return
	}
	// Listed groups that no program judges can only be meant to count passes.
	expectsScores := p.CustomChecker != nil || p.Interactor != nil || p.Scoring.Groups[0].Name == ""
	unbounded := map[string]bool{}
	for _, g := range p.Scoring.Groups {
		unbounded[g.Name] = g.Points == nil
	}
	passed := false
	for i, c := range t.Result.Cases {
		if c.Mark.Unit != "" {
			return
		}
		passed = passed || c.Verdict == model.AC && unbounded[p.Cases[i].Group]
	}
	if !passed || !expectsScores {
		return
	}
	if t.Warning != "" {
		t.Warning += "; also, "
	}
	t.Warning += fmt.Sprintf("the checker of %s gave a solution no score on any case, so each pass counts 1; "+
		"make it give scores in its convention's way, or give the problem's groups `points`", p.Name)
}

func hasAnswer(c model.Case) bool {
	if c.Answer == nil {
		return false
	}
	answer, err := c.Answer.Open()
	if err != nil {
		return false
	}
	defer answer.Close()
	head, _ := io.ReadAll(io.LimitReader(answer, 4*model.KB))
	return len(bytes.TrimSpace(head)) > 0
}
