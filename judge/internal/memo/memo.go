// Package memo remembers values that are slow to work out.
package memo

import (
	"context"
	"errors"
	"sync"
)

// maxSize is far more than the toolchains of one machine, and only bounds a process that sees many projects.
const maxSize = 256

// A Map works each value out once, however many goroutines ask.
type Map[K comparable, V any] struct {
	mu      sync.Mutex
	entries map[K]*memoEntry[V]
}

type memoEntry[V any] struct{ get func() (V, error) }

func (m *Map[K, V]) entry(key K, find func() (V, error)) (entry *memoEntry[V], known bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if entry, known := m.entries[key]; known {
		return entry, true
	}
	if m.entries == nil || len(m.entries) >= maxSize {
		m.entries = map[K]*memoEntry[V]{}
	}
	m.entries[key] = &memoEntry[V]{sync.OnceValues(find)}
	return m.entries[key], false
}

func (m *Map[K, V]) drop(key K, entry *memoEntry[V]) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.entries[key] == entry {
		delete(m.entries, key)
	}
}

// Get returns the value for a key, and calls find if there is none yet.
func (m *Map[K, V]) Get(key K, find func() (V, error)) (V, error) {
	return m.Current(key, func(V) bool { return false }, find)
}

// Current returns the value for a key. It works that out anew if an earlier
// caller failed, perhaps by being cancelled, or if the value is out of date.
func (m *Map[K, V]) Current(key K, outdated func(V) bool, find func() (V, error)) (V, error) {
	for tries := 0; ; tries++ {
		entry, known := m.entry(key, find)
		value, err := entry.get()
		cancelled := errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
		isFresh := !known
		wasRetried := tries > 0 && !cancelled
		isCurrent := known && !wasRetried && err == nil && !outdated(value)
		if isFresh || wasRetried || isCurrent {
			return value, err
		}
		m.drop(key, entry)
	}
}
