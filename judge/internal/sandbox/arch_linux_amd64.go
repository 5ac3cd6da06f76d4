//go:build !portable

package sandbox

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

// The older calls that newer architectures do without.
var (
	harmlessArchCalls = []uint32{
		unix.SYS_OPEN, unix.SYS_CREAT, unix.SYS_STAT, unix.SYS_LSTAT, unix.SYS_ACCESS, unix.SYS_READLINK, unix.SYS_GETDENTS,
		unix.SYS_MKDIR, unix.SYS_RMDIR, unix.SYS_UNLINK, unix.SYS_RENAME, unix.SYS_LINK, unix.SYS_SYMLINK,
		unix.SYS_PIPE, unix.SYS_DUP2, unix.SYS_POLL, unix.SYS_SELECT, unix.SYS_EPOLL_CREATE, unix.SYS_EPOLL_WAIT, unix.SYS_EVENTFD,
		unix.SYS_FORK, unix.SYS_VFORK, unix.SYS_PAUSE, unix.SYS_ALARM, unix.SYS_TIME, unix.SYS_GETPGRP, unix.SYS_ARCH_PRCTL,
	}
	metadataArchCalls = []uint32{unix.SYS_CHMOD, unix.SYS_UTIME, unix.SYS_UTIMES}
)

// forkCalls start a thread or a process.
var forkCalls = []uint32{unix.SYS_CLONE, unix.SYS_FORK, unix.SYS_VFORK}

// callError is the error of the call that has just returned, if it failed.
func callError(regs *unix.PtraceRegs) unix.Errno { return unix.Errno(-regs.Rax) }

// laterArguments are the second and the third of the current call.
func laterArguments(regs *unix.PtraceRegs) (second, third uint64) { return regs.Rsi, regs.Rdx }

// pendingCall is the number and first argument of the call at which tid is stopped.
func pendingCall(regs *unix.PtraceRegs) (number uint32, first int32) {
	return uint32(regs.Orig_rax), int32(regs.Rdi)
}

// failCall makes that call fail without running.
func failCall(tid int, regs *unix.PtraceRegs, errno unix.Errno) error {
	regs.Orig_rax = ^uint64(0)
	regs.Rax = -uint64(errno)
	return unix.PtraceSetRegs(tid, regs)
}

// replaceCall has that call run as another, with the same arguments.
func replaceCall(tid int, regs *unix.PtraceRegs, number int32) error {
	regs.Orig_rax = uint64(number)
	return unix.PtraceSetRegs(tid, regs)
}
