package sandbox

import (
	"sync"
	"time"
)

const (
	// Each sample slows the program a little, so one that is far from its limits is sampled less often.
	closePeriod, farPeriod = 5 * time.Millisecond, 25 * time.Millisecond
	// fastestGrowth is four times the memory that a program usually can touch in a millisecond.
	fastestGrowth = 8 << 20
	// MaxWallStretch is how many times longer a wall limit can become, since
	// time spent waiting for a busy CPU does not count towards it.
	MaxWallStretch = 10
)

// A sample is what a running program has used so far.
type sample struct {
	cpu    time.Duration
	memory int64
	// queued and unlinked are expensive, so they are computed on demand. They give the time spent waiting for a CPU, and
	// the size of open, deleted files.
	queued   func() time.Duration
	unlinked func() int64
}

// The watchdog ticks on its own clock, so that starting a program, which
// happens far more often, seldom has to wake it.
type watchdog struct {
	judge socket
	wake  chan struct{}

	mu       sync.Mutex
	program  supervisor
	spec     *Spec
	start    time.Time
	nextDisk time.Duration
	peak     sample
	queued   time.Duration
	ending   Ending
	busy     bool // since the last tick
	asleep   bool
}

func newWatchdog(judge socket) *watchdog {
	w := &watchdog{judge: judge, wake: make(chan struct{}, 1)}
	go func() {
		for pause := closePeriod; ; pause = w.tick() {
			if pause == 0 {
				<-w.wake
				pause = closePeriod
			}
			select {
			case <-time.After(pause):
			case <-w.wake:
			}
		}
	}()
	return w
}

func (w *watchdog) watch(program supervisor, spec *Spec, start time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	// The pause under way may be too long for other limits.
	if w.asleep || spec != w.spec {
		w.asleep = false
		select {
		case w.wake <- struct{}{}:
		default:
		}
	}
	w.program = program
	w.spec = spec
	w.start = start
	w.nextDisk = farPeriod
	w.peak = sample{}
	w.queued = 0
	w.ending = Exited
	w.busy = true
}

// release ends the watch, and adds what it saw to usage.
func (w *watchdog) release(usage *Usage) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.program = nil
	usage.CPU = max(usage.CPU, w.peak.cpu)
	usage.Memory = max(usage.Memory, w.peak.memory)
	usage.Queued = w.queued
	if w.ending != Exited {
		usage.Ending = w.ending
	}
}

// tick returns the time until the next, or 0 if there is nothing to watch.
func (w *watchdog) tick() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.program == nil {
		w.asleep = !w.busy
		w.busy = false
		if w.asleep {
			return 0
		}
		return w.pause()
	}
	if w.ending == Exited {
		w.ending = w.inspect()
	}
	if w.ending != Exited {
		w.program.kill()
		return closePeriod
	}
	return w.pause()
}

// pause is about how long the program needs, at the least, to reach a limit.
func (w *watchdog) pause() time.Duration {
	limits := w.spec.Limits
	if limits.Processes > 1 && w.spec.Trust == Untrusted {
		return closePeriod // only samples show the peak of several processes together
	}
	filling := time.Duration((limits.Memory-w.peak.memory)/fastestGrowth) * time.Millisecond
	return max(closePeriod, min(farPeriod, filling, limits.CPU-w.peak.cpu, limits.Wall-time.Since(w.start)))
}

// inspect returns the reason to stop the program, or Exited if there is none.
func (w *watchdog) inspect() Ending {
	if w.judge.readable() {
		return Stopped
	}
	elapsed := time.Since(w.start)
	limits := w.spec.Limits
	if elapsed < closePeriod {
		return Exited
	}
	now := w.program.sample()
	w.peak.cpu = max(w.peak.cpu, now.cpu)
	w.peak.memory = max(w.peak.memory, now.memory)
	if elapsed > limits.Wall/2 {
		w.queued = now.queued()
	}
	switch {
	case now.memory > limits.Memory:
		return MemoryLimit
	case now.cpu > limits.CPU:
		return CPULimit
	case elapsed > MaxWallStretch*limits.Wall, elapsed-w.queued > limits.Wall:
		return WallLimit
	case limits.Disk > 0 && elapsed > w.nextDisk:
		w.nextDisk = elapsed + farPeriod
		if folderExceeds(w.spec.Dir, limits.Disk-now.unlinked()) {
			return DiskLimit
		}
	}
	return Exited
}
