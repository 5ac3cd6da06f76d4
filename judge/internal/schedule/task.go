package schedule

import (
	"slices"

	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/model"
)

// A Task is one solution to judge on its problem's Cases.
type Task struct {
	Problem  *model.Problem
	Solution *model.Solution
	Limits   model.Limits  // with time factors
	Subset   bool          // the archive has more cases than Problem.Cases
	Result   *model.Result // to be filled in

	phase   phase
	stop    model.StopRule
	job     *grade.Job
	history *history
	order   []int // the cases still to hand out
	end     int   // the stop, as far as it is known
	running int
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

// maxDetailed bounds a report's size: evidence is kept only for a solution's
// first failures, in archive order.
const maxDetailed = 100

func (t *Task) keepsDetail(index int) bool {
	return len(t.detailed) < maxDetailed || index < t.detailed[maxDetailed-1]
}

// nextCase hands out a case that comes before the stop.
func (t *Task) nextCase() (int, bool) {
	for len(t.order) > 0 {
		index := t.order[0]
		if t.order = t.order[1:]; index < t.end {
			t.running++
			return index, true
		}
	}
	return 0, false
}

func (t *Task) record(index int, result model.CaseResult) {
	cases := t.Result.Cases
	result.Name = cases[index].Name
	cases[index] = result
	if result.Detail != nil {
		at, _ := slices.BinarySearch(t.detailed, index)
		if t.detailed = slices.Insert(t.detailed, at, index); len(t.detailed) > maxDetailed {
			cases[t.detailed[maxDetailed]].Detail = nil
			t.detailed = t.detailed[:maxDetailed]
		}
	}
	if t.stop.Counts(result.Verdict) {
		t.end = t.stop.End(cases)
	}
}

// exhausted reports whether every case before the stop has been judged.
func (t *Task) exhausted() bool {
	return t.running == 0 && !slices.ContainsFunc(t.order, func(index int) bool { return index < t.end }) &&
		!slices.ContainsFunc(t.Result.Cases[:t.end], func(c model.CaseResult) bool { return c.Verdict == "" })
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
