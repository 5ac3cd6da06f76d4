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
	main int
	spec *Spec
	// allCalls has the result of every system call examined. Otherwise only those of clone are.
	allCalls   bool
	roomBefore int64 // on the disk that holds the working folder, if allCalls is set
	// servers is nil unless the thread traces some. forkedFrom is nil unless the program comes from one.
	servers    *forkServers
	forkedFrom *forkServer

	mu        sync.Mutex
	tasks     map[int]*tracee // by thread id; threads share their process's
	processes map[int]*tracee // the living ones that count
	deadCPU   time.Duration
	peak      int64
	// expected holds the tasks whose parents have reported them, until they report themselves.
	expected    map[int]bool
	refused     int
	replaced    bool // the main process has become another program
	shortage    Shortage
	stackFault  bool
	sentSignal  bool
	denied      denialLog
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
		main: pid, spec: &r.Spec, allCalls: r.TraceCalls, queue: queueClock{main: pid},
		tasks: map[int]*tracee{pid: main}, processes: map[int]*tracee{pid: main}, failedCalls: map[int]bool{}, expected: map[int]bool{},
	}
	if t.allCalls {
		t.roomBefore = freeSpace(t.spec.Dir)
	}
	return t
}

func (t *tracer) wait() (Usage, error) {
	var usage Usage
	var failure error
	for started := t.forkedFrom != nil; !t.allGone(); {
		var status unix.WaitStatus
		var rusage unix.Rusage
		awaited := t.nextToAwait()
		tid, err := unix.Wait4(awaited, &status, unix.WALL, &rusage)
		if err == unix.EINTR {
			continue
		}
		if err != nil && awaited > 0 {
			delete(t.expected, awaited)
			continue
		}
		if err != nil {
			break // no child is left
		}
		t.mu.Lock()
		switch {
		case t.servers != nil && t.servers.claim(tid, status):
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
	case usage.Memory < t.peak || t.forkedFrom != nil || mayBeLauncherSize(usage.Memory):
		usage.Memory = t.peak
	}
	usage.CPU = max(usage.CPU, t.deadCPU)
	usage.Refused = int32(t.refused)
	usage.Shortage = t.shortage
	usage.StackFault = t.stackFault
	usage.SentSignal = t.sentSignal
	if t.forkedFrom != nil {
		usage.Forked = true
		usage.StartCPU = t.forkedFrom.start.cpu
	}
	if t.refused > maxRefused {
		usage.Ending = ProcessLimit
	}
	return usage, failure
}

// nextToAwait is a task that has been started but not counted yet, or else -1 for any. The kernel reports older
// tasks first, so on one core a parent could go on starting tasks while none of them is counted.
func (t *tracer) nextToAwait() int {
	for tid := range t.expected {
		return tid
	}
	return -1
}

// allGone is for a thread with servers, which always has children left. A process whose parent was killed
// before it could report it may be missed. That has never run, and addTask kills it in a later run.
func (t *tracer) allGone() bool {
	return t.servers != nil && len(t.tasks) == 0 && len(t.expected) == 0
}

// peakOf is a process's peak memory. A forked one gets back the pages of files that only its server has touched,
// and is spared what only a server needs.
func (t *tracer) peakOf(status procFile) int64 {
	peak := status.bytes("VmHWM")
	if t.forkedFrom != nil && !t.replaced && peak > 0 {
		start := t.forkedFrom.start
		peak = max(1, peak+max(0, start.fileMemory-status.bytes("RssFile"))-start.ownMemory)
	}
	return peak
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
	event := eventOf(status)
	if event == unix.PTRACE_EVENT_FORK || event == unix.PTRACE_EVENT_VFORK || event == unix.PTRACE_EVENT_CLONE {
		t.expect(newTaskOf(tid))
	}
	isStopAtBirth := !known && status.StopSignal() == unix.SIGSTOP
	switch {
	case status.StopSignal() == callStop:
		t.examineCall(tid)
	case event == unix.PTRACE_EVENT_EXIT:
		t.queue.exiting(tid)
		if t.processes[process.pid] == process {
			t.peak = max(t.peak, t.peakOf(readProc(tid, "status", t.buffer[:])))
			process.cpu = max(process.cpu, cpuTime(process.pid))
		}
	case event == unix.PTRACE_EVENT_EXEC:
		t.replaced = t.replaced || process.pid == t.main
	case event == unix.PTRACE_EVENT_SECCOMP:
		seeResult = t.checkCall(tid)
	case event == unix.PTRACE_EVENT_VFORK, event == unix.PTRACE_EVENT_VFORK_DONE:
		process.sharedWithVfork = event == unix.PTRACE_EVENT_VFORK
	case event == 0 && !isStopAtBirth:
		signal = status.StopSignal()
		if signal == unix.SIGSEGV && isStackFault(tid, t.spec.Limits.Stack) {
			t.stackFault = true
		}
	}
	t.resume(tid, signal, seeResult)
}

// addTask registers a new task, which is stopped. It kills a process that is over the limit.
func (t *tracer) addTask(tid int) *tracee {
	t.queue.started(tid)
	status := readProc(tid, "status", t.buffer[:])
	isLeftOver := t.servers != nil && !t.expected[tid] && t.tasks[int(status.number("PPid"))] == nil
	delete(t.expected, tid)
	if process := t.tasks[int(status.number("Tgid"))]; process != nil {
		t.tasks[tid] = process
		return process
	}
	process := &tracee{pid: tid}
	t.tasks[tid] = process
	if !t.ending && !isLeftOver && len(t.processes) < t.spec.Limits.Processes {
		t.processes[tid] = process
		return process
	}
	unconfined(func() { unix.Kill(tid, unix.SIGKILL) })
	if !t.ending && !isLeftOver {
		t.refused++
		if t.refused > maxRefused {
			t.endAll()
		}
	}
	return process
}

// expect notes a task that its parent has reported, unless it has already come, and perhaps gone.
func (t *tracer) expect(tid int) {
	var info unix.Siginfo
	const peek = unix.WEXITED | unix.WSTOPPED | unix.WNOHANG | unix.WNOWAIT | unix.WALL
	if t.tasks[tid] == nil && tid != 0 && unix.Waitid(unix.P_PID, tid, &info, peek, nil) == nil {
		t.expected[tid] = true
	}
}

func (t *tracer) removeTask(tid int) {
	delete(t.expected, tid)
	delete(t.tasks, tid)
	if process := t.processes[tid]; process != nil {
		t.deadCPU += process.cpu
		delete(t.processes, tid)
	}
}

// checkCall decides on a call that starts a task, sends a signal, or changes a file. It reports
// whether the call is a clone, which the machine may refuse.
func (t *tracer) checkCall(tid int) (isClone bool) {
	var regs unix.PtraceRegs
	err := unix.PtraceGetRegs(tid, &regs)
	if err == nil {
		c := callOf(&regs)
		first := int32(c.args[0])
		// A negative target -N is the process group that N leads, and 0 is the caller's own group.
		target := int(max(first, -first))
		isClone = c.number == unix.SYS_CLONE
		switch {
		case isDelegated(c):
			err = skipCall(tid, &regs, makeCall(tid, c, t.spec))
		case isClone && first&unix.CLONE_THREAD != 0 && len(t.tasks) >= maxThreads:
			t.failedCalls[tid] = true
			err = skipCall(tid, &regs, unix.EAGAIN)
		case !isClone && target != 0 && t.tasks[target] == nil:
			err = t.checkUnknownTarget(tid, &regs, target)
		case c.number == unix.SYS_KILL:
			t.sentSignal = t.sentSignal || c.args[1] != 0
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
		return skipCall(tid, regs, unix.ESRCH)
	case t.tasks[int(status.number("Tgid"))] != nil, t.tasks[int(status.number("PPid"))] != nil:
		return nil
	}
	return skipCall(tid, regs, unix.EPERM)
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
		t.peak = max(t.peak, t.peakOf(status), status.bytes("VmPTE"))
		if !process.sharedWithVfork {
			now.memory += status.bytes("VmRSS")
		}
	}
	if now.memory > t.spec.Limits.Memory && len(t.processes) > 1 {
		// Forked processes share pages. Counting each once is slow, so it is
		// done only where it could change the outcome.
		now.memory = 0
		for _, process := range t.processes {
			if !process.sharedWithVfork {
				now.memory += t.shareOfMemory(process)
			}
		}
	}
	now.memory = max(now.memory, t.peak)
	return now
}

// shareOfMemory divides each page among the processes that share it. gVisor cannot, so there it counts them whole.
func (t *tracer) shareOfMemory(process *tracee) int64 {
	if share := t.memoryFile(process, "smaps_rollup", "Pss").bytes("Pss"); share > 0 {
		return share
	}
	return t.memoryFile(process, "status", "VmRSS").bytes("VmRSS")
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
