//go:build !portable

package sandbox

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const auditArch = unix.AUDIT_ARCH_AARCH64

var harmlessArchCalls, metadataArchCalls, openArchCalls, renameArchCalls []uint32

// forkCalls start a thread or a process.
var forkCalls = []uint32{unix.SYS_CLONE}

// callError is the error of the call that has just returned, if it failed.
func callError(regs *unix.PtraceRegs) unix.Errno { return unix.Errno(-regs.Regs[0]) }

// callOf is the call at which a task is stopped. Once it has returned, its result stands in place of the first argument.
func callOf(regs *unix.PtraceRegs) systemCall {
	return systemCall{number: uint32(regs.Regs[8]), args: [5]uint64(regs.Regs[:5])}
}

// skipCall has that call return an error, or 0, without running.
func skipCall(tid int, regs *unix.PtraceRegs, errno unix.Errno) error {
	if err := replaceCall(tid, regs, -1); err != nil {
		return err
	}
	regs.Regs[0] = -uint64(errno)
	return unix.PtraceSetRegs(tid, regs)
}

// replaceCall has that call run as another, with the same arguments.
func replaceCall(tid int, _ *unix.PtraceRegs, number int32) error {
	const systemCallRegisters = 0x404 // NT_ARM_SYSTEM_CALL
	vector := unix.Iovec{Base: (*byte)(unsafe.Pointer(&number)), Len: 4}
	_, _, failure := unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_SETREGSET, uintptr(tid), systemCallRegisters,
		uintptr(unsafe.Pointer(&vector)), 0, 0)
	return asError(failure)
}

func stackPointer(regs *unix.PtraceRegs) uint64 { return regs.Sp }
