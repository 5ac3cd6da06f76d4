// Package machine describes the computer that the judge runs on, and how much
// of it the judge may use.
package machine

import (
	"bufio"
	"io/fs"
	"math"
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

// Memory is how much is free for programs, in whole units. Where the system does not say, it is a unit for each core.
func Memory(unit int64) int64 {
	_, free := capacity(os.DirFS("/"), runtime.NumCPU())
	if math.IsInf(free, 1) {
		return unit * int64(runtime.NumCPU())
	}
	return int64(free) / unit * unit
}

func jobs(root fs.FS, cores int, memory int64) int {
	usable, free := capacity(root, cores)
	return max(1, int(min(usable, free/float64(memory))))
}

// capacity gives the cores and the bytes that the machine and the process's control groups allow.
func capacity(root fs.FS, allCores int) (cores, memory float64) {
	cores, memory = float64(allCores), math.Inf(1)
	bound := func(room *float64, have, each float64) {
		if have > 0 && each > 0 {
			*room = min(*room, have/each)
		}
	}
	bound(&memory, number(field(root, "proc/meminfo", "MemAvailable"), 0)*1024, 1)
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
				bound(&cores, number(quota, 0), number(quota, 1))
				bound(&memory, number(read(dir, "memory.max"), 0), 1)
			case strings.Contains(controllers, ",cpu,"):
				bound(&cores, number(read("cpu"+dir, "cpu.cfs_quota_us"), 0), number(read("cpu"+dir, "cpu.cfs_period_us"), 0))
			case strings.Contains(controllers, ",memory,"):
				bound(&memory, number(read("memory"+dir, "memory.limit_in_bytes"), 0), 1)
			}
			if dir == "/" {
				break
			}
		}
	}
	return cores, memory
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
