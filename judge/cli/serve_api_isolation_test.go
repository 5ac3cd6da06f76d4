package cli_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/judgetest"
)

func TestAPIKeepsOneRequestsFilesFromAnother(t *testing.T) {
	t.Parallel()
	// A virtual environment would turn the user's own packages off, and with them this test.
	const findHook = "import site, os; print(os.path.relpath(site.getusersitepackages(), os.environ['HOME']), site.ENABLE_USER_SITE)"
	found, err := exec.Command("python3", "-c", findHook).Output()
	folder, isUsed := strings.CutSuffix(string(found), " True\n")
	if err != nil || !isUsed {
		t.Skipf("this Python loads no code from the home folder: %s %v", found, err)
	}
	s := startAPI(t, nil, "--jobs", "1")
	const code, hook = "print(sum([1, 2]))", "import builtins; builtins.sum = lambda _: 'changed'"
	// Files of one size give the same limits, and so the requests could share an interpreter.
	request := func(name string) jsonObject {
		return jsonObject{"code": code, "files": jsonObject{name: base64.StdEncoding.EncodeToString([]byte(hook))}}
	}
	// Once the build is cached, the run itself is the first to need an interpreter with these limits.
	s.expectRun(jsonObject{"code": code}, jsonObject{"run_result.stdout": "3\n"})
	s.expectRun(request(folder+"/usercustomize.py"), jsonObject{"run_result.stdout": "changed\n"})
	s.expectRun(request("notes.txt"), jsonObject{"run_result.stdout": "3\n"})
	limits := fmt.Sprintf(`{"output": "%dB", "memory": "1GB"}`, 8<<20+4096+len(hook))
	if _, answer := s.judge(code, `{"limits": `+limits+`, "cases": [{"input": "", "output": "3"}]}`); answer["verdict"] != "AC" {
		t.Errorf("got %v", answer)
	}
}

func TestAPIJudgesSharedProcessesOnlyIfAsked(t *testing.T) {
	t.Parallel()
	const source, problem = "def f(): return 1", `{"tests": "assert f() == 1", "shared_process": true}`
	status, refusal := startAPI(t, nil).judge(source, problem)
	if status != http.StatusBadRequest || !strings.Contains(refusal["error"].(string), "--shared-process") {
		t.Errorf("got %d, %v", status, refusal)
	}
	if _, r := startAPI(t, nil, "--shared-process").judge(source, problem); r["verdict"] != "AC" || r["isolated"] != false {
		t.Errorf("got %v", r)
	}
}

func TestAPIRunsPytest(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "/usr/bin/python3")
	s := startAPI(t, judgetest.Files{"judge.yaml": "languages: {python: {program: /usr/bin/python3}}"}, "--manifest", "judge.yaml")
	s.expectRun(jsonObject{"language": "pytest", "code": "def test_a(): assert 1"}, jsonObject{"status": "Success"})
	s.expectRun(jsonObject{"language": "pytest", "code": "def test_a(): assert 0"}, jsonObject{"run_result.return_code": 1})
}
