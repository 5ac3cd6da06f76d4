//go:build linux && !portable

package judge_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

// A command is a run of gavel as a process of its own.
type command struct {
	*exec.Cmd
	t              *testing.T
	temp           string
	stdout, stderr bytes.Buffer
}

// newCommand prepares `gavel run --json -`, behind a wrapper if there is one.
func newCommand(p *judgetest.Project, wrapper []string, args ...string) *command {
	self, err := os.Executable()
	if err != nil {
		p.T.Fatal(err)
	}
	argv := slices.Concat(wrapper, []string{self, "run", "--manifest", "judge.yaml", "--json", "-"}, args)
	c := &command{Cmd: exec.CommandContext(p.T.Context(), argv[0], argv[1:]...), t: p.T, temp: p.T.TempDir()}
	c.Dir, c.Stdout, c.Stderr = p.Dir, &c.stdout, &c.stderr
	c.Env = append(os.Environ(), asCommand+"=1", "GAVEL_CACHE="+p.Cache, "TMPDIR="+c.temp)
	return c
}

func (c *command) start() *command {
	if err := c.Start(); err != nil {
		c.t.Fatal(err)
	}
	return c
}

// finish checks the exit status, and that nothing is left behind.
func (c *command) finish(status int) *judge.Report {
	c.t.Helper()
	c.Wait()
	if got := c.ProcessState.ExitCode(); got != status {
		c.t.Fatalf("exit status %d, want %d\n%s", got, status, &c.stderr)
	}
	eventually(c.t, "the temporary folder is empty", func() bool {
		entries, _ := os.ReadDir(c.temp)
		return len(entries) == 0
	})
	report := &judge.Report{}
	if err := json.Unmarshal(c.stdout.Bytes(), report); err != nil && c.stdout.Len() > 0 {
		c.t.Fatal(err)
	}
	return report
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

func children(parent int) []int {
	var found []int
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		stat, _ := os.ReadFile(path)
		if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > 1 && fields[1] == strconv.Itoa(parent) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			found = append(found, pid)
		}
	}
	return found
}

// sleeper waits until a solution of the command's is asleep.
func (c *command) sleeper() (launcher, solution int) {
	eventually(c.t, "a solution sleeps", func() bool {
		for _, launcher = range children(c.Process.Pid) {
			for _, solution = range children(launcher) {
				if stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", solution)); bytes.Contains(stat, []byte("(solution) S")) {
					return true
				}
			}
		}
		return false
	})
	return launcher, solution
}

func TestFaultSignalToTheJudge(t *testing.T) {
	t.Parallel()
	for signal, status := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 130, syscall.SIGKILL: -1} {
		p := probeProject(t, "limits: {wall: 60s}", passes("nothing"), passes("sleep 50000"), passes("nothing"))
		c := newCommand(p, nil, "--jobs", "1").start()
		launcher, solution := c.sleeper()
		c.Process.Signal(signal)
		report := c.finish(status)
		eventually(t, "no process survives", func() bool { return !alive(launcher) && !alive(solution) })
		if signal != syscall.SIGKILL {
			got := judgetest.Verdicts(report.Results[0])
			if got != "AC SKIP SKIP" || report.OK || !report.Interrupted || !strings.Contains(c.stderr.String(), "1/3") {
				t.Errorf("after %v: %s, ok %v\n%s", signal, got, report.OK, &c.stderr)
			}
		}
		setTrials(p, "limits: {wall: 60s}", passes("nothing"), passes("sleep 1"))
		newCommand(p, nil).start().finish(0)
	}
}

func TestFaultDeadLauncher(t *testing.T) {
	t.Parallel()
	p := probeProject(t, "", passes("sleep 700"), passes("nothing"))
	c := newCommand(p, nil, "--jobs", "1").start()
	launcher, solution := c.sleeper()
	syscall.Kill(launcher, syscall.SIGKILL)
	c.finish(0)
	if alive(solution) {
		t.Error("the solution outlived its launcher")
	}

	c = newCommand(p, nil, "--jobs", "1", "--rerun").start()
	for range 2 {
		launcher, solution = c.sleeper()
		syscall.Kill(launcher, syscall.SIGKILL)
		eventually(t, "the solution ends", func() bool { return !alive(solution) })
	}
	result := &c.finish(2).Results[0]
	judgetest.ExpectVerdict(t, result, judge.JE, "launcher")
	if judgetest.Verdicts(*result) != "JE AC" {
		t.Errorf("got %s, want JE AC", judgetest.Verdicts(*result))
	}
}

func TestFaultPausedJudge(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "gcc")
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": "limits: {time: 1s, wall: 1s}\n" + oneCase("a.c"),
		"a.c":        "#include <stdio.h>\n#include <unistd.h>\nint main(void) { usleep(300000); printf(\"%3000000s\", \"ok\"); }",
	})
	c := newCommand(p, nil).start()
	_, solution := c.sleeper()
	c.Process.Signal(syscall.SIGSTOP)
	eventually(t, "the blocked solution reaches its wall limit", func() bool { return !alive(solution) })
	c.Process.Signal(syscall.SIGCONT)
	c.finish(0)
}

func TestFaultClosedStdout(t *testing.T) {
	t.Parallel()
	p := probeProject(t, "", passes("nothing"))
	reader, closed, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	for stdout, message := range map[*os.File]string{closed: "", full: "gavel: cannot write to stdout: no space left on device\n"} {
		c := newCommand(p, nil)
		c.Args = c.Args[:4] // so that verdicts go to stdout
		c.Stdout = stdout
		c.start().finish(2)
		stdout.Close()
		if c.stderr.String() != message {
			t.Errorf("stderr is %q", &c.stderr)
		}
	}
}

const helloC = "#include <stdio.h>\nint main(void) { puts(\"ok\"); }\n"

func TestFaultFullDisk(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "gcc")
	smallDisk := func(variable, size string) []string { return onSmallDisk(t, variable, "size="+size) }
	p := judgetest.NewProject(t, judgetest.Files{"judge.yaml": oneCase("a.c"), "a.c": helloC})
	for _, size := range []string{"4k", "8k", "12k"} {
		judgetest.ExpectVerdict(t, &newCommand(p, smallDisk("TMPDIR", size)).start().finish(2).Results[0], judge.JE)
	}
	if report := newCommand(p, smallDisk("GAVEL_CACHE", "4k")).start().finish(0); len(report.Warnings) != 1 {
		t.Errorf("the warnings are %q", report.Warnings)
	}
	if report := newCommand(p, nil).start().finish(0); report.Results[0].BuildCached {
		t.Error("a build on a full disk was cached")
	}

	p = probeProject(t, "", passes("fill 10"))
	judgetest.ExpectVerdict(t, &newCommand(p, smallDisk("TMPDIR", "4m")).start().finish(2).Results[0], judge.JE, "full")
}

func TestFaultUnusableFolders(t *testing.T) {
	judgetest.Needs(t, "gcc")
	p := judgetest.NewProject(t, judgetest.Files{"judge.yaml": oneCase("a.c"), "a.c": helloC, "file": ""})
	report := p.Run(judge.Options{CacheDir: p.Path("file/cache")})
	if !report.OK || len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0], "cache") {
		t.Errorf("ok is %v, with warnings %q", report.OK, report.Warnings)
	}
	t.Setenv("TMPDIR", p.Path("file/temp"))
	judgetest.ExpectVerdict(t, &p.Run(judge.Options{}).Results[0], judge.AC)
	judgetest.ExpectVerdict(t, &p.Run(judge.Options{CacheDir: p.Path("file/cache")}).Results[0], judge.AC)
}

func TestFaultUnusualPaths(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "gcc", "g++", "go", "javac", "python3", "rustc", "node")
	const odd = "-a b'\"$(x);*?[{}]:%s#é\n,=@\\"
	p := judgetest.NewProject(t, nil)
	p.Dir, p.Cache = p.Path(odd+"\xff"), filepath.Join(p.Cache, odd+"\xff")
	sources := judgetest.Files{"judge.yaml": "problems: {P: {cases: [{input: '0', output: ok}], solutions: '*/*'}}"}
	for name, source := range hungry {
		sources[odd+"/"+odd+name] = source
	}
	p.Write(sources)
	c := newCommand(p, nil)
	c.temp = filepath.Join(c.temp, odd)
	if err := os.Mkdir(c.temp, 0o700); err != nil {
		t.Fatal(err)
	}
	c.Env = append(c.Env, "TMPDIR="+c.temp)
	between(t, "the number of results", len(c.start().finish(0).Results), 7, 7)
}

func TestFaultKernelWithoutAFeature(t *testing.T) {
	t.Parallel()
	needsSandbox(t)
	restrict := compiled(t, "restrict", restrictSource)
	p := probeProject(t, "", passes("nothing"), passes("touch 300"), passes("null 0"), passes("assert 0"))
	for lacks, unguarded := range map[string]string{
		"namespaces": "", "landlock": "", "landlock-1": "", "landlock-2": "", "landlock-rhel": "",
		"landlock namespaces": "files, environment", "ptrace": "signals, processes",
	} {
		var kernel []string
		for feature := range strings.FieldsSeq(lacks) {
			kernel = append(kernel, restrict, feature)
		}
		c := newCommand(p, kernel).start()
		report := c.finish(1)
		got := judgetest.Verdicts(report.Results[0])
		if got != "AC MLE RE RE" || strings.Join(report.Sandbox.NotEnforced, ", ") != unguarded {
			t.Errorf("without %s: got %s, and %v is not enforced", lacks, got, report.Sandbox.NotEnforced)
		}
		if report.Results[0].Cases[0].MemoryIsBound != (lacks == "ptrace") {
			t.Errorf("without %s: %+v", lacks, report.Results[0].Cases[0])
		}
		if unguarded != "" {
			between(t, "the number of notes", strings.Count(c.stderr.String(), unguarded), 1, 1)
			newCommand(p, kernel, "--sandbox", "require").start().finish(2)
		}
	}
}

func TestFaultOrphansOfProcessOne(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "python3")
	// The shell leaves an orphan to the judge, which takes its place. The solution waits until that one is reaped.
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": "limits: {wall: 30s}\nsandbox: {env: [ORPHAN]}\n" + oneCase("a.py"),
		"a.py": `import os, time
for _ in range(1000):
    if not os.path.exists("/proc/" + os.environ["ORPHAN"]):
        exit(print("ok"))
    time.sleep(0.01)`,
	})
	const orphan = `sleep 0.3 & ORPHAN=$! exec "$@"`
	asInit := append(inNamespaces(t, "--pid", "--kill-child", "--mount-proc"), "sh", "-c", orphan, "sh")
	newCommand(p, asInit, "--manifest", "judge.yaml").start().finish(0)
}

func TestFaultCallersLimits(t *testing.T) {
	t.Parallel()
	p := probeProject(t, "", passes("descend 1000000"), passes("touch 200"))
	under := func(ulimit string) *command {
		return newCommand(p, []string{"sh", "-c", ulimit + ` && exec "$@"`, "sh"}).start()
	}
	judgetest.ExpectVerdict(t, &under("ulimit -s 8192").finish(2).Results[0], judge.JE, "ulimit -s")
	under("ulimit -S -s 8192").finish(0)
}

func TestFaultInheritedDescriptor(t *testing.T) {
	t.Parallel()
	p := probeProject(t, "", refused("descriptor 3"), refused("descriptor 4"), refused("descriptor 9"))
	newCommand(p, []string{"sh", "-c", `exec "$@" 3<cases.jsonl 4<cases.jsonl 9<cases.jsonl`, "sh"}).start().finish(0)
}

func TestFaultNothingLeaks(t *testing.T) {
	p := probeProject(t, "", slices.Repeat([]trial{passes("litter"), passes("null 0"), passes("fork")}, 700)...)
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	// With few descriptors to spare, a leak of one a case would soon be a JE.
	report := newCommand(p, []string{"sh", "-c", `ulimit -n 64 && exec "$@"`, "sh"}, "--jobs", "2").start().finish(1)
	if got, want := judgetest.Verdicts(report.Results[0])+" ", strings.Repeat("AC RE WA ", 700); got != want {
		t.Errorf("got %.200s…, want AC RE WA throughout", got)
	}

	open := func() int { entries, _ := os.ReadDir("/proc/self/fd"); return len(entries) }
	before := open()
	p.Run(judge.Options{Rerun: true, Cases: []string{"cases/?"}})
	litter, _ := filepath.Glob(filepath.Join(temp, "gavel-*"))
	if open() != before || len(children(os.Getpid())) > 0 || len(litter) > 0 {
		t.Errorf("descriptors went from %d to %d; children %v; litter %v", before, open(), children(os.Getpid()), litter)
	}
}

func TestFaultRunsShareACacheThatIsCleared(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "gcc", "python3")
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml":  "problems: {P: {cases: cases.jsonl, solutions: [a.c, a.py, {path: b.c, expect: WA}]}}",
		"cases.jsonl": strings.Repeat(`{"input": "", "output": "ok"}`+"\n", 10),
		"a.c":         helloC, "a.py": "print('ok')", "b.c": "int main(void) {}",
	})
	var commands []*command
	for range 4 {
		commands = append(commands, newCommand(p, nil).start())
	}
	for range 40 {
		os.RemoveAll(p.Cache)
		time.Sleep(20 * time.Millisecond)
	}
	for _, c := range commands {
		c.finish(0)
	}
}
