//go:build linux && !portable

package judge_test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

func underUlimit(flags string) []string {
	return []string{"bash", "-c", "ulimit " + flags + ` && exec "$@"`, "bash"}
}

// inNamespaces is a wrapper that runs a command as root of a user namespace, and in those that the flags ask for.
func inNamespaces(t *testing.T, flags ...string) []string {
	t.Helper()
	judgetest.Needs(t, "unshare", "mount")
	args := slices.Concat([]string{"--map-root-user", "--mount"}, flags)
	// Some systems let a user make the namespaces, but mount nothing in them.
	probe := slices.Concat(args, []string{"mount", "-t", "tmpfs", "probe", t.TempDir()})
	if said, err := exec.Command("unshare", probe...).CombinedOutput(); err != nil {
		judgetest.Lacking(t, fmt.Sprintf("this user cannot mount a disk in a user namespace: %v: %s", err, said))
	}
	return slices.Concat([]string{"unshare"}, args)
}

// onSmallDisk mounts a private tmpfs on the folder that a variable names.
func onSmallDisk(t *testing.T, variable, options string) []string {
	t.Helper()
	return append(inNamespaces(t), "sh", "-c", fmt.Sprintf(`mount -t tmpfs -o %s small "$%s" && exec "$@"`, options, variable), "sh")
}

// expectMachineError demands JE under a wrapper, and a fresh pass without it.
func expectMachineError(t *testing.T, p *judgetest.Project, wrapper []string, mention string) {
	t.Helper()
	judgetest.ExpectVerdict(t, &newCommand(p, wrapper).start().finish(2).Results[0], judge.JE, mention)
	if newCommand(p, nil).start().finish(0).Results[0].Cases[0].Cached {
		t.Error("a result was stored while the machine was in trouble")
	}
}

func TestFaultShortOfDisk(t *testing.T) {
	t.Parallel()
	// These programs ignore the failure, and leave no trace of it on the disk.
	expectMachineError(t, probeProject(t, "", allowed("spill 10")), onSmallDisk(t, "TMPDIR", "size=4m"), "is full")
	expectMachineError(t, probeProject(t, "", allowed("open 100")), onSmallDisk(t, "TMPDIR", "nr_inodes=30"), "is full")
	expectMachineError(t, probeProject(t, "", allowed("spill 10")), underUlimit("-f 4096"), "ulimit -f")

	p := probeProject(t, "", refused("spill 1"), passes("null 0"))
	if got := judgetest.Verdicts(newCommand(p, onSmallDisk(t, "TMPDIR", "size=4m")).start().finish(1).Results[0]); got != "WA RE" {
		t.Errorf("failures that needed no more disk are %s, want WA RE", got)
	}
}

func TestFaultCheckerShortOfDisk(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "python3")
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": "problems: {P: {checker: {testlib: check.py}, cases: [{input: '', output: ok}], solutions: a.py}}",
		"a.py":       "print('ok')",
		"check.py": "try:\n    with open('notes', 'wb') as f: f.write(bytes(5 << 20))\nexcept OSError:\n    exit(1)\n" +
			"import sys\nexit(not open(sys.argv[2]).read())\n",
	})
	expectMachineError(t, p, onSmallDisk(t, "TMPDIR", "size=4m"), "is full")
}

func TestFaultShortOfDescriptors(t *testing.T) {
	t.Parallel()
	expectMachineError(t, probeProject(t, "", allowed("open 100")), underUlimit("-n 64"), "ulimit -n")
	try(t, "", judge.Options{}, trial{"open 2000", "allowed", judge.WA, ""})
}

func TestFaultShortOfMemoryOrTime(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "python3")
	greedy := judgetest.NewProject(t, judgetest.Files{"judge.yaml": oneCase("a.py"), "a.py": "[0] * 10**12"})
	judgetest.ExpectVerdict(t, &newCommand(greedy, underUlimit("-v 4000000")).start().finish(1).Results[0], judge.MLE)
	expectMachineError(t, probeProject(t, "", allowed("reserve 8000")), underUlimit("-v 4000000"), "ulimit -v")
	expectMachineError(t, probeProject(t, "limits: {time: 5s}", passes("spin 1100")), underUlimit("-t 1"), "ulimit -t")
}

// The limit on processes does not bind root, so only the unprivileged run of the tests covers this.
func TestFaultShortOfProcesses(t *testing.T) {
	// A program that lowers its own limit has only itself to blame.
	lowered := trial{"threads-under-own-limit 5", "allowed", judge.WA, ""}
	if os.Getuid() == 0 {
		lowered.verdict = judge.AC
	}
	try(t, "", judge.Options{}, lowered)
	if os.Getuid() == 0 {
		return
	}
	threads, err := exec.Command("ps", "-L", "-U", strconv.Itoa(os.Getuid())).Output()
	if err != nil {
		t.Fatal(err)
	}
	limit := strconv.Itoa(strings.Count(string(threads), "\n") + 100)
	expectMachineError(t, probeProject(t, "", allowed("threads 250")), underUlimit("-u "+limit), "ulimit -u")
	newCommand(probeProject(t, "", allowed("threads 250")), underUlimit("-S -u "+limit)).start().finish(0)
}

func TestFaultSolutionKilledFromOutside(t *testing.T) {
	t.Parallel()
	c := newCommand(probeProject(t, "", passes("sleep 500")), nil).start()
	_, solution := c.sleeper()
	syscall.Kill(solution, syscall.SIGKILL)
	if runs := c.finish(0).Results[0].Cases[0].Runs; len(runs) != 2 || !runs[0].Superseded {
		t.Errorf("the runs are %+v", runs)
	}
}

func descendants(pid int) []int {
	all := []int{pid}
	for _, child := range children(pid) {
		all = append(all, descendants(child)...)
	}
	return all
}

// freeze stops the command and all that it has started, once a program called name runs.
func (c *command) freeze(name string, period time.Duration) {
	var all []int
	eventually(c.t, name+" runs", func() bool {
		all = descendants(c.Process.Pid)
		return slices.ContainsFunc(all, func(pid int) bool {
			comm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid))
			return string(comm) == name+"\n"
		})
	})
	for _, pid := range all {
		syscall.Kill(pid, syscall.SIGSTOP)
	}
	time.Sleep(period)
	for _, pid := range all {
		syscall.Kill(pid, syscall.SIGCONT)
	}
}

func TestFaultPausedCompiler(t *testing.T) {
	t.Parallel()
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": `limits: {compile_time: 1s}
languages: {slow: {extensions: [.slow], compile: [sh, -c, "sleep 0.4; sleep 0.4"], run: [cat, "{source}"]}}
` + oneCase("a.slow"),
		"a.slow": "ok",
	})
	c := newCommand(p, nil).start()
	c.freeze("sleep", 2200*time.Millisecond)
	c.finish(0)
}

func TestFaultPausedChecker(t *testing.T) {
	t.Parallel()
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": `limits: {checker_time: 2s}
languages: {shell: {extensions: [.shell], run: [sh, "{source}"]}}
problems: {P: {checker: {testlib: check.shell}, cases: [{input: '', output: ok}], solutions: a.shell}}`,
		"a.shell":     "echo ok",
		"check.shell": `test -s "$2" && sleep 0.4 && sleep 0.4`,
	})
	c := newCommand(p, nil).start()
	c.freeze("sleep", 2200*time.Millisecond)
	c.finish(0)
}

func TestFaultBusyCPUHoldsUpThreadsInTurn(t *testing.T) {
	judgetest.Needs(t, "taskset")
	status, _ := os.ReadFile("/proc/self/status")
	_, cores, _ := strings.Cut(string(status), "Cpus_allowed_list:\t")
	core := cores[:strings.IndexAny(cores, ",-\n")]
	for range 4 {
		spinner := exec.CommandContext(t.Context(), "taskset", "-c", core, compiled(t, "probe", probeSource))
		spinner.Stdin = strings.NewReader("spin 5000")
		if err := spinner.Start(); err != nil {
			t.Fatal(err)
		}
		defer spinner.Wait()
		defer spinner.Process.Kill()
	}
	p := probeProject(t, "limits: {time: 500ms, wall: 600ms}", passes("threads-in-turn 30"))
	newCommand(p, []string{"taskset", "-c", core}, "--jobs", "1").start().finish(0)

	// Waiting for the core is no nearness to the wall limit either.
	p = probeProject(t, "limits: {time: 500ms, wall: 600ms}", passes("spin 200"))
	report := newCommand(p, []string{"taskset", "-c", core}, "--jobs", "1").start().finish(0)
	if c := report.Results[0].Cases[0]; c.NearMiss {
		t.Errorf("it is a near miss, after %g ms", c.WallMS)
	}
}

func TestFaultCompilerThatDies(t *testing.T) {
	t.Parallel()
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": `languages: {odd: {extensions: [.odd],
  compile: [sh, -c, "echo no config file; kill -ABRT $$"], run: [cat, "{source}"]}}
` + oneCase("a.odd"),
		"a.odd": "ok",
	})
	judgetest.ExpectVerdict(t, &p.Run(judge.Options{}).Results[0], judge.JE, "SIGABRT", "no config file")
}
