//go:build (amd64 || arm64) && !portable

package sandbox

import (
	"time"

	"golang.org/x/sys/unix"
)

// A queueClock estimates how long a program has been held up by waiting for a CPU.
// The waits of tasks that run one after another add up, and of tasks that run
// side by side only the longest counts.
type queueClock struct {
	main int
	// before holds, for each living task but the main one, the value of ended when the task started.
	before map[int]time.Duration
	// ended is the longest chain of waits among the tasks that have ended.
	ended time.Duration
	// Starting and exiting also wait for the tracer's own thread.
	tracer       int
	tracerBefore time.Duration
}

// started and exiting must be called on the tracer's thread.
func (q *queueClock) started(tid int) {
	if q.before == nil {
		q.before = map[int]time.Duration{}
		q.tracer = unix.Gettid()
		q.tracerBefore = queuedTime(q.tracer)
	}
	q.before[tid] = q.ended
}

func (q *queueClock) exiting(tid int) {
	if before, counted := q.before[tid]; counted {
		q.ended = max(q.ended, before+queuedTime(tid))
		delete(q.before, tid)
	}
}

func (q *queueClock) total() time.Duration {
	others := q.ended
	for tid, before := range q.before {
		others = max(others, before+queuedTime(tid))
	}
	if q.tracer != 0 {
		others += queuedTime(q.tracer) - q.tracerBefore
	}
	return queuedTime(q.main) + others
}
