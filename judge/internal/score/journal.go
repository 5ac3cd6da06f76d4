package score

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"sync"

	"github.com/gavel/gavel/judge/internal/store"
)

// A journal holds the outcome of each distinct sample until the run is complete. It is how an identical
// sample is judged once, and how a killed run resumes. A frame is a sample's key, and its outcome in JSON.
type journal struct {
	cache *store.Store
	key   store.Key
	log   *store.Log
	// The frames before earlierEnd were left by an earlier run. resumed counts the samples that were found among them.
	earlierEnd int64
	resumed    int

	mu sync.Mutex
	// offsets goes by the head of a key, to save memory. The frame has the whole key.
	offsets map[uint64]int64
}

func openJournal(cache *store.Store, key store.Key, afresh bool) *journal {
	if afresh {
		cache.Remove(store.Results, key)
	}
	j := &journal{cache: cache, key: key, offsets: map[uint64]int64{}}
	j.log = cache.OpenLog(store.Results, key, func(offset int64, frame []byte) {
		if len(frame) > len(key) {
			j.offsets[binary.BigEndian.Uint64(frame)] = offset
			j.earlierEnd = offset + 1
		}
	})
	return j
}

func (j *journal) add(key store.Key, o outcome) {
	encoded, _ := json.Marshal(o) // its numbers are finite, so this cannot fail
	if offset, ok := j.log.Append(append(key[:], encoded...)); ok {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.offsets[binary.BigEndian.Uint64(key[:])] = offset
	}
}

func (j *journal) find(key store.Key) (o outcome, found bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	offset, found := j.offsets[binary.BigEndian.Uint64(key[:])]
	if !found {
		return outcome{}, false
	}
	encoded, found := bytes.CutPrefix(j.log.Frame(offset), key[:])
	if !found || json.Unmarshal(encoded, &o) != nil {
		return outcome{}, false
	}
	if offset < j.earlierEnd {
		j.resumed++
	}
	return o, true
}

// close deletes the journal if the run is complete.
func (j *journal) close(complete bool) {
	j.log.Close()
	if complete {
		j.cache.Remove(store.Results, j.key)
	}
}
