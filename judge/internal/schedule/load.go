package schedule

import (
	"sync"
	"sync/atomic"
)

// machineLoad covers every engine of the process, since they all share one machine.
var machineLoad load

// A load detects whether pieces of work overlap, and can run one with nothing else running.
type load struct {
	gate            sync.RWMutex
	active, started atomic.Int64
}

// runShared runs work, and reports whether any other ran at the same time.
func (l *load) runShared(work func()) (overlapped bool) {
	l.gate.RLock()
	defer l.gate.RUnlock()
	ticket := l.started.Add(1)
	others := l.active.Add(1) > 1
	defer l.active.Add(-1)
	work()
	return others || l.started.Load() != ticket
}

// runAlone waits for the work under way, and holds back new work while its own runs.
func (l *load) runAlone(work func()) {
	l.gate.Lock()
	defer l.gate.Unlock()
	work()
}
