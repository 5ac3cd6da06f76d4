package main

import (
	"fmt"
	"log"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// sortCPP works for about a tenth of a second on each of ROUNDS.
const sortCPP = `#include <algorithm>
#include <cstdio>
#include <random>
#include <vector>
int main() {
  long long a, b; scanf("%lld %lld", &a, &b);
  std::mt19937 random(a); std::vector<unsigned> v(1000000);
  for (int i = 0; i < ROUNDS; i++) { for (auto &x : v) x = random(); std::sort(v.begin(), v.end()); }
  printf("%lld\n", a + b + (v[0] > v[1]));
}
`

// gateOnBusyCores takes its baseline on a quiet machine, which is the hard way round.
func gateOnBusyCores(p project) {
	p.writeSums("cases", 10)
	p.write("sort.cpp", "#define ROUNDS 1\n"+sortCPP)
	p.write("sum.cpp", sumCPP)
	p.write("sum.py", sumPython)
	p.write("judge.yaml", "problems: {Sum: {cases: cases, solutions: [sort.cpp, sum.cpp, sum.py]}}")
	p.gavel()()
	p.gavel("--rerun", "--json", "base.json")()
	defer p.busyCores()()
	failures := func(runs int) float64 {
		return p.failures(runs, "--baseline", "base.json", "--max-slowdown", "20%", "--max-memory-growth", "20%")
	}
	printRow("gate on busy cores: of 20 unchanged runs, passed", 20-failures(20), "", target{least: 20}, "")
	p.write("sort.cpp", "#define ROUNDS 1 // edited\n"+sortCPP)
	p.write("sum.py", "# edited\n"+sumPython)
	printRow("gate on busy cores: of 5 with comments edited, passed", 5-failures(5), "", target{least: 5}, "")
	p.write("sort.cpp", "#define ROUNDS 2\n"+sortCPP)
	printRow("gate on busy cores: of 3 runs twice as slow, failed", failures(3), "", target{least: 3}, "")
}

func (p project) busyCores() (stop func()) {
	var spinners []*exec.Cmd
	for range runtime.NumCPU() {
		spinner := p.command("timeout", "1200", "sh", "-c", "while :; do :; done")
		check(spinner.Start())
		spinners = append(spinners, spinner)
	}
	return func() {
		for _, spinner := range spinners {
			spinner.Process.Signal(syscall.SIGTERM)
			spinner.Wait()
		}
	}
}

// failures counts how many runs of a gate fail.
func (p project) failures(runs int, args ...string) (count float64) {
	for range runs {
		gate := p.command(gavelRun(args...)...)
		if out, err := gate.CombinedOutput(); gate.ProcessState.ExitCode() == 1 {
			count++
		} else if err != nil {
			log.Fatalf("the gate: %v\n%s", err, out)
		}
	}
	return count
}

func ranking(p project) {
	const solvers, cases = 200, 500
	p.writeSums("cases", cases)
	for i := range solvers {
		// Half of them fail a third of the cases, so that there is evidence to keep.
		p.write(fmt.Sprintf("entries/%d.c", i), fmt.Sprintf("#include <stdio.h>\n"+
			`int main(void) { int a, b; scanf("%%d %%d", &a, &b); printf("%%d\n", a + b + (%d %% 2 && (a + %[1]d) %% 3 == 0)); }`, i))
	}
	p.write("judge.yaml", "problems: {Sum: {cases: cases}}")
	p.run(*gavelPath, "rank", "entries", "--case", "0")
	argv := []string{*gavelPath, "rank", "entries", "--json", "board.json", "--html", "board.html"}
	whole := p.watch(argv...)
	printRow("own memory, ranking 200 solvers by 500 cases", whole.megabytes, "MB",
		target{most: 300}, fmt.Sprintf("%.0f s", whole.elapsed.Seconds()))

	killed := p.command(argv...)
	check(killed.Start())
	time.Sleep(whole.elapsed * 3 / 4)
	check(killed.Process.Kill())
	killed.Wait()
	rest := p.watch(argv...)
	printRow("  resumed after SIGKILL at three quarters / whole", float64(rest.elapsed)/float64(whole.elapsed), "x", target{},
		strings.Join(regexp.MustCompile(`kept its \d+ measurements`).FindAllString(p.run("head", "-c", "4096", "board.json"), 1), ""))
	printRow("  own memory, resumed", rest.megabytes, "MB", target{most: 300}, "")
}
