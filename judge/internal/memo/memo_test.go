package memo

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

// counter returns a function that gives 1, then 2, and so on.
func counter() func() (int64, error) {
	var calls atomic.Int64
	return func() (int64, error) { return calls.Add(1), nil }
}

func TestAValueIsWorkedOutOnce(t *testing.T) {
	t.Parallel()
	var m Map[string, int64]
	next := counter()
	var callers sync.WaitGroup
	for range 20 {
		callers.Go(func() {
			if got, err := m.Get("a", next); got != 1 || err != nil {
				t.Errorf("got %d, %v; want 1", got, err)
			}
		})
	}
	callers.Wait()
	if got, _ := m.Get("b", next); got != 2 {
		t.Errorf("another key has %d, want 2", got)
	}
}

func TestAFailureIsNotRemembered(t *testing.T) {
	t.Parallel()
	var m Map[string, int64]
	broken := errors.New("broken")
	for range 2 {
		if _, err := m.Get("a", func() (int64, error) { return 0, broken }); err != broken {
			t.Errorf("got %v, want the failure", err)
		}
	}
	if got, err := m.Get("a", counter()); got != 1 || err != nil {
		t.Errorf("got %d, %v; want 1", got, err)
	}
}

func TestOneCallersCancellationFailsNoOther(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var m Map[string, int64]
		cancelled := make(chan struct{})
		var callers sync.WaitGroup
		callers.Go(func() {
			_, err := m.Get("a", func() (int64, error) {
				<-cancelled
				return 0, context.Canceled
			})
			if err != context.Canceled {
				t.Errorf("the cancelled caller got %v", err)
			}
		})
		synctest.Wait()
		next := counter()
		for range 5 {
			callers.Go(func() {
				if got, err := m.Get("a", next); got != 1 || err != nil {
					t.Errorf("got %d, %v; want 1", got, err)
				}
			})
		}
		close(cancelled)
		callers.Wait()
	})
}

func TestAnOutdatedValueIsReplaced(t *testing.T) {
	t.Parallel()
	var m Map[string, int64]
	next := counter()
	for i, step := range []struct {
		outdated bool
		want     int64
	}{{true, 1}, {false, 1}, {true, 2}, {false, 2}} {
		if got, _ := m.Current("a", func(int64) bool { return step.outdated }, next); got != step.want {
			t.Errorf("call %d gave %d, want %d", i, got, step.want)
		}
	}
}

func TestAMapIsBounded(t *testing.T) {
	t.Parallel()
	var m Map[int, int64]
	next := counter()
	for key := range maxSize {
		m.Get(key, next)
	}
	if got, _ := m.Get(0, next); got != 1 {
		t.Errorf("a full map gave %d for its first key, want 1", got)
	}
	m.Get(maxSize, next)
	if len(m.entries) > maxSize {
		t.Errorf("it holds %d values", len(m.entries))
	}
}
