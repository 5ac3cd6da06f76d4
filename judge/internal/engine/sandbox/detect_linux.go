//go:build (amd64 || arm64) && !portable

package sandbox

import (
	"cmp"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// Detect finds the features that this machine offers, by using each. A version number would not tell:
// distributions port parts of newer kernels back, and containers and emulators refuse what they like.
func Detect() Features {
	var f Features
	onDisposableThread(func() {
		// Under Yama's ptrace_scope=2, tracing needs a capability that launchers give up.
		dropCapabilities(false)
		f.Trace = tracingWorks()
		if unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == nil {
			f.LandlockAccess, f.LandlockScopes = tryLandlock()
			f.Seccomp, f.SeccompFlags = trySeccomp()
		}
	})
	if !f.hasLandlock() {
		found := tryNamespaces()
		f.Namespaces = found == hidesAll || found == hidesFiles
		f.ShowsVariables = found == hidesFiles
	}
	return f
}

// onDisposableThread runs f on a thread that ends with it, so f may confine that thread for good.
func onDisposableThread(f func()) {
	var done sync.WaitGroup
	done.Go(func() {
		runtime.LockOSThread()
		if unix.Gettid() != unix.Getpid() {
			f()
			return
		}
		// The main thread never ends. While it is held here, the next goroutine gets another.
		defer runtime.UnlockOSThread()
		onDisposableThread(f)
	})
	done.Wait()
}

func tracingWorks() bool {
	// The child gets as far as the missing file only if it may be traced.
	_, err := syscall.ForkExec("", nil, &syscall.ProcAttr{Sys: &syscall.SysProcAttr{Ptrace: true}})
	return err == unix.ENOENT
}

// tryLandlock returns the rights that the kernel takes in a ruleset, if a thread under that ruleset is then really shut out.
func tryLandlock() (access, scopes uint64) {
	takes := func(access, scopes uint64) bool {
		ruleset, err := newRuleset(access, scopes)
		if err == nil {
			unix.Close(ruleset)
		}
		return err == nil
	}
	access = firstLandlockAccess
	for _, right := range laterLandlockAccess {
		if takes(access|right, 0) {
			access |= right
		}
	}
	for _, scope := range landlockScopes {
		if takes(access, scopes|scope) {
			scopes |= scope
		}
	}
	ruleset, err := newRuleset(access, scopes)
	if err != nil {
		return 0, 0
	}
	defer unix.Close(ruleset)
	if restrictSelf(ruleset) != nil || canRead("/") {
		return 0, 0
	}
	return access, scopes
}

// trySeccomp reports whether a filter can be installed and then refuses a call, and with which flags.
func trySeccomp() (works bool, flags uintptr) {
	const mark = unix.EDOM
	probe := slices.Concat(load(0), when(unix.BPF_JEQ, unix.SYS_GETPRIORITY, fail(mark)), result(unix.SECCOMP_RET_ALLOW))
	// Without SPEC_ALLOW, some kernels slow a filtered program's own code down. gVisor does not know the flag.
	for _, flags := range []uintptr{unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW, 0} {
		if probe.install(flags) == nil {
			_, err := unix.Getpriority(unix.PRIO_PROCESS, 0)
			return err == mark, flags
		}
	}
	return false, 0
}

func canRead(path string) bool {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err == nil {
		unix.Close(fd)
	}
	return err == nil
}

// What namespaces hide, as the exit status of probeNamespaces. Any other status means that they are of no use.
const (
	hidesNothing = 1
	hidesAll     = 10
	hidesFiles   = 11 // but not other processes' variables
)

// tryNamespaces has a process that is started like a launcher confine itself, and say what it can still see.
var tryNamespaces = sync.OnceValue(func() int {
	self, _ := OwnExecutable()
	probe := launcherCommand(self, probeScratch)
	useNamespaces(probe.SysProcAttr)
	if startOwnChild(probe, (*exec.Cmd).Start) != nil {
		return hidesNothing
	}
	waitForOwnChild(probe)
	return probe.ProcessState.ExitCode()
})

// probeNamespaces is the work of that process.
func probeNamespaces() (found int) {
	const anyFolder, outside = "/etc", "/usr"
	judge := procPath(os.Getppid(), "")
	onDisposableThread(func() {
		err := cmp.Or(enterOwnRoot(anyFolder, &Spec{}), dropCapabilities(false))
		switch {
		case err != nil || canRead(outside) || canRead(judge+"root"):
			found = hidesNothing
		case canRead(judge + "environ"):
			found = hidesFiles
		default:
			found = hidesAll
		}
	})
	return found
}
