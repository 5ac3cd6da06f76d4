// Package stress looks for an input on which a solution fails, and shrinks it.
// What it finds depends on the seed, and not on the number of jobs.
package stress

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"sync"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/app/trial"
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// Options bound a search.
type Options struct {
	Seed       int64
	Count      int           // 0 for no bound
	For        time.Duration // 0 for no bound
	Size       int           // the largest
	ShrinkFor  time.Duration
	TimeFactor float64
	// OnProgress is never called concurrently.
	OnProgress func(*model.Search)
	// Show gets the outcome before a crash is looked into. OnEvent gets the later events.
	Show    func(*model.Search)
	OnEvent func(result.Event)
}

type searcher struct {
	Options
	runner *trial.Runner
	jobs   int

	mu     sync.Mutex
	search model.Search
}

// A failure is an input on which the solution fails.
type failure struct {
	input []byte
	trial *model.Trial
}

// Run tests a problem's first solution. It returns how far it got even with an error, or if ctx ends.
func Run(ctx context.Context, e *engine.Engine, problem *model.Problem, o Options) (*model.Search, error) {
	if problem.Kind.Name == model.TestKind {
		return nil, fmt.Errorf("%s is a test program, which takes no input to generate; judge it with `gavel run`", problem.Name)
	}
	if problem.Generator == nil {
		return nil, fmt.Errorf("%s has no generator; name one with --generator FILE, or with `generator:` in the manifest", problem.Name)
	}
	runner, err := trial.Build(ctx, e, problem, o.TimeFactor)
	if err != nil {
		return nil, err
	}
	defer runner.Close()
	search := &model.Search{Failure: runner.CompileError()}
	if search.Failure == nil {
		h := &searcher{Options: o, runner: runner, jobs: e.Jobs(problem.Limits.Memory), search: model.Search{Seed: o.Seed}}
		search, err = h.findAndShrink(ctx)
	}
	if search.Failure != nil || err == nil {
		o.Show(search)
	}
	runner.Finish(ctx, search.Failure, search.Original, o.OnEvent)
	return search, err
}

func (h *searcher) findAndShrink(ctx context.Context) (*model.Search, error) {
	found, err := h.find(ctx)
	if found == nil {
		return &h.search, err
	}
	h.search.Original = found.trial
	foundAt := time.Now()
	err = h.shrink(ctx, found)
	if err == nil && !h.isRepeatable(ctx, found.input, foundAt) && ctx.Err() == nil {
		h.search.Notes = append(h.search.Notes, fmt.Sprintf("the generator does not make the same input again from seed %d, "+
			"so the command below may not find this failure; "+
			"seed it with its first argument and nothing else, or keep the failure with --save", h.search.FoundSeed))
	}
	return &h.search, err
}

func (h *searcher) update(change func(*model.Search)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change(&h.search)
	h.OnProgress(&h.search)
}

func (h *searcher) find(ctx context.Context) (*failure, error) {
	start := time.Now()
	distinct := map[uint64]bool{}
	hashing := maphash.MakeSeed()
	found, position, err := h.first(ctx, func(yield func(attempt) bool) {
		hasTime := func(i int) bool { return h.For == 0 || i == 0 || time.Since(start) < h.For }
		isInCount := func(i int) bool { return h.Count == 0 || i < h.Count }
		for i := 0; isInCount(i) && hasTime(i); i++ {
			seed := h.Seed + int64(i)
			size := sizeAt(i, h.Size)
			if !yield(func(ctx context.Context) (*failure, error) {
				input, err := h.generateValid(ctx, seed, size)
				if err != nil {
					return nil, err
				}
				t, err := h.runner.Judge(ctx, input)
				if err != nil {
					return nil, err
				}
				h.update(func(s *model.Search) {
					distinct[maphash.Bytes(hashing, input)] = true
					s.Tried++
					s.Distinct = len(distinct)
					s.Size = max(s.Size, size)
					s.Elapsed = time.Since(start)
				})
				if t.Result.Verdict == result.AC {
					return nil, nil
				}
				return &failure{input, t}, nil
			}) {
				return
			}
		}
	})
	seed := h.Seed + int64(position)
	size := sizeAt(position, h.Size)
	if fault, ok := errors.AsType[*trial.Fault](err); ok && fault.TooSlow && size > 1 {
		return nil, fmt.Errorf("on seed %d, size %d, %w; the %s before it passed; keep inputs within its reach, as with --size %d",
			seed, size, err, text.Count(position, "input"), max(1, size*3/4))
	} else if err != nil {
		return nil, fmt.Errorf("on seed %d, size %d, %w", seed, size, err)
	}
	if found != nil {
		h.search.Tried = position + 1
		h.search.Size = size
		h.search.FoundSeed = seed
		h.search.FoundBytes = len(h.runner.AsText(found.input))
	}
	return found, nil
}

func (h *searcher) generateValid(ctx context.Context, seed int64, size int) ([]byte, error) {
	input, err := h.runner.Generate(ctx, seed, size)
	if err != nil {
		return nil, err
	}
	if objection, err := h.runner.Validate(ctx, input); err != nil {
		return nil, err
	} else if objection != "" {
		return nil, fmt.Errorf("the generator made %q, but %s; mend one of the two", text.Clip(string(h.runner.AsText(input)), 80), objection)
	}
	return input, nil
}

// isRepeatable reports whether the generator makes the failing input again from its seed.
func (h *searcher) isRepeatable(ctx context.Context, input []byte, foundAt time.Time) bool {
	gives := func(seed int64) bool {
		again, err := h.runner.Generate(ctx, seed, h.search.Size)
		return err == nil && bytes.Equal(again, input)
	}
	// One that ignores its seed may take the time in seconds, which must be let pass.
	if gives(h.search.FoundSeed + 1) {
		const tick = 20 * time.Millisecond // by which time() may lag
		select {
		case <-ctx.Done():
		case <-time.After(time.Until(foundAt.Truncate(time.Second).Add(time.Second + tick))):
		}
	}
	return gives(h.search.FoundSeed)
}

// sizeAt climbs to the largest size, a few inputs at each, and then again and
// again: most faults show on a small input, but a rare one needs many tries.
func sizeAt(position, largest int) int {
	const inputsAtASize = 10
	sizes := ladder(largest)
	return sizes[position/inputsAtASize%len(sizes)]
}

// ladder has every small size, and then steps of about a tenth.
func ladder(largest int) []int {
	var sizes []int
	for size := 1; size < largest; size += 1 + size/10 {
		sizes = append(sizes, size)
	}
	return append(sizes, largest)
}
