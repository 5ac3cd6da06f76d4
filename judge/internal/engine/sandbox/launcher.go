package sandbox

import (
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	launcherName     = "gavel-launcher"
	launcherVariable = "GAVEL_LAUNCHER_SCRATCH"
	launcherSocket   = socket(3)
	// A launcher that is given probeScratch only finds out whether namespaces confine it.
	probeScratch = "probe"
)

// A launcher does its work in init, so that the main function of a program or test that imports the judge never runs
// in it.
func init() {
	if scratch := os.Getenv(launcherVariable); scratch != "" && os.Args[0] == launcherName {
		os.Chdir("/")
		if scratch == probeScratch {
			os.Exit(probeNamespaces())
		}
		launch()
		removeWorkspaceOfDeadJudge(launcherWorkspace())
		os.Exit(0)
	}
	dir, _ := os.Getwd()
	atStart = startState{args: slices.Clone(os.Args), env: os.Environ(), dir: dir}
}

// launcherWorkspace is the folder of the Workspace that this launcher serves.
func launcherWorkspace() string { return filepath.Dir(os.Getenv(launcherVariable)) }

// atStart is how this process was started. A launcher is started in the same way, since
// the init functions of the host program's other packages may run in it, and may depend on that.
var atStart startState

type startState struct {
	args, env []string
	dir       string
}

// launcherCommand starts this program again, as a launcher with the given scratch folder.
func launcherCommand(self, scratch string) *exec.Cmd {
	command := &exec.Cmd{
		Path: self,
		Args: append([]string{launcherName}, atStart.args[min(1, len(atStart.args)):]...),
		// The confined thread cannot send the signals that preemption needs.
		Env: slices.Concat(atStart.env, []string{launcherVariable + "=" + scratch, "GODEBUG=asyncpreemptoff=1", "GOMAXPROCS=2", "GOGC=100"}),
		// Its own session keeps Ctrl-C, and the terminal, away from programs.
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if unix.Access(atStart.dir, unix.X_OK) == nil {
		command.Dir = atStart.dir
	}
	return command
}

// launch serves the judge until it hangs up.
func launch() {
	hideInheritedFiles()
	prepareLauncher()
	watcher := newWatchdog(launcherSocket)
	for m, ok := nextRun(); ok; {
		r, setupErr := decodeGob[request](m.body)
		if setupErr == nil {
			setupErr = setLimits(r.Spec.Limits)
		}
		done := make(chan struct{})
		go func() {
			// Never unlocked, so the confined thread ends with the goroutine.
			runtime.LockOSThread()
			usePromptTimers()
			m, ok = serve(&r, setupErr, m, watcher)
			close(done)
		}()
		<-done
	}
}

// serve runs m, and all later requests that need the same confinement. It returns the first other one.
func serve(r *request, setupErr error, m message, watcher *watchdog) (next message, ok bool) {
	if r.Spec.Trust == Trusted {
		r.Features = Features{}
	}
	if setupErr == nil {
		var held []int
		held, setupErr = confineThread(r)
		defer closeAll(held...)
	}
	var servers forkServers
	defer servers.close()
	for {
		var reply message
		err := setupErr
		if err == nil {
			reply, err = execute(r, m, watcher, &servers)
		} else {
			closeAll(m.files...)
		}
		if err != nil {
			reply = message{kind: errorMessage, body: []byte(err.Error())}
		}
		if launcherSocket.send(reply) != nil {
			return message{}, false
		}
		if r.Spec.ForkAhead {
			servers.forkAhead()
		}
		if m, ok = nextRun(); !ok {
			return m, false
		}
		if len(m.body) == 0 {
			continue
		}
		if r.Spec.Script == nil || setupErr != nil {
			return m, true
		}
		other, err := decodeGob[request](m.body)
		if err != nil || !r.confinesLike(&other) {
			return m, true
		}
		// Only Linux has scripts, and there any thread may set limits.
		if old := r.Spec.Limits; other.Spec.Limits.Stack != old.Stack || other.Spec.Limits.Disk != old.Disk {
			setupErr = setLimits(other.Spec.Limits)
		}
		r = &other
	}
}

// nextRun passes over aborts that came after their program had ended.
func nextRun() (message, bool) {
	for {
		m, err := launcherSocket.receive()
		if err != nil || m.kind == runMessage {
			return m, err == nil
		}
	}
}

// A supervisor follows one program to its end.
type supervisor interface {
	// wait returns when the program, and all that it started, are gone.
	wait() (Usage, error)
	// The watchdog calls sample and kill, possibly during wait.
	sample() sample
	kill()
	// denials may be called after wait.
	denials() []Denial
}

// execute runs a program to its end, and returns the reply for the judge.
func execute(r *request, m message, watcher *watchdog, servers *forkServers) (message, error) {
	reply := message{kind: usageMessage}
	program, start, notForked, err := startProgram(r, m, servers)
	closeAll(m.files...)
	if err != nil {
		return reply, err
	}
	watcher.watch(program, &r.Spec, start)
	usage, err := program.wait()
	usage.Wall = time.Since(start)
	watcher.release(&usage)
	if err != nil {
		return reply, err
	}
	usage.CPU += usage.StartCPU
	usage.Wall += usage.StartCPU
	if usage.Ending == Signaled && usage.Signal() == unix.SIGXFSZ {
		usage.Ending = DiskLimit
	}
	reply.body, err = binary.Append(nil, binary.LittleEndian, &usage)
	more := remarks{Denials: program.denials()}
	if notForked != nil {
		more.NotForked = notForked.Error()
	}
	hasRemarks := notForked != nil || len(more.Denials) > 0
	if err == nil && hasRemarks {
		reply.body, err = appendGob(reply.body, more)
	}
	return reply, err
}

// startProgram forks a Script from a server if it can, and otherwise says why not and starts a new process.
func startProgram(r *request, m message, servers *forkServers) (program supervisor, start time.Time, notForked, err error) {
	if len(m.files) != 3 {
		return nil, start, nil, fmt.Errorf("got %d of its 3 descriptors; raise the limit on open files", len(m.files))
	}
	stdin, log, output := uintptr(m.files[0]), uintptr(m.files[1]), uintptr(m.files[2])
	files := []uintptr{stdin, log, log}
	switch r.Spec.Output {
	case 1:
		files[1] = output
	case 3:
		files = append(files, output)
	}
	if r.Spec.AlsoStdin {
		files = append(files, stdin)
	} else if r.Spec.Input == 3 {
		empty, err := unix.Open(os.DevNull, unix.O_RDONLY|unix.O_CLOEXEC, 0)
		if err != nil {
			return nil, start, nil, err
		}
		defer unix.Close(empty)
		files = []uintptr{uintptr(empty), files[1], log, stdin}
	}
	argv := slices.Concat(r.Spec.Argv, m.args)
	if r.Spec.Script != nil && !r.Afresh && !r.TraceCalls {
		if program, start, notForked = servers.fork(r, argv, files); notForked == nil {
			return program, start, nil, nil
		}
	}
	pid, start, err := spawn(argv, &syscall.ProcAttr{Dir: r.Spec.Dir, Env: r.Spec.Env, Files: files, Sys: processAttributes(r.Features)})
	if err != nil {
		return nil, start, nil, err
	}
	return supervise(pid, r, servers), start, notForked, nil
}

func spawn(argv []string, attr *syscall.ProcAttr) (pid int, start time.Time, err error) {
	start = time.Now()
	pid, err = syscall.ForkExec(argv[0], argv, attr)
	// A file that the judge has just written can still be open in a launcher
	// that was forked meanwhile and has not reached its exec.
	for tries := 0; err == unix.ETXTBSY && tries < 200; tries++ {
		time.Sleep(5 * time.Millisecond)
		start = time.Now()
		pid, err = syscall.ForkExec(argv[0], argv, attr)
	}
	return pid, start, err
}

func usageOf(status unix.WaitStatus, rusage *unix.Rusage) Usage {
	usage := Usage{
		Code:   int32(status.ExitStatus()),
		CPU:    time.Duration(rusage.Utime.Nano() + rusage.Stime.Nano()),
		Memory: int64(rusage.Maxrss) * maxrssUnit,
	}
	if status.Signaled() {
		usage.Ending = Signaled
		usage.Code = int32(status.Signal())
		usage.BySignal = true
	}
	return usage
}

// hideInheritedFiles keeps what the judge's caller left open from programs.
func hideInheritedFiles() {
	unix.CloseOnExec(int(launcherSocket))
	entries, _ := os.ReadDir("/dev/fd")
	for _, entry := range entries {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > 2 {
			unix.CloseOnExec(fd)
		}
	}
}

// removeWorkspaceOfDeadJudge tries for a while: the judge's lock goes a moment
// after its socket, and other launchers may still be stopping their programs.
func removeWorkspaceOfDeadJudge(path string) {
	for tries := 0; tries < 20 && !removeIfAbandoned(path); tries++ {
		time.Sleep(25 * time.Millisecond)
	}
}
