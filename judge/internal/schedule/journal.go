package schedule

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/store"
)

// OpenJournal opens what lets an interrupted run resume. Unlike a history it holds every measurement, and only until the
// run is complete.
func OpenJournal(cache *store.Store, key store.Key, afresh bool) *store.Journal {
	return cache.OpenJournal(key, afresh)
}

// runKey names one measurement in a journal.
func runKey(job store.Key, content model.Digest, name string, round int) store.Key {
	return sha256.Sum256(slices.Concat(job[:], content[:], binary.AppendUvarint(nil, uint64(round)), []byte(name)))
}
