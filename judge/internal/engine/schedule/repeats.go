package schedule

import (
	"slices"
	"sync"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/grade"
)

// repeats gathers the rounds of the cases that have some still to come.
type repeats struct {
	mu      sync.Mutex
	pending map[int]*tally
}

type tally struct {
	kept      grade.Outcome
	keptRound int
	runs      [][]result.Run // by round
	done      int
	// Each of these is set if it was true of any round.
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
		t = &tally{kept: o, keptRound: round, runs: make([][]result.Run, rounds)}
		r.pending[index] = t
	}
	t.runs[round] = o.Runs
	if o.Runs == nil {
		t.runs[round] = []result.Run{runOf(o)}
	}
	t.uncacheable = t.uncacheable || o.Uncacheable
	t.unstable = t.unstable || o.Verdict != t.kept.Verdict
	t.fresh = t.fresh || !o.Cached
	if t.isReplacedBy(o, round) {
		t.kept = o
		t.keptRound = round
	}
	t.done++
	if t.done < rounds {
		return grade.Outcome{}
	}
	delete(r.pending, index)
	o = t.kept
	if o.Verdict != result.JE {
		o.Runs = slices.Concat(t.runs...)
		o.Uncacheable = t.uncacheable
		o.Unstable = t.unstable
		o.Cached = !t.fresh
	}
	return o
}

// isReplacedBy reports whether o should replace the kept outcome. A JE is preferred, then the first failure, then the
// slowest pass.
func (t *tally) isReplacedBy(o grade.Outcome, round int) bool {
	switch kept := t.kept; {
	case kept.Verdict == result.JE || o.Verdict == result.JE:
		return kept.Verdict != result.JE
	case kept.Verdict == result.AC:
		return o.Verdict != result.AC || o.CPUMS > kept.CPUMS
	}
	return o.Verdict != result.AC && round < t.keptRound
}
