package schedule

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/store"
)

// runKey names one measurement in a journal.
func runKey(job store.Key, content model.Digest, name string, round int) store.Key {
	return sha256.Sum256(slices.Concat(job[:], content[:], binary.AppendUvarint(nil, uint64(round)), []byte(name)))
}
