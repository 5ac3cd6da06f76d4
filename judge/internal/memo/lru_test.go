package memo

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
)

// The naive model is a list of the idle keys, the oldest first, and a count of each key's users.
func TestLRUAgreesWithANaiveOne(t *testing.T) {
	t.Parallel()
	const capacity = 12
	var discarded, wantDiscarded, idle []int64
	cache := LRU[int64, int64]{Capacity: capacity, Discard: func(key int64) { discarded = append(discarded, key) }}
	users := map[int64]int{}
	var weight int64
	var releases []func()
	random := rand.New(rand.NewPCG(1, 2))
	for step := range 2000 {
		if at := random.IntN(5); at < len(releases) {
			releases[at]()
			releases = slices.Delete(releases, at, at+1)
			if !slices.Equal(discarded, wantDiscarded) {
				t.Fatalf("step %d discarded %v, want %v", step, discarded, wantDiscarded)
			}
			continue
		}
		key := 1 + random.Int64N(8) // It is the value and the weight too.
		made := false
		value, release, err := cache.Take(key, func() (int64, int64, error) {
			made = true
			return key, key, nil
		})
		if _, kept := users[key]; value != key || err != nil || made == kept {
			t.Fatalf("step %d: got %d, %v for %d; made is %v", step, value, err, key, made)
		}
		if made {
			weight += key
		}
		users[key]++
		idle = slices.DeleteFunc(idle, func(other int64) bool { return other == key })
		releases = append(releases, func() {
			release()
			if users[key]--; users[key] == 0 {
				idle = append(idle, key)
			}
			for ; weight > capacity && len(idle) > 0; idle = idle[1:] {
				weight -= idle[0]
				delete(users, idle[0])
				wantDiscarded = append(wantDiscarded, idle[0])
			}
		})
	}
	if len(discarded) < 100 {
		t.Errorf("only %d things were discarded", len(discarded))
	}
}

func TestLRUKeepsNoFailure(t *testing.T) {
	t.Parallel()
	cache := LRU[string, string]{Capacity: 1, Discard: func(value string) { t.Errorf("%q was discarded", value) }}
	broken := errors.New("broken")
	if _, _, err := cache.Take("a", func() (string, int64, error) { return "", 100, broken }); err != broken {
		t.Errorf("got %v, want the failure", err)
	}
	func() {
		defer func() { recover() }()
		cache.Take("a", func() (string, int64, error) { panic("broken") })
	}()
	value, release, err := cache.Take("a", func() (string, int64, error) { return "made", 1, nil })
	if value != "made" || err != nil {
		t.Fatalf("got %q, %v", value, err)
	}
	release()
}
