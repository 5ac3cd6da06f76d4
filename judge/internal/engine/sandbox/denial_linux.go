//go:build (amd64 || arm64) && !portable

package sandbox

import (
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// maxDenials is how many of a program's last denials are kept.
const maxDenials = 32

// A denialLog collects the denials among the calls of a program, all of which stop on entry and on return.
type denialLog struct {
	entered map[int]systemCall // by task, since a call's result may overwrite an argument
	last    []Denial
}

func (l *denialLog) examine(tid int, regs *unix.PtraceRegs, spec *Spec) {
	errno := callError(regs)
	if !slices.Contains([]unix.Errno{unix.EACCES, unix.EPERM, unix.EROFS, unix.ENOENT}, errno) {
		if l.entered == nil {
			l.entered = map[int]systemCall{}
		}
		l.entered[tid] = callOf(regs)
		if len(l.last) > 0 && l.entered[tid].number == unix.SYS_OPENAT {
			l.last[len(l.last)-1].WentOn = true
		}
		return
	}
	if denial := denialOf(tid, l.entered[tid], spec); denial.Kind != 0 {
		l.last = append(l.last[max(0, len(l.last)+1-maxDenials):], denial)
	}
}

// denialOf explains a call that has failed, if it could have succeeded outside the sandbox.
func denialOf(tid int, c systemCall, spec *Spec) (denial Denial) {
	creates := false
	switch c.number {
	case unix.SYS_SOCKET:
		return Denial{Kind: DeniedSocket}
	case unix.SYS_EXECVE:
		c = fromWorkingFolder(c.number, c.args[0])
		denial.Kind = DeniedRead
	case unix.SYS_OPENAT:
		creates = c.args[2]&unix.O_CREAT != 0
		denial.Kind = DeniedRead
		if creates || c.args[2]&unix.O_ACCMODE != unix.O_RDONLY {
			denial.Kind = DeniedWrite
		}
	case unix.SYS_MKDIRAT:
		creates = true
		denial.Kind = DeniedWrite
	case unix.SYS_UNLINKAT, unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2, unix.SYS_FCHMODAT, unix.SYS_UTIMENSAT:
		denial.Kind = DeniedWrite
	default:
		return Denial{}
	}
	given, _, err := readPath(tid, c.args[0], c.args[1])
	if err != nil {
		return Denial{}
	}
	denial.Path = given
	denial.Grant = filepath.Clean(given)
	if !filepath.IsAbs(given) {
		folder, _ := os.Readlink(descriptorPath(tid, c.args[0]))
		denial.Grant = filepath.Join(folder, given)
	}
	// Only another thread sees what a mount namespace leaves out.
	var real string
	unconfined(func() {
		real, err = filepath.EvalSymlinks(denial.Grant)
		if err != nil && creates {
			denial.Grant = filepath.Dir(denial.Grant)
			real, err = filepath.EvalSymlinks(denial.Grant)
		}
	})
	granted := spec.writable()
	if denial.Kind == DeniedRead {
		granted = append(granted, spec.readable()...)
	}
	if err != nil || slices.ContainsFunc(granted, func(folder string) bool { return isWithin(real, folder) }) {
		return Denial{}
	}
	return denial
}

func (t *tracer) denials() []Denial { return t.denied.last }
