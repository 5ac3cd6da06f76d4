//go:build (amd64 || arm64) && !portable

package sandbox

import (
	"bytes"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// A systemCall is what a traced task asks of the kernel.
type systemCall struct {
	number uint32
	args   [5]uint64
	// oldTimeUnit is the precision of an older call that is given as utimensat, or 0.
	oldTimeUnit time.Duration
}

// workingFolder is AT_FDCWD as a register holds it.
const workingFolder = 1<<64 + unix.AT_FDCWD

// fromWorkingFolder is a call that takes a folder before its path, with the working folder there.
func fromWorkingFolder(number uint32, args ...uint64) systemCall {
	c := systemCall{number: number, args: [5]uint64{workingFolder}}
	copy(c.args[1:], args)
	return c
}

// readMemory returns at most size bytes of a stopped task's memory.
func readMemory(tid int, address uint64, size int) []byte {
	fd, err := unix.Open(procPath(tid, "mem"), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	buffer := make([]byte, size)
	n, _ := unix.Pread(fd, buffer, int64(address))
	return buffer[:max(0, n)]
}

// readPath reads the arguments by which a call names a file: the descriptor of a folder, and the address of a path.
// The tracer's thread shares its programs' root folder, so whole names the same file there.
func readPath(tid int, folder, address uint64) (given, whole string, _ error) {
	path, _, isEnded := bytes.Cut(readMemory(tid, address, unix.PathMax), []byte{0})
	given = string(path)
	switch {
	case !isEnded:
		return "", "", unix.EFAULT
	case given == "":
		return "", "", unix.ENOENT
	case !strings.HasPrefix(given, "/"):
		return given, descriptorPath(tid, folder) + "/" + given, nil
	}
	for _, own := range [][2]string{{"/proc/self/", ""}, {"/proc/thread-self/", ""}, {"/dev/fd/", "fd/"}} {
		if rest, found := strings.CutPrefix(given, own[0]); found {
			return given, procPath(tid, own[1]+rest), nil
		}
	}
	return given, given, nil
}

// descriptorPath names what a task has open as a descriptor, which may be AT_FDCWD.
func descriptorPath(tid int, fd uint64) string {
	if int32(fd) == unix.AT_FDCWD {
		return procPath(tid, "cwd")
	}
	return procPath(tid, "fd/"+strconv.Itoa(int(int32(fd))))
}
