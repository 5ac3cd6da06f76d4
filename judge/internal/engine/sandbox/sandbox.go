// Package sandbox runs one program under limits, and tells what it used and
// why it ended. It knows nothing of verdicts.
//
// Three kinds of process take part:
//
//	judge ──socket──▶ launcher (one a Slot) ──fork, exec──▶ program
//	  ▲                                                        │
//	  └──────────────────────── pipes ─────────────────────────┘
//
// The judge makes the program's input and pipes, and passes them to a
// launcher: its own binary, run again, which takes over in this package's init.
// A launcher is small, so the judge's heap never shows in a program's
// measurements, and it can set limits on itself for programs to inherit.
//
// In the launcher, one locked thread confines itself with seccomp, and with Landlock or else a
// mount namespace. It then starts and traces programs, which inherit the confinement at no cost.
// Confinement only narrows, so the thread ends when the Spec changes. A second,
// unconfined goroutine, the watchdog, samples the program and kills it at a
// limit, or when the judge asks or dies.
package sandbox

import (
	"syscall"
	"time"
)

// A Spec says what to run, and within what bounds. It must not change once it
// has been started: a Slot recognises the Spec that it ran last by address.
type Spec struct {
	Argv []string // Argv[0] is an absolute path
	Env  []string
	// Dir is the working folder. If it is empty, the program gets an empty
	// scratch folder, which is also its HOME and TMPDIR.
	Dir    string
	Trust  Trust
	Read   []string // what it may read and run, beside devices and /proc
	Write  []string // what it may change, beside its working folder
	Limits Limits
	// List holds folders in which it may see the names, at any depth. Each lies above some path of Read.
	List []string
	// Output is the descriptor whose bytes Process.Read returns: 1, 3, or 0
	// for none. Whatever else goes to stdout and stderr is the log.
	Output int
	// Input is the descriptor that the input is on: 0, or 3 with an empty stdin.
	Input int
	// AlsoStdin puts an input that is on descriptor 3 on stdin too. Process.ReadStdin then says whether it was read there.
	AlsoStdin bool
	// KeepScratch leaves the scratch folder for the caller to read, and clear.
	KeepScratch bool
	// ForkAhead has the process for the next run of a Script forked while nothing runs. It is not for a run whose start is timed.
	ForkAhead bool
	// Script, unless nil, lets the process be forked from a started interpreter. It needs Features.CanFork, and no Dir.
	Script *Script
}

// Trust says how tightly a program is confined.
type Trust int

// The degrees of trust.
const (
	Untrusted Trust = iota
	Compiler        // may also reserve disk space, and sets modes and times without the tracer
	Trusted         // limited, but not confined
)

// Limits are the points at which a program is stopped.
type Limits struct {
	CPU       time.Duration
	Wall      time.Duration
	Memory    int64
	Stack     int64
	Output    int64 // for the output and for the log, each
	Disk      int64 // in the working folder; 0 leaves it unwatched
	Processes int
}

// An Ending is the reason why a program ended.
type Ending int32

// The endings.
const (
	Exited Ending = iota
	Signaled
	CPULimit
	WallLimit
	MemoryLimit
	OutputLimit
	DiskLimit
	ProcessLimit // it went on starting processes after many were refused
	Stopped      // at the judge's request
)

// Usage is what a program used, and why it ended. Its fields have fixed sizes,
// since it crosses the launcher's socket as it is.
type Usage struct {
	Ending        Ending
	Code          int32 // exit status, or signal number
	BySignal      bool  // Code is a signal, even if the Ending is a limit
	CPU           time.Duration
	Wall          time.Duration
	Queued        time.Duration // of Wall, spent waiting for a CPU; measured only in the later half of the wall limit
	Memory        int64         // peak resident bytes
	MemoryIsBound bool          // the true peak may be lower
	Refused       int32         // processes killed as they started
	Shortage      Shortage
	// StackFault says that the program touched memory where its stack would have gone on. Only a tracer sees that.
	StackFault bool
	// Forked says that the process came from a fork server. CPU and Wall then include the server's own start.
	Forked   bool
	StartCPU time.Duration
	// SentSignal says that the program has signalled one of its own processes. Only a tracer sees that.
	SentSignal bool
}

// Succeeded reports whether the program ended by itself with status 0.
func (u Usage) Succeeded() bool { return u.Ending == Exited && u.Code == 0 }

// Signal is the signal that ended a Signaled program.
func (u Usage) Signal() syscall.Signal { return syscall.Signal(u.Code) }

const (
	// maxRefused bounds the zombies that a loop of forks can pile up.
	maxRefused = 256
	maxOpen    = 1024
)

// Features are the kernel facilities that launchers use. The zero value still
// applies limits, by polling, and confines nothing.
type Features struct {
	// LandlockAccess and LandlockScopes are the rights that Landlock can withhold, as its own masks.
	LandlockAccess, LandlockScopes uint64
	// Namespaces says that a user and a mount namespace take the place of Landlock.
	Namespaces bool
	// ShowsVariables says that /proc shows a process's variables even to another user namespace, as under gVisor.
	ShowsVariables bool
	Seccomp        bool
	// SeccompFlags are those with which a filter is installed.
	SeccompFlags uintptr
	Trace        bool
}

func (f Features) hasLandlock() bool { return f.LandlockAccess != 0 }

// A Guard is one promise of the sandbox.
type Guard struct {
	Name     string
	Promise  string
	Needs    string
	Enforced bool
}

// Guards lists the promises, and whether f keeps them.
func (f Features) Guards() []Guard {
	const toIsolate = "Landlock (Linux 5.13) or user namespaces"
	isolates := f.hasLandlock() || f.Namespaces
	return []Guard{
		{"files", "reads only its toolchain and artifact, writes only to its scratch folder",
			"seccomp, with " + toIsolate, isolates && f.Seccomp},
		{"network", "opens no socket", "seccomp", f.Seccomp},
		{"environment", "sees none of the caller's variables", toIsolate, isolates && !f.ShowsVariables},
		{"signals", "cannot signal or trace another process", "seccomp and ptrace", f.Seccomp && f.Trace},
		{"processes", "starts a bounded number of threads and processes, and none outlives its case",
			"seccomp and ptrace", f.Seccomp && f.Trace},
	}
}
