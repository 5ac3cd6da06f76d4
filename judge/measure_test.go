//go:build linux && !portable

package judge_test

import (
	"bytes"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

func TestMeasuresAgreeWithGNUTimeBesideALargeHeap(t *testing.T) {
	judgetest.Needs(t, "/usr/bin/time")
	ballast := bytes.Repeat([]byte{1}, 400<<20)
	trials := []trial{passes("nothing"), passes("touch 5"), passes("touch-and-free 30"), passes("touch 200"), passes("spin 400")}
	results := try(t, "", judge.Options{Jobs: 1}, trials...)
	runtime.KeepAlive(ballast)
	between(t, "KiB for an empty program", results[0].MemoryKiB, 100, 3<<10)
	for i, one := range trials {
		reference := exec.Command("/usr/bin/time", "-f", "%M %U %S", compiled(t, "probe", probeSource))
		var figures strings.Builder
		reference.Stdin, reference.Stderr = strings.NewReader(one.input), &figures
		if err := reference.Run(); err != nil {
			t.Fatal(err)
		}
		var kib int64
		var user, system float64
		if _, err := fmt.Sscan(figures.String(), &kib, &user, &system); err != nil {
			t.Fatal(err)
		}
		slack := max(3<<10, kib*3/100)
		between(t, one.input+": KiB", results[i].MemoryKiB, kib-slack, kib+slack)
		// Only a program that watches its own clock takes the same time twice.
		if strings.HasPrefix(one.input, "spin") {
			between(t, one.input+": ms", results[i].CPUMS, 400, 412)
			// GNU time cuts each of its two figures down to 10 ms.
			between(t, one.input+": GNU time's ms", 1000*(user+system), results[i].CPUMS-12-20, results[i].CPUMS+12)
		}
	}
}

func TestMeasuresStopAnAllocatorNearTheLimit(t *testing.T) {
	results := try(t, "", judge.Options{Jobs: 1},
		fails("touch 300", judge.MLE, "256 MB"), fails("touch 1500", judge.MLE, ""),
		fails("descend 12000000", judge.MLE, ""), fails("touch-after-main 1500", judge.MLE, ""))
	for _, r := range results {
		between(t, "KiB when stopped", r.MemoryKiB, 256<<10, 384<<10)
	}
}

func TestMeasuresLeaveAProgramItsUsualTimers(t *testing.T) {
	try(t, "", judge.Options{}, allowed("timers"))
}

func TestMeasuresCountOnlyTouchedGlobals(t *testing.T) {
	judgetest.Needs(t, "gcc")
	report := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": oneCase("global.c"),
		"global.c": "#include <stdio.h>\nvolatile char table[1 << 30];\n" +
			"int main(void) { for (int i = 0; i < 1 << 20; i++) table[i] = 1; puts(\"ok\"); }",
	}).Run(judge.Options{})
	judgetest.ExpectVerdict(t, &report.Results[0], judge.AC, "declares 1024 MB", "some judges")
}

func TestMeasuresCountAllCPUTime(t *testing.T) {
	results := try(t, "", judge.Options{},
		fails("spin 30000", judge.TLE, "2 s"), fails("calls", judge.TLE, ""), fails("spin-twice", judge.TLE, ""))
	for _, r := range results {
		between(t, "ms when stopped", r.CPUMS, 2400, 2500)
	}
}

func TestMeasuresHoldWithMoreJobsThanCores(t *testing.T) {
	// Alone, each needs 90% of its time. Beside the others, it passes its wall limit.
	jobs := min(3*runtime.NumCPU(), 24)
	results := try(t, "limits: {time: 500ms, wall: 600ms}", judge.Options{Jobs: jobs}, slices.Repeat([]trial{passes("spin 450")}, jobs)...)
	if !results[0].NearMiss {
		t.Error("450 of 500 ms is not marked as a near miss")
	}
}

func TestMeasuresRunABorderlineCaseAgainAlone(t *testing.T) {
	borderline := fails("spin 550", judge.TLE, "just over")
	for _, r := range try(t, "limits: {time: 500ms}", judge.Options{Jobs: 2}, borderline, borderline) {
		if !r.Borderline || len(r.Runs) != 2 || !r.Runs[0].Superseded || r.Runs[1].Superseded || r.Runs[1].CPUMS != r.CPUMS {
			t.Errorf("both runs are not kept: %+v", r)
		}
	}
	if r := try(t, "limits: {time: 500ms}", judge.Options{Jobs: 1}, borderline)[0]; !r.Borderline || r.Runs != nil {
		t.Errorf("a case that ran alone needs no second run: %+v", r)
	}
}

func TestMeasuresConfirmOneTimeOutAlone(t *testing.T) {
	p := probeProject(t, "")
	loops := slices.Repeat([]trial{fails("spin 30000", judge.TLE, "stopped")}, 4)
	repeated := 0
	for _, r := range tryIn(p, "limits: {time: 200ms}", judge.Options{Jobs: 4}, loops...) {
		repeated += len(r.Runs) / 2
	}
	if repeated != 1 {
		t.Errorf("%d time-outs were repeated, want one", repeated)
	}
	for _, r := range checkTrials(p, judge.Options{Jobs: 4}, loops...) {
		if !r.Cached {
			t.Errorf("a time-out was not stored: %+v", r)
		}
	}
}

func TestMeasuresConfirmATimeOutInEachGroup(t *testing.T) {
	p := probeProject(t, "")
	p.WriteFile("judge.yaml", fmt.Sprintf(`limits: {time: 200ms}
problems:
  P:
    cases: [{name: a, input: spin 30000, output: ok}, {name: b, input: spin 30001, output: ok}]
    groups: {A: {cases: a, points: 1}, B: {cases: b, points: 1}}
    solutions: %q`, compiled(t, "probe", probeSource)))
	cases := p.Run(judge.Options{Jobs: 2}).Results[0].Cases
	if len(cases) != 2 || len(cases[0].Runs) != 2 || len(cases[1].Runs) != 2 {
		t.Errorf("a group lost its points to a time-out that was not repeated: %+v", cases)
	}
}

func TestMeasuresForgiveATimeOutThatOnlyCrowdingCaused(t *testing.T) {
	p := judgetest.NewProject(t, judgetest.Files{"out/keep": ""})
	slowAtFirst := func(name string) trial { return passes("spin-unless-marked " + p.Path("out/"+name)) }
	for _, r := range tryIn(p, "limits: {time: 200ms}\nsandbox: {write: [out]}", judge.Options{Jobs: 2}, slowAtFirst("a"), slowAtFirst("b")) {
		if len(r.Runs) != 2 || r.Runs[0].Verdict != judge.TLE {
			t.Errorf("the first run is not kept as a TLE: %+v", r)
		}
	}
}

func TestMeasuresExposeAVerdictThatVaries(t *testing.T) {
	p := probeProject(t, "", allowed("coin"), passes("nothing"))
	report := p.Run(judge.Options{Repeat: 60})
	cases := report.Results[0].Cases
	if report.OK || cases[0].Verdict != judge.WA || !cases[0].Unstable || len(cases[0].Runs) != 60 || cases[1].Unstable {
		t.Errorf("ok is %v, and the cases are %+v", report.OK, cases)
	}
}

// Each program prints "ok" after using as many MB as its input says: of heap, or
// of stack if the number is negative.
var hungry = judgetest.Files{
	"a.c": `#include <stdio.h>
#include <stdlib.h>
#include <string.h>
void *volatile kept;
int main(void) { int n; if (scanf("%d", &n) == 1) while (n-- > 0) kept = memset(malloc(1 << 20), 1, 1 << 20); puts("ok"); }`,
	"a.cpp": `#include <cstdio>
char *volatile kept;
int main() { long n; if (scanf("%ld", &n) != 1) return 1;
  if (n > 500) kept = new char[n << 36];
  else while (n-- > 0) { kept = new char[1 << 20]; for (int i = 0; i < 1 << 20; i += 4096) kept[i] = 1; }
  puts("ok"); }`,
	"a.go": `package main
import ("bytes"; "fmt")
var kept [][]byte
func down(n int) int { if n == 0 { return 0 }; return down(n-1) + 1 }
func main() { var n int; fmt.Scan(&n); if n < 0 { down(1000000) }
  for range n { kept = append(kept, bytes.Repeat([]byte{1}, 1<<20)) }; fmt.Println("ok") }`,
	"a.java": `public class Main {
  static int down(int n) { return n == 0 ? 0 : down(n - 1) + 1; }
  static byte[] kept;
  public static void main(String[] args) throws Exception {
    int n = Integer.parseInt(new java.io.BufferedReader(new java.io.InputStreamReader(System.in)).readLine());
    Thread worker = new Thread(() -> { kept = new byte[Math.max(n, 0) << 20]; System.out.println("ok"); });
    if (n < 0) down(1000000);
    worker.start();
  } }`,
	"a.py": `import sys
sys.setrecursionlimit(10**7)
def down(n): return n and down(n - 1) + 1
n = int(input())
down(200000 if n < 0 else 0)
kept = bytearray(n << 40) if n > 500 else [b"x" * (1 << 20) + b"%d" % i for i in range(n)]
print("ok")`,
	"a.rs": `fn main() { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap(); let n: i64 = s.trim().parse().unwrap();
  let kept: Vec<Vec<u8>> = (0..n).map(|_| vec![1; if n > 500 { 1 << 50 } else { 1 << 20 }]).collect();
  println!("{}", if kept.iter().all(|v| unsafe { std::ptr::read_volatile(&v[9]) } == 1) { "ok" } else { "" }); }`,
	"a.js": `const n = Number(require("fs").readFileSync("/dev/stdin", "utf8")), kept = [];
const down = n => n && down(n - 1) + 1;
if (n < 0) down(1000000);
for (let i = 0; i < n; i++) kept.push(new Array(1 << 17).fill(0.5));
console.log("ok");`,
}

func TestMeasuresGiveEveryRuntimeItsMemory(t *testing.T) {
	judgetest.Needs(t, "gcc", "g++", "go", "javac", "python3", "rustc", "node")
	p := judgetest.NewProject(t, hungry)
	p.Write(judgetest.Files{"judge.yaml": `
limits: {time: 10s}
problems:
  P:
    solutions: a.*
    cases:
      - {name: hello, input: "0", output: ok}
      - {name: deep, input: "-1", output: ok}
      - {name: fits, input: "200", output: ok}
      - {name: over, input: "400", output: ok}
      - {name: far, input: "900", output: ok}`})
	report := p.Run(judge.Options{})
	between(t, "the number of languages", len(report.Results), 7, 7)
	for _, r := range report.Results {
		for i, want := range []judge.Verdict{judge.AC, judge.AC, judge.AC, judge.MLE, judge.MLE} {
			if c := r.Cases[i]; c.Verdict != want {
				t.Errorf("%s, %s: got %s, want %s: %s %+v", r.Language, c.Name, c.Verdict, want, c.Message, c.Detail)
			}
		}
	}
}
