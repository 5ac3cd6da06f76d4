//go:build (amd64 || arm64) && !portable

package sandbox

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// A procFile is the content of a file under /proc/PID, or nothing if the
// process has gone.
type procFile []byte

func procPath(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

func readProc(pid int, name string, buffer []byte) procFile {
	fd, err := unix.Open(procPath(pid, name), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	n, _ := descriptor(fd).Read(buffer)
	return buffer[:n]
}

// number is the value on the line "name: 123 kB", or 0.
func (f procFile) number(name string) int64 {
	_, rest, _ := bytes.Cut(f, []byte("\n"+name+":"))
	var n int64
	for _, c := range bytes.TrimLeft(rest, " \t") {
		if c < '0' || c > '9' {
			break
		}
		n = n*10 + int64(c-'0')
	}
	return n
}

func (f procFile) bytes(name string) int64 { return f.number(name) * 1024 }

// procBufferSize holds a status file up to its memory lines, even for a user
// who is in a thousand groups.
const procBufferSize = 16 << 10

// cpuTime is the time that all of a process's threads, living or not, have used.
func cpuTime(pid int) time.Duration {
	const schedulerClock = 2
	var t unix.Timespec
	if unix.ClockGettime(int32(^pid<<3|schedulerClock), &t) != nil {
		return 0
	}
	return time.Duration(t.Nano())
}

// queuedTime is how long a thread has been ready to run without a CPU.
func queuedTime(tid int) time.Duration {
	fields := strings.Fields(string(readProc(tid, "schedstat", make([]byte, 128))))
	if len(fields) < 2 {
		return 0
	}
	nanoseconds, _ := strconv.ParseInt(fields[1], 10, 64)
	return time.Duration(nanoseconds)
}

// unlinkedSize adds the deleted files that a process holds open.
func unlinkedSize(pid int, seen map[uint64]bool) int64 {
	dir := procPath(pid, "fd/")
	entries, _ := os.ReadDir(dir)
	var total int64
	for _, entry := range entries {
		var stat unix.Stat_t
		if unix.Stat(dir+entry.Name(), &stat) != nil || stat.Mode&unix.S_IFMT != unix.S_IFREG || stat.Nlink > 0 || seen[stat.Ino] {
			continue
		}
		seen[stat.Ino] = true
		if target, _ := os.Readlink(dir + entry.Name()); !strings.HasPrefix(target, "/memfd:") { // the input
			total += stat.Size
		}
	}
	return total
}

// mayBeLauncherSize reports whether a child's ru_maxrss might only be the size of the launcher, which it inherits at
// the fork.
func mayBeLauncherSize(memory int64) bool {
	const slack = 1 << 20
	// A peak never falls, so it is read again only when the last one does not settle the question.
	if memory >= launcherPeak+slack {
		launcherPeak = max(launcherPeak, readProc(os.Getpid(), "status", make([]byte, procBufferSize)).bytes("VmHWM"))
	}
	return memory < launcherPeak+slack
}

// launcherPeak starts above that of most launchers.
var launcherPeak int64 = 15 << 20

func scanProcesses() []processInfo {
	entries, _ := os.ReadDir("/proc")
	buffer := make([]byte, 1024)
	var members []processInfo
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat := readProc(pid, "stat", buffer)
		// The fields after the name, which may itself hold anything.
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) < 22 {
			continue
		}
		number := func(i int) int {
			n, _ := strconv.Atoi(fields[i])
			return n
		}
		const tick = 10 * time.Millisecond
		members = append(members, processInfo{
			pid, number(1), number(2), time.Duration(number(11)+number(12)) * tick, int64(number(21) * os.Getpagesize()),
		})
	}
	return members
}
