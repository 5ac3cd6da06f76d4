package sandbox

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// A Slot runs programs one at a time. It starts a launcher when that is first
// needed, and again if it has died.
type Slot struct {
	features Features
	work     *Workspace
	ceilings []Ceiling

	// Scripts have a launcher of their own, so that its fork servers outlive the other programs between them.
	forPrograms, forScripts link
	// forTrusted is used only beside namespaces, in which a trusted program would not be the user that it expects.
	forTrusted link
	resident   *Resident
	scratch    *scratch
	scripts    scriptFolder
	buffer     []byte

	traceCalls, afresh bool
	interference       Interference
}

// A link is the judge's side of one launcher.
type link struct {
	launcher *exec.Cmd
	socket   socket
	// last is the Spec of the last run, and sent is the request that was made of it.
	last *Spec
	sent request
}

// NewSlot makes a slot whose scratch folder lies in work.
func NewSlot(features Features, work *Workspace) *Slot {
	return &Slot{features: features, work: work, ceilings: Ceilings()}
}

// Scratch is the folder in which the next program without a Dir will work.
func (s *Slot) Scratch() (string, error) {
	if s.scratch == nil {
		var err error
		if s.scratch, err = newScratch(s.work); err != nil {
			return "", fmt.Errorf("cannot start a launcher: %w", err)
		}
	}
	if s.buffer == nil {
		s.buffer = make([]byte, 128<<10)
	}
	return s.scratch.path, nil
}

// ClearScratch empties that folder, or failing that replaces it.
func (s *Slot) ClearScratch() {
	if s.scratch != nil && !s.scratch.isEmpty() && s.scratch.clear() != nil {
		s.Close()
	}
}

// StartAfresh has later runs of a Script start their own interpreter.
func (s *Slot) StartAfresh(on bool) { s.afresh = on }

// Start runs spec on a private, read-only copy of stdin, which may be nil. args
// follow the Spec's own. The caller must Wait for the process before it starts another.
func (s *Slot) Start(ctx context.Context, spec *Spec, stdin io.Reader, args ...string) (*Process, error) {
	if _, err := s.Scratch(); err != nil {
		return nil, err
	}
	input, err := s.copyInput(stdin)
	if err != nil {
		return nil, fmt.Errorf("cannot prepare the input: %w", err)
	}
	p, err := s.start(ctx, spec, args, input, -1)
	if err == nil && spec.AlsoStdin {
		p.stdin = os.NewFile(uintptr(input), "stdin")
	} else {
		unix.Close(input)
	}
	return p, err
}

// Connect is Start for a program whose input and output are the caller's pipes.
func (s *Slot) Connect(ctx context.Context, spec *Spec, input, output *os.File, args ...string) (*Process, error) {
	if _, err := s.Scratch(); err != nil {
		return nil, err
	}
	return s.start(ctx, spec, args, int(input.Fd()), int(output.Fd()))
}

// start gives the program the Process's own pipe if output is negative.
func (s *Slot) start(ctx context.Context, spec *Spec, args []string, input, output int) (*Process, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	l := &s.forPrograms
	inNamespaces := s.features.Namespaces
	if spec.Script != nil {
		l = &s.forScripts
	} else if spec.Trust == Trusted && inNamespaces {
		l = &s.forTrusted
		inNamespaces = false
	}
	if l.launcher == nil {
		if err := l.start(s.scratch.path, inNamespaces); err != nil {
			return nil, fmt.Errorf("cannot start a launcher: %w", err)
		}
	}
	run := message{kind: runMessage, args: args}
	r := l.sent
	if spec != l.last || r.TraceCalls != s.traceCalls || r.Afresh != s.afresh {
		l.last = nil
		var err error
		if r, err = s.requestFor(spec); err != nil {
			return nil, err
		}
		// Many scripts differ only in their files.
		if spec.Script == nil || !reflect.DeepEqual(r, l.sent) {
			if run.body, err = appendGob(nil, r); err != nil {
				return nil, err
			}
		}
	}

	p, err := newProcess(ctx, s, l, spec)
	if err != nil {
		return nil, err
	}
	if output < 0 {
		output = p.outputPipe[1]
	}
	run.files = []int{input, p.logPipe[1], output}
	if err := l.socket.send(run); err != nil {
		p.closePipes()
		return nil, s.launcherFailed(err)
	}
	l.last, l.sent = spec, r
	return p, nil
}

// requestFor fills in the slot's folders, and puts a Script's files in place.
func (s *Slot) requestFor(spec *Spec) (request, error) {
	r := request{Spec: *spec, Features: s.features, TraceCalls: s.traceCalls, Afresh: s.afresh}
	if spec.Dir == "" {
		r.Spec.Dir = s.scratch.path
		r.Spec.Env = slices.Concat(spec.Env, []string{"HOME=" + s.scratch.path, "TMPDIR=" + s.scratch.path})
	}
	if spec.Script == nil {
		return r, nil
	}
	var err error
	if s.scripts.path == "" {
		s.scripts.files = map[string][]byte{}
		s.scripts.path, err = s.work.MakeDir("script")
	}
	if err == nil {
		err = s.scripts.hold(spec.Script.Files)
	}
	if err != nil {
		s.Close() // so that no half of this script is left for the next
		return r, err
	}
	s.scripts.resolve(&r.Spec)
	return r, nil
}

// Run runs a program that needs no input, and returns its log.
func (s *Slot) Run(ctx context.Context, spec *Spec) (Usage, string, error) {
	p, err := s.Start(ctx, spec, nil)
	if err != nil {
		return Usage{}, "", err
	}
	usage, err := p.Wait()
	return usage, p.Log(), err
}

func (s *Slot) copyInput(stdin io.Reader) (int, error) {
	return readOnlyFile(s.scratch.path, func(w io.Writer) error {
		if stdin == nil {
			return nil
		}
		// Hiding WriteTo makes the copy use our buffer, not a new one.
		_, err := io.CopyBuffer(w, struct{ io.Reader }{stdin}, s.buffer)
		return err
	})
}

func (l *link) start(scratch string, inNamespaces bool) error {
	self, err := OwnExecutable()
	if err != nil {
		return err
	}
	syscall.ForkLock.RLock()
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err == nil {
		unix.CloseOnExec(ends[0])
		unix.CloseOnExec(ends[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return err
	}
	far := os.NewFile(uintptr(ends[1]), "launcher")
	defer far.Close()
	launcher := launcherCommand(self, scratch)
	launcher.ExtraFiles = []*os.File{far}
	if inNamespaces {
		useNamespaces(launcher.SysProcAttr)
	}
	if err := startOwnChild(launcher, startWithLazyTimers); err != nil {
		unix.Close(ends[0])
		return err
	}
	*l = link{launcher: launcher, socket: socket(ends[0])}
	return nil
}

func (l *link) close() {
	if l.launcher == nil {
		return
	}
	// The launcher is idle, so no work is lost. It is killed because it may be suspended, and would then never see the
	// socket close.
	l.launcher.Process.Kill()
	waitForOwnChild(l.launcher)
	unix.Close(int(l.socket))
	*l = link{}
}

// launcherFailed ends the launchers after one has failed, and returns the error to report. The slot can be used again.
func (s *Slot) launcherFailed(cause error) error {
	s.Close()
	err := fmt.Errorf("the launcher process died (%v)", cause)
	s.notice(Certain, "%v", err)
	return err
}

// Close ends the launchers, and removes the slot's folders.
func (s *Slot) Close() {
	s.EndResident()
	s.forPrograms.close()
	s.forScripts.close()
	s.forTrusted.close()
	if s.scratch != nil {
		s.scratch.remove()
		s.scratch = nil
	}
	if s.scripts.path != "" {
		RemoveAll(s.scripts.path)
		s.scripts = scriptFolder{}
	}
}
