package store

import (
	"os"
	"slices"
	"testing"
)

func TestLogKeepsOnlyItsOwnIntactFrames(t *testing.T) {
	s := Open(t.TempDir(), DefaultLimit)
	key := NewKey("log")
	reopen := func(key Key, added ...string) (found []string) {
		log := s.OpenLog(Results, key, func(_ int64, frame []byte) { found = append(found, string(frame)) })
		defer log.Close()
		for _, frame := range added {
			if offset, ok := log.Append([]byte(frame)); !ok || string(log.Frame(offset)) != frame {
				t.Fatalf("%q cannot be read back", frame)
			}
		}
		return found
	}
	reopen(key, "one", "two")
	whole, err := os.ReadFile(s.path(Results, key))
	if err != nil {
		t.Fatal(err)
	}
	for at := len(whole) / 2; at < len(whole); at++ {
		flipped := slices.Clone(whole)
		flipped[at] ^= 0x80
		for _, damaged := range [][]byte{whole[:at], flipped} {
			os.WriteFile(s.path(Results, key), damaged, 0o600)
			reopen(key, "three")
			if got := reopen(key); !slices.Equal(got, []string{"one", "three"}) {
				t.Errorf("after damage at byte %d, the log has %q", at, got)
			}
		}
	}
	other := NewKey("other")
	os.WriteFile(s.path(Results, other), whole, 0o600)
	if got := reopen(other); got != nil {
		t.Errorf("another log's frames were read: %q", got)
	}
	s = &Store{}
	reopen(key, "without a cache")
}
