//go:build linux

package judge_test

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

var (
	//go:embed testdata/probe.c
	probeSource string
	//go:embed testdata/restrict.c
	restrictSource string

	built sync.Map
)

// compiled builds a C program once for all tests.
func compiled(t *testing.T, name, source string) string {
	t.Helper()
	judgetest.Needs(t, "gcc")
	path := filepath.Join(sharedDir, name)
	once, _ := built.LoadOrStore(name, sync.OnceValue(func() error {
		gcc := exec.Command("gcc", "-O1", "-Wall", "-Wextra", "-Werror", "-pthread", "-o", path, "-x", "c", "-")
		gcc.Stdin = strings.NewReader(source)
		if out, err := gcc.CombinedOutput(); err != nil {
			return fmt.Errorf("%v\n%s", err, out)
		}
		return nil
	}))
	if err := once.(func() error)(); err != nil {
		t.Fatal(err)
	}
	return path
}

// A trial is an input for the probe, the answer, and the verdict that is right.
type trial struct {
	input, answer string
	verdict       judge.Verdict
	mention       string
}

func passes(input string) trial  { return trial{input, "ok", judge.AC, ""} }
func allowed(input string) trial { return trial{input, "allowed", judge.AC, ""} }
func refused(input string) trial { return trial{input, "refused", judge.AC, ""} }

func fails(input string, verdict judge.Verdict, mention string) trial {
	return trial{input, "ok", verdict, mention}
}

// probeProject has the probe as its one solution. top is more of the manifest.
func probeProject(t *testing.T, top string, trials ...trial) *judgetest.Project {
	t.Helper()
	p := judgetest.NewProject(t, nil)
	setTrials(p, top, trials...)
	return p
}

func setTrials(p *judgetest.Project, top string, trials ...trial) {
	p.T.Helper()
	var lines strings.Builder
	for _, one := range trials {
		json.NewEncoder(&lines).Encode(map[string]string{"input": one.input, "output": one.answer})
	}
	solution := compiled(p.T, "probe", probeSource)
	if os.Getenv(throughPython) != "" {
		os.Remove(p.Path("probe"))
		p.Check(os.Symlink(solution, p.Path("probe")))
		solution = "probe.py"
		p.WriteFile(solution, "import os\nos.execv(os.environ['PROBE'], ['probe'])")
		top += "\nlanguages: {python: {env: {PROBE: '{project}/probe'}}}"
	}
	p.Write(judgetest.Files{
		"judge.yaml":  fmt.Sprintf("%s\nproblems: {P: {cases: cases.jsonl, solutions: %q}}\n", top, solution),
		"cases.jsonl": lines.String(),
	})
}

// throughPython in the environment has the probe started by a Python solution, and so in a forked process.
const throughPython = "GAVEL_TEST_THROUGH_PYTHON"

// try runs trials, checks their verdicts, and returns their results.
func try(t *testing.T, top string, options judge.Options, trials ...trial) []judge.CaseResult {
	t.Helper()
	return tryIn(probeProject(t, ""), top, options, trials...)
}

func tryIn(p *judgetest.Project, top string, options judge.Options, trials ...trial) []judge.CaseResult {
	p.T.Helper()
	setTrials(p, top, trials...)
	return checkTrials(p, options, trials...)
}

// checkTrials judges the project, whose cases are the trials.
func checkTrials(p *judgetest.Project, options judge.Options, trials ...trial) []judge.CaseResult {
	p.T.Helper()
	options.All = true
	results := p.Run(options).Results[0].Cases
	if len(results) != len(trials) {
		p.T.Fatalf("got %d results for %d trials", len(results), len(trials))
	}
	for i, got := range results {
		if want := trials[i]; got.Verdict != want.verdict || !strings.Contains(got.Message, want.mention) {
			p.T.Errorf("%q: got %s (%s), want %s (%s)", want.input, got.Verdict, got.Message, want.verdict, want.mention)
		}
	}
	return results
}

func between[T int | int64 | float64](t *testing.T, what string, got, least, most T) {
	t.Helper()
	if got < least || got > most {
		t.Errorf("%s is %v, want %v to %v", what, got, least, most)
	}
}

// alive reports whether a process exists and is not a zombie.
func alive(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

// oneCase is a manifest whose solutions must print "ok".
func oneCase(solutions string) string {
	return fmt.Sprintf("problems: {P: {cases: [{input: '', output: ok}], solutions: [%s]}}\n", solutions)
}
