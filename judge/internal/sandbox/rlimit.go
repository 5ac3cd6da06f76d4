package sandbox

import (
	"fmt"
	"math"
	"syscall"

	"golang.org/x/sys/unix"
)

// setLimits limits the launcher, for its programs to inherit, and lifts the soft
// limits of the judge's caller. Only soft limits can be raised again for the
// next Spec; the watchdog stops a program that raises them for itself.
func setLimits(l Limits) error {
	const none = math.MaxInt64
	fileSize := int64(none)
	if l.Disk > 0 {
		fileSize = l.Disk + 1 // so that an overrun shows, even where SIGXFSZ is ignored
	}
	for resource, value := range map[int]int64{
		unix.RLIMIT_STACK: min(l.Stack, maxStack()), unix.RLIMIT_FSIZE: fileSize, unix.RLIMIT_CORE: 0, unix.RLIMIT_NOFILE: maxOpen,
		unix.RLIMIT_AS: none, unix.RLIMIT_DATA: none, unix.RLIMIT_CPU: none,
	} {
		var limit syscall.Rlimit
		if err := syscall.Getrlimit(resource, &limit); err != nil {
			return err
		}
		if limit.Cur = limit.Max; value != none {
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

// A Ceiling is a hard limit of the judge's caller, which no program can pass.
type Ceiling struct {
	Flag, What string // Flag is ulimit's
	Value      int64
}

// Ceilings lists those that are set.
func Ceilings() []Ceiling {
	var set []Ceiling
	for _, c := range []struct {
		resource   int
		flag, what string
	}{
		{unix.RLIMIT_STACK, "-s", "stack"}, {unix.RLIMIT_AS, "-v", "address space"}, {unix.RLIMIT_DATA, "-d", "data"},
		{unix.RLIMIT_FSIZE, "-f", "files"}, {unix.RLIMIT_CPU, "-t", "CPU time"},
	} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(c.resource, &limit) == nil && uint64(limit.Max) < math.MaxInt64 {
			set = append(set, Ceiling{c.flag, c.what, int64(limit.Max)})
		}
	}
	return set
}
