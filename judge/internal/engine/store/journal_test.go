package store

import (
	"os"
	"slices"
	"testing"
)

func TestJournalKeepsOnlyItsOwnIntactFrames(t *testing.T) {
	s := Open(t.TempDir(), DefaultLimit)
	key := NewKey("journal")
	reopen := func(key Key, added ...string) (found []string) {
		j := s.OpenJournal(key, false)
		defer j.Close(false)
		var result string
		for _, name := range []string{"one", "two", "three"} {
			if j.Find(NewKey(name), &result) {
				found = append(found, result)
			}
		}
		for _, name := range added {
			j.Add(NewKey(name), name)
			if !j.Find(NewKey(name), &result) || result != name {
				t.Fatalf("%q cannot be read back", name)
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
				t.Errorf("after damage at byte %d, the journal has %q", at, got)
			}
		}
	}
	other := NewKey("other")
	os.WriteFile(s.path(Results, other), whole, 0o600)
	if got := reopen(other); got != nil {
		t.Errorf("another journal's frames were read: %q", got)
	}
	s = &Store{}
	reopen(key, "without a cache")
}

func TestAMeasurementIsTakenOnceAndOnlyFromAnEarlierRun(t *testing.T) {
	s := Open(t.TempDir(), DefaultLimit)
	key := NewKey("journal")
	var result int
	j := s.OpenJournal(key, false)
	j.Add(NewKey("case"), 7)
	if j.Resumes() || j.Take(NewKey("case"), &result) {
		t.Error("a run resumed from itself")
	}
	j.Close(false)

	j = s.OpenJournal(key, false)
	if !j.Take(NewKey("case"), &result) || result != 7 || j.Take(NewKey("case"), &result) {
		t.Errorf("the measurement was not given exactly once; got %d", result)
	}
	if resumed := j.Close(true); resumed != 1 {
		t.Errorf("%d were resumed, want 1", resumed)
	}

	j = s.OpenJournal(key, false)
	defer j.Close(true)
	if j.Resumes() {
		t.Error("a complete run left its journal")
	}
}
