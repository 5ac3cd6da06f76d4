//go:build (amd64 || arm64) && !portable

package sandbox

import (
	"fmt"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

const traceOptions = unix.PTRACE_O_EXITKILL | unix.PTRACE_O_TRACEEXIT | unix.PTRACE_O_TRACEEXEC | unix.PTRACE_O_TRACESECCOMP |
	unix.PTRACE_O_TRACECLONE | unix.PTRACE_O_TRACEFORK | unix.PTRACE_O_TRACEVFORK | unix.PTRACE_O_TRACEVFORKDONE |
	unix.PTRACE_O_TRACESYSGOOD

// maxThreads bounds the threads of a program and its children together.
const maxThreads = 256

// A tracer supervises a program with ptrace. It stops a task only when it starts, exits or signals. That lets it count
// tasks, read their true peak memory, and confine signals to the program's own processes.
type tracer struct {
	main   int
	limits Limits
	// allCalls has the result of every system call examined. Otherwise only those of clone are.
	allCalls   bool
	dir        string
	roomBefore int64 // on the disk that holds dir, if allCalls is set

	mu          sync.Mutex
	tasks       map[int]*tracee // by thread id; threads share their process's
	processes   map[int]*tracee // the living ones that count
	deadCPU     time.Duration
	peak        int64
	refused     int
	shortage    Shortage
	queue       queueClock
	failedCalls map[int]bool // the tasks whose current call the tracer itself has failed
	ending      bool         // everything is to be killed
	buffer      [procBufferSize]byte
}

// A tracee is one process.
type tracee struct {
	pid             int
	cpu             time.Duration
	sharedWithVfork bool // its memory is in use by a vfork child, and counted there
}

func newTracer(pid int, r *request) *tracer {
	main := &tracee{pid: pid}
	t := &tracer{
		main: pid, limits: r.Spec.Limits, allCalls: r.TraceCalls, dir: r.Spec.Dir, queue: queueClock{main: pid},
		tasks: map[int]*tracee{pid: main}, processes: map[int]*tracee{pid: main}, failedCalls: map[int]bool{},
	}
	if t.allCalls {
		t.roomBefore = freeSpace(t.dir)
	}
	return t
}

func (t *tracer) wait() (Usage, error) {
	var usage Usage
	var failure error
	for started := false; ; {
		var status unix.WaitStatus
		var rusage unix.Rusage
		tid, err := unix.Wait4(-1, &status, unix.WALL, &rusage)
		if err == unix.EINTR {
			continue
		}
		if err != nil {
			break // no child is left
		}
		t.mu.Lock()
		switch {
		case !status.Stopped():
			t.removeTask(tid)
			if tid == t.main {
				usage = usageOf(status, &rusage)
				t.endAll()
			}
		case !started:
			started = true
			if err := unix.PtraceSetOptions(tid, traceOptions); err != nil && err != unix.ESRCH {
				failure = fmt.Errorf("ptrace: %w", err)
				t.endAll()
			}
			t.resume(tid, 0, false)
		default:
			t.onStop(tid, status)
		}
		t.mu.Unlock()
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	// ru_maxrss also covers the images that the program replaced by exec.
	switch {
	case t.peak == 0:
		usage.MemoryIsBound = mayBeLauncherSize(usage.Memory)
	case usage.Memory < t.peak || mayBeLauncherSize(usage.Memory):
		usage.Memory = t.peak
	}
	usage.CPU = max(usage.CPU, t.deadCPU)
	usage.Refused = int32(t.refused)
	usage.Shortage = t.shortage
	if t.refused > maxRefused {
		usage.Ending = ProcessLimit
	}
	return usage, failure
}

// resume lets a stopped task go on with a signal, which may be 0. If seeResult
// is set, the task stops again when its current call returns.
func (t *tracer) resume(tid int, signal unix.Signal, seeResult bool) {
	if seeResult || t.allCalls {
		unix.PtraceSyscall(tid, int(signal))
	} else {
		unix.PtraceCont(tid, int(signal))
	}
}

// onStop deals with a stopped task, and resumes it.
func (t *tracer) onStop(tid int, status unix.WaitStatus) {
	var signal unix.Signal
	var seeResult bool
	process, known := t.tasks[tid]
	if !known {
		process = t.addTask(tid)
	}
	switch event := int(status >> 16); {
	case status.StopSignal() == callStop:
		t.examineCall(tid)
	case event == unix.PTRACE_EVENT_EXIT:
		t.queue.exiting(tid)
		if t.processes[process.pid] == process {
			t.peak = max(t.peak, readProc(tid, "status", t.buffer[:]).bytes("VmHWM"))
			process.cpu = max(process.cpu, cpuTime(process.pid))
		}
	case event == unix.PTRACE_EVENT_SECCOMP:
		seeResult = t.checkCall(tid)
	case event == unix.PTRACE_EVENT_VFORK, event == unix.PTRACE_EVENT_VFORK_DONE:
		process.sharedWithVfork = event == unix.PTRACE_EVENT_VFORK
	case event == 0 && (known || status.StopSignal() != unix.SIGSTOP):
		signal = status.StopSignal()
	}
	t.resume(tid, signal, seeResult)
}

// addTask registers a new task, which is stopped. It kills a process that is over the limit.
func (t *tracer) addTask(tid int) *tracee {
	t.queue.started(tid)
	owner := int(readProc(tid, "status", t.buffer[:]).number("Tgid"))
	if process := t.tasks[owner]; process != nil {
		t.tasks[tid] = process
		return process
	}
	process := &tracee{pid: tid}
	t.tasks[tid] = process
	if !t.ending && len(t.processes) < t.limits.Processes {
		t.processes[tid] = process
		return process
	}
	unconfined(func() { unix.Kill(tid, unix.SIGKILL) })
	if !t.ending {
		t.refused++
		if t.refused > maxRefused {
			t.endAll()
		}
	}
	return process
}

func (t *tracer) removeTask(tid int) {
	delete(t.tasks, tid)
	if process := t.processes[tid]; process != nil {
		t.deadCPU += process.cpu
		delete(t.processes, tid)
	}
}

// checkCall decides on a call that starts a task, or sends a signal. It reports
// whether the call is a clone, which the machine may refuse.
func (t *tracer) checkCall(tid int) (isClone bool) {
	var regs unix.PtraceRegs
	err := unix.PtraceGetRegs(tid, &regs)
	if err == nil {
		number, first := pendingCall(&regs)
		// A negative target -N is the process group that N leads, and 0 is the caller's own group.
		target := int(max(first, -first))
		isClone = number == unix.SYS_CLONE
		switch {
		case isClone && first&unix.CLONE_THREAD != 0 && len(t.tasks) >= maxThreads:
			t.failedCalls[tid] = true
			err = failCall(tid, &regs, unix.EAGAIN)
		case !isClone && target != 0 && t.tasks[target] == nil:
			err = t.checkUnknownTarget(tid, &regs, target)
		}
	}
	if err != nil && err != unix.ESRCH {
		t.endAll()
	}
	return isClone
}

// checkUnknownTarget decides on a signal to a task that the tracer does not know. That may be a child or a thread so
// new that its start has not been reported yet.
func (t *tracer) checkUnknownTarget(tid int, regs *unix.PtraceRegs, target int) error {
	status := readProc(target, "status", t.buffer[:])
	switch {
	case len(status) == 0:
		return failCall(tid, regs, unix.ESRCH)
	case t.tasks[int(status.number("Tgid"))] != nil, t.tasks[int(status.number("PPid"))] != nil:
		return nil
	}
	return failCall(tid, regs, unix.EPERM)
}

func (t *tracer) endAll() {
	t.ending = true
	if len(t.processes) > 0 {
		unconfined(t.killProcesses)
	}
}

func (t *tracer) killProcesses() {
	for pid := range t.processes {
		unix.Kill(pid, unix.SIGKILL)
	}
}

// unconfined runs f on another thread, since the tracer's own cannot send signals.
func unconfined(f func()) {
	var done sync.WaitGroup
	done.Go(f)
	done.Wait()
}

func (t *tracer) kill() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ending = true
	t.killProcesses()
}

func (t *tracer) sample() sample {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := sample{cpu: t.deadCPU, queued: t.queued, unlinked: t.unlinked}
	for pid, process := range t.processes {
		process.cpu = max(process.cpu, cpuTime(pid))
		now.cpu += process.cpu
		status := t.memoryFile(process, "status", "VmRSS")
		// Page tables are not resident size, but must not grow without bound.
		t.peak = max(t.peak, status.bytes("VmHWM"), status.bytes("VmPTE"))
		if !process.sharedWithVfork {
			now.memory += status.bytes("VmRSS")
		}
	}
	if now.memory > t.limits.Memory && len(t.processes) > 1 {
		// Forked processes share pages. Counting each once is slow, so it is
		// done only where it could change the outcome.
		now.memory = 0
		for _, process := range t.processes {
			if !process.sharedWithVfork {
				now.memory += t.memoryFile(process, "smaps_rollup", "Pss").bytes("Pss")
			}
		}
	}
	now.memory = max(now.memory, t.peak)
	return now
}

// memoryFile reads a file about a process's memory. Once the first thread has
// ended, only the others still show it.
func (t *tracer) memoryFile(process *tracee, name, field string) procFile {
	file := readProc(process.pid, name, t.buffer[:])
	for tid, owner := range t.tasks {
		if file.number(field) > 0 {
			break
		}
		if owner == process && tid != process.pid {
			file = readProc(tid, name, t.buffer[:])
		}
	}
	return file
}

func (t *tracer) queued() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.queue.total()
}

func (t *tracer) unlinked() int64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	var total int64
	seen := map[uint64]bool{}
	for pid := range t.processes {
		total += unlinkedSize(pid, seen)
	}
	return total
}
