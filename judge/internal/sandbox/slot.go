package sandbox

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// A Slot runs programs one at a time. It starts its launcher when it is first
// needed, and again if that one has died.
type Slot struct {
	features Features
	work     *Workspace
	ceilings []Ceiling

	launcher *exec.Cmd
	socket   socket
	scratch  *scratch
	last     *Spec
	buffer   []byte

	traceCalls   bool
	interference Interference
}

// NewSlot makes a slot whose scratch folder lies in work.
func NewSlot(features Features, work *Workspace) *Slot {
	return &Slot{features: features, work: work, ceilings: Ceilings()}
}

// Scratch is the folder in which the next program without a Dir will work.
func (s *Slot) Scratch() (string, error) {
	if s.launcher == nil {
		if err := s.startLauncher(); err != nil {
			return "", fmt.Errorf("cannot start a launcher: %w", err)
		}
	}
	return s.scratch.path, nil
}

// ClearScratch empties that folder, or failing that replaces it.
func (s *Slot) ClearScratch() {
	if s.launcher != nil && s.scratch.clear() != nil {
		s.Close()
	}
}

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
	defer unix.Close(input)
	return s.start(ctx, spec, args, input, -1)
}

// Connect is Start for a program whose input and output are the caller's pipes.
func (s *Slot) Connect(ctx context.Context, spec *Spec, input, output *os.File) (*Process, error) {
	if _, err := s.Scratch(); err != nil {
		return nil, err
	}
	return s.start(ctx, spec, nil, int(input.Fd()), int(output.Fd()))
}

// start gives the program the Process's own pipe if output is negative.
func (s *Slot) start(ctx context.Context, spec *Spec, args []string, input, output int) (*Process, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	run := message{kind: runMessage, args: args}
	if spec != s.last {
		r := request{*spec, s.features, s.traceCalls}
		if spec.Dir == "" {
			r.Spec.Dir = s.scratch.path
			r.Spec.Env = slices.Concat(spec.Env, []string{"HOME=" + s.scratch.path, "TMPDIR=" + s.scratch.path})
		}
		var err error
		if run.body, err = r.encode(); err != nil {
			return nil, err
		}
	}

	p, err := newProcess(ctx, s, spec)
	if err != nil {
		return nil, err
	}
	if output < 0 {
		output = p.outputPipe[1]
	}
	run.files = []int{input, p.logPipe[1], output}
	if err := s.socket.send(run); err != nil {
		p.closePipes()
		return nil, s.launcherFailed(err)
	}
	s.last = spec
	return p, nil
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

func (s *Slot) startLauncher() (err error) {
	self, err := OwnExecutable()
	if err != nil {
		return err
	}
	if s.scratch, err = newScratch(s.work); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			s.scratch.remove()
		}
	}()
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
	launcher := launcherCommand(self, s.scratch.path)
	launcher.ExtraFiles = []*os.File{far}
	if err := startWithLazyTimers(launcher); err != nil {
		unix.Close(ends[0])
		return err
	}
	s.launcher = launcher
	s.socket = socket(ends[0])
	s.last = nil
	if s.buffer == nil {
		s.buffer = make([]byte, 128<<10)
	}
	return nil
}

// launcherFailed ends a launcher that has failed, and returns the error to report. The slot can be used again.
func (s *Slot) launcherFailed(cause error) error {
	s.launcher.Process.Kill()
	s.Close()
	err := fmt.Errorf("the launcher process died (%v)", cause)
	s.notice(Certain, "%v", err)
	return err
}

// Close ends the launcher, and removes the scratch folder.
func (s *Slot) Close() {
	if s.launcher == nil {
		return
	}
	// The launcher is idle, so no work is lost. It is killed because it may be suspended, and would then never see the
	// socket close.
	s.launcher.Process.Kill()
	s.launcher.Wait()
	unix.Close(int(s.socket))
	s.scratch.remove()
	s.launcher = nil
}
