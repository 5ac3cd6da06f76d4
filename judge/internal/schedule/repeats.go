package schedule

import (
	"slices"
	"sync"

	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/model"
)

// repeats gathers the rounds of the cases that have some still to come.
type repeats struct {
	mu      sync.Mutex
	pending map[int]*tally
}

type tally struct {
	kept      grade.Outcome
	keptRound int
	runs      [][]model.Run // by round
	done      int
	// These are true of some round.
	uncacheable, unstable, fresh bool
}

// add returns the case's outcome with its last round, and until then the zero Outcome.
func (r *repeats) add(index, round, rounds int, o grade.Outcome) grade.Outcome {
	if rounds == 1 {
		return o
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.pending == nil {
		r.pending = map[int]*tally{}
	}
	t := r.pending[index]
	if t == nil {
		t = &tally{kept: o, keptRound: round, runs: make([][]model.Run, rounds)}
		r.pending[index] = t
	}
	if t.runs[round] = o.Runs; o.Runs == nil {
		t.runs[round] = []model.Run{runOf(o)}
	}
	t.uncacheable, t.unstable, t.fresh = t.uncacheable || o.Uncacheable, t.unstable || o.Verdict != t.kept.Verdict, t.fresh || !o.Cached
	if t.yieldsTo(o, round) {
		t.kept, t.keptRound = o, round
	}
	if t.done++; t.done < rounds {
		return grade.Outcome{}
	}
	delete(r.pending, index)
	if o = t.kept; o.Verdict != model.JE {
		o.Runs, o.Uncacheable, o.Unstable, o.Cached = slices.Concat(t.runs...), t.uncacheable, t.unstable, !t.fresh
	}
	return o
}

// yieldsTo lets the judge's own failure stand; or else the first failure; or else the slowest pass.
func (t *tally) yieldsTo(o grade.Outcome, round int) bool {
	switch kept := t.kept; {
	case kept.Verdict == model.JE || o.Verdict == model.JE:
		return kept.Verdict != model.JE
	case kept.Verdict == model.AC:
		return o.Verdict != model.AC || o.CPUMS > kept.CPUMS
	}
	return o.Verdict != model.AC && round < t.keptRound
}
