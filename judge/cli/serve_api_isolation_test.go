package cli_test

import (
	"encoding/base64"
	"fmt"
	"os/exec"
	"strings"
	"testing"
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
