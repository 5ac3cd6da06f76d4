package score

import (
	"container/list"
	"context"
	"sync"

	"github.com/gavel/gavel/judge/internal/model"
)

// An item is a sample whose result has not been written yet.
type item struct {
	input  int // its index in Config.Inputs
	file   string
	line   int // 0 if the item is a fault of the whole file
	task   string
	fields []byte
	// losesRest says that the item is a fault after which no more of the file was read.
	losesRest bool
	// future is nil if the sample belongs to another shard.
	*future
}

func (it *item) isDone() bool {
	select {
	case <-it.done:
		return true
	default:
		return false
	}
}

func (it *item) size() int { return len(it.fields) + maxMessage }

// maxQueued bounds the bytes that wait behind a slow sample. It is room for about 15,000 samples of 1 KB.
const maxQueued = 32 * model.MB

// A queue holds items in input order, from one goroutine for another.
type queue struct {
	mu      sync.Mutex
	changed *sync.Cond
	items   list.List
	size    int
	closed  bool
}

func newQueue() *queue {
	q := &queue{}
	q.changed = sync.NewCond(&q.mu)
	return q
}

// push waits for room. It reports false if ctx has ended.
func (q *queue) push(ctx context.Context, it *item) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.size >= maxQueued {
		defer context.AfterFunc(ctx, q.close)()
	}
	for q.size >= maxQueued && !q.closed {
		q.changed.Wait()
	}
	q.items.PushBack(it)
	q.size += it.size()
	q.changed.Broadcast()
	return ctx.Err() == nil
}

// pop calls beforeWait if no item is ready, and then waits for one. It returns nil once the queue is closed and empty.
func (q *queue) pop(beforeWait func()) *item {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.items.Len() == 0 {
		q.mu.Unlock()
		beforeWait()
		q.mu.Lock()
	}
	for q.items.Len() == 0 {
		if q.closed {
			return nil
		}
		q.changed.Wait()
	}
	it := q.items.Remove(q.items.Front()).(*item)
	q.size -= it.size()
	q.changed.Broadcast()
	return it
}

func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.changed.Broadcast()
}

// slots counts the samples that are being judged.
type slots struct {
	mu    sync.Mutex
	freed *sync.Cond
	used  int
}

func newSlots() *slots {
	s := &slots{}
	s.freed = sync.NewCond(&s.mu)
	return s
}

// acquire waits until fewer than limit are in use. It returns how many are in use with the caller's.
func (s *slots) acquire(limit int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.used >= limit {
		s.freed.Wait()
	}
	s.used++
	return s.used
}

func (s *slots) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.used--
	s.freed.Signal()
}
