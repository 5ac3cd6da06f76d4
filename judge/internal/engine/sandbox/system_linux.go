//go:build (amd64 || arm64) && !portable

package sandbox

import (
	"io"
	"os/exec"
	"os/signal"
	"runtime"
	"strconv"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const maxrssUnit = 1024

// asError turns the result of a raw system call into an error, or nil.
func asError(errno unix.Errno) error {
	if errno == 0 {
		return nil
	}
	return errno
}

// OwnExecutable names the running binary even after an upgrade has replaced it.
func OwnExecutable() (string, error) { return "/proc/self/exe", nil }

// startWithLazyTimers lets a launcher's timers be a millisecond late. Otherwise
// Go's monitor thread wakes every 20 µs, on cores that programs need. A thread
// can set only its own slack, so the launcher's threads have to inherit theirs.
func startWithLazyTimers(launcher *exec.Cmd) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	unix.Prctl(unix.PR_SET_TIMERSLACK, uintptr(time.Millisecond), 0, 0, 0)
	defer unix.Prctl(unix.PR_SET_TIMERSLACK, 0, 0, 0, 0)
	return launcher.Start()
}

// usePromptTimers gives this thread, and so its programs, the kernel's usual slack.
func usePromptTimers() { unix.Prctl(unix.PR_SET_TIMERSLACK, uintptr(50*time.Microsecond), 0, 0, 0) }

func prepareLauncher() {
	unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	// The confined thread shares its programs' Landlock domain, so Landlock
	// would let them into the launcher's memory and descriptors through /proc.
	unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0)
	// Go has a handler for every signal. That of SIGCHLD would run at each stop of a program, and each
	// program would start by removing them all, one call at a time.
	const firstRealTime, lastRealTime = 35, 64
	for number := firstRealTime; number <= lastRealTime; number++ {
		removeHandler(syscall.Signal(number))
	}
	for _, unused := range []syscall.Signal{unix.SIGCHLD, unix.SIGCONT, unix.SIGWINCH, unix.SIGALRM, unix.SIGVTALRM, unix.SIGIO, unix.SIGPWR} {
		removeHandler(unused)
	}
}

// removeHandler gives a signal its default action. Ignoring it first is the only way to tell Go's runtime.
func removeHandler(number syscall.Signal) {
	signal.Ignore(number)
	var defaultAction [4]uint64
	const maskSize = 8
	unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(number), uintptr(unsafe.Pointer(&defaultAction)), 0, maskSize, 0, 0)
}

func processAttributes(f Features) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Ptrace: f.Trace, Pdeathsig: unix.SIGKILL}
}

func supervise(pid int, r *request, servers *forkServers) supervisor {
	if r.Features.Trace {
		t := newTracer(pid, r)
		if len(servers.running) > 0 {
			t.servers = servers
		}
		return t
	}
	return newPoller(pid)
}

// maxStack stays below the machine's memory: a new thread's stack is as large
// as the limit, and the kernel refuses to map more than it has.
func maxStack() int64 {
	var info unix.Sysinfo_t
	unix.Sysinfo(&info)
	return max(64<<20, int64(info.Totalram)*int64(info.Unit)/2)
}

func newPipe(ends *[2]int) error { return unix.Pipe2(ends[:], unix.O_CLOEXEC) }

// growPipe lets a program that prints much run on while the judge compares.
func growPipe(pipe int) { unix.FcntlInt(uintptr(pipe), unix.F_SETPIPE_SZ, 1<<20) }

func forbidsExec(path string) bool {
	var stat unix.Statfs_t
	return unix.Statfs(path, &stat) == nil && stat.Flags&unix.ST_NOEXEC != 0
}

// readOnlyFile returns a nameless file that holds what fill wrote. Unlike the
// case's own file, it can be opened as /dev/stdin under Landlock.
func readOnlyFile(_ string, fill func(io.Writer) error) (int, error) {
	fd, err := unix.MemfdCreate("input", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return 0, err
	}
	defer unix.Close(fd)
	if err := fill(descriptor(fd)); err != nil {
		return 0, err
	}
	const seals = unix.F_SEAL_WRITE | unix.F_SEAL_GROW | unix.F_SEAL_SHRINK | unix.F_SEAL_SEAL
	if _, err := unix.FcntlInt(uintptr(fd), unix.F_ADD_SEALS, seals); err != nil {
		return 0, err
	}
	// Before Linux 6.7, a sealed file that is open for writing cannot be
	// mapped shared, as some fast readers do.
	return unix.Open("/proc/self/fd/"+strconv.Itoa(fd), unix.O_RDONLY|unix.O_CLOEXEC, 0)
}
