//go:build linux && !portable

package judge_test

import (
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

const cmsJury = "#!/bin/sh\ninput=$1 answer=$2 output=$3; shift 3; . ./$input\n"

func TestCMSChecker(t *testing.T) {
	t.Parallel()
	juryProject(t, "checker: {cms: jury, args: [more]}", cmsJury,
		trial{`echo 1.0; echo "$(cat $output) $(cat $answer) $1" >&2`, "fine", judge.AC, "ok fine more"},
		passes("echo 0 >&2; echo 1; echo 0"),
		fails("echo 0.0; echo translate:wrong >&2", judge.WA, "the output is not correct"),
		fails("echo 1 >&2; printf '0\\r\\n'", judge.WA, ""),
		fails("echo 1 >&2", judge.JE, "no score on stdout"),
		fails("echo yes", judge.JE, "not a number"),
		fails("echo nan", judge.JE, "not a number"),
		fails("echo 1.5", judge.JE, "not from 0 to 1"),
		fails("echo -1", judge.JE, "not from 0 to 1"),
		fails("echo 0.5", judge.JE, "no `groups` or `objective`"),
		fails("echo 1; exit 1", judge.JE, "code 1, not 0"),
	)
}

func TestCMSCheckerGivesShares(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "sh")
	report := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": `
problems:
  Share:
    checker: {cms: jury}
    groups: &groups {all: {cases: "*", points: 100, rule: sum}}
    cases: [{name: whole, input: echo 1}, {name: half, input: echo 0.5}]
    solutions: &solutions {path: quiet, score: 75}
  OutOfTen:
    checker: {cms: jury, full_score: 10}
    groups: *groups
    cases: [{name: whole, input: echo 10}, {name: half, input: echo 5}]
    solutions: *solutions
  Counted:
    checker: {cms: jury}
    objective: max
    cases: [{input: echo 1}, {input: echo 0.5}]
    solutions: {path: quiet, score: 1.5}
`,
		"jury": cmsJury, "quiet": "#!/bin/sh\n",
	}).Run(judge.Options{})
	for _, result := range report.Results {
		if !result.AsExpected {
			t.Errorf("%s: %s", result.Problem, judgetest.Explanation(&result))
		}
	}
}

func TestCMSConventionIsOnlyForCheckers(t *testing.T) {
	t.Parallel()
	manifest := "problems: {P: {interactor: {cms: jury}, cases: {input: x}}}"
	_, err := judge.Open(judgetest.NewProject(t, judgetest.Files{"judge.yaml": manifest, "jury": cmsJury}).Path("judge.yaml"))
	if err == nil || !strings.Contains(err.Error(), "only for checkers") {
		t.Errorf("the parser says %v", err)
	}
	if loadSchema(t, "manifest").check([]byte(manifest)) == nil {
		t.Error("the schema accepts it")
	}
}
