//go:build !portable

package sandbox

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const auditArch = unix.AUDIT_ARCH_AARCH64

var harmlessArchCalls, metadataArchCalls []uint32

// forkCalls start a thread or a process.
var forkCalls = []uint32{unix.SYS_CLONE}

// callError is the error of the call that has just returned, if it failed.
func callError(regs *unix.PtraceRegs) unix.Errno { return unix.Errno(-regs.Regs[0]) }

// mappingArguments are those of the mmap or mprotect that has just returned.
func mappingArguments(regs *unix.PtraceRegs) (size, protection uint64) {
	return regs.Regs[1], regs.Regs[2]
}

// pendingCall is the number and first argument of the call at which tid is stopped.
func pendingCall(regs *unix.PtraceRegs) (number uint32, first int32) {
	return uint32(regs.Regs[8]), int32(regs.Regs[0])
}

// failCall makes that call fail without running.
func failCall(tid int, regs *unix.PtraceRegs, errno unix.Errno) error {
	const systemCallRegisters = 0x404 // NT_ARM_SYSTEM_CALL
	none := int32(-1)
	vector := unix.Iovec{Base: (*byte)(unsafe.Pointer(&none)), Len: 4}
	_, _, failure := unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_SETREGSET, uintptr(tid),
		systemCallRegisters, uintptr(unsafe.Pointer(&vector)), 0, 0)
	if failure != 0 {
		return failure
	}
	regs.Regs[0] = -uint64(errno)
	return unix.PtraceSetRegs(tid, regs)
}
