package stress

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"sync"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/app/trial"
	"github.com/gavel/gavel/judge/internal/model"
)

// A reduction offers inputs that are simpler than one, the boldest first. Each
// is shorter, or as long with plainer values, so shrinking comes to an end.
type reduction func(input []byte) iter.Seq[[]byte]

type shrinker struct {
	*searcher
	best  *failure
	start time.Time
	// dismissed holds the digests of inputs that were tried in vain.
	dismissed sync.Map
	noteFault sync.Once
}

func (h *searcher) shrink(ctx context.Context, found *failure) error {
	s := &shrinker{searcher: h, start: time.Now()}
	s.keep(found)
	deadline := s.start.Add(h.ShrinkFor)
	budget := h.ShrinkFor
	if _, hasTests := readBatch(found.input); hasTests || h.runner.Validates() {
		budget /= 4
	}
	err := s.regenerate(ctx, s.start.Add(budget))
	generated := s.best
	if err == nil {
		err = s.dropTests(ctx, deadline)
	}
	if err == nil && h.runner.Validates() {
		err = s.reduce(ctx, deadline)
	}
	h.search.Shrinking = time.Since(s.start)
	switch {
	case ctx.Err() != nil:
	case !h.runner.Validates() && s.best != generated:
		h.search.Notes = append(h.search.Notes, "the first line was taken for a count of tests, and whole tests were dropped; "+
			"with a validator, what is left could be cut down further")
	case !h.runner.Validates():
		h.search.Notes = append(h.search.Notes, "only the generator's own inputs were tried; "+
			"with a validator, this one could be cut down further")
	case h.search.Shrinking >= h.ShrinkFor:
		h.search.Notes = append(h.search.Notes,
			fmt.Sprintf("shrinking was stopped after %s; --shrink-for gives it longer", model.FormatDuration(h.ShrinkFor)))
	}
	return err
}

func (s *shrinker) keep(f *failure) {
	s.update(func(search *model.Search) {
		if s.best != nil {
			search.Steps++
		}
		s.best = f
		search.Failure = f.trial
		search.Bytes = len(s.runner.AsText(f.input))
	})
}

// regenerate looks for a shorter failure among further inputs of the generator's.
func (s *shrinker) regenerate(ctx context.Context, deadline time.Time) error {
	seeds := 1000
	if s.runner.Validates() {
		seeds = 200
	}
	sizes := ladder(s.search.Size)
	sizes = sizes[max(0, len(sizes)-10):] // far smaller ones have not failed, and hardly will
	for done := 0; ; {
		f, position, err := s.first(ctx, func(yield func(attempt) bool) {
			for i := done; i < seeds && time.Now().Before(deadline) && yield(func(ctx context.Context) (*failure, error) {
				input, err := s.runner.Generate(ctx, s.search.FoundSeed+1+int64(i), sizes[i*len(sizes)/seeds])
				if err != nil || len(input) >= len(s.best.input) {
					return nil, s.passOver(err)
				}
				return s.try(ctx, input)
			}); i++ {
			}
		})
		if f == nil {
			return err
		}
		s.keep(f)
		done += position + 1
	}
}

// reduce applies each reduction for as long as it helps, until none does.
func (s *shrinker) reduce(ctx context.Context, deadline time.Time) error {
	reductions := textReductions
	if k := s.runner.Problem().Kind; k.Name == model.ClassKind {
		reductions = valueReductions(&k.Signature)
	}
	for before := (*failure)(nil); before != s.best; {
		before = s.best
		for _, reduction := range reductions {
			// After a step, the offers that came before it are likely to fail again.
			for passed := 0; ; {
				f, position, err := s.first(ctx, func(yield func(attempt) bool) {
					skip := passed
					for input := range reduction(s.best.input) {
						skip--
						if !time.Now().Before(deadline) {
							return
						}
						if skip < 0 && !yield(func(ctx context.Context) (*failure, error) { return s.try(ctx, input) }) {
							return
						}
					}
				})
				if err != nil {
					return err
				}
				if f == nil {
					break
				}
				s.keep(f)
				passed += position
			}
		}
	}
	return nil
}

// try accepts an input that is valid, and fails as the best so far does.
func (s *shrinker) try(ctx context.Context, input []byte) (f *failure, err error) {
	digest := sha256.Sum256(input)
	if _, again := s.dismissed.Load(digest); again || bytes.Equal(input, s.best.input) {
		return nil, nil
	}
	defer func() {
		if f == nil && ctx.Err() == nil {
			s.dismissed.Store(digest, nil)
		}
	}()
	// A validator that crashes on a mangled input has not accepted it.
	objection, err := s.runner.Validate(ctx, input)
	if _, crashed := errors.AsType[*trial.Fault](err); crashed {
		return nil, nil
	}
	if err != nil || objection != "" {
		return nil, err
	}
	t, err := s.runner.Judge(ctx, input)
	if err != nil || !failsAlike(t.Result, s.best.trial.Result) {
		return nil, s.passOver(err)
	}
	return &failure{input, t}, nil
}

// passOver makes a note of another program's fault, which must not cost the failure in hand.
func (s *shrinker) passOver(err error) error {
	if _, ok := errors.AsType[*trial.Fault](err); !ok {
		return err
	}
	s.noteFault.Do(func() {
		s.update(func(search *model.Search) {
			search.Notes = append(search.Notes, "on an input that was tried while shrinking, "+err.Error())
		})
	})
	return nil
}

// failsAlike refuses a borderline time, towards which a TLE would otherwise shrink.
func failsAlike(a, b result.CaseResult) bool {
	if a.Verdict != result.RE || b.Verdict != result.RE {
		return a.Verdict == b.Verdict && !a.Borderline
	}
	return a.Signal == b.Signal && a.ExitCode == b.ExitCode && model.LineOf(a.Detail.Crash) == model.LineOf(b.Detail.Crash)
}

// An attempt finds a failure, or nil.
type attempt func(context.Context) (*failure, error)

// first makes attempts in parallel, but returns what making them in order would:
// the earliest failure or error, and its position. If ctx ends, it returns the
// earliest that is known.
func (h *searcher) first(ctx context.Context, attempts iter.Seq[attempt]) (found *failure, position int, err error) {
	next, stop := iter.Pull(attempts)
	defer stop()
	var mu sync.Mutex
	var group sync.WaitGroup
	taken := 0
	running := map[int]context.CancelFunc{}
	for range h.jobs {
		group.Go(func() {
			mu.Lock()
			defer mu.Unlock()
			for found == nil && err == nil && ctx.Err() == nil {
				try, ok := next()
				if !ok {
					return
				}
				own, cancel := context.WithCancel(ctx)
				at := taken
				taken++
				running[at] = cancel
				mu.Unlock()
				f, fault := try(own)
				mu.Lock()
				endsSearch := f != nil || fault != nil
				if own.Err() == nil && endsSearch {
					found = f
					position = at
					err = fault
					for later, cancel := range running {
						if later > at {
							cancel()
						}
					}
				}
				cancel()
				delete(running, at)
			}
		})
	}
	group.Wait()
	return found, position, err
}
