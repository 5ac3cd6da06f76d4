package judgetest

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// patience only keeps a broken test from hanging.
const patience = 2 * time.Minute

// A Process is a program that a test has started, with all that it has printed.
type Process struct {
	t    *testing.T
	cmd  *exec.Cmd
	done chan struct{}

	mu      sync.Mutex
	printed bytes.Buffer
}

// Start starts a program in the project's folder. It is killed when the test ends.
func (p *Project) Start(argv ...string) *Process {
	p.T.Helper()
	cmd := exec.Command(argv[0], argv[1:]...)
	process := &Process{t: p.T, cmd: cmd, done: make(chan struct{})}
	cmd.Dir = p.Dir
	cmd.Stdout, cmd.Stderr = process, process
	cmd.Env = append(os.Environ(), "GAVEL_CACHE="+p.Cache, "GITHUB_ACTIONS=", "XDG_CONFIG_HOME="+p.Config)
	p.Check(cmd.Start())
	go func() {
		cmd.Wait()
		close(process.done)
	}()
	p.T.Cleanup(func() {
		if testing.CoverMode() != "" {
			// A process writes its coverage only if it exits by itself.
			process.Signal(syscall.SIGTERM)
			select {
			case <-process.done:
			case <-time.After(5 * time.Second):
			}
		}
		process.End(syscall.SIGKILL)
		// A killed process has no exit status by which the race detector could tell.
		if strings.Contains(process.String(), "WARNING: DATA RACE") {
			p.T.Errorf("%v has a data race:\n%s", argv, process)
		}
	})
	return process
}

// Trust consents to what the project's judge.yaml grants.
func (p *Project) Trust() *Project {
	p.T.Helper()
	p.Start("gavel", "trust").Exits(0)
	return p
}

// Write receives the program's stdout and stderr.
func (p *Process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.printed.Write(data)
}

// String is all that the program has printed so far.
func (p *Process) String() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.printed.String()
}

// Until waits for something that the process is to bring about.
func (p *Process) Until(what string, happened func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); !happened(); {
		select {
		case <-p.done:
			deadline = time.Time{}
		case <-time.After(5 * time.Millisecond):
		}
		if time.Now().After(deadline) && !happened() {
			p.t.Fatalf("%v never came to %s:\n%s", p.cmd.Args, what, p)
		}
	}
}

// Says waits until the process has printed some words.
func (p *Process) Says(words string) {
	p.t.Helper()
	p.Until("saying "+words, func() bool { return strings.Contains(p.String(), words) })
}

// Signal sends a signal, and does not wait.
func (p *Process) Signal(signal syscall.Signal) {
	p.cmd.Process.Signal(signal)
}

// End sends a signal, waits for the process to end, and returns its exit status.
func (p *Process) End(signal syscall.Signal) int {
	p.Signal(signal)
	<-p.done
	return p.cmd.ProcessState.ExitCode()
}

// Exits waits for the process to end with the wanted status, and returns what it printed.
func (p *Process) Exits(want int) string {
	p.t.Helper()
	select {
	case <-p.done:
	case <-time.After(patience):
		p.t.Fatalf("%v did not end:\n%s", p.cmd.Args, p)
	}
	if got := p.cmd.ProcessState.ExitCode(); got != want {
		p.t.Fatalf("%v exited with %d, want %d:\n%s", p.cmd.Args, got, want, p)
	}
	return p.String()
}
