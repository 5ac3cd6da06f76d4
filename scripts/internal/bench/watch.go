package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A footprint is what Gavel's own processes used in one run.
type footprint struct {
	elapsed     time.Duration
	megabytes   float64 // the sum of each one's peak
	descriptors int
	left        int // processes and temporary files, afterwards
}

// watch runs Gavel, and samples it and its launchers through /proc.
func (p project) watch(argv ...string) footprint {
	c := p.command(argv...)
	start := time.Now()
	check(c.Start())
	done := make(chan error)
	go func() { done <- c.Wait() }()
	var f footprint
	peaks := map[string]float64{}
	for {
		select {
		case err := <-done:
			f.elapsed = time.Since(start)
			if err != nil {
				log.Fatalf("%v: %v", argv, err)
			}
			for pid, peak := range peaks {
				f.megabytes += peak
				if _, err := os.Stat("/proc/" + pid); err == nil {
					f.left++
				}
			}
			leftovers, _ := os.ReadDir(p.path("tmp"))
			f.left += len(leftovers)
			return f
		case <-time.After(min(5*time.Millisecond+time.Since(start)/50, 50*time.Millisecond)):
		}
		descriptors := 0
		for _, pid := range processTree(c.Process.Pid) {
			open, _ := os.ReadDir("/proc/" + pid + "/fd")
			descriptors += len(open)
			peaks[pid] = max(peaks[pid], statusField(pid, "VmHWM")/1024)
		}
		f.descriptors = max(f.descriptors, descriptors)
	}
}

// processTree is the judge and its children, which are its launchers.
func processTree(judge int) []string {
	pids := []string{strconv.Itoa(judge)}
	all, _ := filepath.Glob("/proc/[0-9]*")
	for _, path := range all {
		if pid := filepath.Base(path); statusField(pid, "PPid") == float64(judge) {
			pids = append(pids, pid)
		}
	}
	return pids
}

func statusField(pid, name string) (value float64) {
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	if _, rest, found := strings.Cut(string(status), "\n"+name+":"); found {
		fmt.Sscan(rest, &value)
	}
	return value
}
