//go:build (amd64 || arm64) && !portable

// Some calls on files are safe only in the folders that a program may write, which Landlock cannot see to. The tracer
// makes them for the program. It could not just check the path and let the call go on, since another thread of the
// program might change the path, or a link in it, meanwhile. So it opens the file, checks where that one lies, and acts on it.

package sandbox

import (
	"encoding/binary"
	"errors"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// A delegate makes one call for a stopped task.
type delegate struct {
	tid    int
	spec   *Spec
	opened []int
}

// isDelegated reports whether a call that seccomp has passed to the tracer is one for makeCall.
func isDelegated(c systemCall) bool {
	return c.number == unix.SYS_TRUNCATE || slices.Contains(metadataCalls, c.number) || slices.Contains(renameCalls, c.number)
}

// makeCall makes the call at which a task is stopped, and returns its error or 0.
func makeCall(tid int, c systemCall, spec *Spec) unix.Errno {
	d := &delegate{tid: tid, spec: spec}
	act, err := d.prepare(c)
	if err == nil {
		// The tracer's own thread is as confined as the program.
		unconfined(func() { withoutCapabilities(func() { err = act() }) })
	}
	closeAll(d.opened...)
	errno, _ := errors.AsType[unix.Errno](err)
	return errno
}

// prepare opens and checks the files of a call, and returns what remains to be done.
func (d *delegate) prepare(c systemCall) (act func() error, err error) {
	var file string
	a := c.args
	// A file that runs as its owner must not be left in a granted folder.
	const plainMode = 0o1777
	switch c.number {
	case unix.SYS_FCHMOD:
		file, err = d.open(descriptorPath(d.tid, a[0]), 0)
		return func() error { return unix.Chmod(file, uint32(a[1])&plainMode) }, err
	case unix.SYS_FCHMODAT:
		file, err = d.openNamed(a[0], a[1], 0)
		return func() error { return unix.Chmod(file, uint32(a[2])&plainMode) }, err
	case unix.SYS_TRUNCATE:
		file, err = d.openNamed(workingFolder, a[0], 0)
		return func() error { return unix.Truncate(file, int64(a[1])) }, err
	case unix.SYS_UTIMENSAT:
		return d.prepareTimes(c)
	case unix.SYS_RENAMEAT:
		return d.prepareRename(a, 0)
	case unix.SYS_RENAMEAT2:
		return d.prepareRename(a, uint(uint32(a[4])))
	}
	return nil, unix.ENOSYS // The C library falls back from fchmodat2 to fchmodat.
}

func (d *delegate) prepareTimes(c systemCall) (act func() error, err error) {
	folder, name, address, flags := c.args[0], c.args[1], c.args[2], c.args[3]
	var times []unix.Timespec // nil is now
	if address != 0 {
		if times, err = d.readTimes(address, c.oldTimeUnit); err != nil {
			return nil, err
		}
	}
	var file string
	switch {
	case name == 0:
		file, err = d.open(descriptorPath(d.tid, folder), 0)
	case flags&unix.AT_SYMLINK_NOFOLLOW != 0:
		file, err = d.openNamed(folder, name, unix.O_NOFOLLOW)
	default:
		file, err = d.openNamed(folder, name, 0)
	}
	return func() error { return unix.UtimesNanoAt(unix.AT_FDCWD, file, times, 0) }, err
}

// readTimes reads the times of access and of modification.
func (d *delegate) readTimes(address uint64, oldUnit time.Duration) ([]unix.Timespec, error) {
	var seconds [2]int64
	times := make([]unix.Timespec, 2)
	var layout any = times
	if oldUnit == time.Second {
		layout = &seconds
	}
	if _, err := binary.Decode(readMemory(d.tid, address, binary.Size(layout)), binary.NativeEndian, layout); err != nil {
		return nil, unix.EFAULT
	}
	for i := range times {
		times[i].Sec += seconds[i]
		times[i].Nsec *= int64(max(oldUnit, time.Nanosecond))
	}
	return times, nil
}

func (d *delegate) prepareRename(a [5]uint64, flags uint) (act func() error, err error) {
	from, err := d.openEntry(a[0], a[1])
	if err != nil {
		return nil, err
	}
	to, err := d.openEntry(a[2], a[3])
	if err == nil && flags&unix.RENAME_WHITEOUT != 0 {
		err = unix.EPERM // It would make a device.
	}
	return func() error { return unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, flags) }, err
}

// openEntry is openNamed for a name in a folder, which need not exist yet.
func (d *delegate) openEntry(folder, address uint64) (string, error) {
	_, whole, err := readPath(d.tid, folder, address)
	if err != nil {
		return "", err
	}
	parent, name := path.Split(strings.TrimRight(whole, "/"))
	opened, location, err := d.locate(parent, unix.O_DIRECTORY)
	if err == nil && !d.isWritable(location) {
		err = unix.EACCES
	}
	return opened + "/" + name, err
}

func (d *delegate) openNamed(folder, address uint64, flags int) (string, error) {
	_, whole, err := readPath(d.tid, folder, address)
	if err != nil {
		return "", err
	}
	return d.open(whole, flags)
}

// open returns a name that stays tied to a file, if the program may change that file.
func (d *delegate) open(name string, flags int) (string, error) {
	opened, location, err := d.locate(name, flags)
	// The working folder itself serves the next solution too.
	isAllowed := d.isWritable(location) && location != d.spec.Dir
	if err == nil && !isAllowed {
		err = unix.EPERM
	}
	return opened, err
}

// locate opens a file without reading it. It returns a name for the descriptor, and the file's real path.
func (d *delegate) locate(name string, flags int) (opened, location string, _ error) {
	fd, err := unix.Open(name, unix.O_PATH|unix.O_CLOEXEC|flags, 0)
	if err != nil {
		return "", "", err
	}
	d.opened = append(d.opened, fd)
	opened = "/proc/self/fd/" + strconv.Itoa(fd)
	location, err = os.Readlink(opened)
	return opened, location, err
}

func (d *delegate) isWritable(location string) bool {
	return slices.ContainsFunc(append([]string{d.spec.Dir}, d.spec.Write...), func(granted string) bool {
		_, real, err := d.locate(granted, 0)
		return err == nil && isWithin(location, real)
	})
}

// isWithin reports whether a path is a folder, or lies in it.
func isWithin(path, folder string) bool {
	return strings.HasPrefix(path+"/", strings.TrimSuffix(folder, "/")+"/")
}
