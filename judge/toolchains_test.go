//go:build linux && !portable

package judge_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

// useNewToolchains puts JDK 25 and Python 3.15, which Debian lacks, first on PATH.
// .ci/run sets the variable wherever it can install them.
func useNewToolchains(t *testing.T, tool string) {
	t.Helper()
	prefix := os.Getenv("GAVEL_TEST_TOOLCHAINS")
	if prefix == "" {
		t.Skip("GAVEL_TEST_TOOLCHAINS does not name a folder with JDK 25 and Python 3.15")
	}
	judgetest.Needs(t, filepath.Join(prefix, "bin", tool))
	t.Setenv("PATH", filepath.Join(prefix, "bin")+":"+os.Getenv("PATH"))
}

func TestJavaCompactSourceFiles(t *testing.T) {
	useNewToolchains(t, "javac")
	report := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": "limits: {time: 10s}\n" + oneCase("'*.java'"),
		"nested.java": "public class Helper { public static void main(String[] a) { IO.println(\"no\"); } }\n" +
			"record Word(String text) {}\nvoid main() { IO.println(List.of(new Word(\"ok\")).getFirst().text()); }",
		"a-crash.java": "int[] none = {};\nvoid main() {\n  IO.println(none[1]);\n}",
	}).Run(judge.Options{})
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "nested.java"), judge.AC)
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "a-crash.java"), judge.RE, "ArrayIndexOutOfBounds", "a-crash.java:3")
}

func TestMultiprocessingWhereAForkServerIsTheDefault(t *testing.T) {
	useNewToolchains(t, "python3.15")
	report := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": `
limits: {time: 10s, processes: 8}
sandbox: {write: [/dev/shm]}
languages: {python: {env: {PYTHONPATH: "{project}/lib"}}}
problems:
  P: {cases: [{input: "", output: ok}], solutions: [pool.py, executor.py, chosen.py]}
  Q: {signature: int f(), cases: [{args: [], expected: 1}], solutions: class.py}`,
		"lib/sitecustomize.py": "import builtins\nbuiltins.WORD = 'OK'",
		"pool.py": "import multiprocessing\ndef lower(s): return s.lower()\nif __name__ == '__main__':\n" +
			"    with multiprocessing.Pool(2) as p: print(*p.map(lower, [WORD]))",
		"executor.py": "from concurrent.futures import ProcessPoolExecutor\nif __name__ == '__main__':\n" +
			"    with ProcessPoolExecutor(1) as p: print(*p.map(str.lower, ['OK']))",
		"chosen.py": "import multiprocessing\nmultiprocessing.set_start_method('fork')\n" +
			"with multiprocessing.Pool(1) as p: print(*p.map(str.lower, ['OK']))",
		"class.py": "import multiprocessing\nclass Q:\n    def f(self):\n" +
			"        with multiprocessing.Pool(1) as p: return p.apply(abs, [-1])",
	}).Run(judge.Options{})
	between(t, "the number of results", len(report.Results), 4, 4)
	for _, r := range report.Results {
		judgetest.ExpectVerdict(t, &r, judge.AC)
	}
}

func TestStandardHeaderIsSuppliedToLibcxx(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "clang++")
	report := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": `
languages:
  cpp: {program: clang++, flags: [-stdlib=libc++, -std=gnu++17, -Wall, -Werror]}
  cpp23: {program: clang++, flags: [-stdlib=libc++, -std=gnu++2b, -Wall, -Werror]}
problems:
  P: {cases: [{input: "", output: ok}], solutions: {path: a.cpp, language: cpp23}}
  Q: {signature: int f(vector<int> v), cases: [{args: [[4, 6]], expected: 2}], solutions: q.cpp}`,
		"a.cpp": "#include <bits/stdc++.h>\nint main() { std::cout << (_LIBCPP_VERSION && std::popcount(3u) == 2 ? \"ok\" : \"no\"); }",
		"q.cpp": "#include <bits/stdc++.h>\nusing namespace std;\nstruct Q { int f(vector<int> v) { return gcd(v[0], v[1]); } };",
	}).Run(judge.Options{})
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "a.cpp"), judge.AC)
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "q.cpp"), judge.AC)
}
