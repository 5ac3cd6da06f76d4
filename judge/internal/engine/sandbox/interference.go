package sandbox

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// An Interference is what the machine, as opposed to the program, did to a run.
type Interference struct {
	Severity Severity
	// Cause describes it for the user, and says what to do.
	Cause string
}

// A Severity says how sure it is that the machine changed how a run ended.
type Severity int

// The severities, from the least.
const (
	// Undisturbed means that nothing was noticed.
	Undisturbed Severity = iota
	// LowResources means that the machine could not have given all that the
	// limits allow. Only Slot.TraceCalls shows whether the program asked for it.
	LowResources
	// Possible means that the run was paused, or killed by an unknown sender.
	Possible
	// Certain means that the kernel refused the program a resource, that a pause
	// took the program to its wall limit, or that the launcher died.
	Certain
)

// Interference is the most severe one since ResetInterference.
func (s *Slot) Interference() Interference { return s.interference }

// ResetInterference forgets what was noticed in earlier runs.
func (s *Slot) ResetInterference() { s.interference = Interference{} }

// TraceCalls has later runs stop at every system call, so that any refusal by
// the kernel is seen. That makes their times useless.
func (s *Slot) TraceCalls(on bool) { s.traceCalls = on }

func (s *Slot) notice(severity Severity, format string, args ...any) {
	if severity > s.interference.Severity {
		s.interference = Interference{severity, fmt.Sprintf(format, args...)}
	}
}

const (
	// A longer gap between two of the judge's polls counts as a pause.
	shortestPause = 100 * time.Millisecond
	// Pauses matter once they add up to this, or to a quarter of the wall limit.
	harmfulPause = 500 * time.Millisecond
	// A disk with less room than fullDisk may have failed any write.
	fullDisk = 1 << 20
	// A disk with ampleDisk free is not called low, however high the limit is.
	ampleDisk = 512 << 20
)

// noticeInterference examines a run that has just ended. dir is its working
// folder, which has not been cleared yet.
func (p *Process) noticeInterference(dir string) {
	slot := p.slot
	usage := p.usage
	limits := p.spec.Limits
	if p.paused > min(harmfulPause, limits.Wall/4) {
		severity := Possible
		if usage.Ending == WallLimit || usage.Ending == Stopped {
			severity = Certain
		}
		slot.notice(severity, "the judge was paused for %v, so the run could not be timed; try again", p.paused.Round(shortestPause))
	}
	fromOutside := []unix.Signal{unix.SIGKILL, unix.SIGTERM, unix.SIGINT, unix.SIGHUP}
	if usage.Ending == Signaled && !usage.SentSignal && slices.Contains(fromOutside, usage.Signal()) {
		slot.notice(Possible, "the program got %s, perhaps from a machine that is short of memory", unix.SignalName(usage.Signal()))
	}
	if usage.Shortage != noShortage {
		slot.notice(Certain, "%s", usage.Shortage.describe(dir))
	}
	for _, ceiling := range slot.ceilings {
		if ceiling.ended(usage, limits, slot.features.Trace) {
			slot.notice(Certain, "a hard `ulimit %s` stopped the program below its own limit; run from a shell without it", ceiling.Flag)
		}
		if ceiling.refusesCalls() && !slot.features.Trace && !usage.Succeeded() {
			slot.notice(Certain, "a hard `ulimit %s` may have made the program fail; run from a shell without it", ceiling.Flag)
		}
		if ceiling.refusesCalls() {
			slot.notice(LowResources, "a hard `ulimit %s` is set", ceiling.Flag)
		}
	}
	if limits.Disk == 0 {
		return
	}
	switch room := freeSpace(dir); {
	case room < fullDisk && !slot.features.Trace:
		// Without a tracer, nothing more can be found out.
		slot.notice(Certain, "%s", shortOfDisk.describe(dir))
	case room < min(limits.Disk, ampleDisk):
		slot.notice(LowResources, "the disk that holds %s is nearly full", dir)
	}
}

// A Shortage is a resource that the kernel refused a program within its limits.
type Shortage int32

const (
	noShortage Shortage = iota
	shortOfDisk
	shortOfDescriptors
	shortOfProcesses
	shortOfAddressSpace
)

func (s Shortage) describe(dir string) string {
	switch s {
	case shortOfDisk:
		return fmt.Sprintf("the disk that holds %s is full; make room, or set TMPDIR to another", dir)
	case shortOfDescriptors:
		return "the machine let the program open too few files; raise `ulimit -n`"
	case shortOfProcesses:
		return "the machine refused the program a thread or a process; raise `ulimit -u` or the container's limit, or use fewer jobs"
	}
	return "a hard `ulimit -v` or `ulimit -d` refused the program memory; run from a shell without it"
}

// IsShortage reports whether the judge failed to open a file for want of descriptors or memory.
func IsShortage(err error) bool {
	return errors.Is(err, unix.EMFILE) || errors.Is(err, unix.ENFILE) || errors.Is(err, unix.ENOMEM)
}

// freeSpace is how many bytes can still be written in new files at path.
func freeSpace(path string) int64 {
	var stat unix.Statfs_t
	if unix.Statfs(path, &stat) != nil || stat.Blocks == 0 {
		return ampleDisk // the file system does not say
	}
	room := int64(stat.Bavail) * int64(stat.Bsize)
	if stat.Files > 0 && uint64(stat.Ffree) < ampleDisk/leastFileSize {
		room = min(room, int64(stat.Ffree)*leastFileSize)
	}
	return room
}

// DiskIsFull reports whether the disk that holds path is too full to be used.
func DiskIsFull(path string) bool { return freeSpace(path) < fullDisk }
