package remote

import (
	"runtime"
	"sync"
	"weak"
)

// A weakMap holds a value for as long as something else holds its key, so a long run does not keep all that it
// has judged. A value must not refer to its key. It is safe for concurrent use.
type weakMap[K, V any] struct{ entries sync.Map }

// get returns the key's value. If there is none, it stores fresh.
func (m *weakMap[K, V]) get(key *K, fresh V) V {
	pointer := weak.Make(key)
	value, known := m.entries.LoadOrStore(pointer, fresh)
	if !known {
		runtime.AddCleanup(key, func(pointer weak.Pointer[K]) { m.entries.Delete(pointer) }, pointer)
	}
	return value.(V)
}
