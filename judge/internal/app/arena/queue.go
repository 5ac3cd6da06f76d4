package arena

import "context"

// maxWaiting bounds the requests behind the one that is being judged.
const maxWaiting = 4

// A queue judges one request at a time, since each has the whole machine.
type queue struct{ places, turn chan struct{} }

func newQueue() queue { return queue{make(chan struct{}, 1+maxWaiting), make(chan struct{}, 1)} }

// join fails if the queue is full. Otherwise the caller must leave.
func (q queue) join() (ahead int, ok bool) {
	select {
	case q.places <- struct{}{}:
		return len(q.places) - 1, true
	default:
		return 0, false
	}
}

func (q queue) leave() { <-q.places }

// runInTurn does work when its turn comes, unless ctx ends first.
func (q queue) runInTurn(ctx context.Context, work func() error) error {
	select {
	case q.turn <- struct{}{}:
		defer func() { <-q.turn }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}
