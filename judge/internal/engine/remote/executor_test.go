package remote

import (
	"runtime"
	"testing"
	"time"
)

func TestWeakMapKeepsOnlyTheKeysInUse(t *testing.T) {
	var m weakMap[[4]string, int]
	kept := new([4]string)
	m.get(kept, 1)
	for i := range 1000 {
		m.get(new([4]string), i)
	}
	size := func() (count int) {
		for range m.entries.Range {
			count++
		}
		return count
	}
	for tries := 0; size() > 1; tries++ {
		if tries == 1000 {
			t.Fatalf("%d entries are left, want 1", size())
		}
		runtime.GC()
		time.Sleep(time.Millisecond)
	}
	if got := m.get(kept, 2); got != 1 {
		t.Errorf("the key in use has %d, want 1", got)
	}
}
