package judge_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/gavel/gavel/judge"
)

func newEngine(t *testing.T, config judge.Config) *judge.Engine {
	t.Helper()
	config.CacheDir = t.TempDir()
	config.Languages = append(config.Languages, judge.Language{Name: "sh", Extensions: []string{".sh"}, Run: []string{"sh", "{source}"}})
	engine, err := judge.NewEngine(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { engine.Close() })
	return engine
}

func shell(source string) judge.Submission { return judge.Submission{Language: "sh", Source: source} }

func judgeAs(t *testing.T, e *judge.Engine, problem judge.Problem, submission judge.Submission, want judge.Verdict) *judge.Result {
	t.Helper()
	result, err := e.Judge(t.Context(), problem, submission)
	if err != nil {
		t.Fatal(err)
	}
	if result.Verdict != want {
		t.Fatalf("%q is %s, want %s: %+v", submission.Source, result.Verdict, want, result)
	}
	return result
}

var okCase = []judge.Case{{Output: "ok"}}

func TestEngineTakesAllTheTermsOfAManifest(t *testing.T) {
	e := newEngine(t, judge.Config{Env: []string{"WORD=ok"}})
	program := func(convention, source string) *judge.Program {
		return &judge.Program{Convention: convention, Language: "sh", Source: source, Args: []string{"own"}}
	}
	for name, test := range map[string]struct {
		problem      judge.Problem
		right, wrong string
	}{
		"variables": {judge.Problem{Cases: okCase}, "echo $WORD", "echo $OTHER"},
		"tolerance": {judge.Problem{Cases: []judge.Case{{Output: "1"}}, Checker: judge.Checker{Tolerance: 0.1}}, "echo 1.05", "echo 1.2"},
		"exact":     {judge.Problem{Cases: okCase, Checker: judge.Checker{Compare: "exact"}}, "printf ok", "echo ' ok'"},
		"files": {
			judge.Problem{Cases: []judge.Case{{Input: "a\n", Output: "a"}}, Files: judge.Files{Input: "in", Output: "out"}},
			"read -r a <in; echo $a >out", "echo a",
		},
		"grader": {judge.Problem{Cases: okCase, Grader: map[string]string{"word.txt": "ok\n"}}, "read -r a <word.txt; echo $a", "echo word"},
		"checker": {
			judge.Problem{
				Cases:         []judge.Case{{NoAnswer: true, CheckerArgs: []string{"case"}}},
				CustomChecker: program("testlib", `read -r got <"$2"; test "$got" = "$4"`),
			},
			"echo case", "echo own",
		},
		"interactor": {
			judge.Problem{Cases: okCase, Interactor: program("icpc", `echo 2; read -r got; test "$got" = 4 && exit 42; exit 43`)},
			"read -r a; echo $((a * 2))", "read -r a; echo $a",
		},
	} {
		t.Run(name, func(t *testing.T) {
			judgeAs(t, e, test.problem, shell(test.right), judge.AC)
			judgeAs(t, e, test.problem, shell(test.wrong), judge.WA)
		})
	}

	judgeAs(t, e, judge.Problem{Cases: okCase, Limits: judge.Limits{Time: 50 * time.Millisecond}}, shell("while :; do :; done"), judge.TLE)
	thirty, seventy := 30.0, 70.0
	scored := judge.Problem{
		Cases:   []judge.Case{{Output: "ok", Group: "small"}, {Output: "no", Group: "large"}},
		Scoring: &judge.Scoring{Groups: []judge.Group{{Name: "small", Points: &thirty}, {Name: "large", Points: &seventy}}},
	}
	if score := judgeAs(t, e, scored, shell("echo ok"), judge.WA).Score; score == nil || *score != 30 {
		t.Errorf("the score is %v, want 30", score)
	}
}

func TestEngineJudgesClassesAndFolders(t *testing.T) {
	e := newEngine(t, judge.Config{})
	problem := judge.Problem{
		Name:      "Mean",
		Signature: "double mean(vector<int> a)",
		Cases:     []judge.Case{{Input: "[[1, 1, 2]]", Output: "1.3333333333"}},
	}
	submission := judge.Submission{
		Language: "py", KeepOutput: true, Files: map[string]string{"lib/sums.py": "total = sum"},
		Source: "from lib.sums import total\nclass Mean:\n  def mean(self, a):\n    print('note')\n    return total(a) / len(a)\n",
	}
	output := judgeAs(t, e, problem, submission, judge.AC).Cases[0].Output
	if !strings.HasPrefix(output.Stdout, "1.333") || output.Stderr != "note\n" {
		t.Errorf("the output is %+v", output)
	}
}

func TestEngineKeepsOutputOnRequest(t *testing.T) {
	e := newEngine(t, judge.Config{})
	problem := judge.Problem{Cases: []judge.Case{{NoAnswer: true}}}
	for source, want := range map[string]string{
		`printf 'a\377'; echo b >&2`: `AC "a\xff" "b\n" 0 `,
		"echo a; exit 3":             `RE "a\n" "" 3 `,
		"echo a; kill -SEGV $$":      `RE "a\n" "" -1 SIGSEGV`,
	} {
		result, err := e.Judge(t.Context(), problem, judge.Submission{Language: "sh", Source: source, KeepOutput: true})
		if err != nil {
			t.Fatal(err)
		}
		o := result.Cases[0].Output
		if got := fmt.Sprintf("%s %q %q %d %s", result.Verdict, o.Stdout, o.Stderr, o.ExitCode, o.Signal); got != want {
			t.Errorf("%s gives %s, want %s", source, got, want)
		}
	}
	if c := judgeAs(t, e, problem, shell("echo a"), judge.AC).Cases[0]; c.Output != nil || c.Detail != nil {
		t.Errorf("unasked, the result has %+v", c)
	}
}

func TestEngineErrorsNameFields(t *testing.T) {
	e := newEngine(t, judge.Config{Languages: []judge.Language{{Name: "absent", Run: []string{"no-such-runtime", "{source}"}}}})
	class := judge.Problem{Name: "A", Signature: "int f(int a)", Cases: []judge.Case{{Input: "[1]", Output: "1"}}}
	for field, change := range map[string]func(*judge.Problem, *judge.Submission){
		"Problem.Cases":          func(p *judge.Problem, _ *judge.Submission) { p.Cases = nil },
		"Problem.Cases[1].Name":  func(p *judge.Problem, _ *judge.Submission) { p.Cases = []judge.Case{{Name: "2"}, {}} },
		"Problem.Cases[0].Group": func(p *judge.Problem, _ *judge.Submission) { p.Cases = []judge.Case{{Group: "g"}} },
		"Problem.Cases[0].Input": func(p *judge.Problem, _ *judge.Submission) {
			p.Name = "A"
			p.Signature = "int f(int a)"
		},
		"Problem.Signature": func(p *judge.Problem, _ *judge.Submission) {
			p.Name = "A"
			p.Signature = "int f("
		},
		"Problem.Limits.Time":         func(p *judge.Problem, _ *judge.Submission) { p.Limits.Time = 2 },
		"Problem.Limits.Memory":       func(p *judge.Problem, _ *judge.Submission) { p.Limits.Memory = 256 },
		"Problem.Checker":             func(p *judge.Problem, _ *judge.Submission) { p.Checker.Compare = "roughly" },
		"Problem.Files":               func(p *judge.Problem, _ *judge.Submission) { p.Files.Output = "../out" },
		"Problem.Grader":              func(p *judge.Problem, _ *judge.Submission) { p.Grader = map[string]string{"/etc/a": ""} },
		"Problem.Interactor.Language": func(p *judge.Problem, _ *judge.Submission) { p.Interactor = &judge.Program{} },
		"Submission.Language":         func(p *judge.Problem, _ *judge.Submission) { *p = class },
		"Submission.Files":            func(_ *judge.Problem, s *judge.Submission) { s.Files = map[string]string{"../a": ""} },
		"Submission.FailFast": func(_ *judge.Problem, s *judge.Submission) {
			s.All = true
			s.FailFast = true
		},
		"Submission.Repeat": func(_ *judge.Problem, s *judge.Submission) { s.Repeat = -1 },
	} {
		problem := judge.Problem{Cases: okCase}
		submission := shell("echo ok")
		change(&problem, &submission)
		_, err := e.Judge(t.Context(), problem, submission)
		if fault, ok := errors.AsType[*judge.FieldError](err); !ok || fault.Field != field || strings.Contains(fault.Reason, "--") {
			t.Errorf("got %v, want an error of %s", err, field)
		}
	}
	_, err := e.Judge(t.Context(), judge.Problem{Cases: okCase}, judge.Submission{Language: "absent"})
	if missing, ok := errors.AsType[*judge.ToolchainError](err); !ok || missing.Program != "no-such-runtime" {
		t.Errorf("got %v, want a ToolchainError", err)
	}
	_, err = judge.NewEngine(judge.Config{Read: []string{"no such path"}})
	if fault, ok := errors.AsType[*judge.FieldError](err); !ok || fault.Field != "Config.Read" || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want an error of Config.Read", err)
	}
}

// exclusive prints ok only if no other copy of it runs at the same time. It needs 3 processes, and DIR to write in.
const exclusive = `mkdir "$DIR/lock" && sleep 0.05 && rmdir "$DIR/lock" && echo ok`

func TestEngineCallersShareItsJobs(t *testing.T) {
	dir := t.TempDir()
	e := newEngine(t, judge.Config{Jobs: 1, Write: []string{dir}, Env: []string{"DIR=" + dir}})
	problem := judge.Problem{Cases: []judge.Case{{Output: "ok"}, {Output: "ok"}}, Limits: judge.Limits{Processes: 3}}
	var group sync.WaitGroup
	for range 6 {
		group.Go(func() {
			if result, err := e.Judge(t.Context(), problem, shell(exclusive)); err != nil || result.Verdict != judge.AC {
				t.Errorf("got %+v, %v", result, err)
			}
		})
	}
	group.Wait()
}

func TestEngineIsSharedByRunsThatOverlap(t *testing.T) {
	dir := t.TempDir()
	cache := t.TempDir()
	manifest := fmt.Sprintf(`sandbox: {write: [%[1]q], env: {DIR: %[1]q}}
problems: {P: {limits: {processes: 3}, cases: [{input: "", output: ok}], solutions: a}}`, dir)
	project := t.TempDir()
	os.WriteFile(filepath.Join(project, "judge.yaml"), []byte(manifest), 0o644)
	os.WriteFile(filepath.Join(project, "a"), []byte("#!/bin/sh\n"+exclusive), 0o755)
	suite, err := judge.Open(project)
	if err != nil {
		t.Fatal(err)
	}
	run := func(onEvent func(judge.Event)) {
		report, err := suite.Run(t.Context(), judge.Options{Jobs: 1, Rerun: true, CacheDir: cache, OnEvent: onEvent})
		if err != nil || !report.OK {
			t.Errorf("got %+v, %v", report, err)
		}
	}
	var group sync.WaitGroup
	for range 6 {
		group.Go(func() { run(nil) })
	}
	group.Wait()
	// A run that waits for its OnEvent must not hold the one job.
	run(func(judge.Event) { run(nil) })
}

func TestEngineStopsForItsCallerAndForClose(t *testing.T) {
	dir := t.TempDir()
	e := newEngine(t, judge.Config{Jobs: 1, Write: []string{dir}, Env: []string{"DIR=" + dir}})
	problem := judge.Problem{Cases: okCase, Limits: judge.Limits{Wall: time.Minute}}
	failure := make(chan error)
	go func() {
		_, err := e.Judge(t.Context(), problem, shell(`: >"$DIR/started"; exec sleep 50`))
		failure <- err
	}()
	for started := []os.DirEntry{}; len(started) == 0; time.Sleep(time.Millisecond) {
		started, _ = os.ReadDir(dir)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if result, err := e.Judge(ctx, problem, shell("echo ok")); err != context.DeadlineExceeded || result.Verdict != judge.SKIP {
		t.Errorf("a caller that gave up in the queue got %+v, %v", result, err)
	}
	e.Close()
	if err := <-failure; err != judge.ErrClosed {
		t.Errorf("the call under way got %v", err)
	}
	if _, err := e.Judge(t.Context(), problem, shell("echo ok")); err != judge.ErrClosed {
		t.Errorf("a later call got %v", err)
	}
}

func TestEngineKeepsNoFilesOfFinishedWork(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	e := newEngine(t, judge.Config{})
	problem := judge.Problem{Cases: okCase, CustomChecker: &judge.Program{Convention: "testlib", Language: "sh", Source: "exit 0"}}
	judgeAs(t, e, problem, shell("echo ok"), judge.JE)
	problem.CustomChecker.AcceptsEmpty = true
	judgeAs(t, e, problem, shell("echo ok"), judge.AC)
	if left, _ := filepath.Glob(filepath.Join(temp, "gavel-*", "program*")); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
	e.Close()
	if left, _ := filepath.Glob(filepath.Join(temp, "gavel-*")); len(left) > 0 {
		t.Errorf("%v is left after Close", left)
	}
}

func TestEngineOfASuiteFindsFilesInItsFileSystem(t *testing.T) {
	suite, err := judge.OpenFS(fstest.MapFS{
		"judge.yaml":   {Data: []byte(`problems: {P: {cases: [{input: "", output: ok}]}}`)},
		"entries/mine": {Data: []byte("#!/bin/sh\necho ok\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	options := judge.Options{Files: []string{"entries/mine"}, CacheDir: t.TempDir()}
	if report, err := suite.Run(t.Context(), options); err != nil || !report.OK {
		t.Errorf("got %+v, %v", report, err)
	}
	options.Cases = []string{"none"}
	_, err = suite.Run(t.Context(), options)
	if fault, ok := errors.AsType[*judge.FieldError](err); !ok || fault.Field != "Options.Cases" || strings.Contains(fault.Reason, "--") {
		t.Errorf("got %v, want an error of Options.Cases", err)
	}
	_, err = judge.OpenFS(fstest.MapFS{"judge.yaml": {Data: []byte("\nproblem: {}")}})
	if fault, ok := errors.AsType[*judge.FileError](err); !ok || fault.Line != 2 {
		t.Errorf("got %v, want an error of line 2", err)
	}
}

func TestHostProgramWithDemandingInit(t *testing.T) {
	host := filepath.Join(t.TempDir(), "host")
	if out, err := exec.Command("go", "build", "-o", host, "./testdata/host").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	command := exec.Command(host, "argument")
	command.Dir = "testdata/host"
	command.Env = append(os.Environ(), "HOST_SECRET=1", "GAVEL_CACHE="+t.TempDir())
	if out, err := command.CombinedOutput(); err != nil || string(out) != "AC\n" {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestPackageDoesNotImportNATS(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil || strings.Contains(string(out), "nats") || !strings.Contains(string(out), "internal/engine") {
		t.Errorf("got %v and the dependencies\n%s", err, out)
	}
}
