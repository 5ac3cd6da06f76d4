package judge_test

import (
	"fmt"
	"path"
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

// An attempt is a solution of a test program, with its verdict and words that must explain it.
type attempt struct {
	source   string
	verdict  judge.Verdict
	mentions []string
}

func tried(source string, verdict judge.Verdict, mentions ...string) attempt {
	return attempt{source, verdict, mentions}
}

// debianPython begins a manifest whose Python has pytest and NumPy.
const debianPython = "languages: {python: {program: /usr/bin/python3}}\n"

const unfinished = "before the tests ran to their end"

// judgeAttempts judges attempts that are named by their files. All files take the extension of testsFile.
func judgeAttempts(t *testing.T, tool, testsFile, prefix, tests string, attempts map[string]attempt) {
	t.Helper()
	extension := path.Ext(testsFile)
	files := judgetest.Files{
		"judge.yaml":        debianPython + fmt.Sprintf("problems:\n  P: {prefix: start%s, tests: %s, solutions: s/*}\n", extension, testsFile),
		"start" + extension: prefix,
		testsFile:           tests,
	}
	for name, a := range attempts {
		files["s/"+name+extension] = a.source
	}
	judgetest.Needs(t, tool)
	report := warmProject(t, files).Run(judge.Options{})
	for name, a := range attempts {
		judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "s/"+name+extension), a.verdict, a.mentions...)
	}
}

func TestPythonTestProgram(t *testing.T) {
	t.Parallel()
	const prefix = "\"\"\"A module.\"\"\"\nimport os, sys\n\ndef pair(n):\n    \"\"\"Gives n and its double.\"\"\"\n"
	const tests = `def check(f):
    assert sys.stdin.read() == open("/dev/stdin").read() == ""
    assert list(f(1)) == [
        1, 2], "first"
    assert (f(2)[1] == 4)  # second
if __name__ == "__main__":
    check(pair)
`
	const right = "    return [n, 2 * n]\n"
	judgeAttempts(t, "/usr/bin/python3", "check.py", prefix, tests, map[string]attempt{
		"right":  tried("    print('failed 1')\n"+right+"if __name__ == '__main__':\n    sys.exit(1)", judge.AC),
		"future": tried(right+"from __future__ import annotations\ndef g(a: Missing): pass\n", judge.AC),
		"named":  tried("    import collections\n    return collections.namedtuple('P', 'a b')(n, 2 * n)\n", judge.AC),
		"thread": tried(right+"import threading, time\nthreading.Thread(target=time.sleep, args=[60]).start()\n", judge.AC),
		"wrong": tried("    return [n, n]\n", judge.WA,
			`check.py:3: assert list(f(1)) == [ 1, 2]`, `: left is [1, 1], right is [1, 2]; first`),
		"once":     tried("    calls.append(n)\n    return [n, 1 + len(calls)]\ncalls = []\n", judge.WA, "check.py:5", "left is 3, right is 4"),
		"exit":     tried("    sys.exit(0)\n", judge.RE, "SystemExit"),
		"hardExit": tried(right+"os._exit(0)\n", judge.RE, unfinished),
		"raises":   tried("    n -= 1\n    return 1 // n\n", judge.RE, "ZeroDivisionError", "s/raises.py:2", "check.py:3: assert list(f(1))"),
		"asserts":  tried("    assert n < 0\n", judge.RE, "AssertionError", "s/asserts.py:1"),
		"syntax":   tried("    n += 1\n    return [n n]\n", judge.CE, `"s/syntax.py", line 2`),
	})
}

func TestAPrefixMayImportMultiprocessing(t *testing.T) {
	t.Parallel()
	p := warmProject(t, judgetest.Files{
		"judge.yaml": debianPython + "problems:\n  P: {prefix: start.py, tests: check.py, solutions: a.py, limits: {processes: 8}}\n",
		"start.py":   "from multiprocessing import Pool\n",
		"a.py":       "def f():\n    with Pool(2) as pool: return pool.map(abs, [-1])\n",
		"check.py":   "assert f() == [1]\n",
	})
	judgetest.ExpectVerdict(t, &p.Run(judge.Options{}).Results[0], judge.AC)
}

func TestEngineJudgesTestProgramsGivenAsValues(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "python3")
	engine, err := judge.NewEngine(judge.Config{CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	problem := judge.Problem{Language: "python", Prefix: "def f():\n", Tests: "assert f() == 1\n"}
	submission := judge.Submission{Language: "python", Source: "    return 2"}
	result, err := engine.Judge(t.Context(), problem, submission)
	if err != nil {
		t.Fatal(err)
	}
	judgetest.ExpectVerdict(t, result, judge.WA, "tests:1: assert f() == 1: left is 2, right is 1")

	problem.Cases = []judge.Case{{Input: "1"}}
	if _, err := engine.Judge(t.Context(), problem, submission); err == nil {
		t.Error("a test program was given cases, and no error came")
	}
}
