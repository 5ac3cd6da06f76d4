//go:build linux && !portable

package judge_test

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/judgetest"
	"github.com/gavel/gavel/judge/internal/model"
)

// isForked is a Python expression. A forked process has an interpreter for its parent, and any other has a launcher.
const isForked = `("python" in open("/proc/%d/comm" % __import__("os").getppid()).read())`

func twoRuns() judge.Problem {
	return judge.Problem{Cases: []judge.Case{{Input: "1\n", NoAnswer: true}, {Input: "2\n", NoAnswer: true}}}
}

// runPython returns a result with its outputs, whatever the verdict.
func runPython(t *testing.T, e *judge.Engine, problem judge.Problem, source string, files map[string]string) *judge.Result {
	t.Helper()
	result, err := e.Judge(t.Context(), problem, judge.Submission{Language: "python", Source: source, Files: files, KeepOutput: true})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func printed(r *judge.Result) (all []string) {
	for _, c := range r.Cases {
		all = append(all, strings.TrimSpace(c.Output.Stdout))
	}
	return all
}

func expectPrinted(t *testing.T, r *judge.Result, want ...string) {
	t.Helper()
	if got := printed(r); fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("it printed %q, want %q\n%s", got, want, judgetest.Explanation(r))
	}
}

func forkingEngine(t *testing.T, config judge.Config) *judge.Engine {
	judgetest.Needs(t, "python3")
	needsSandbox(t)
	config.Jobs = 1
	return newEngine(t, config)
}

func TestForkedRunsEqualFreshOnes(t *testing.T) {
	t.Parallel()
	programs, err := txtar.ParseFile("testdata/awkward.txtar")
	if err != nil {
		t.Fatal(err)
	}
	// Debian's own Python has NumPy.
	interpreters := []string{"/usr/bin/python3"}
	if dir := os.Getenv("GAVEL_TEST_TOOLCHAINS"); dir != "" {
		interpreters = append(interpreters, filepath.Join(dir, "bin/python3"))
	}
	for _, interpreter := range interpreters {
		t.Run(interpreter, func(t *testing.T) {
			t.Parallel()
			judgetest.Needs(t, interpreter)
			usual := judge.Language{Name: "python", Run: []string{interpreter, "-B", "{flags}", "{source}"}}
			usual.Compile = append([]string{interpreter}, language.Builtin()[slices.IndexFunc(language.Builtin(), isPython)].Compile[1:]...)
			forking := forkingEngine(t, judge.Config{Languages: []judge.Language{usual}})
			fresh := forkingEngine(t, judge.Config{Languages: []judge.Language{usual}, ColdStart: true})
			expectPrinted(t, runPython(t, forking, twoRuns(), "print"+isForked, nil), "True", "True")
			expectPrinted(t, runPython(t, fresh, twoRuns(), "print"+isForked, nil), "False", "False")
			for _, program := range programs.Files {
				got := observe(runPython(t, forking, twoRuns(), string(program.Data), nil))
				if want := observe(runPython(t, fresh, twoRuns(), string(program.Data), nil)); got != want {
					t.Errorf("%s, when forked:\n%s\nand afresh:\n%s", program.Name, got, want)
				}
			}
		})
	}
}

func isPython(l *model.Language) bool { return l.Name == "python" }

// observe is all of a result that must not depend on how the process was started.
func observe(r *judge.Result) string {
	all := fmt.Sprintln(r.Verdict, r.Message, r.CompilerOutput)
	for _, c := range r.Cases {
		all += fmt.Sprintf("%s %s %+v\n", c.Verdict, c.Message, *c.Output)
	}
	return regexp.MustCompile(`0x[0-9a-f]{6,}`).ReplaceAllString(all, "0x")
}

func TestForkedRunsHaveFreshRandomness(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "/usr/bin/python3")
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": `languages: {python: {program: /usr/bin/python3}}
problems: {P: {cases: [{input: 1, output: x}, {input: 2, output: x}], solutions: "*.py"}}`,
		"plain.py":   "import random\nprint(random.random())",
		"numeric.py": "import numpy\nprint(numpy.random.random())",
	})
	for _, r := range p.Run(judge.Options{Jobs: 1}).Results {
		if r.Verdict == judge.RE {
			judgetest.Lacking(t, "NumPy is not installed")
		}
		if r.ColdStart != "" || r.Cases[0].Message == r.Cases[1].Message {
			t.Errorf("%s: %s, and %s %s", r.Solution, r.Cases[0].Message, r.Cases[1].Message, r.ColdStart)
		}
	}
}

func TestForkedRunsPreferTheSolutionsOwnModules(t *testing.T) {
	t.Parallel()
	e := forkingEngine(t, judge.Config{})
	expectPrinted(t, runPython(t, e, twoRuns(), "import heapq, re\nprint(hasattr(heapq, 'own'))", nil), "False", "False")
	own := map[string]string{"heapq.py": "own = 1", "lib/a.py": ""}
	expectPrinted(t, runPython(t, e, twoRuns(), "import heapq, re\nprint(hasattr(heapq, 'own') and "+isForked+")", own), "True", "True")
	// Nothing of the last solution is left in the folder that they share.
	const list = "import os\nprint(sorted(os.listdir(os.path.dirname(__file__))))"
	const files = "['gavel_solution.py', 'gavel_solution.pyc']"
	expectPrinted(t, runPython(t, e, twoRuns(), list, nil), files, files)
}

func TestSandboxKeepsAForkedRunFromItsServer(t *testing.T) {
	t.Parallel()
	if sandbox.Detect().Namespaces {
		t.Skip("without Landlock there is no fork server")
	}
	result := runPython(t, forkingEngine(t, judge.Config{}), twoRuns(), `
import os, resource
server = os.getppid()
def works(attempt):
    try:
        attempt()
        return True
    except OSError:
        return False
print(`+isForked+`, [works(attempt) for attempt in (
    lambda: os.kill(server, 0), lambda: os.killpg(server, 0), lambda: os.setpgid(0, server),
    lambda: resource.prlimit(server, resource.RLIMIT_CORE),
    lambda: open(f"/proc/{server}/mem", "rb"), lambda: open(f"/proc/{server}/environ"), lambda: open(f"/proc/{server}/maps"),
    lambda: os.readlink(f"/proc/{server}/fd/3"), lambda: open(f"/proc/{server}/fd/1", "w"), lambda: os.fstat(3),
    lambda: open(os.path.dirname(__file__) + "/../gavel_fork/gavel_server.py", "a"), lambda: open(__file__ + "c", "w"),
)].count(True))`, nil)
	expectPrinted(t, result, "True 0", "True 0")
}

func TestForkServerStartsAwayFromTheScratchFolder(t *testing.T) {
	t.Parallel()
	// site.USER_BASE is where Python looked for code when it started.
	const source = `import os, site
here = os.getcwd()
print(` + isForked + `, site.USER_BASE.startswith(here), os.environ["HOME"] == os.environ["TMPDIR"] == here)`
	expectPrinted(t, runPython(t, forkingEngine(t, judge.Config{}), twoRuns(), source, nil), "True False True", "True False True")
}

func TestForkServerThatDiesIsReplaced(t *testing.T) {
	t.Parallel()
	e := forkingEngine(t, judge.Config{})
	const source = "import os\nprint(os.getppid())"
	server, _ := strconv.Atoi(printed(runPython(t, e, twoRuns(), source, nil))[0])
	if comm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", server)); !strings.HasPrefix(string(comm), "python") {
		t.Fatalf("the parent is %q", comm)
	}
	syscall.Kill(server, syscall.SIGKILL)
	result := runPython(t, e, twoRuns(), source, nil)
	if result.Verdict != judge.AC || !strings.Contains(result.ColdStart, "died") {
		t.Errorf("got %s, and the reason %q", result.Verdict, result.ColdStart)
	}
	expectPrinted(t, runPython(t, e, twoRuns(), "print"+isForked, nil), "True", "True")
}

func TestProcessThatIsForkedAheadIsReplacedIfItDies(t *testing.T) {
	t.Parallel()
	e := forkingEngine(t, judge.Config{})
	problem := judge.Problem{Language: "python", Tests: "import os\nassert f(), 'server %d' % os.getppid()"}
	_, server, _ := strings.Cut(runPython(t, e, problem, "def f(): pass", nil).Cases[0].Message, ": server ")
	spare := 0
	for deadline := time.Now().Add(time.Minute); spare == 0; time.Sleep(10 * time.Millisecond) {
		children, err := os.ReadFile(path.Join("/proc", server, "task", server, "children"))
		if time.Now().After(deadline) {
			t.Fatalf("the server %q has forked nothing: %v", server, err)
		}
		spare, _ = strconv.Atoi(strings.TrimSpace(string(children)))
	}
	syscall.Kill(spare, syscall.SIGKILL)
	for _, value := range []string{"1", "2"} {
		judgetest.ExpectVerdict(t, runPython(t, e, problem, "def f(): return "+value, nil), judge.AC)
	}
}

func TestForkIsRefusedWithAReason(t *testing.T) {
	t.Parallel()
	for reason, config := range map[string]judge.Config{
		"flags":          {Languages: []judge.Language{{Name: "python", Flags: []string{"-I"}}}},
		"PYTHONHASHSEED": {Env: []string{"PYTHONHASHSEED=random"}},
		"sandbox":        {Sandbox: "off"},
	} {
		result := runPython(t, forkingEngine(t, config), twoRuns(), "print"+isForked, nil)
		expectPrinted(t, result, "False", "False")
		if !strings.Contains(result.ColdStart, reason) {
			t.Errorf("the reason is %q, want %s", result.ColdStart, reason)
		}
	}
}

func TestRepeatedCasesAreNotForked(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "python3")
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": `problems: {P: {cases: [{input: 1, output: "False"}], solutions: a.py}}`,
		"a.py":       "print" + isForked,
	})
	if r := p.Run(judge.Options{Repeat: 2}).Results[0]; r.Verdict != judge.AC || !strings.Contains(r.ColdStart, "repeated") {
		t.Errorf("got %s, and the reason %q", r.Verdict, r.ColdStart)
	}
}

func TestMeasuresOfForkedRuns(t *testing.T) {
	e := forkingEngine(t, judge.Config{})
	const source = "import re, typing\na = bytearray(b'x') * (int(input()) * 30 << 20)"
	fresh := runPython(t, forkingEngine(t, judge.Config{ColdStart: true}), twoRuns(), source, nil)
	for i, forked := range runPython(t, e, twoRuns(), source, nil).Cases {
		between(t, "the memory", forked.MemoryKiB, fresh.Cases[i].MemoryKiB-2048, fresh.Cases[i].MemoryKiB+2048)
	}
	// A forked process's own clock starts at the fork, so the rest is the interpreter's start.
	result := runPython(t, e, twoRuns(), "import re, time, typing\nprint(time.process_time() * 1000)", nil)
	own, _ := strconv.ParseFloat(printed(result)[0], 64)
	between(t, "the CPU time", result.Cases[0].CPUMS, own+5, own+1000)

	problem := twoRuns()
	problem.Limits = judge.Limits{Time: 500 * time.Millisecond, Memory: 100 << 20}
	const spin = "import time\nwhile time.process_time() < 0.41: pass\n"
	expectPrinted(t, runPython(t, e, problem, "a = bytearray(b'x') * (85 << 20)\nprint"+isForked, nil), "False", "False")
	expectPrinted(t, runPython(t, e, problem, spin+"print"+isForked, nil), "False", "False")
}

func TestForkedRunsFollowAReplacedFolderAndAnOddEnding(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "log")
	os.Mkdir(log, 0o700)
	e := forkingEngine(t, judge.Config{Write: []string{log}})
	for _, word := range []string{"first", "second"} {
		expectPrinted(t, runPython(t, e, twoRuns(), fmt.Sprintf("open(%q, 'w'); print(%q)", log+"/x", word), nil), word, word)
		os.RemoveAll(log)
		os.Mkdir(log, 0o700)
	}
	// Some versions accept this in a check, and refuse it in a script.
	const odd = "print(1)\\\r\n"
	fresh := forkingEngine(t, judge.Config{ColdStart: true})
	if got, want := observe(runPython(t, e, twoRuns(), odd, nil)), observe(runPython(t, fresh, twoRuns(), odd, nil)); got != want {
		t.Errorf("when forked:\n%s\nand afresh:\n%s", got, want)
	}
}
