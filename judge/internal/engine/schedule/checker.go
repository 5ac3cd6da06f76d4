package schedule

import (
	"context"
	"fmt"
	"sync"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
)

// testChecker fails if a job's custom checker gives an empty output full marks on each of a few cases.
// A checker that has passed the test is noted in the cache.
func (s *scheduler) testChecker(ctx context.Context, e Executor, job *grade.Job) error {
	if !job.DoubtsChecker() {
		return nil
	}
	test := sync.OnceValue(func() error {
		cases := casesForEmptyOutput(job.Problem)
		parts := []any{"empty output", s.World, job.Checker.Key, job.Problem.CustomChecker.JuryInfo}
		for _, c := range cases {
			hash, err := CaseHash(c)
			if err != nil {
				return nil // Judging the case reports it.
			}
			parts = append(parts, hash, job.Problem.Scoring != nil, model.FullMark(job.Problem.Scoring, c.Group))
		}
		key := store.NewKey(parts...)
		if _, passed := s.Store.Get(store.Notes, key); len(cases) == 0 || passed {
			return nil
		}
		for _, c := range cases {
			c.EmptyOutput = true
			outcome, err := e.Grade(ctx, job, c)
			if err != nil {
				return nil // A checker that fails has accepted nothing, and may not fail next time.
			}
			if !job.GaveFullMarks(c, outcome) {
				s.Store.Put(store.Notes, key, nil)
				return nil
			}
		}
		return job.LaxCheckerError()
	})
	once, _ := s.testedCheckers.LoadOrStore(job.Problem.CustomChecker, test)
	return once.(func() error)()
}

// casesForEmptyOutput prefers the cases whose answer is not empty.
func casesForEmptyOutput(p *model.Problem) []model.Case {
	const tries, mostLookedAt = 3, 20
	var answered, others []model.Case
	for _, c := range p.Cases[:min(mostLookedAt, len(p.Cases))] {
		switch {
		case c.Unanswered || len(answered) == tries:
		case grade.HasAnswer(c):
			answered = append(answered, c)
		default:
			others = append(others, c)
		}
	}
	// The few cases that were selected may be just those whose answer is rightly empty.
	mayBeRight := p.OmittedCases > 0 && len(others) < tries
	if len(answered) > 0 || mayBeRight {
		return answered
	}
	return others[:min(tries, len(others))]
}

// demandScores makes a JE of each pass whose worth only a checker can give, and that got no score.
func demandScores(t *Task) {
	p := t.Problem
	// Where no program judges, a score can only be meant to count passes.
	hasJury := p.CustomChecker != nil || p.Interactor != nil
	if p.Scoring == nil || !hasJury {
		return
	}
	unbounded := map[string]bool{}
	for _, g := range p.Scoring.Groups {
		unbounded[g.Name] = g.Points == nil
	}
	for i := range t.Result.Cases {
		c := &t.Result.Cases[i]
		if c.Verdict == result.AC && !c.Unanswered && c.Mark.Unit == "" && unbounded[p.Cases[i].Group] {
			c.Verdict = result.JE
			c.Message = "the checker gave no score; have it give one in its convention's way"
			if group := p.Cases[i].Group; group != "" {
				c.Message += fmt.Sprintf(", or give the group %s `points`, which may be 0", group)
			}
		}
	}
}
