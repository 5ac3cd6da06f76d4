package icpc

import (
	"fmt"
	"strings"
	"testing"
)

func TestWhatChangesAResultIsUnresolved(t *testing.T) {
	const scoring, secret = "type: scoring", "data/secret/testdata.yaml"
	cases := []string{"data/sample/1.in", "", "data/secret/a/1.in", "", "data/secret/a/2.in", "", "data/secret/b/c/1.in", ""}
	for _, c := range []struct{ meta, file, content, want string }{
		{"", secret, "", ""},
		{scoring, secret, "", ""},
		{scoring, secret, "grader_flags: min", ""},
		{"", "include/python3/main.py", "", ""},
		{"", secret, "output_validator_flags: float_tolerance 1e-2", "differ in the default validator's flags"},
		{"", "data/secret/b/testdata.yaml", "grading: custom", "custom grader"},
		{"", secret, "grader_flags: accept_if_any_accepted", "must pass every case"},
		{scoring, secret, "reject_score: -1", "reject_score"},
		{scoring, secret, "{grader_flags: avg, on_reject: continue}", "is scored as one group"},
		{scoring, "data/secret/a/testdata.yaml", "grader_flags: max", "takes the max"},
		{scoring, "data/secret/z.in", "", "has cases after its first group"},
		{modern + scoring, "data/secret/a/test_group.yaml", "score_aggregation: sum", "has no max_score"},
		{modern, "data/secret/a/1.yaml", "args: [x]", "`args`"},
		{modern, "data/secret/a/1.files/x", "", ".files"},
		{modern, "static_validator/v.py", "", "static validator"},
		{modern, rulesFile, "accepted: {secret/a: {use_for_time_limit: false}}", "bounds the time limit"},
		{"", "include/python3/runner/main.py", "", "a grader has no folders"},
		{"", "domjudge-problem.ini", "special_run = x", "special_run"},
		{"validator_flags: fuzzy", secret, "", "no flag"},
		{"validator_flags: space_change_sensitive float_tolerance 1e-6", secret, "", "cannot be combined"},
		{"limits: {compilation_memory: 4096}", secret, "", "compilation_memory"},
		{"problem_format_version: 2040-01", secret, "", "is not known"},
	} {
		got := strings.Join(mustRead(t, append(cases, "problem.yaml", c.meta, c.file, c.content)...).Unresolved, "\n")
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestWhichSubmissionsGiveTheTimeLimit(t *testing.T) {
	for _, c := range [][3]string{
		{"", "", "&{5 1s} [true false false]"},
		{"limits: {time_multiplier: 3}", "", "&{3 1s} [true false false]"},
		{modern, "", "&{2 1s} [true false true]"},
		{modern + "limits: {time_resolution: 0.5, time_multipliers: {ac_to_time_limit: 4}}",
			"accepted/a.c: {use_for_time_limit: false}", "&{4 500ms} [false false true]"},
	} {
		p := mustRead(t, "problem.yaml", c[0], rulesFile, c[1],
			"submissions/accepted/a.c", "", "submissions/time_limit_exceeded/a.c", "", "submissions/wrong_answer/a.c", "")
		expect(t, fmt.Sprint(p.Timing, []bool{p.Solutions[0].Timed, p.Solutions[1].Timed, p.Solutions[2].Timed}), c[2])
	}
	expect(t, mustRead(t, ".timelimit", "1").Timing, "<nil>")
}

func TestLabelsAreHeldToTheRange(t *testing.T) {
	p := mustRead(t, "problem.yaml", "{type: scoring, validation: custom score}", "output_validators/v.c", "",
		"data/testdata.yaml", "range: 0 100", "submissions/accepted/a.c", "", "submissions/partially_accepted/a.c", "")
	expect(t, fmt.Sprint(p.Solutions[0].Score, p.Solutions[1].Score), "[100] [1e-05 99.999]")
}
