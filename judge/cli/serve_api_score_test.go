package cli_test

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/judgetest"
)

func TestAPIScoresABatch(t *testing.T) {
	t.Parallel()
	s := startAPI(t, judgetest.Files{"rows.jsonl": `{"test_cases": ["assert f() == 1"]}`}, "--problems", "rows.jsonl")
	echo := jsonObject{"inputs": []string{"1", "2"}, "outputs": []string{"1", "2"}}
	twelve := jsonObject{"inputs": []string{""}, "outputs": []string{"12"}, "fn_name": "f"}
	status, answer := s.call("POST", "/v1/score", apiToken, jsonObject{"all": true, "fenced": true, "samples": []any{
		jsonObject{"solution": "```python\nprint(input())\n```", "problem": echo},
		jsonObject{"solution": "print(2)", "problem": echo},
		jsonObject{"solution": "def f(): return 1", "task_id": 0},
		jsonObject{"solution": nil, "task_id": 0},
		jsonObject{"solution": "", "task_id": 9},
		jsonObject{"solution": "", "problem": jsonObject{"inputs": []int{1}}},
		jsonObject{"solution": "", "problem": []string{"import absent_package", "assert f()"}},
		jsonObject{"completion": "}", "problem": jsonObject{"language": "js", "prompt": "function f() {", "tests": "f()"}},
		jsonObject{"solution": "def f(n): return n", "problem": jsonObject{"inputs": [][]int{{1}}, "outputs": []int{1}, "fn_name": "f"}},
		jsonObject{"solution": "def f(): return '12'", "task_id": 0, "problem": jsonObject{"reward_model": jsonObject{"ground_truth": twelve}}},
		jsonObject{"solution": "def f(s): return s", "problem": []string{"s = '''a\nb'''\nassert f(s) == 'a\\nb'", "assert f(1) == 2"}},
	}})
	var got []string
	for _, r := range answer["results"].([]any) {
		got = append(got, fmt.Sprint(valueAt(r, "verdict"), " ", valueAt(r, "reward"), " ", valueAt(r, "problem")))
	}
	want := "AC 1,WA 0.5,AC 1,CE 0,SKIP <nil>,SKIP <nil>,JE <nil>,SKIP <nil>,AC 1,AC 1,WA 0.5"
	if status != http.StatusOK || strings.ReplaceAll(strings.Join(got, ",")+",", " <nil>,", ",") != want+"," {
		t.Errorf("got %d, %q", status, got)
	}
}

func TestAPIRunsEveryCaseIfAsked(t *testing.T) {
	t.Parallel()
	_, r := startAPI(t, nil).call("POST", "/v1/judge", apiToken, `{"language": "python", "all": true,
		"source": "n = input()\nwhile n == '0': pass\nprint(n)", "problem": {"limits": {"time": "200ms"}, "cases": [
		{"input": 0, "output": 0}, {"input": 0, "output": 0}, {"input": 0, "output": 0}, {"input": 1, "output": 1}]}}`)
	if last := r["cases"].([]any)[3]; valueAt(last, "verdict") != "AC" {
		t.Errorf("the last case is %v", last)
	}
}

func TestAPILetsShortWorkOvertake(t *testing.T) {
	t.Parallel()
	s := startAPI(t, nil, "--jobs", "1", "--time", "60m", "--memory", "64MB")
	// There is room for 11 long runs, so the last two are stopped and wait.
	for range 13 {
		defer s.begin(`{"language": "python", "source": "import time; time.sleep(3000)",
			"problem": {"limits": {"time": "60m"}, "cases": [{"input": "", "output": ""}]}}`).Close()
	}
	for range 4 {
		stalled, err := net.Dial("tcp", s.address)
		s.project.Check(err)
		defer stalled.Close()
		fmt.Fprintf(stalled, "POST /%s/run_code HTTP/1.1\r\nHost: a\r\nContent-Length: 200000\r\n\r\n{", apiToken)
	}
	s.awaitRequests(17)
	s.expectRun(jsonObject{"code": "print(1)"}, jsonObject{"status": "Success"})
	s.awaitRequests(17) // None of the others has had to end first.
}

func TestRewardFunctionsNeverHideAFailureOfTheJudge(t *testing.T) {
	t.Parallel()
	s := startAPI(t, nil)
	client := exec.Command("python3", "-B", "-c", `
import os, gavel_reward as g
def attempt(*args, **named):
    try: print(g.compute_score("set", *args, **named))
    except g.NotJudged as failure: print("raised")
attempt("print(1)", '{"inputs": ["", ""], "outputs": ["1", "2"]}', partial=True)
attempt("print(1)", "{}")
attempt("print(1)", "{}", unjudged=0.25)
print(g.trl_reward([[{"content": "f = int"}], "", ""], test_cases=[["assert f(1)"], ["assert f(1)"], []], trainer_state=object()))
os.environ["GAVEL_TOKEN"] = "wrong"
attempt("print(1)", '{"inputs": [""], "outputs": ["1"]}', unjudged=0)
`)
	client.Env = append(os.Environ(), "PYTHONPATH=../../docs", "GAVEL_URL=http://"+s.address, "GAVEL_TOKEN="+apiToken)
	var logged strings.Builder
	client.Stderr = &logged
	printed, err := client.Output()
	if err != nil || string(printed) != "0.5\nraised\n0.25\n[1, 0, None]\nraised\n" || strings.Count(logged.String(), "was not judged") != 2 {
		t.Errorf("%v\n%s\n%s", err, printed, &logged)
	}
}
