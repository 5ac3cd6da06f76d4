//go:build linux && !portable

package judge_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

// needsSandbox skips a test on a kernel that cannot give the named guards or, if none is named, every one.
func needsSandbox(t *testing.T, names ...string) {
	t.Helper()
	for _, guard := range sandbox.Detect().Guards() {
		isNeeded := len(names) == 0 || slices.Contains(names, guard.Name)
		if isNeeded && !guard.Enforced {
			judgetest.Lacking(t, "this kernel does not guard "+guard.Name)
		}
	}
}

// guarded shows that each input is refused, and that the sandbox is the reason.
func guarded(p *judgetest.Project, inputs ...string) {
	p.T.Helper()
	var on, off []trial
	for _, input := range inputs {
		on, off = append(on, refused(input)), append(off, allowed(input))
	}
	tryIn(p, "", judge.Options{Sandbox: "auto"}, on...)
	tryIn(p, "", judge.Options{Sandbox: "off", Jobs: 1}, off...)
}

func TestSandboxGuardsFiles(t *testing.T) {
	needsSandbox(t)
	p := judgetest.NewProject(t, judgetest.Files{"1.ans": "secret", "rival.c": "secret", "a": "", "b": "", "c": "", "d": ""})
	home := t.TempDir()
	t.Setenv("HOME", home)
	guarded(p,
		"read "+p.Path("1.ans"), "read "+p.Path("rival.c"), "read "+p.Dir, "read "+p.Cache, "read "+home, "read "+os.TempDir(),
		"write "+p.Path("1.ans"), "write "+p.Path("new"), "write "+filepath.Join(home, "new"), "write ../beside",
		"truncate "+p.Path("a"), "remove "+p.Path("b"), "chmod "+p.Path("c"), "link "+p.Path("d"),
		fmt.Sprintf("read /proc/%d/environ", os.Getpid()), fmt.Sprintf("read /proc/%d/root%s", os.Getpid(), p.Path("1.ans")),
	)
}

// A file that may be read is the hardest to guard, since every kind of confinement lets it be opened.
func TestSandboxGuardsReadableFiles(t *testing.T) {
	t.Parallel()
	needsSandbox(t)
	p := judgetest.NewProject(t, nil)
	var on, off []trial
	for _, attempt := range []string{
		"empty-by-reading", "empty-by-no-access", "empty-by-openat2", "truncate", "write", "remove", "take", "replace",
		"chmod", "chmod-open", "chmod-by-link", "set-times", "link",
	} {
		p.WriteFile("data/"+attempt, "precious")
		input := attempt + " " + p.Path("data/"+attempt)
		on, off = append(on, refused(input)), append(off, allowed(input))
	}
	tryIn(p, "sandbox: {read: [data]}", judge.Options{Sandbox: "require"}, on...)
	files, _ := filepath.Glob(p.Path("data/*"))
	between(t, "the number of files", len(files), len(on), len(on))
	for _, file := range files {
		if content, _ := os.ReadFile(file); string(content) != "precious" {
			t.Errorf("%s now holds %q", file, content)
		}
	}
	tryIn(p, "", judge.Options{Sandbox: "off", Jobs: 1}, off...)
}

func TestSandboxGivesFullUseOfWritableFolders(t *testing.T) {
	t.Parallel()
	needsSandbox(t)
	p := judgetest.NewProject(t, judgetest.Files{"out/keep": ""})
	tryIn(p, "sandbox: {write: [out]}", judge.Options{Jobs: 1},
		allowed("change-own-files ."), allowed("change-own-files "+p.Path("out")),
		// The scratch folder itself goes on to the next solution.
		refused("chmod ."), refused("set-times ."), refused("chmod .."), refused("chmod /dev/null"), passes("litter"))
}

func TestSandboxLetsStandardLibrariesCopyFiles(t *testing.T) {
	t.Parallel()
	needsSandbox(t)
	judgetest.Needs(t, "python3")
	report := judgetest.NewProject(t, judgetest.Files{"judge.yaml": oneCase("a.py"), "a.py": `import os, shutil, tarfile
os.mkdir("d")
open("d/a", "w").write("ok")
os.chmod("d/a", 0o640)
os.utime("d/a", (1, 2))
shutil.copy("d/a", "b")
shutil.copytree("d", "e")
shutil.move("e/a", "c")
assert (os.stat("c").st_mode & 0o777, os.stat("c").st_mtime) == (0o640, 2)
print(open("c").read())`}).Run(judge.Options{})
	judgetest.ExpectVerdict(t, &report.Results[0], judge.AC)
}

func TestSandboxNamesWhatItDenied(t *testing.T) {
	t.Parallel()
	needsSandbox(t)
	judgetest.Needs(t, "python3")
	p := judgetest.NewProject(t, judgetest.Files{"judge.yaml": oneCase("'*.py'"), "table": ""})
	tests := []struct{ name, source, denied, mention string }{
		{"read.py", fmt.Sprintf("open(%q)", p.Path("table")), "read", p.Path("table") + ", which sandbox.read does not grant"},
		{"write.py", "open('/dev/shm/gavel-test', 'w')", "write", "/dev/shm, which sandbox.write does not grant"},
		{"socket.py", "import socket\nsocket.socket()", "socket", "--sandbox off"},
		{"process.py", "import subprocess\nsubprocess.check_call(['true'])", "process", "limits.processes"},
		{"missing.py", "open('input.txt')", "", ""},
		{"claims.py", "raise PermissionError('Permission denied')", "", ""},
	}
	for _, test := range tests {
		p.WriteFile(test.name, test.source)
	}
	report := p.Run(judge.Options{})
	for _, test := range tests {
		got := judgetest.ResultOf(t, report, test.name).Cases[0]
		if got.Verdict != judge.RE || got.SandboxDenied != test.denied || !strings.Contains(got.Message, test.mention) {
			t.Errorf("%s: got %s, denied %q: %s", test.name, got.Verdict, got.SandboxDenied, got.Message)
		}
	}
}

func TestSandboxGivesAnEmptyBoundedScratchFolder(t *testing.T) {
	t.Parallel()
	needsSandbox(t)
	try(t, "limits: {output: 8MB}", judge.Options{Jobs: 1},
		passes("litter"), passes("litter"), allowed("write here"), allowed("read /dev/stdin"), refused("alter-input"),
		passes("fill 7"), fails("fill 100", judge.OLE, "8 MB of files"), fails("fill-unlinked 100", judge.OLE, "files"), passes("litter"))
}

func TestSandboxGuardsTheNetwork(t *testing.T) {
	t.Parallel()
	needsSandbox(t, "network")
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer tcp.Close()
	udp, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer udp.Close()
	p := judgetest.NewProject(t, nil)
	local, err := net.ListenPacket("unixgram", p.Path("s"))
	if err != nil {
		t.Fatal(err)
	}
	defer local.Close()
	guarded(p, fmt.Sprint("tcp ", tcp.Addr().(*net.TCPAddr).Port), fmt.Sprint("udp ", udp.LocalAddr().(*net.UDPAddr).Port),
		"unix "+p.Path("s"))
}

func TestSandboxGuardsOtherProcesses(t *testing.T) {
	t.Parallel()
	needsSandbox(t, "signals")
	neighbour := exec.Command("sleep", "60")
	if err := neighbour.Start(); err != nil {
		t.Fatal(err)
	}
	defer neighbour.Wait()
	defer neighbour.Process.Kill()
	p, other, self := judgetest.NewProject(t, nil), neighbour.Process.Pid, os.Getpid()
	guarded(p, fmt.Sprint("signal ", other), fmt.Sprint("signal ", self), fmt.Sprint("limit ", other))
	tryIn(p, "", judge.Options{Sandbox: "auto"},
		refused("launcher"), refused(fmt.Sprint("trace ", other)), refused(fmt.Sprint("trace ", self)), allowed("signal-self"))
}

func TestSandboxHidesVariablesUnlessGranted(t *testing.T) {
	needsSandbox(t)
	t.Setenv("TOKEN", "secret")
	t.Setenv("SHARED", "fine")
	p := judgetest.NewProject(t, judgetest.Files{"data/table": "", "other": ""})
	tryIn(p, "sandbox: {env: [SHARED, FIXED=1], read: [data]}", judge.Options{},
		refused("variable TOKEN"), allowed("variable SHARED"), allowed("variable FIXED"), allowed("variable ONLINE_JUDGE"),
		allowed("read "+p.Path("data/table")), refused("write "+p.Path("data/table")), refused("read "+p.Path("other")))
}

func TestSandboxBoundsProcessesAndThreads(t *testing.T) {
	needsSandbox(t, "processes")
	try(t, "", judge.Options{Sandbox: "auto"},
		refused("fork"), fails("fork-loop", judge.RE, "kept starting processes"), allowed("threads 100"), refused("threads 1000"))
	try(t, "limits: {processes: 3, time: 1s, wall: 10s}", judge.Options{Sandbox: "auto"},
		allowed("fork"), passes("children-spin 200"), fails("children-spin 700", judge.TLE, ""))
	try(t, "limits: {processes: 3, time: 20s}", judge.Options{Sandbox: "auto"}, fails("children-touch 160", judge.MLE, ""))
}

func TestSandboxCountsSharedPagesOnce(t *testing.T) {
	needsSandbox(t)
	try(t, "limits: {processes: 3, time: 1s, wall: 10s}", judge.Options{}, passes("share 160"))
}

func TestSandboxLeavesNoSurvivor(t *testing.T) {
	t.Parallel()
	needsSandbox(t, "processes")
	for _, run := range []struct{ top, mode string }{{"", "auto"}, {"limits: {processes: 2}", "auto"}, {"", "off"}} {
		t.Run(run.mode, func(t *testing.T) {
			// The answer is wrong on purpose, so that the diff gives the child's id.
			result := try(t, run.top, judge.Options{Sandbox: run.mode}, fails("orphan", judge.WA, ""))[0]
			child, err := strconv.Atoi(result.Detail.Diff[1].Text)
			if err != nil || alive(child) {
				t.Errorf("%+v: child %d survives (%v)", run, child, err)
			}
		})
	}
}

func TestSandboxConfinesCompilers(t *testing.T) {
	needsSandbox(t)
	judgetest.Needs(t, "gcc")
	p := judgetest.NewProject(t, judgetest.Files{"1.ans": `"ok"`, "lib/ok.h": `"ok"`, "right.c": helloC})
	including := func(path string) string {
		return fmt.Sprintf("#include <stdio.h>\nint main(void) { puts(\n#include %q\n); }", path)
	}
	if err := os.Symlink("1.ans", p.Path("link.h")); err != nil {
		t.Fatal(err)
	}
	p.Write(judgetest.Files{
		"judge.yaml":   "limits: {compile_time: 2s}\n" + oneCase("'*.c', src/header.c"),
		"src/header.c": including("../lib/ok.h"),
		"relative.c":   including("1.ans"),
		"absolute.c":   including(p.Path("1.ans")),
		"linked.c":     including("link.h"),
		"assembled.c":  fmt.Sprintf("__asm__(%q);\nint main(void) {}", fmt.Sprintf(".incbin %q", p.Path("1.ans"))),
		"rival.c":      `#include "right.c"`,
		// The preprocessor would read this file, under its staged name, a billion times.
		"slow.c": "#if __INCLUDE_LEVEL__ < 30\n#include \"gavel_solution.c\"\n#include \"gavel_solution.c\"\n#endif\n",
	})
	hiddenAs := "Permission denied"
	if sandbox.Detect().Namespaces {
		hiddenAs = "No such file"
	}
	report := p.Run(judge.Options{})
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "src/header.c"), judge.AC)
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "relative.c"), judge.CE, "1.ans")
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "absolute.c"), judge.CE, hiddenAs)
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "linked.c"), judge.CE, "link.h")
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "assembled.c"), judge.CE, "1.ans")
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "rival.c"), judge.CE, "right.c is another solution")
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "slow.c"), judge.CE, "compiling took more than 2 s")
}

func TestSandboxFindsTheToolchainBehindAShim(t *testing.T) {
	needsSandbox(t)
	judgetest.Needs(t, "python3")
	// As with a version manager: the shim reads a variable and a file that no
	// solution may see, and the real program lies in the home folder.
	home := t.TempDir()
	if out, err := exec.Command("python3", "-m", "venv", "--without-pip", filepath.Join(home, "versions/3")).CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	packages, _ := filepath.Glob(filepath.Join(home, "versions/3/lib/python*/site-packages"))
	p := judgetest.NewProject(t, judgetest.Files{"judge.yaml": oneCase("a.py"), "a.py": "import installed"})
	(&judgetest.Project{T: t, Dir: home}).Write(judgetest.Files{
		"version": "3", strings.TrimPrefix(packages[0], home) + "/installed.py": "print('ok')",
		"shims/python3": "#!/bin/sh\nexec \"$MANAGER/versions/$(cat \"$MANAGER/version\")/bin/python3\" \"$@\"\n",
	})
	os.Chmod(filepath.Join(home, "shims/python3"), 0o755)
	t.Setenv("HOME", home)
	t.Setenv("MANAGER", home)
	t.Setenv("PATH", filepath.Join(home, "shims")+":"+os.Getenv("PATH"))
	result := &p.Run(judge.Options{}).Results[0]
	judgetest.ExpectVerdict(t, result, judge.AC)
	if want := filepath.Join(home, "versions/3/bin/python3"); !slices.Equal(result.Tools, []string{want}) {
		t.Errorf("the tools are %v, want %s", result.Tools, want)
	}
}

func TestSandboxDefinesOnlineJudge(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "g++")
	report := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": oneCase("a.cpp"),
		"a.cpp": "#include <cstdio>\nint main() {\n#ifndef ONLINE_JUDGE\n" +
			"freopen(\"out.txt\", \"w\", stdout);\n#endif\nputs(\"ok\"); }",
	}).Run(judge.Options{})
	judgetest.ExpectVerdict(t, &report.Results[0], judge.AC)
}
