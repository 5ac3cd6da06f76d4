package cli_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/tools/txtar"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

// A farm is a project with a NATS server of its own, on loopback.
type farm struct {
	*judgetest.Project
	port    string
	server  *judgetest.Process
	flags   []string
	workers int
}

// newFarm makes its test a parallel one.
func newFarm(t *testing.T, files judgetest.Files, serverFlags ...string) *farm {
	t.Parallel()
	f := &farm{Project: judgetest.NewProject(t, files, "gcc", "nats-server"), flags: serverFlags}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	f.Check(err)
	_, f.port, _ = net.SplitHostPort(listener.Addr().String())
	listener.Close()
	f.startServer("store")
	return f
}

func (f *farm) url() string { return "nats://127.0.0.1:" + f.port }

func (f *farm) startServer(store string) {
	f.server = f.Start(append([]string{"nats-server", "-a", "127.0.0.1", "-p", f.port, "-js", "-sd", store}, f.flags...)...)
	f.server.Says("Server is ready")
}

// worker starts one in an empty folder, with a cache of its own.
func (f *farm) worker(flags ...string) *judgetest.Process {
	f.T.Helper()
	f.workers++
	command := []string{"gavel", "worker", "--nats", f.url(), "--jobs", "1", "--name", fmt.Sprint("w", f.workers)}
	w := judgetest.NewProject(f.T, nil).Start(append(command, flags...)...)
	w.Says("is ready")
	return w
}

func (f *farm) remote(args ...string) *judgetest.Process {
	return f.Start(append([]string{"gavel", "--nats", f.url()}, args...)...)
}

// verdicts is all of a report that must not depend on where it was judged.
func verdicts(report judge.Report) string {
	var b strings.Builder
	for _, r := range report.Results {
		fmt.Fprintln(&b, r.Problem, r.Solution, r.Verdict, r.AsExpected, r.Message, r.SourceHash, r.Notes, r.Groups)
		for _, c := range r.Cases {
			fmt.Fprintln(&b, " ", c.Name, c.Verdict, c.Message, c.Mark)
			if c.Detail != nil {
				fmt.Fprintln(&b, "   ", c.Detail.Input, c.Detail.Diff, c.Detail.Got, c.Detail.Transcript)
			}
		}
	}
	return fmt.Sprintln(report.OK) + b.String()
}

func (f *farm) agree(local, remote string) {
	f.T.Helper()
	if want, got := verdicts(f.Report(local)), verdicts(f.Report(remote)); got != want {
		f.T.Errorf("the remote run gave\n%s\nand the local one\n%s", got, want)
	}
}

func (f *farm) awaitEmptyServer() {
	f.T.Helper()
	conn, err := nats.Connect(f.url())
	f.Check(err)
	defer conn.Close()
	js, err := jetstream.New(conn)
	f.Check(err)
	f.server.Until("holding nothing of any run", func() bool {
		var messages uint64
		streams := 0
		for info := range js.ListStreams(context.Background()).Info() {
			streams, messages = streams+1, messages+info.State.Msgs
		}
		return streams == 1 && messages == 0
	})
}

func TestRemoteJudgesEveryKindOfProblem(t *testing.T) {
	const echo = "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }\n"
	large := strings.Repeat("0123456789 abcd\n", 300_000)
	f := newFarm(t, judgetest.Files{
		"judge.yaml": `
problems:
  Echo:
    limits: {time: 200ms}
    cases: [cases.jsonl, large]
    solutions: [s/echo.c, s/odd.c, s/broken.c, s/loop.c, s/thief.c, s/folder]
  Twice:
    signature: vector<int> twice(int n)
    cases: [{args: [1], expected: [1, 1]}, {args: [2], expected: [2, 3]}]
    solutions: s/twice.cpp
  Scored:
    checker: {testlib: check.c}
    groups: {low: {cases: ["0", "1"], points: 30}, high: {cases: ["2", "3"], points: 70}}
    cases: few.jsonl
    solutions: [s/echo.c, s/odd.c]
  Talk:
    interactor: {icpc: talk.c}
    cases: few.jsonl
    solutions: s/odd.c
  Tuned:
    generator: s/tuned.c
    checker: {testlib: positive.c}
    cases: {seeds: 1-3}
    solutions:
      - {name: one, path: s/tuned.c, args: [1]}
      - {name: zero, path: s/tuned.c, args: [0]}
      - {name: two, path: s/tuned.c, env: {N: 2}}
`,
		"s/tuned.c":   "#include <stdio.h>\n#include <stdlib.h>\nint main(int c, char **v) { puts(c > 1 ? v[1] : getenv(\"N\")); }",
		"positive.c":  "#include <stdio.h>\nint main(int c, char **v) { return fgetc(fopen(v[2], \"r\")) <= '0'; }",
		"cases.jsonl": echoCases(300), "few.jsonl": echoCases(4), "large/big.in": large, "large/big.ans": large,
		"s/echo.c": echo, "s/broken.c": "int main(",
		"s/loop.c": "int main(void) { for (volatile long i = 0; i < 1e10; i++); }", "s/thief.c": `#include "echo.c"`,
		"s/odd.c":         "#include \"../lib/io.h\"\nint main(void) { int n = get(); printf(\"%d\\n\", n % 50 == 3 ? 0 : n); }",
		"lib/io.h":        "#include <stdio.h>\nstatic int get(void) { int n; scanf(\"%d\", &n); return n; }",
		"s/folder/main.c": "int copy(void); int main(void) { copy(); }", "s/folder/copy.c": strings.Replace(echo, "main", "copy", 1),
		"s/twice.cpp": "#include <vector>\nstruct Twice { std::vector<int> twice(int n) { return {n, n}; } };",
		"check.c": "#include <stdio.h>\nint main(int c, char **v) { int a, b; fscanf(fopen(v[2], \"r\"), \"%d\", &a); " +
			"fscanf(fopen(v[3], \"r\"), \"%d\", &b); return a != b; }",
		"talk.c": "#include <stdio.h>\nint main(int c, char **v) { int a, b; fscanf(fopen(v[1], \"r\"), \"%d\", &a); " +
			"printf(\"%d\\n\", a); fflush(stdout); scanf(\"%d\", &b); return a == b ? 42 : 43; }",
	})
	f.worker()
	f.worker()
	f.Start("gavel", "--json", "local.json").Exits(1)
	f.Start("gavel", "rank", "Scored", "--json", "local-rank.json").Exits(0)

	// Two runs share the workers.
	run, rank := f.remote("--json", "remote.json"), f.remote("rank", "Scored", "--json", "remote-rank.json")
	run.Exits(1)
	rank.Exits(0)
	f.agree("local.json", "remote.json")
	f.agree("local-rank.json", "remote-rank.json")
	report := f.Report("remote.json")
	c := report.Results[0].Cases[0]
	if len(report.Workers) != 2 || report.Jobs != 2 || !strings.HasPrefix(c.Worker, "w") || !strings.Contains(c.Toolchain, "gcc") {
		t.Errorf("got the workers %+v, and the case %+v", report.Workers, c)
	}
	f.remote("run", "Scored", "--baseline", "remote.json", "--max-slowdown", "20%").Exits(0)
	f.awaitEmptyServer()
}

// sleeper is wrong on every seventh case, and logs each run.
const sleeper = `#include <stdio.h>
#include <unistd.h>
int main(void) {
    int n; scanf("%d", &n);
    FILE *log = fopen("$DIR/log/runs", "a"); fprintf(log, "%d\n", n); fclose(log);
    usleep(n < 1000 ? 30000 : 60000000); printf("%d\n", n % 7 ? n : -1);
}`

func sleeperFarm(t *testing.T, cases string) (f *farm, runs func() []string) {
	f = newFarm(t, judgetest.Files{
		"judge.yaml":  "limits: {wall: 100s}\nsandbox: {write: [$DIR/log]}\nproblems: {Echo: {cases: cases.jsonl, solutions: a.c}}",
		"cases.jsonl": cases, "log/runs": "", "a.c": sleeper + "\n// " + strings.Repeat("so long that it travels as an object ", 100),
	})
	f.Trust()
	return f, func() []string { return strings.Fields(f.Read("log/runs")) }
}

func TestRemoteSurvives(t *testing.T) {
	t.Parallel()
	const cases = 80
	terms := func(f *farm) []string { return []string{"--manifest", f.Path("judge.yaml")} }
	command := []string{"run", "--json", "remote.json"}
	for name, mishap := range map[string]func(f *farm, worker, run *judgetest.Process) *judgetest.Process{
		"a killed worker": func(f *farm, worker, run *judgetest.Process) *judgetest.Process {
			worker.End(syscall.SIGKILL)
			f.worker(terms(f)...)
			return run
		},
		"a frozen worker": func(f *farm, worker, run *judgetest.Process) *judgetest.Process {
			worker.Signal(syscall.SIGSTOP)
			f.worker(terms(f)...)
			run.Exits(1)
			worker.Signal(syscall.SIGCONT)
			return run
		},
		"a drained worker": func(f *farm, worker, run *judgetest.Process) *judgetest.Process {
			if status := worker.End(syscall.SIGTERM); status != 0 {
				f.T.Errorf("the worker exited with %d:\n%s", status, worker)
			}
			f.worker(terms(f)...)
			run.Exits(1)
			if runs := strings.Fields(f.Read("log/runs")); len(runs) != cases {
				f.T.Errorf("%d cases took %d runs", cases, len(runs))
			}
			return run
		},
		"a killed server": func(f *farm, _, run *judgetest.Process) *judgetest.Process {
			f.server.End(syscall.SIGKILL)
			f.startServer("store")
			return run
		},
		"a server that lost all it had": func(f *farm, worker, run *judgetest.Process) *judgetest.Process {
			f.server.End(syscall.SIGKILL)
			worker.End(syscall.SIGKILL)
			f.startServer("empty")
			f.worker(terms(f)...)
			return run
		},
		"a killed coordinator": func(f *farm, _, run *judgetest.Process) *judgetest.Process {
			run.End(syscall.SIGKILL)
			run = f.remote(command...)
			if printed := run.Exits(1); !strings.Contains(printed, "resumed a run") {
				f.T.Errorf("it does not say that it resumed:\n%s", printed)
			}
			if runs := strings.Fields(f.Read("log/runs")); len(runs) > cases+20 {
				f.T.Errorf("%d cases took %d runs", cases, len(runs))
			}
			return run
		},
		"an interrupt": func(f *farm, _, run *judgetest.Process) *judgetest.Process {
			if status := run.End(syscall.SIGINT); status != 130 {
				f.T.Errorf("it exited with %d:\n%s", status, run)
			}
			f.awaitEmptyServer()
			return f.remote(command...)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f, runs := sleeperFarm(t, echoCases(cases))
			f.Start("gavel", "--json", "local.json", "--jobs", "8").Exits(1)
			f.WriteFile("log/runs", "")
			worker, run := f.worker(terms(f)...), f.remote(command...)
			run.Until("the middle", func() bool { return len(runs()) >= cases/2 })
			mishap(f, worker, run).Exits(1)
			f.agree("local.json", "remote.json")
			f.awaitEmptyServer()
		})
	}
}

func TestRemoteCaseThatKeepsKillingWorkersIsJE(t *testing.T) {
	f, runs := sleeperFarm(t, `{"input": "1000", "output": ""}`+"\n"+`{"input": "1", "output": "1"}`)
	run := f.remote("--json", "remote.json")
	for lost := range 3 {
		worker := f.worker("--manifest", f.Path("judge.yaml"))
		run.Until("the deadly case", func() bool {
			return len(slices.DeleteFunc(runs(), func(n string) bool { return n != "1000" })) > lost
		})
		worker.End(syscall.SIGKILL)
	}
	f.worker("--manifest", f.Path("judge.yaml"))
	run.Exits(2)
	cases := f.Report("remote.json").Results[0].Cases
	if cases[0].Verdict != judge.JE || !strings.Contains(cases[0].Message, "3 workers were lost") || cases[1].Verdict != judge.AC {
		t.Errorf("got %+v", cases)
	}
}

func TestRemoteWorkerKeepsToItsOwnTerms(t *testing.T) {
	const problems = "\nproblems: {Echo: {cases: [{input: '', output: '7'}], solutions: a.c}}"
	f := newFarm(t, judgetest.Files{
		"judge.yaml": "languages: {c: {flags: -DN=7}}" + problems, "grants.yaml": "sandbox: {env: [KEY=hidden]}" + problems,
		"other.yaml":           "sandbox: {env: [KEY=other]}",
		"elsewhere/judge.yaml": "languages: {c: {flags: -DN=7}}" + problems,
		"a.c":                  "#include <stdio.h>\nint main(void) { printf(\"%d\", N); }",
	})
	refused := func(want string, args ...string) {
		t.Helper()
		if printed := f.remote(append(args, "--nats-wait", "1s")...).Exits(2); !strings.Contains(printed, want) {
			t.Errorf("it does not say %q:\n%s", want, printed)
		}
	}
	refused("no worker answers")
	f.worker("--manifest", f.Path("other.yaml"))
	refused("does not grant `env KEY`", "--manifest", "grants.yaml")
	run := f.remote()
	run.Says("the worker w1 does not define c as this project does")
	f.worker("--manifest", f.Path("elsewhere/judge.yaml"))
	run.Exits(0)
}

func TestRemoteLeavesASickWorkerOut(t *testing.T) {
	f := newFarm(t, trustProject(judgetest.Files{"bin/gcc": "#!/bin/sh\necho 'gcc: cannot execute cc1' >&2; exit 1\n"}))
	f.Check(os.Chmod(f.Path("bin/gcc"), 0o755))
	sick := f.Start("env", "PATH="+f.Path("bin")+":"+os.Getenv("PATH"), "gavel", "worker", "--nats", f.url())
	sick.Says("is ready")
	run := f.remote()
	sick.Says("cannot judge even a trivial program in c")
	run.Says("cannot execute cc1")
	f.worker()
	run.Exits(0)
}

func TestRemoteNamesAServersLimits(t *testing.T) {
	t.Parallel()
	large := strings.Repeat("x", 3<<20)
	for _, c := range []struct{ config, want string }{
		{"max_payload: 65536", "raise its max_payload"},
		{"jetstream {max_file_store: 2MB}", "raise its max_file_store"},
		{"accounts {A {jetstream {max_consumers: 1}, users: [{user: a, password: b}]}}\nno_auth_user: a", "refused a consumer"},
	} {
		t.Run(c.want, func(t *testing.T) {
			f := newFarm(t, judgetest.Files{
				"judge.yaml":  "problems: {P: {cases: cases, solutions: [a.c, a.cpp]}}",
				"server.conf": c.config, "a.c": "int main(void) {}", "a.cpp": "int main() {}",
				"cases/1.in": map[bool]string{true: large}[strings.Contains(c.want, "store")], "cases/1.ans": "",
			}, "-c", "server.conf")
			if !strings.Contains(c.want, "payload") {
				f.worker()
			}
			f.refuses(c.want, "gavel", "run", "--nats", f.url(), "--nats-wait", "3s")
		})
	}
}

func TestRemoteVerifiesALibraryAndBuildsAnEntrantsHelpers(t *testing.T) {
	script, err := txtar.ParseFile("testdata/script/library.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files := judgetest.Files{
		"class.yaml":        "problems: {P: {cases: {input: '', output: ''}}}",
		"class/ada/start.c": "int zero(void);\nint main(void) { return zero(); }",
		"class/ada/more.c":  "int zero(void) { return 0; }",
	}
	for _, file := range script.Files {
		if name, isInLibrary := strings.CutPrefix(file.Name, "lib/"); isInLibrary {
			files[name] = string(file.Data)
		}
	}
	f := newFarm(t, files)
	judgetest.Needs(t, "g++")
	f.Trust()
	f.worker()
	expectWords(t, f.Start("gavel", "run", "verify/comment.cpp", "--nats", f.url()).Exits(0), "3/3")
	ranking := f.Start("gavel", "rank", "class", "--manifest", "class.yaml", "--nats", f.url(), "--standings-csv", "-")
	expectWords(t, ranking.Exits(0), "ada,1,1,")
}

func TestRemoteGivesNoCEForACrateThatWorkersLack(t *testing.T) {
	judgetest.Needs(t, "cargo")
	f := newFarm(t, judgetest.Files{
		"judge.yaml":  "problems: {P: {cases: [{input: '', output: ok}], solutions: src/main.rs}}",
		"Cargo.toml":  "[package]\nname = 'own'\nversion = '0.1.0'\nedition = '2021'\n",
		"src/lib.rs":  "pub const WORD: &str = \"ok\";\n",
		"src/main.rs": "fn main() { println!(\"{}\", own::WORD); }\n",
	})
	f.Start("gavel", "run").Exits(0)
	f.worker()
	if printed := f.remote().Exits(2); !strings.Contains(printed, "without --nats") {
		t.Errorf("the cure is not named:\n%s", printed)
	}
}

func TestRemoteLetsTheReferenceDecideAnUnprovenPass(t *testing.T) {
	judgetest.Needs(t, "python3")
	const push = "def push(xs):\n    xs.append(0)\n    return len(xs)\n"
	f := newFarm(t, judgetest.Files{
		"judge.yaml": "problems: {P: {tests: check.py, reference: s/right.py, solutions: s/*}}",
		"check.py":   "xs = [2, 1]\nassert push(xs) == len(xs)\nassert sort(xs) == sorted(xs)\n",
		"s/right.py": push + "def sort(xs): return sorted(xs)\n",
		"s/wrong.py": push + "def sort(xs): return xs.clear() or []\n",
	})
	f.worker()
	f.remote("--json", "remote.json").Exits(1)
	report := f.Report("remote.json")
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, &report, "s/right.py"), judge.AC)
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, &report, "s/wrong.py"), judge.WA, "check.py:3")
}
