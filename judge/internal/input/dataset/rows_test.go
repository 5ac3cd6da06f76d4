package dataset

import (
	"encoding/base64"
	"fmt"
	"os"
	"strings"
	"testing"
)

// describe gives a task's kind, time and cases in a line.
func describe(task *Task) string {
	p, _ := task.Program("", true)
	kind := strings.TrimSpace(fmt.Sprint(p.Kind.Name, " ", p.Kind.Call.Function, " ", p.Kind.Overlooks))
	return fmt.Sprintf("%s; %s %v %q", kind, p.Checker.Compare, p.Limits.Time, casesOf(p))
}

func TestRowsAreReadByTheShapeOfTheirTests(t *testing.T) {
	t.Parallel()
	parallel := fields{"inputs": []string{"1"}, "outputs": []int{2}}
	listed := []fields{{"input": "1", "output": "2"}}
	call := fields{"inputs": []string{"1\n[2]", "3"}, "outputs": []string{"[4]", "a b"}, "fn_name": "f"}
	asserts := []string{"assert f(1)", "assert f(2)"}
	packed := base64.StdEncoding.EncodeToString(deflate(pickleOf(line(listed))))
	const (
		lines    = `; lines 6s ["1" "2"]`
		twoTests = `tests; tokens 10s ["assert/1" "" "assert/2" ""]`
	)
	for _, c := range []struct {
		row  any
		want string
	}{
		{fields{"reward_model": fields{"ground_truth": line(parallel)}}, `final newlines; exact 10s ["1" "2"]`},
		{fields{"reward_model": fields{"ground_truth": packed}}, `final newlines; exact 10s ["1" "2"]`},
		{fields{"reward_model": fields{"ground_truth": call}}, `call f; tokens 10s ["[1,[2]]" "[4]" "[3]" "\"a b\""]`},
		{fields{"reward_model": fields{"ground_truth": line(fields{"assert_case": asserts})}}, twoTests},
		{fields{"tests": line(listed), "problem": "words", "metadata": 3}, lines},
		{fields{"tests": listed, "metadata": `{"func_name": "g"}`}, `call g; tokens 6s ["[1]" "2"]`},
		{fields{"input_output": line(parallel), "name": "not an id"}, `; tokens 4s ["1" "2"]`},
		{fields{"verification_info": line(fields{"test_cases": listed})}, `indentation; lines 5s ["1" "2"]`},
		{fields{"verifier_metadata": fields{"unit_tests": parallel}}, lines},
		{fields{"test_code": "def test_a(): assert f()"}, `tests; tokens 10s ["test_a" ""]`},
		{fields{"test_cases": asserts}, twoTests},
		{fields{"test_cases": []string{"import math", "x = 1\nassert f(x)", " assert f(2)"}}, twoTests},
		{fields{"tests": listed, "extra_info": fields{"func_name": "g"}}, `call g; tokens 6s ["[1]" "2"]`},
		{fields{"official_tests": listed, "time_limit": 1.5}, `case of yes and no; tokens 1.5s ["1" "2"]`},
		{parallel, lines},
	} {
		set := open(t, "{}\n1\n"+line(c.row))
		task, err := set.Task("1")
		if err != nil || describe(task) != c.want {
			t.Fatalf("%v gave %v, and not %s", c.row, err, c.want)
		}
		for _, own := range []string{line(c.row), line(line(c.row))} {
			if got := describe(must(readOwn("own", []byte(strings.TrimSpace(own))))); got != c.want {
				t.Errorf("a sample's own %s gave %s", own, got)
			}
		}
	}
	for tests, want := range map[string]string{line(listed): lines, line(asserts): twoTests, `"assert f(1)\nassert f(2)"`: twoTests} {
		if got := describe(must(readOwn("own", []byte(tests)))); got != want {
			t.Errorf("%s gave %s", tests, got)
		}
	}
}

func TestRowsThatCannotBeJudged(t *testing.T) {
	t.Parallel()
	for row, cause := range map[string]string{
		`{"official_tests": [{"input": "", "output": ""}], "interaction_format": "Ask."}`: "interactive",
		`{"reward_model": {"style": "rule"}}`:                                             "no tests",
		`{"assert_case": ["assert f()"], "inputs": ["1"], "outputs": ["1"]}`:              "both asserts and inputs",
		`{"test_cases": ["f() == 1"]}`:                                                    "asserts nothing",
		`{"tests": [{"input": "1", "output": "1", "testtype": "functional"}]}`:            "does not name",
		`{"inputs": ["x = 1"], "outputs": ["1"], "fn_name": "f"}`:                         "one argument in JSON",
		`{"test_cases": ["assert f()", 1]}`:                                               "not a list of asserts",
		`{"inputs": [1], "outputs": [1], "fn_name": "f"}`:                                 "not a list of arguments",
	} {
		_, err := open(t, row).Task("0")
		wantFault(t, err, 1, cause)
	}
}

func TestNestedColumnsInParquet(t *testing.T) {
	t.Parallel()
	task := must(open(t, string(must(os.ReadFile("testdata/rows.parquet")))).Task("1"))
	if got := describe(task); got != `indentation; lines 5s ["1 2\n" "3\n" "1 2\n" "3\n"]` || task.Language != "cpp" {
		t.Errorf("got %s in %s", got, task.Language)
	}
}

func TestAnOwnProblemIsReadOnce(t *testing.T) {
	t.Parallel()
	own := NewOwnTasks()
	tasks := map[*Task]bool{}
	for sample := range Samples(strings.NewReader(`{"problem": ["assert f()"], "code_list": ["a", "b"]}
{"problem": ["assert f()"], "task_id": 7, "solution": "c"}`), "f") {
		tasks[must(own.Task(sample))] = true
	}
	if len(tasks) != 1 {
		t.Errorf("it was read %d times", len(tasks))
	}
}
