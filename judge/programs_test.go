//go:build linux && !portable

package judge_test

import (
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

// Ordinary programs that a sandbox, a quick link or a runtime's flags could break.
func TestSandboxRunsOrdinaryPrograms(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "gcc", "g++", "go", "javac", "python3", "node")
	report := warmProject(t, judgetest.Files{
		"judge.yaml": `
limits: {time: 10s}
sandbox: {write: [/dev/shm]}
problems:
  Usual: {cases: &one [{input: "1\n", output: ok}], solutions: usual/*}
  Roomy: {cases: *one, solutions: roomy/*, limits: {memory: 900GB}}
  Forking: {cases: *one, solutions: pool.py, limits: {processes: 8}}`,
		"usual/named.cpp": "#include <iostream>\nint read[100], write[100];\n" +
			"int main() { std::ios::sync_with_stdio(false); std::cin >> read[0]; std::cout << (write[read[0]] ? \"\" : \"ok\"); }",
		"usual/garbage.go": `package main
import "os"
var kept, last []byte
func fill(n int) []byte { b := make([]byte, n); for i := 0; i < n; i += 4096 { b[i] = 1 }; return b }
func main() { kept = fill(140 << 20); for range 400 { last = fill(1 << 20) }; os.Stdout.WriteString("ok") }`,
		"usual/garbage.java": `public class Main {
  static int[] kept;
  static int down(int n) { return n == 0 ? 0 : down(n - 1) + 1; }
  public static void main(String[] a) {
    for (int i = 0; i < 20; i++) kept = new int[5000000]; if (down(1000000) > 0) System.out.println("ok"); } }`,
		"usual/calls.py": `import os, signal
open("f", "w").write("abc"); os.truncate("f", 1)
signal.signal(signal.SIGUSR1, lambda *_: print("ok")); os.kill(0, signal.SIGUSR1)`,
		"roomy/hello.js":   "console.log('ok')",
		"roomy/thread.cpp": "#include <cstdio>\n#include <thread>\nint main() { std::thread([] { puts(\"ok\"); }).join(); }",
		"pool.py": "import multiprocessing\nif __name__ == '__main__':\n" +
			"    with multiprocessing.Pool(2) as p: print(*p.map(str.lower, ['OK']))",
	}).Run(judge.Options{})
	between(t, "the number of results", len(report.Results), 7, 7)
	for _, r := range report.Results {
		judgetest.ExpectVerdict(t, &r, judge.AC)
	}
}

func TestWordsInASourceDoNotChangeItsVerdict(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "g++", "python3")
	report := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": `
problems:
  P: {cases: [{input: "", output: ok}], solutions: [typo.py, talk.cpp]}
  Whole: {signature: int f(), cases: [{args: [], expected: 1}], solutions: fraction.cpp}`,
		"typo.py":      `print("Cannot execute query"`,
		"talk.cpp":     "#include <cstdio>\nint main() { fputs(\"caught std::bad_alloc\", stderr); }",
		"fraction.cpp": "struct Whole { double f() { return 1.9; } };",
	}).Run(judge.Options{})
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "typo.py"), judge.CE, "typo.py")
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "talk.cpp"), judge.WA)
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "fraction.cpp"), judge.CE, "int f()")
}
