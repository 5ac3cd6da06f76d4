package store

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestKeysKeepPartsApart(t *testing.T) {
	seen := map[Key]int{}
	for i, key := range []Key{
		NewKey("ab", "c"), NewKey("a", "bc"), NewKey([]string{"a", "bc"}), NewKey([]string{"ab", "c"}),
		NewKey([]byte("ab"), "c"), NewKey(1), NewKey("1"),
	} {
		if first, clash := seen[key]; clash {
			t.Errorf("keys %d and %d are the same", first, i)
		}
		seen[key] = i
	}
}

func TestAKillDuringAnAppendLosesOnlyThatFrame(t *testing.T) {
	s := Open(t.TempDir(), DefaultLimit)
	key := NewKey("log")
	s.Append(Results, key, []byte("one"))
	s.Append(Results, key, []byte("two"))
	data, err := os.ReadFile(s.path(Results, key))
	if err != nil {
		t.Fatal(err)
	}
	const frame = frameHeader + 3
	for size := range len(data) + 1 {
		os.WriteFile(s.path(Results, key), data[:size], 0o600)
		if frames, whole := s.Frames(Results, key); len(frames) != size/frame || whole != (size%frame == 0) {
			t.Errorf("cut at %d: got %q, whole %v", size, frames, whole)
		}
	}
}

func TestTrimmingKeepsWhatWasUsedLast(t *testing.T) {
	const limit, entrySize = 1 << 20, 50 << 10
	s := Open(t.TempDir(), limit)
	for i := range 100 {
		s.Put(Builds, NewKey(i), make([]byte, entrySize))
		then := time.Now().Add(time.Duration(i-200) * time.Hour)
		os.Chtimes(s.path(Builds, NewKey(i)), then, then)
		if _, ok := s.Get(Builds, NewKey(0)); !ok {
			t.Fatalf("the entry in constant use was trimmed after %d others", i)
		}
		s.Trim()
		if _, size := s.Usage(Builds); size > limit {
			t.Fatalf("after %d entries the cache holds %d bytes", i, size)
		}
	}
	_, oldKept := s.Get(Builds, NewKey(1))
	if _, newKept := s.Get(Builds, NewKey(99)); oldKept || !newKept {
		t.Errorf("the oldest is kept: %v; the newest: %v", oldKept, newKept)
	}
}

func TestTrimmingRemovesAbandonedWrites(t *testing.T) {
	s := Open(t.TempDir(), DefaultLimit)
	s.Put(Builds, NewKey(1), nil)
	abandoned := filepath.Join(s.root, "builds", temporaryPrefix+"1")
	active := filepath.Join(s.root, "builds", temporaryPrefix+"2")
	os.WriteFile(abandoned, nil, 0o600)
	os.WriteFile(active, nil, 0o600)
	os.Chtimes(abandoned, time.Unix(1e9, 0), time.Unix(1e9, 0))
	s.Trim()
	_, abandonedErr := os.Stat(abandoned)
	if _, activeErr := os.Stat(active); abandonedErr == nil || activeErr != nil {
		t.Errorf("abandoned: %v; active: %v", abandonedErr, activeErr)
	}
}

func TestClearingSparesTheUsersFiles(t *testing.T) {
	dir := t.TempDir()
	own := filepath.Join(dir, "builds", "mine")
	os.MkdirAll(own, 0o700)
	s := Open(dir, DefaultLimit)
	s.Put(Builds, NewKey(1), []byte("x"))
	if err := s.Clear(); err != nil {
		t.Fatal(err)
	}
	_, kept := s.Get(Builds, NewKey(1))
	if _, err := os.Stat(own); err != nil || kept {
		t.Errorf("the user's folder: %v; the entry is kept: %v", err, kept)
	}
}
