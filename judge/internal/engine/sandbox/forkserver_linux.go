//go:build (amd64 || arm64) && !portable

// A fork server is an interpreter that a launcher has started, confined and traced like
// any program, and that forks a process for each run of a Script. It has a socket of
// the type SOCK_SEQPACKET as descriptor 3, and must do this:
//
//   - Start no thread or process, and print nothing, while it prepares.
//   - Having read all that it needs, move to the folder that GAVEL_SCRATCH names, and take that as HOME and TMPDIR too.
//     It starts in a folder of the judge's own, since the scratch folder may hold files of the run that needed it first.
//   - Call kill(0, 0) before and after each of two stretches of work that only a server does. After the
//     second it is ready. The launcher measures the rest of its start, which counts towards every run.
//   - Read a message of one byte, and fork. So the server never holds a run's input. The run may come much later.
//   - In the new process, read a second message: the Task and the arguments, each ended by
//     NUL, with a Landlock ruleset and the run's descriptors, from 0. Close the socket.
//   - Call kill(ruleset, 0), which the launcher turns into landlock_restrict_self. An interpreter
//     has no way to make that call itself. It puts the process in a domain below the server's,
//     from which it cannot reach the server's memory or descriptors through /proc.

package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// maxServers bounds a launcher's servers. Scripts that import different modules need different ones.
	maxServers = 6
	// maxFailures bounds the memory of servers that could not start.
	maxFailures = 100
	// maxTries is how often a server may fail to start before it is given up. The cause may be a passing one.
	maxTries = 3
	// maxAge is how long a launcher keeps its servers and their failures, so that one slow or failed start does not last.
	maxAge = time.Minute
	// maxMessage is what a forked process must be ready to read.
	maxMessage = 4096
	// serverStartLimit must be well below launcherGrace.
	serverStartLimit = 5 * time.Second
)

// forkServers are those of one confined thread, which traces them all.
type forkServers struct {
	running []*forkServer // the one that was used last comes last
	failed  map[string][]error
	ruleset int // 0 until it is needed
	renewed time.Time
}

type forkServer struct {
	key    string
	pid    int // 0 once it has ended
	spare  int // a process that it has forked and that has no run yet, or 0
	socket socket
	start  startCost
}

// startCost is what the server's start took, and a fresh process would have taken too.
type startCost struct {
	// cpu stands for its wall time too, which a pause or a busy machine may have stretched.
	cpu time.Duration
	// fileMemory is the resident part of its mapped files. A forked process has only the pages that it touches again.
	fileMemory int64
	// ownMemory is what it has taken only because it is a server.
	ownMemory int64
}

// fork starts a run in a process of a fitting server. That has not run any of its script yet.
func (f *forkServers) fork(r *request, argv []string, files []uintptr) (supervisor, time.Time, error) {
	server, err := f.serverFor(r, files[0])
	if err != nil {
		return nil, time.Time{}, err
	}
	if f.ruleset == 0 {
		if f.ruleset, err = nestingRuleset(r.Features); err != nil {
			return nil, time.Time{}, err
		}
	}
	script := r.Spec.Script
	words := []string{script.Task}
	if script.Task == "" {
		words = append(words, argv[len(script.ServerArgv):]...)
	}
	descriptors := []int{f.ruleset}
	for _, file := range files {
		descriptors = append(descriptors, int(file))
	}
	start := time.Now()
	pid, err := server.fork(words, descriptors)
	if err != nil {
		f.stop(server)
		return nil, start, err
	}
	t := newTracer(pid, r)
	t.servers = f
	t.forkedFrom = server
	return t, start, nil
}

// forkAhead has the server that was used last fork the process for its next run.
func (f *forkServers) forkAhead() {
	if len(f.running) == 0 {
		return
	}
	if server := f.running[len(f.running)-1]; server.spare == 0 && server.forkSpare() != nil {
		f.stop(server)
	}
}

// serverFor finds or starts the server that began as this run's own process would have.
func (f *forkServers) serverFor(r *request, stdin uintptr) (*forkServer, error) {
	var input unix.Stat_t
	if err := unix.Fstat(int(stdin), &input); err != nil {
		return nil, err
	}
	if time.Since(f.renewed) > maxAge {
		f.close()
		*f = forkServers{renewed: time.Now()}
	}
	inputType := input.Mode & unix.S_IFMT
	script, limits := r.Spec.Script, r.Spec.Limits
	key := fmt.Sprintf("%q %q %q %s %d %d %d",
		script.ServerArgv, script.ServerEnv, r.Spec.Env, script.Version, inputType, limits.Stack, limits.Disk)
	if failures := f.failed[key]; len(failures) == maxTries {
		return nil, failures[0]
	}
	if at := slices.IndexFunc(f.running, func(s *forkServer) bool { return s.key == key }); at >= 0 {
		server := f.running[at]
		f.running = append(slices.Delete(f.running, at, at+1), server)
		return server, nil
	}
	if len(f.running) == maxServers {
		f.stop(f.running[0])
	}
	server := &forkServer{key: key, socket: -1}
	if err := server.launch(r, inputType); err != nil {
		f.stop(server)
		if f.failed == nil || len(f.failed) >= maxFailures {
			f.failed = map[string][]error{}
		}
		f.failed[key] = append(f.failed[key], err)
		return nil, err
	}
	delete(f.failed, key)
	f.running = append(f.running, server)
	return server, nil
}

func (f *forkServers) stop(server *forkServer) {
	f.running = slices.DeleteFunc(f.running, func(s *forkServer) bool { return s == server })
	killTracee(server.spare)
	killTracee(server.pid)
	unix.Close(int(server.socket))
}

// close ends the servers. It must be called on their thread.
func (f *forkServers) close() {
	for len(f.running) > 0 {
		f.stop(f.running[0])
	}
	if f.ruleset != 0 {
		unix.Close(f.ruleset)
	}
}

// claim deals with an event that a run's tracer has met, and reports whether it was a server's.
// An idle server has no event unless something outside has signalled it.
func (f *forkServers) claim(pid int, status unix.WaitStatus) bool {
	at := slices.IndexFunc(f.running, func(s *forkServer) bool { return s.pid == pid || s.spare == pid })
	switch {
	case at < 0:
		return false
	case status.Stopped():
		unix.PtraceCont(pid, int(signalOf(status)))
	case f.running[at].pid == pid:
		f.running[at].pid = 0
	default:
		f.running[at].spare = 0
		f.stop(f.running[at])
	}
	return true
}

// launch starts the server, and waits until it is ready.
func (s *forkServer) launch(r *request, inputType uint32) error {
	script := r.Spec.Script
	// Without its code, the interpreter would run the script itself.
	if err := unix.Access(script.ServerFile, unix.R_OK); err != nil {
		return &os.PathError{Op: "read", Path: script.ServerFile, Err: err}
	}
	// An interpreter looks at its standard streams when it starts, so the server's are of the same types as a run's.
	stdin, err := openLike(inputType, script.ServerFile)
	if err != nil {
		return err
	}
	defer unix.Close(stdin)
	var log [2]int
	if err := newPipe(&log); err != nil {
		return err
	}
	defer closeAll(log[:]...)
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	s.socket = socket(ends[0])
	s.pid, err = syscall.ForkExec(script.ServerArgv[0], script.ServerArgv, &syscall.ProcAttr{
		Dir: filepath.Dir(script.ServerFile), Env: serverEnv(&r.Spec), Sys: processAttributes(r.Features),
		Files: []uintptr{uintptr(stdin), uintptr(log[1]), uintptr(log[1]), uintptr(ends[1])},
	})
	unix.Close(ends[1])
	if err != nil {
		return err
	}
	err = s.awaitReady()
	if socket(log[0]).readable() {
		printed := make([]byte, 200)
		n, _ := descriptor(log[0]).Read(printed)
		firstLine, _, _ := strings.Cut(string(printed[:n]), "\n")
		return errors.New(firstLine)
	}
	return err
}

// serverEnv has the server's own folder wherever a run's variables have the scratch folder.
func serverEnv(spec *Spec) []string {
	env := slices.Concat(spec.Env, spec.Script.ServerEnv)
	for i, setting := range env {
		if name, value, _ := strings.Cut(setting, "="); value == spec.Dir {
			env[i] = name + "=" + filepath.Dir(spec.Script.ServerFile)
		}
	}
	return append(env, "GAVEL_SCRATCH="+spec.Dir)
}

func openLike(fileType uint32, regularFile string) (int, error) {
	switch fileType {
	case unix.S_IFREG:
		return unix.Open(regularFile, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	case unix.S_IFIFO:
		var ends [2]int
		if err := newPipe(&ends); err != nil {
			return 0, err
		}
		unix.Close(ends[1])
		return ends[0], nil
	}
	return unix.Open(os.DevNull, unix.O_RDONLY|unix.O_CLOEXEC, 0)
}

// awaitReady lets the server prepare, and measures that.
func (s *forkServer) awaitReady() error {
	pid := s.pid
	timer := time.AfterFunc(serverStartLimit, func() { unix.Kill(pid, unix.SIGKILL) })
	defer timer.Stop()
	if _, err := awaitStop(&s.pid); err != nil {
		return err
	}
	if err := cmp.Or(unix.PtraceSetOptions(pid, traceOptions), unix.PtraceCont(pid, 0)); err != nil {
		return err
	}
	buffer := make([]byte, procBufferSize)
	var cpuBefore time.Duration
	var memoryBefore int64
	// Each mark ends a stretch of the start. The stretches alternate between any interpreter's work and a server's own.
	for _, isServersOwn := range []bool{false, true, false, true} {
		if _, err := awaitKillCall(&s.pid); err != nil {
			return err
		}
		status := readProc(pid, "status", buffer)
		cpu, memory := cpuTime(pid), status.bytes("VmRSS")
		if isServersOwn {
			s.start.ownMemory += max(0, memory-memoryBefore)
		} else {
			s.start.cpu += cpu - cpuBefore
		}
		s.start.fileMemory = status.bytes("RssFile")
		cpuBefore, memoryBefore = cpu, memory
		if err := unix.PtraceCont(pid, 0); err != nil {
			return err
		}
	}
	return nil
}

// forkSpare leaves the server stopped until the new process has taken its message, which the server would otherwise read.
func (s *forkServer) forkSpare() error {
	if s.pid == 0 || unix.Sendmsg(int(s.socket), []byte{0}, nil, nil, unix.MSG_NOSIGNAL) != nil {
		return errEnded
	}
	for s.spare == 0 {
		status, err := awaitStop(&s.pid)
		if err != nil {
			return err
		}
		if eventOf(status) == unix.PTRACE_EVENT_FORK {
			s.spare = newTaskOf(s.pid)
		} else {
			unix.PtraceCont(s.pid, int(signalOf(status)))
		}
	}
	if _, err := awaitStop(&s.spare); err != nil {
		return err
	}
	unix.PtraceCont(s.spare, 0)
	return nil
}

// fork returns a new process that is confined below the server, and running.
func (s *forkServer) fork(words []string, descriptors []int) (child int, err error) {
	message := []byte(strings.Join(words, "\x00") + "\x00")
	if len(message) > maxMessage {
		return 0, errors.New("the arguments are too long")
	}
	if s.spare == 0 {
		if err := s.forkSpare(); err != nil {
			return 0, err
		}
	}
	if err := unix.Sendmsg(int(s.socket), message, unix.UnixRights(descriptors...), nil, unix.MSG_NOSIGNAL); err != nil {
		return 0, err
	}
	regs, err := awaitKillCall(&s.spare)
	if err == nil {
		err = replaceCall(s.spare, regs, unix.SYS_LANDLOCK_RESTRICT_SELF)
	}
	if err == nil {
		err = unix.PtraceCont(s.spare, 0)
	}
	if err != nil {
		return 0, err
	}
	child, s.spare = s.spare, 0
	unix.PtraceCont(s.pid, 0)
	return child, nil
}

var errEnded = errors.New("the started interpreter died")

// awaitStop waits for one tracee. If that ends instead, it sets pid to 0, since the number may be given out again.
func awaitStop(pid *int) (status unix.WaitStatus, err error) {
	for {
		_, err = unix.Wait4(*pid, &status, unix.WALL, nil)
		if err != unix.EINTR {
			break
		}
	}
	if err != nil || !status.Stopped() {
		*pid = 0
		return status, errEnded
	}
	return status, nil
}

// awaitKillCall lets a tracee run until it calls kill with the signal 0, and leaves it stopped there.
func awaitKillCall(pid *int) (*unix.PtraceRegs, error) {
	for {
		status, err := awaitStop(pid)
		if err != nil {
			return nil, err
		}
		switch eventOf(status) {
		case unix.PTRACE_EVENT_SECCOMP:
			var regs unix.PtraceRegs
			if err := unix.PtraceGetRegs(*pid, &regs); err != nil {
				return nil, err
			}
			switch c := callOf(&regs); {
			case c.number == unix.SYS_CLONE:
				return nil, errors.New("the interpreter starts a thread or a process of its own")
			case c.number != unix.SYS_KILL || c.args[1] != 0:
				return nil, errEnded
			}
			return &regs, nil
		case unix.PTRACE_EVENT_FORK, unix.PTRACE_EVENT_VFORK, unix.PTRACE_EVENT_CLONE:
			killTracee(newTaskOf(*pid))
			return nil, errors.New("the interpreter starts a process of its own")
		}
		unix.PtraceCont(*pid, int(signalOf(status)))
	}
}

// killTracee kills a process, unless pid is 0, and waits until it is gone.
func killTracee(pid int) {
	if pid == 0 {
		return
	}
	unconfined(func() { unix.Kill(pid, unix.SIGKILL) })
	for pid != 0 {
		unix.PtraceCont(pid, 0)
		awaitStop(&pid)
	}
}

func eventOf(status unix.WaitStatus) int { return int(status >> 16) }

// signalOf is the signal to pass on to a tracee that has stopped, or 0.
func signalOf(status unix.WaitStatus) unix.Signal {
	if eventOf(status) != 0 {
		return 0
	}
	return status.StopSignal()
}

// newTaskOf is the task that a tracee, which is stopped at that event, has just started.
func newTaskOf(pid int) int {
	task, _ := unix.PtraceGetEventMsg(pid)
	return int(task)
}
