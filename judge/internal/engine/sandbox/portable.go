//go:build !linux || !(amd64 || arm64) || portable

package sandbox

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// This back end uses only what every Unix has. It limits, and does not confine.
// The build tag "portable" selects it on Linux, so that it can be tested there.

var maxrssUnit = func() int64 {
	if runtime.GOOS == "darwin" {
		return 1
	}
	return 1024
}()

// Detect finds the features that this machine offers.
func Detect() Features { return Features{} }

// OwnExecutable names the running binary.
func OwnExecutable() (string, error) { return os.Executable() }

func startWithLazyTimers(launcher *exec.Cmd) error             { return launcher.Start() }
func useNamespaces(*syscall.SysProcAttr)                       {}
func probeNamespaces() int                                     { return 1 }
func usePromptTimers()                                         {}
func prepareLauncher()                                         {}
func confineThread(*request) ([]int, error)                    { return nil, nil }
func processAttributes(Features) *syscall.SysProcAttr          { return &syscall.SysProcAttr{Setpgid: true} }
func supervise(pid int, _ *request, _ *forkServers) supervisor { return newPoller(pid) }
func maxStack() int64                                          { return 1 << 30 }
func growPipe(int)                                             {}
func forbidsExec(string) bool                                  { return false }
func queuedTime(int) time.Duration                             { return 0 }
func mayBeLauncherSize(memory int64) bool                      { return memory < 24<<20 }

func newPipe(ends *[2]int) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := unix.Pipe(ends[:]); err != nil {
		return err
	}
	unix.CloseOnExec(ends[0])
	unix.CloseOnExec(ends[1])
	return nil
}

// readOnlyFile returns a nameless file that holds what fill wrote.
func readOnlyFile(dir string, fill func(io.Writer) error) (int, error) {
	f, err := os.CreateTemp(dir, "input")
	if err != nil {
		return 0, err
	}
	defer os.Remove(f.Name())
	defer f.Close()
	if err := fill(f); err != nil {
		return 0, err
	}
	return unix.Open(f.Name(), unix.O_RDONLY|unix.O_CLOEXEC, 0)
}

func scanProcesses() []processInfo {
	ps := exec.Command("/bin/ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "rss=", "-o", "time=")
	out, err := ps.Output()
	if err != nil {
		return nil
	}
	var members []processInfo
	for line := range bytes.Lines(out) {
		fields := strings.Fields(string(line))
		if len(fields) != 5 {
			continue
		}
		number := func(i int) int {
			n, _ := strconv.Atoi(fields[i])
			return n
		}
		if number(0) != ps.Process.Pid {
			members = append(members, processInfo{number(0), number(1), number(2), parseClock(fields[4]), int64(number(3)) * 1024})
		}
	}
	return members
}

// parseClock reads ps's [hours:]minutes:seconds[.hundredths].
func parseClock(clock string) time.Duration {
	seconds := 0.0
	for part := range strings.SplitSeq(clock, ":") {
		n, _ := strconv.ParseFloat(part, 64)
		seconds = seconds*60 + n
	}
	return time.Duration(seconds * float64(time.Second))
}

// forkServers are never used here, since CanFork is false.
type forkServers struct{}

func (*forkServers) close() {}

func (*forkServers) forkAhead() {}

func (*forkServers) fork(*request, []string, []uintptr) (supervisor, time.Time, error) {
	return nil, time.Time{}, errors.ErrUnsupported
}
