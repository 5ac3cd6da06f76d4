package build

import (
	"context"
	"errors"
	"sync"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/store"
)

// A Host is the machine that builds, and what has been found out about its
// toolchains. It is safe for concurrent use, and serves any number of projects.
type Host struct {
	Store    *store.Store
	Work     *sandbox.Workspace
	Features sandbox.Features
	Machine  model.Machine

	tools         memo[toolKey, *tool]
	toolchains    memo[store.Key, *toolchain]
	classArchives memo[store.Key, string]
	dueHeaders    sync.Map // of *header to the function that makes it
	spareGoCache  memo[string, string]
	headers       memo[store.Key, *header]
}

// A toolKey has the project's folder, since a version manager chooses by it.
type toolKey struct{ name, project string }

// A Builder builds the programs of one project. Without a Host, it can only list their files and look for tools.
type Builder struct {
	*Host
	Project *model.Project
}

// memoSize is far more than the toolchains of one machine, and only bounds a process that sees many projects.
const memoSize = 256

// A memo works each value out once, however many goroutines ask.
type memo[K comparable, V any] struct {
	mu      sync.Mutex
	entries map[K]*memoEntry[V]
}

type memoEntry[V any] struct{ get func() (V, error) }

func (m *memo[K, V]) entry(key K, find func() (V, error)) (entry *memoEntry[V], known bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if entry, known := m.entries[key]; known {
		return entry, true
	}
	if m.entries == nil || len(m.entries) >= memoSize {
		m.entries = map[K]*memoEntry[V]{}
	}
	m.entries[key] = &memoEntry[V]{sync.OnceValues(find)}
	return m.entries[key], false
}

func (m *memo[K, V]) drop(key K, entry *memoEntry[V]) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.entries[key] == entry {
		delete(m.entries, key)
	}
}

func (m *memo[K, V]) get(key K, find func() (V, error)) (V, error) {
	return m.current(key, func(V) bool { return false }, find)
}

// current returns the value for a key. It works that out anew if an earlier
// caller failed, perhaps by being cancelled, or if the value is out of date.
func (m *memo[K, V]) current(key K, outdated func(V) bool, find func() (V, error)) (V, error) {
	for tries := 0; ; tries++ {
		entry, known := m.entry(key, find)
		value, err := entry.get()
		cancelled := errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
		if !known || tries > 0 && !cancelled || err == nil && !outdated(value) {
			return value, err
		}
		m.drop(key, entry)
	}
}
