package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gavel/gavel/judge"
)

// A folder is a project for tests that must act on the command while it runs.
type folder struct {
	t   *testing.T
	dir string
}

func newFolder(t *testing.T, files map[string]string, tools ...string) folder {
	t.Helper()
	for _, tool := range tools {
		if found, err := have("have:" + tool); err != nil {
			t.Fatal(err)
		} else if !found {
			t.Skip(tool + " is not installed")
		}
	}
	f := folder{t, t.TempDir()}
	for name, content := range files {
		f.write(name, strings.ReplaceAll(content, "$DIR", f.dir))
	}
	return f
}

func (f folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f folder) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f folder) write(name, content string) {
	f.t.Helper()
	f.check(os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	f.check(os.WriteFile(f.path(name), []byte(content), 0o644))
}

func (f folder) read(name string) string {
	content, _ := os.ReadFile(f.path(name))
	return string(content)
}

func (f folder) report(name string) (report judge.Report) {
	f.t.Helper()
	f.check(json.Unmarshal([]byte(f.read(name)), &report))
	return report
}

// A process is a program that is running, with all that it has printed.
type process struct {
	t    *testing.T
	cmd  *exec.Cmd
	done chan struct{}

	mu      sync.Mutex
	printed bytes.Buffer
}

func (f folder) start(argv ...string) *process {
	f.t.Helper()
	p := &process{t: f.t, cmd: exec.Command(argv[0], argv[1:]...), done: make(chan struct{})}
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = f.dir, p, p
	p.cmd.Env = append(os.Environ(), "GAVEL_CACHE="+f.path(".cache"), "GITHUB_ACTIONS=")
	f.check(p.cmd.Start())
	go func() {
		p.cmd.Wait()
		close(p.done)
	}()
	f.t.Cleanup(func() { p.end(syscall.SIGKILL) })
	return p
}

func (p *process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.printed.Write(data)
}

func (p *process) String() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.printed.String()
}

// patience only keeps a broken test from hanging.
const patience = 2 * time.Minute

// until waits for something that the process is to bring about.
func (p *process) until(what string, happened func() bool) {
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

func (p *process) end(signal syscall.Signal) int {
	p.cmd.Process.Signal(signal)
	<-p.done
	return p.cmd.ProcessState.ExitCode()
}

func (p *process) exits(want int) string {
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
