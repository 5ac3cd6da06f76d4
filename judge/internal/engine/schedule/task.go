package schedule

import (
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
)

// A Task is one solution to judge on its problem's Cases.
type Task struct {
	Problem  *model.Problem
	Solution *model.Solution
	Limits   model.Limits   // with time factors
	Result   *result.Result // to be filled in
	// MoreDetailed is how many failures keep their evidence, beyond model.MaxDetailed.
	MoreDetailed int
	// Unproven is filled in with that of the cases that were run.
	Unproven []string

	phase    phase
	stop     result.StopRule
	request  build.Request
	job      *grade.Job
	counting *grade.Job     // nil unless its instructions are counted
	rejected *build.Program // a build that failed the check which the first one had put off
	identity store.Key      // of all that can change a case's result
	history  *history       // nil if the run keeps a journal
	order    []int          // of the cases
	rounds   int
	byRound  bool // every case runs once before any runs again
	next     int  // how many runs have been handed out or passed over
	end      int  // the stop, as far as it is known
	running  int
	repeats  repeats
	// detailed holds, in order, the failed cases that keep their evidence.
	detailed []int
}

type phase int

const (
	unbuilt phase = iota
	building
	judging
	judged
)

func (t *Task) maxDetailed() int { return model.MaxDetailed + t.MoreDetailed }

func (t *Task) keepsDetail(index int) bool {
	return len(t.detailed) < t.maxDetailed() || index < t.detailed[t.maxDetailed()-1]
}

func (t *Task) upcoming() (index, round int) {
	if t.byRound {
		return t.order[t.next%len(t.order)], t.next / len(t.order)
	}
	return t.order[t.next/t.rounds], t.next % t.rounds
}

// hasWork reports whether a case before the stop is still to be handed out.
func (t *Task) hasWork() bool {
	for ; t.next < len(t.order)*t.rounds; t.next++ {
		if index, _ := t.upcoming(); index < t.end {
			return true
		}
	}
	return false
}

// take hands out the next run. Call it only after hasWork has returned true.
func (t *Task) take() (index, round int) {
	index, round = t.upcoming()
	t.next++
	t.running++
	return index, round
}

func (t *Task) record(index int, c result.CaseResult) {
	cases := t.Result.Cases
	c.Name = cases[index].Name
	cases[index] = c
	if c.Detail != nil {
		at, _ := slices.BinarySearch(t.detailed, index)
		t.detailed = slices.Insert(t.detailed, at, index)
		if len(t.detailed) > t.maxDetailed() {
			cases[t.detailed[t.maxDetailed()]].Detail = nil
			t.detailed = t.detailed[:t.maxDetailed()]
		}
	}
	if model.MayStop(t.stop, t.Result, c.Verdict) {
		t.end = model.BeforeStop(t.stop, t.Result)
	}
}

// exhausted reports whether every case before the stop has been judged.
func (t *Task) exhausted() bool {
	return t.running == 0 && !t.hasWork() &&
		!slices.ContainsFunc(t.Result.Cases[:t.end], func(c result.CaseResult) bool { return c.Verdict == "" })
}

// failingFirst orders cases so that those which failed last time come first.
func failingFirst(cases []model.Case, failed []string) []int {
	var first []int
	rest := make([]int, 0, len(cases))
	for i, c := range cases {
		if slices.Contains(failed, c.Name) {
			first = append(first, i)
		} else {
			rest = append(rest, i)
		}
	}
	return append(first, rest...)
}

// reject replaces all that was judged by the CE of a build.
func (t *Task) reject(failed *build.Program) {
	model.Withdraw(t.Result, failed.Failure)
	r := t.Result
	r.Verdict = result.CE
	r.Reason = failed.Reason
	r.CompilerOutput = failed.Output
	r.AsExpected = slices.Contains(r.Expect, result.CE)
}
