//go:build (amd64 || arm64) && !portable

package sandbox

import (
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A program is classic BPF. Every fragment built here ends in a return, so
// fragments can be chosen between without labels.
type program []unix.SockFilter

func result(action uint32) program { return program{{Code: unix.BPF_RET | unix.BPF_K, K: action}} }

func fail(errno unix.Errno) program { return result(unix.SECCOMP_RET_ERRNO | uint32(errno)) }

func load(offset uint32) program {
	return program{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}}
}

// argument loads the low half of an argument: all that the kernel reads of
// those that are tested here.
func argument(i uint32) program { return load(16 + 8*i) }

func mask(bits uint32) program {
	return program{{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: bits}}
}

// when runs then if the loaded word passes the test, and otherwise goes on.
func when(test uint16, k uint32, then program) program {
	return append(program{{Code: unix.BPF_JMP | test | unix.BPF_K, K: k, Jf: uint8(len(then))}}, then...)
}

// whenAny runs then if the loaded word is one of at most 255 values.
func whenAny(values []uint32, then program) program {
	var p program
	for i, value := range values {
		p = append(p, unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jt: uint8(len(values) - i)})
	}
	return slices.Concat(p, program{{Code: unix.BPF_JMP | unix.BPF_JA, K: uint32(len(then))}}, then)
}

// filter is what a confined thread and its programs may ask of the kernel.
func filter(trust Trust, f Features) program {
	allow := result(unix.SECCOMP_RET_ALLOW)
	deny := fail(unix.EPERM)
	call := func(number uint32, body ...program) program {
		return when(unix.BPF_JEQ, number, slices.Concat(body...))
	}
	only := func(i uint32, values ...uint32) program {
		return slices.Concat(argument(i), whenAny(values, allow), deny)
	}

	// Landlock does not guard a file's mode and times, and its first versions neither guard truncation nor let a file
	// change folders. The tracer makes those calls for the program, and only on files that the program may write.
	askTracer, byTracer := allow, deny
	if f.Trace {
		askTracer = result(unix.SECCOMP_RET_TRACE)
		byTracer = askTracer
	}
	metadata, reserve := byTracer, deny
	if trust == Compiler {
		metadata, reserve = allow, allow
	}
	rename := allow
	if f.hasLandlock() && f.LandlockAccess&unix.LANDLOCK_ACCESS_FS_REFER == 0 {
		rename = askTracer
	}
	// Opening with the access mode 3 asks for no right at all, so Landlock lets it through to any file or device.
	refusedOpens := []uint32{unix.O_ACCMODE, unix.O_ACCMODE | unix.O_TRUNC}
	truncate := allow
	if f.LandlockAccess&unix.LANDLOCK_ACCESS_FS_TRUNCATE == 0 {
		truncate = byTracer
		refusedOpens = append(refusedOpens, unix.O_RDONLY|unix.O_TRUNC)
	}
	open := func(flags uint32) program {
		return slices.Concat(argument(flags), mask(unix.O_ACCMODE|unix.O_TRUNC), whenAny(refusedOpens, fail(unix.EACCES)), allow)
	}
	const escapes = unix.CLONE_UNTRACED | unix.CLONE_NEWNS | unix.CLONE_NEWCGROUP | unix.CLONE_NEWUTS |
		unix.CLONE_NEWIPC | unix.CLONE_NEWUSER | unix.CLONE_NEWPID | unix.CLONE_NEWNET
	const socketType = 0xf
	const fionread, fionbio, fionclex, fioclex = 0x541b, 0x5421, 0x5450, 0x5451

	return slices.Concat(
		load(4), when(unix.BPF_JEQ, auditArch, program{{Code: unix.BPF_JMP | unix.BPF_JA, K: 1}}), fail(unix.ENOSYS),
		load(0),
		whenAny(slices.Concat(harmlessCalls, harmlessArchCalls), allow),
		whenAny(signalCalls, askTracer),
		call(unix.SYS_OPENAT, open(2)),
		whenAny(openArchCalls, open(1)),
		whenAny(slices.Concat(metadataCalls, metadataArchCalls), metadata),
		whenAny(slices.Concat(renameCalls, renameArchCalls), rename),
		call(unix.SYS_TRUNCATE, truncate),
		// Reserved space does not show in a file's size, by which the disk limit is kept.
		call(unix.SYS_FALLOCATE, reserve),
		// Libraries that copy files pass over a file system without extended attributes, but not a kernel without them.
		whenAny(attributeCalls, fail(unix.ENOTSUP)),
		// The C library's fork sets CLONE_CHILD_CLEARTID. The launcher's own fork, which has no tracer to ask, does not.
		call(unix.SYS_CLONE, argument(0), when(unix.BPF_JSET, escapes, deny),
			when(unix.BPF_JSET, unix.CLONE_THREAD|unix.CLONE_CHILD_CLEARTID, askTracer), allow),
		call(unix.SYS_SOCKET, fail(unix.EACCES)),
		// A datagram socket can send to any address, even as one of a pair.
		call(unix.SYS_SOCKETPAIR, argument(1), mask(socketType),
			whenAny([]uint32{unix.SOCK_STREAM, unix.SOCK_SEQPACKET}, allow), fail(unix.EACCES)),
		// A file's owner (F_SETOWN) is sent signals, and a lease would block the judge from opening the file.
		call(unix.SYS_FCNTL, argument(1), whenAny([]uint32{unix.F_SETOWN, unix.F_SETOWN_EX, unix.F_SETLEASE}, deny), allow),
		call(unix.SYS_IOCTL, argument(1), whenAny([]uint32{fionread, fionbio, fionclex, fioclex}, allow), fail(unix.ENOTTY)),
		// A process that is not dumpable hides its open files from the watchdog.
		call(unix.SYS_PRCTL, argument(0), whenAny([]uint32{unix.PR_SET_DUMPABLE, unix.PR_SET_SECCOMP}, deny), allow),
		// A program may create a process group, but not join one, so its group holds only its own processes.
		call(unix.SYS_SETPGID, only(1, 0)),
		call(unix.SYS_PRLIMIT64, only(0, 0)),
		call(unix.SYS_SCHED_SETAFFINITY, only(0, 0)),
		// Mono sets the ordinary policy on each new thread, and aborts if it cannot. The call succeeds without being made.
		call(unix.SYS_SCHED_SETSCHEDULER, fail(0)),
		// The tracer's requests, none of which attaches to a process.
		call(unix.SYS_PTRACE, only(0, unix.PTRACE_TRACEME, unix.PTRACE_SETOPTIONS, unix.PTRACE_CONT, unix.PTRACE_SYSCALL,
			unix.PTRACE_GETEVENTMSG, unix.PTRACE_GETSIGINFO, unix.PTRACE_GETREGSET, unix.PTRACE_SETREGSET)),
		fail(unix.ENOSYS),
	)
}

// install puts the calling thread under a filter.
func (p program) install(flags uintptr) error {
	prog := unix.SockFprog{Len: uint16(len(p)), Filter: &p[0]}
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&prog)))
	runtime.KeepAlive(p)
	return asError(errno)
}
