package sandbox

import (
	"fmt"
	"math"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// setLimits limits the launcher, for its programs to inherit, and lifts the soft
// limits of the judge's caller. Only soft limits can be raised again for the
// next Spec; the watchdog stops a program that raises them for itself.
//
// It must run on the main thread: macOS lets no other lower the limit on the stack.
func setLimits(l Limits) error {
	const none = math.MaxInt64
	fileSize := int64(none)
	if l.Disk > 0 {
		fileSize = l.Disk + 1 // so that an overrun shows, even where SIGXFSZ is ignored
	}
	for resource, value := range map[int]int64{
		unix.RLIMIT_STACK: min(l.Stack, maxStack()), unix.RLIMIT_FSIZE: fileSize, unix.RLIMIT_CORE: 0, unix.RLIMIT_NOFILE: maxOpen,
		unix.RLIMIT_AS: none, unix.RLIMIT_DATA: none, unix.RLIMIT_CPU: none, unix.RLIMIT_NPROC: none,
	} {
		var limit syscall.Rlimit
		if err := syscall.Getrlimit(resource, &limit); err != nil {
			return err
		}
		limit.Cur = limit.Max
		if value != none {
			lower(&limit.Cur, value)
		}
		if resource == unix.RLIMIT_CORE || resource == unix.RLIMIT_NOFILE {
			limit.Max = limit.Cur
		}
		if err := syscall.Setrlimit(resource, &limit); err != nil {
			return fmt.Errorf("setrlimit: %w", err)
		}
	}
	return nil
}

// lower is generic because the type of a limit differs between systems.
func lower[T int64 | uint64](limit *T, value int64) { *limit = min(*limit, T(value)) }

// A Ceiling is a hard resource limit that the judge inherited, and that no program can exceed.
type Ceiling struct {
	Flag     string // ulimit's
	Value    int64
	resource int
}

// Ceilings lists those that are lower than what a program may otherwise be given.
func Ceilings() []Ceiling {
	const unlimited = math.MaxInt64
	var set []Ceiling
	for _, c := range []Ceiling{
		{"-s", unlimited, unix.RLIMIT_STACK},
		{"-v", unlimited, unix.RLIMIT_AS},
		{"-d", unlimited, unix.RLIMIT_DATA},
		{"-f", unlimited, unix.RLIMIT_FSIZE},
		{"-t", unlimited, unix.RLIMIT_CPU},
		{"-n", maxOpen, unix.RLIMIT_NOFILE},
		{"-u", maxOpen, unix.RLIMIT_NPROC},
	} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(c.resource, &limit) == nil && uint64(limit.Max) < uint64(c.Value) {
			c.Value = int64(limit.Max)
			set = append(set, c)
		}
	}
	return set
}

// ended reports whether the ceiling, and not the program's own limit, ended a run.
func (c Ceiling) ended(usage Usage, limits Limits, traced bool) bool {
	switch c.resource {
	case unix.RLIMIT_STACK:
		// Without a tracer, only a stack that was filled shows.
		mayBeFull := !traced && usage.Memory >= c.Value && usage.Signal() == unix.SIGSEGV
		overflowed := usage.StackFault || mayBeFull
		return usage.Ending == Signaled && c.Value < limits.Stack && overflowed
	case unix.RLIMIT_FSIZE:
		return usage.Ending == DiskLimit && c.Value <= limits.Disk
	case unix.RLIMIT_CPU:
		// The kernel counts in ticks, so on a busy machine it may send the signal well before the measured time is up.
		byCeiling := usage.Signal() == unix.SIGKILL || usage.Signal() == unix.SIGXCPU
		return usage.Ending == Signaled && byCeiling && 2*usage.CPU >= time.Duration(c.Value)*time.Second
	}
	return false
}

// refusesCalls reports whether the ceiling makes system calls fail, where the others send a signal.
func (c Ceiling) refusesCalls() bool {
	return c.resource != unix.RLIMIT_STACK && c.resource != unix.RLIMIT_CPU
}
