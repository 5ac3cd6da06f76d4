package score

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/gavel/gavel/judge/internal/model"
)

// An item is a sample whose result has not been written yet.
type item struct {
	input  int // its index in Config.Inputs
	file   string
	line   int // 0 if the item is a fault of the whole file
	task   string
	fields []byte
	code   string // as the sample has it; kept only for a page
	// isTask says that the task is known, or is the sample's own.
	isTask bool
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

// size is at most the whole queue, so that even the largest item finds room.
func (it *item) size() int64 { return min(int64(len(it.fields)+len(it.code))+maxMessage, maxQueued) }

// maxQueued bounds the bytes that wait behind a slow sample. It is room for about 15,000 samples of 1 KB.
const maxQueued = 32 * model.MB

// A queue holds items in input order, from one goroutine for another.
type queue struct {
	items chan *item
	room  *semaphore.Weighted // in bytes
}

func newQueue() *queue {
	// No item is smaller than maxMessage, so one that has room never waits for the channel.
	return &queue{items: make(chan *item, maxQueued/maxMessage), room: semaphore.NewWeighted(maxQueued)}
}

// push waits for room. It reports false if ctx has ended.
func (q *queue) push(ctx context.Context, it *item) bool {
	if q.room.Acquire(ctx, it.size()) != nil {
		return false
	}
	q.items <- it
	return true
}

// pop calls beforeWait if no item is ready, and then waits for one. It returns nil once the queue is closed and empty.
func (q *queue) pop(beforeWait func()) *item {
	if len(q.items) == 0 {
		beforeWait()
	}
	it := <-q.items
	if it != nil {
		q.room.Release(it.size())
	}
	return it
}

func (q *queue) close() { close(q.items) }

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
