package schedule

import (
	"sync"
	"sync/atomic"
)

// machineLoad covers every engine of the process, since they all share one machine.
var machineLoad load

// A load knows whether pieces of work overlap, and can clear the machine for one.
type load struct {
	gate            sync.RWMutex
	active, started atomic.Int64
}

// beside runs work, and reports whether any other ran at the same time.
func (l *load) beside(work func()) (overlapped bool) {
	l.gate.RLock()
	defer l.gate.RUnlock()
	ticket := l.started.Add(1)
	others := l.active.Add(1) > 1
	defer l.active.Add(-1)
	work()
	return others || l.started.Load() != ticket
}

// alone waits for the work under way, and holds back new work while its own runs.
func (l *load) alone(work func()) {
	l.gate.Lock()
	defer l.gate.Unlock()
	work()
}
