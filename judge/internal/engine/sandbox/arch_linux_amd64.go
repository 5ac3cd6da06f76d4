//go:build !portable

package sandbox

import (
	"time"

	"golang.org/x/sys/unix"
)

const auditArch = unix.AUDIT_ARCH_X86_64

// The older calls that newer architectures do without.
var (
	harmlessArchCalls = []uint32{
		unix.SYS_CREAT, unix.SYS_STAT, unix.SYS_LSTAT, unix.SYS_ACCESS, unix.SYS_READLINK, unix.SYS_GETDENTS,
		unix.SYS_MKDIR, unix.SYS_RMDIR, unix.SYS_UNLINK, unix.SYS_LINK, unix.SYS_SYMLINK,
		unix.SYS_PIPE, unix.SYS_DUP2, unix.SYS_POLL, unix.SYS_SELECT, unix.SYS_EPOLL_CREATE, unix.SYS_EPOLL_WAIT, unix.SYS_EVENTFD,
		unix.SYS_FORK, unix.SYS_VFORK, unix.SYS_PAUSE, unix.SYS_ALARM, unix.SYS_TIME, unix.SYS_GETPGRP, unix.SYS_ARCH_PRCTL,
	}
	metadataArchCalls = []uint32{unix.SYS_CHMOD, unix.SYS_UTIME, unix.SYS_UTIMES}
	openArchCalls     = []uint32{unix.SYS_OPEN}
	renameArchCalls   = []uint32{unix.SYS_RENAME}
)

// forkCalls start a thread or a process.
var forkCalls = []uint32{unix.SYS_CLONE, unix.SYS_FORK, unix.SYS_VFORK}

// callError is the error of the call that has just returned, if it failed.
func callError(regs *unix.PtraceRegs) unix.Errno { return unix.Errno(-regs.Rax) }

// callOf is the call at which a task is stopped. An older call on a path is given as the one that has replaced it.
func callOf(regs *unix.PtraceRegs) systemCall {
	first, second := regs.Rdi, regs.Rsi
	switch regs.Orig_rax {
	case unix.SYS_OPEN:
		return fromWorkingFolder(unix.SYS_OPENAT, first, second)
	case unix.SYS_CREAT:
		return fromWorkingFolder(unix.SYS_OPENAT, first, unix.O_WRONLY|unix.O_CREAT)
	case unix.SYS_MKDIR:
		return fromWorkingFolder(unix.SYS_MKDIRAT, first)
	case unix.SYS_UNLINK, unix.SYS_RMDIR:
		return fromWorkingFolder(unix.SYS_UNLINKAT, first)
	case unix.SYS_CHMOD:
		return fromWorkingFolder(unix.SYS_FCHMODAT, first, second)
	case unix.SYS_RENAME:
		return fromWorkingFolder(unix.SYS_RENAMEAT, first, workingFolder, second)
	case unix.SYS_UTIME, unix.SYS_UTIMES:
		c := fromWorkingFolder(unix.SYS_UTIMENSAT, first, second)
		c.oldTimeUnit = time.Microsecond
		if regs.Orig_rax == unix.SYS_UTIME {
			c.oldTimeUnit = time.Second
		}
		return c
	}
	return systemCall{number: uint32(regs.Orig_rax), args: [5]uint64{first, second, regs.Rdx, regs.R10, regs.R8}}
}

// skipCall has that call return an error, or 0, without running.
func skipCall(tid int, regs *unix.PtraceRegs, errno unix.Errno) error {
	regs.Orig_rax = ^uint64(0)
	regs.Rax = -uint64(errno)
	return unix.PtraceSetRegs(tid, regs)
}

// replaceCall has that call run as another, with the same arguments.
func replaceCall(tid int, regs *unix.PtraceRegs, number int32) error {
	regs.Orig_rax = uint64(number)
	return unix.PtraceSetRegs(tid, regs)
}

func stackPointer(regs *unix.PtraceRegs) uint64 { return regs.Rsp }
