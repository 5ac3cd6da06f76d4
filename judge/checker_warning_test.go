package judge_test

import (
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

func TestCheckerThatAcceptsAnything(t *testing.T) {
	t.Parallel()
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": `languages: {shell: {extensions: [.shell], run: [sh, "{source}"]}}
problems:
  Lax: {checker: {testlib: lax.shell}, cases: [{input: a, output: ""}, {input: b, output: ok}], solutions: [a.shell, b.shell]}
  Strict: {checker: {testlib: strict.shell}, cases: [{input: b, output: ok}], solutions: a.shell}
  Unanswered: {checker: {testlib: lax.shell}, cases: [{input: b}], solutions: a.shell}
`,
		"lax.shell":    "echo 0.0",
		"strict.shell": `test -s "$2"`,
		"a.shell":      "echo ok",
		"b.shell":      "echo other",
	})
	for _, run := range []string{"first", "cached"} {
		report := p.Run(judge.Options{})
		if !report.OK || len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0], "lax.shell accepts an empty output") {
			t.Errorf("in the %s run, ok is %v, with the warnings %q", run, report.OK, report.Warnings)
		}
	}
}

func TestCheckerThatFailedIsTestedAgain(t *testing.T) {
	t.Parallel()
	const manifest = `languages: {shell: {extensions: [.shell], run: [sh, "{source}"]}}
problems: {P: {checker: {testlib: slow.shell}, cases: [{input: a, output: ok}], solutions: a.shell}}
`
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": manifest + "limits: {checker_time: 50ms}", "slow.shell": "sleep 0.3", "a.shell": "echo ok",
	})
	judgetest.ExpectVerdict(t, &p.Run(judge.Options{}).Results[0], judge.JE)
	p.Write(judgetest.Files{"judge.yaml": manifest})
	if warnings := p.Run(judge.Options{}).Warnings; len(warnings) != 1 {
		t.Errorf("the warnings are %q", warnings)
	}
}
