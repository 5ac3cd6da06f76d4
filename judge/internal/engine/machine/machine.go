// Package machine describes the computer that the judge runs on, and how much
// of it the judge may use.
package machine

import (
	"bufio"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"golang.org/x/sys/unix"
)

// Describe says what this machine is.
func Describe() result.Machine {
	var name unix.Utsname
	unix.Uname(&name)
	root := os.DirFS("/")
	return result.Machine{
		OS: runtime.GOOS, Arch: runtime.GOARCH, Kernel: unix.ByteSliceToString(name.Release[:]),
		CPU: field(root, "proc/cpuinfo", "model name", "CPU part"), Cores: runtime.NumCPU(),
	}
}

// Jobs is how many programs that each need some memory can run at once.
func Jobs(memory int64) int {
	// NumCPU follows the process's affinity.
	return jobs(os.DirFS("/"), runtime.NumCPU(), memory)
}

func jobs(root fs.FS, cores int, memory int64) int {
	room := float64(cores)
	bound := func(have, each float64) {
		if have > 0 && each > 0 {
			room = min(room, have/each)
		}
	}
	bound(number(field(root, "proc/meminfo", "MemAvailable"), 0)*1024, float64(memory))
	read := func(dir, name string) string {
		data, _ := fs.ReadFile(root, path.Join("sys/fs/cgroup", dir, name))
		return string(data)
	}
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		parts := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(parts) != 3 {
			continue
		}
		// A limit may be set on any group above ours.
		for dir := path.Clean("/" + parts[2]); ; dir = path.Dir(dir) {
			switch controllers := "," + parts[1] + ","; {
			case parts[1] == "":
				quota := read(dir, "cpu.max")
				bound(number(quota, 0), number(quota, 1))
				bound(number(read(dir, "memory.max"), 0), float64(memory))
			case strings.Contains(controllers, ",cpu,"):
				bound(number(read("cpu"+dir, "cpu.cfs_quota_us"), 0), number(read("cpu"+dir, "cpu.cfs_period_us"), 0))
			case strings.Contains(controllers, ",memory,"):
				bound(number(read("memory"+dir, "memory.limit_in_bytes"), 0), float64(memory))
			}
			if dir == "/" {
				break
			}
		}
	}
	return max(1, int(room))
}

// number is the i-th word of s, or 0 where that is missing or is "max".
func number(s string, i int) float64 {
	words := strings.Fields(s)
	if i >= len(words) {
		return 0
	}
	n, _ := strconv.ParseFloat(words[i], 64)
	return n
}

// field is the value on the first "name: value" line with one of the names.
func field(root fs.FS, file string, names ...string) string {
	f, err := root.Open(file)
	if err != nil {
		return ""
	}
	defer f.Close()
	for lines := bufio.NewScanner(f); lines.Scan(); {
		key, value, _ := strings.Cut(lines.Text(), ":")
		if slices.Contains(names, strings.TrimSpace(key)) {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
