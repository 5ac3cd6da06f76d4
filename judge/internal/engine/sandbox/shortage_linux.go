//go:build (amd64 || arm64) && !portable

package sandbox

import (
	"bytes"
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// callStop is the signal of a stop at the entry or the exit of a system call.
const callStop = unix.SIGTRAP | 0x80

// examineCall notes the first shortage that a stopped task's calls meet, and what the sandbox denies them.
func (t *tracer) examineCall(tid int) {
	var regs unix.PtraceRegs
	if unix.PtraceGetRegs(tid, &regs) != nil {
		return
	}
	if t.allCalls {
		t.denied.examine(tid, &regs, t.spec)
	}
	if t.shortage == noShortage && !t.failedCalls[tid] {
		t.shortage = shortageOf(tid, &regs, t.spec.Limits)
	}
	delete(t.failedCalls, tid)
	// The write that fills a disk is cut short, and gives no error.
	if t.shortage == noShortage && t.allCalls && freeSpace(t.spec.Dir) < min(fullDisk, t.roomBefore) {
		t.shortage = shortOfDisk
	}
}

// shortageOf says what the machine lacked, if the call at which tid is stopped
// has failed for that reason.
func shortageOf(tid int, regs *unix.PtraceRegs, limits Limits) Shortage {
	c := callOf(regs)
	switch errno := callError(regs); {
	case errno == unix.ENOSPC, errno == unix.EDQUOT, errno == unix.EFBIG && hasCeiling(unix.RLIMIT_FSIZE):
		return shortOfDisk
	case errno == unix.ENFILE:
		return shortOfDescriptors
	case errno == unix.EMFILE && hasCeiling(unix.RLIMIT_NOFILE) && keptLimit(tid, "Max open files"):
		return shortOfDescriptors
	case errno == unix.EAGAIN && slices.Contains(forkCalls, c.number) && keptLimit(tid, "Max processes"):
		return shortOfProcesses
	case errno == unix.ENOMEM && slices.ContainsFunc([]int{unix.RLIMIT_AS, unix.RLIMIT_DATA}, hasCeiling):
		// Runtimes reserve far more than they use. But to ask for so much writable memory is the program's own doing.
		size, protection := c.args[1], c.args[2]
		isExcessive := size > uint64(limits.Memory) && protection&unix.PROT_WRITE != 0
		if c.number == unix.SYS_MREMAP || isExcessive {
			return noShortage
		}
		return shortOfAddressSpace
	}
	return noShortage
}

func hasCeiling(resource int) bool {
	return slices.ContainsFunc(Ceilings(), func(c Ceiling) bool { return c.resource == resource })
}

// keptLimit reports whether a program still has the limit that it inherited. One
// that has lowered it cannot pass its failure off as the machine's.
func keptLimit(tid int, name string) bool {
	line := func(pid int) []byte {
		_, rest, _ := bytes.Cut(readProc(pid, "limits", make([]byte, procBufferSize)), []byte(name))
		values, _, _ := bytes.Cut(rest, []byte("\n"))
		return values
	}
	return bytes.Equal(line(tid), line(os.Getpid()))
}

// isStackFault reports whether a task that is stopped for SIGSEGV touched what would be its stack, if that could grow to size.
func isStackFault(tid int, size int64) bool {
	var regs unix.PtraceRegs
	var info struct {
		_       [16]byte
		address uint64
		_       [104]byte
	}
	_, _, errno := unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_GETSIGINFO, uintptr(tid), 0, uintptr(unsafe.Pointer(&info)), 0, 0)
	if errno != 0 || unix.PtraceGetRegs(tid, &regs) != nil {
		return false
	}
	// A compiler probes a new frame a little ahead of the stack pointer.
	const ahead = 1 << 20
	distance := int64(info.address - stackPointer(&regs))
	return distance > -ahead && distance < size
}
