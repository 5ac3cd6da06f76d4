package schedule

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/gob"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
)

// CaseHash identifies a case by its content, and any arguments that it gives the checker.
func CaseHash(c model.Case) (model.Digest, error) {
	input, err := c.Input.Digest()
	if err != nil {
		return input, err
	}
	var answer model.Digest // which no content has
	if c.Answer != nil {
		answer, err = c.Answer.Digest()
	}
	both := append(input[:], answer[:]...)
	if c.Unanswered {
		both = append(both, 1)
	}
	for _, arg := range c.CheckerArgs {
		both = append(append(both, arg...), 0)
	}
	return sha256.Sum256(both), err
}

// A history holds the results of earlier runs of one program with the same limits and checker. It is a log of results
// by case hash, in which later entries win.
type history struct {
	store       *store.Store
	key         store.Key
	failuresKey store.Key
	failures    string
	known       map[model.Digest]result.CaseResult // does not change during the run
	task        *Task

	mu      sync.Mutex
	pending []entry
	flushed time.Time
	changed string // a file behind the key that has been edited, after which nothing is stored
}

// An entry is one result in a history. One without a verdict cancels an earlier entry.
type entry struct {
	Hash   []byte
	Result result.CaseResult
}

// Results are written in batches, but soon enough for a killed run to resume.
const flushPeriod = 500 * time.Millisecond

func openHistory(config *Config, t *Task) *history {
	h := &history{
		store:       config.Store,
		key:         t.identity,
		failuresKey: store.NewKey("failures", t.Problem.Project.Dir, t.Problem.Name, t.Solution.Name),
		known:       map[model.Digest]result.CaseResult{},
		task:        t,
		flushed:     time.Now(),
	}
	frames, whole := h.store.Frames(store.Results, h.key)
	count := 0
	for _, frame := range frames {
		var batch []entry
		whole = gob.NewDecoder(bytes.NewReader(frame)).Decode(&batch) == nil && whole
		for _, e := range batch {
			count++
			if len(e.Hash) == len(model.Digest{}) {
				model.RestoreEmptyLists(&e.Result)
				h.known[model.Digest(e.Hash)] = e.Result
			}
		}
	}
	if !whole {
		// The damaged entries may have cancelled some of the intact ones, so none can be trusted.
		clear(h.known)
	}
	if !whole || count > 3*len(h.known) {
		h.compact()
	}
	return h
}

func (h *history) compact() {
	var all []entry
	for hash, result := range h.known {
		all = append(all, entry{hash[:], result})
	}
	h.store.Put(store.Results, h.key, encode(all))
}

func encode(batch []entry) []byte {
	var b bytes.Buffer
	gob.NewEncoder(&b).Encode(batch) // plain data into memory cannot fail
	return b.Bytes()
}

func (h *history) add(hash model.Digest, outcome grade.Outcome) {
	c := outcome.CaseResult
	c.Runs = nil
	earlier := h.known[hash]
	c.Instructions = cmp.Or(c.Instructions, earlier.Instructions)
	disagrees := !outcome.Uncacheable && earlier.Verdict != "" && earlier.Verdict != c.Verdict
	switch {
	case earlier.Unstable || c.Unstable || disagrees:
		// Once two runs have disagreed, no later one can be relied on either.
		c = result.CaseResult{Unstable: true}
	case outcome.Uncacheable:
		c = result.CaseResult{}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.pending = append(h.pending, entry{hash[:], c})
	if time.Since(h.flushed) > flushPeriod {
		h.flush()
	}
}

// flush checks the files behind the key once for a whole batch, since a granted tree may be large.
func (h *history) flush() {
	if len(h.pending) > 0 && h.changed == "" {
		h.changed = h.task.job.Changed()
	}
	if len(h.pending) > 0 && h.changed == "" {
		h.store.Append(store.Results, h.key, encode(h.pending))
	}
	h.pending = h.pending[:0]
	h.flushed = time.Now()
}

// lastFailures names the cases that this solution, in any version, failed last.
func (h *history) lastFailures() []string {
	note, _ := h.store.Get(store.Notes, h.failuresKey)
	h.failures = string(note)
	return strings.Split(h.failures, "\n")
}

func (h *history) close(results []result.CaseResult) {
	h.flush()
	const most = 20
	failed := strings.Split(h.failures, "\n")
	var now []string
	for _, c := range results {
		if model.Failed(c.Verdict) && len(now) < most {
			now = append(now, c.Name)
		}
		if c.Verdict != result.SKIP {
			failed = slices.DeleteFunc(failed, func(name string) bool { return name == c.Name || name == "" })
		}
	}
	// Those that did not run this time are still worth trying early.
	now = append(now, failed...)
	if note := strings.Join(now[:min(most, len(now))], "\n"); note != h.failures {
		h.store.Put(store.Notes, h.failuresKey, []byte(note))
	}
}
