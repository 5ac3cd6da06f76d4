package stress

import (
	"context"
	"iter"
	"sync"
)

// An attempt finds a failure, or nil.
type attempt func(context.Context) (*failure, error)

// first makes attempts in parallel, but returns what making them in order would:
// the earliest failure or error, and its position. If ctx ends, it returns the
// earliest that is known.
func (h *searcher) first(ctx context.Context, attempts iter.Seq[attempt]) (found *failure, position int, err error) {
	next, stop := iter.Pull(attempts)
	defer stop()
	var mu sync.Mutex
	var group sync.WaitGroup
	taken := 0
	running := map[int]context.CancelFunc{}
	for range h.jobs {
		group.Go(func() {
			mu.Lock()
			defer mu.Unlock()
			for found == nil && err == nil && ctx.Err() == nil {
				try, ok := next()
				if !ok {
					return
				}
				own, cancel := context.WithCancel(ctx)
				at := taken
				taken++
				running[at] = cancel
				mu.Unlock()
				f, fault := try(own)
				mu.Lock()
				endsSearch := f != nil || fault != nil
				if own.Err() == nil && endsSearch {
					found = f
					position = at
					err = fault
					for later, cancel := range running {
						if later > at {
							cancel()
						}
					}
				}
				cancel()
				delete(running, at)
			}
		})
	}
	group.Wait()
	return found, position, err
}
