package sandbox

import (
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// scanPeriod is long because a scan reads every process on the machine.
const scanPeriod = 20 * time.Millisecond

// A processInfo is one process in a scan of the machine.
type processInfo struct {
	pid, parent, group int
	cpu                time.Duration
	memory             int64
}

// A poller supervises a program that cannot be traced. It can neither bound
// processes nor see a peak below the launcher's own size.
type poller struct {
	pid int

	mu       sync.Mutex // a scan may start a process, which wait must not reap
	counted  time.Time
	cpu      map[int]time.Duration
	last     sample
	finished bool
}

func newPoller(pid int) *poller {
	none := sample{queued: func() time.Duration { return queuedTime(pid) }, unlinked: func() int64 { return 0 }}
	return &poller{pid: pid, counted: time.Now(), cpu: map[int]time.Duration{}, last: none}
}

func (p *poller) wait() (Usage, error) {
	var status unix.WaitStatus
	var rusage unix.Rusage
	_, err := unix.Wait4(p.pid, &status, 0, &rusage)
	for err == unix.EINTR {
		_, err = unix.Wait4(p.pid, &status, 0, &rusage)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.finished = true
	unix.Kill(-p.pid, unix.SIGKILL)
	// Where the launcher adopts orphans, this ends those that left the group.
	for {
		pid, err := unix.Wait4(-1, nil, unix.WNOHANG, nil)
		if err == unix.ECHILD {
			break
		}
		if pid == 0 {
			for _, m := range p.programProcesses() {
				unix.Kill(m.pid, unix.SIGKILL)
			}
			time.Sleep(time.Millisecond)
		}
	}
	usage := usageOf(status, &rusage)
	usage.MemoryIsBound = mayBeLauncherSize(usage.Memory)
	return usage, err
}

// programProcesses lists the program's process group, and the launcher's descendants.
func (p *poller) programProcesses() []processInfo {
	all := scanProcesses()
	parents := make(map[int]int, len(all))
	for _, m := range all {
		parents[m.pid] = m.parent
	}
	var processes []processInfo
	self := os.Getpid()
	for _, m := range all {
		ancestor := m.parent
		for steps := 0; ancestor > 1 && ancestor != self && steps < len(all); steps++ {
			ancestor = parents[ancestor]
		}
		if m.group == p.pid || ancestor == self {
			processes = append(processes, m)
		}
	}
	return processes
}

func (p *poller) sample() sample {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.finished || time.Since(p.counted) < scanPeriod {
		return p.last
	}
	p.last.cpu, p.last.memory = 0, 0
	for _, m := range p.programProcesses() {
		p.cpu[m.pid] = m.cpu
		p.last.memory += m.memory
	}
	for _, cpu := range p.cpu {
		p.last.cpu += cpu
	}
	p.counted = time.Now()
	return p.last
}

func (p *poller) kill() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.finished {
		unix.Kill(-p.pid, unix.SIGKILL)
		unix.Kill(p.pid, unix.SIGKILL)
	}
}

func (p *poller) denials() []Denial { return nil }
