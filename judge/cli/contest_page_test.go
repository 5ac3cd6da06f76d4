package cli_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// The shell blocks of docs/contest.md are run in order, as a reader would paste them.
func TestContestPageCommandsWork(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"g++", "python3"} {
		found, err := have("have:" + program)
		if err != nil {
			t.Fatal(err)
		}
		if !found {
			t.Skipf("it needs %s", program)
		}
	}
	page, err := os.ReadFile("../../docs/contest.md")
	if err != nil {
		t.Fatal(err)
	}
	var script strings.Builder
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(page, -1) {
		script.Write(block[1])
	}

	shell := exec.Command("sh", "-e", "-c", script.String())
	shell.Dir = t.TempDir()
	shell.Env = append(os.Environ(), "GAVEL_CACHE="+t.TempDir(), "XDG_CONFIG_HOME="+t.TempDir())
	output, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for _, want := range []string{`expected "-4", got "0"`, "a.cpp  3/3", "compiles alone"} {
		if !strings.Contains(string(output), want) {
			t.Errorf("the output lacks %q:\n%s", want, output)
		}
	}
}
