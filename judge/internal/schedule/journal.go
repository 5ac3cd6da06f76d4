package schedule

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"slices"
	"sync"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/store"
)

// A Journal lets an interrupted run resume. Unlike a history it holds every measurement, and only until the run is
// complete.
type Journal struct {
	store   *store.Store
	key     store.Key
	resumes bool

	mu sync.Mutex
	// earlier stays encoded until it is asked for, which takes less memory.
	earlier map[model.Digest][]byte
	taken   int
}

// OpenJournal reads what an earlier run with this key left, unless afresh.
func OpenJournal(cache *store.Store, key store.Key, afresh bool) *Journal {
	j := &Journal{store: cache, key: key, earlier: map[model.Digest][]byte{}}
	if afresh {
		cache.Remove(store.Results, key)
	}
	frames, whole := cache.Frames(store.Results, key)
	if !whole {
		// Frames appended after a damaged one could never be read, so the entry is rewritten from its intact frames.
		cache.Remove(store.Results, key)
	}
	for _, frame := range frames {
		if !whole {
			cache.Append(store.Results, key, frame)
		}
		if len(frame) > sha256.Size {
			j.earlier[model.Digest(frame)] = slices.Clone(frame[sha256.Size:])
		}
	}
	j.resumes = len(j.earlier) > 0
	if !j.resumes {
		// Made now, so that the first two workers to append do not both make it.
		cache.Put(store.Results, key, nil)
	}
	return j
}

// Resumes reports whether an earlier run left anything.
func (j *Journal) Resumes() bool { return j.resumes }

func runKey(job store.Key, content model.Digest, name string, round int) model.Digest {
	return sha256.Sum256(slices.Concat(job[:], content[:], binary.AppendUvarint(nil, uint64(round)), []byte(name)))
}

func (j *Journal) add(key model.Digest, result model.CaseResult) {
	if encoded, err := json.Marshal(result); err == nil {
		j.store.Append(store.Results, j.key, append(key[:], encoded...))
	}
}

// take returns a result without a verdict if there is none.
func (j *Journal) take(key model.Digest) model.CaseResult {
	j.mu.Lock()
	defer j.mu.Unlock()
	var result model.CaseResult
	if json.Unmarshal(j.earlier[key], &result) != nil {
		return model.CaseResult{}
	}
	delete(j.earlier, key)
	j.taken++
	return result
}

// Close deletes the journal if the run is complete. It returns how many measurements were reused.
func (j *Journal) Close(complete bool) int {
	if complete {
		j.store.Remove(store.Results, j.key)
	}
	return j.taken
}
