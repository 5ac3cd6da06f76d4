package judge_test

import (
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

const withShell = "languages: {shell: {extensions: [.shell], run: [sh, '{source}']}}\n"

func TestCheckerThatAcceptsAnything(t *testing.T) {
	t.Parallel()
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": withShell + `problems:
  Lax: {checker: {testlib: lax.shell}, cases: [{input: a, output: ""}, {input: b, output: ok}], solutions: [a.shell, b.shell]}
  Unanswered: {checker: {testlib: lax.shell}, cases: [{input: b}], solutions: a.shell}
  Points: {checker: {icpc: five.shell}, cases: [{input: b}], groups: {all: {cases: "**", points: 5}}, solutions: a.shell}
  Strict: {checker: {testlib: strict.shell}, cases: [{input: b, output: ok}], solutions: a.shell}
  Meant: {checker: {testlib: lax.shell, accepts_empty: true}, cases: [{input: b}], solutions: a.shell}
  Partial: {checker: {icpc: five.shell}, cases: [{input: b}], objective: max, solutions: a.shell}
`,
		"lax.shell":    "echo 0.0",
		"five.shell":   `echo 5 >"$3/score.txt"; exit 42`,
		"strict.shell": `test -s "$2"`,
		"a.shell":      "echo ok",
		"b.shell":      "echo other",
	})
	for _, run := range []string{"first", "cached"} {
		for i, r := range p.Run(judge.Options{}).Results {
			isRefused := r.Verdict == judge.JE && strings.Contains(r.Message, "gives an empty output full marks")
			if isRefused != (i < 4) || isRefused == r.AsExpected {
				t.Errorf("in the %s run, %s is %s: %s", run, r.Problem, r.Verdict, r.Message)
			}
		}
	}
}

func TestCheckerIsNotDoubtedForASelectedEmptyAnswer(t *testing.T) {
	t.Parallel()
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": withShell + `problems:
  P: {checker: {testlib: same.shell}, cases: [{name: zero, input: "", output: ""}, {input: b, output: b}], solutions: a.shell}`,
		"same.shell": `test -s "$2" || ! test -s "$3"`, "a.shell": "",
	})
	judgetest.ExpectVerdict(t, &p.Run(judge.Options{Cases: []string{"zero"}}).Results[0], judge.AC)
}

func TestCheckerThatFailedIsTestedAgain(t *testing.T) {
	t.Parallel()
	const manifest = withShell + "problems: {P: {checker: {testlib: slow.shell}, cases: [{input: a, output: ok}], solutions: a.shell}}\n"
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": manifest + "limits: {checker_time: 50ms}", "slow.shell": "sleep 0.3", "a.shell": "echo ok",
	})
	judgetest.ExpectVerdict(t, &p.Run(judge.Options{}).Results[0], judge.JE)
	p.Write(judgetest.Files{"judge.yaml": manifest})
	if r := p.Run(judge.Options{}).Results[0]; !strings.Contains(r.Message, "empty output") {
		t.Errorf("it is %s: %s", r.Verdict, r.Message)
	}
}

func TestPassWithoutAScore(t *testing.T) {
	t.Parallel()
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": withShell + `problems:
  Unscored: {checker: {testlib: strict.shell}, cases: [{input: b}], objective: max, solutions: a.shell}
  Counted: {cases: [{input: b, output: ok}], groups: {all: {cases: "**"}}, solutions: a.shell}
`,
		"strict.shell": `test -s "$2"`, "a.shell": "echo ok",
	})
	results := p.Run(judge.Options{}).Results
	judgetest.ExpectVerdict(t, &results[0], judge.JE)
	judgetest.ExpectVerdict(t, &results[1], judge.AC)
}

func TestUnresolvedProblemGivesNoVerdict(t *testing.T) {
	t.Parallel()
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": withShell + `problems:
  Open: {unresolved: [its grader was not read], cases: [{input: b, output: ok}], solutions: a.shell}
  Settled: {cases: [{input: b, output: ok}], solutions: a.shell}
`,
		"a.shell": "echo ok",
	})
	results := p.Run(judge.Options{}).Results
	if results[0].Verdict != judge.JE || !strings.Contains(results[0].Message, "its grader was not read") || !results[1].AsExpected {
		t.Errorf("the results are %+v", results)
	}
}
