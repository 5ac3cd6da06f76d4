package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"strings"
	"syscall"
)

const busyC = "#include <stdio.h>\n#include <time.h>\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b);\n" +
	"  while (clock() < CLOCKS_PER_SEC / 50) for (volatile int i = 0; i < 10000; i++);\n  printf(\"%ld\\n\", a + b); }\n"

// serve starts a program that goes on running, and waits until it says that it is ready.
func (p project) serve(argv ...string) (pid int, stop func()) {
	c := p.command(argv...)
	log, err := c.StderrPipe()
	check(err)
	check(c.Start())
	for lines := bufio.NewScanner(log); lines.Scan() && !strings.Contains(lines.Text(), "is ready"); {
	}
	go io.Copy(io.Discard, log)
	return c.Process.Pid, func() {
		c.Process.Signal(syscall.SIGTERM)
		c.Wait()
	}
}

// cpuSeconds is what a running process has used so far.
func cpuSeconds(pid int) float64 {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	check(err)
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')'):]))
	user, _ := strconv.Atoi(fields[12])
	system, _ := strconv.Atoi(fields[13])
	return float64(user+system) / 100
}

func manyMachines(p project) {
	const many = 20_000
	p.writeSums("tiny", 2000)
	p.writeSums("busy", 200)
	p.writeSums("many", many)
	p.write("sum.cpp", sumCPP)
	p.write("busy.c", busyC)
	p.write("judge.yaml", "problems: {Tiny: {cases: tiny, solutions: sum.cpp}, Busy: {cases: busy, solutions: "+
		"busy.c}, Many: {cases: many, solutions: sum.cpp}}")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	address := listener.Addr().String()
	listener.Close()
	server, stop := p.serve("nats-server", "-a", "127.0.0.1", "-p", strings.TrimPrefix(address, "127.0.0.1:"), "-js", "-sd", "store")
	defer stop()
	for range 2 {
		_, stop := p.serve(*gavelPath, "worker", "--nats", address, "--jobs", "1")
		defer stop()
	}
	p.gavel("--case", "0")()
	row := func(name, problem string, most float64) {
		compare(name+", two workers / 2 jobs", target{most: most}, (*rounds+1)/2,
			p.gavel(problem, "--nats", address), p.gavel(problem, "--rerun", "--jobs", "2"))
	}
	row("200 cases of 20 ms", "Busy", 1.15)
	row("2000 tiny cases", "Tiny", 2)

	before := cpuSeconds(server)
	run := p.command(gavelRun("Many", "--nats", address)...)
	check(run.Run())
	printRow("thousand cases a CPU second, coordinator",
		many/1000/(run.ProcessState.UserTime()+run.ProcessState.SystemTime()).Seconds(), "", target{}, "")
	printRow("thousand cases a CPU second, server", many/1000/(cpuSeconds(server)-before), "", target{}, "")
}
