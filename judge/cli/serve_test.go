package cli_test

import (
	"io"
	"net/http"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/gavel/gavel/judge/internal/judgetest"
)

func TestServeStartsAProjectFromCompanion(t *testing.T) {
	t.Parallel()
	f := judgetest.NewProject(t, nil)
	server := f.Start("env", "XDG_DATA_HOME="+f.Path("data"), "gavel", "serve",
		"--listen", "127.0.0.1:0", "--companion-port", "0", "--lang", "python", "--time", "7s")
	server.Says("token=")
	addresses := regexp.MustCompile(`(?s)Companion on (127\.0\.0\.1:\d+).*` +
		`the built-in problems at (http://127\.0\.0\.1:\d+)/\?token=(\w{20,})`)
	printed := addresses.FindStringSubmatch(server.String())
	if printed == nil {
		t.Fatalf("it printed:\n%s", server)
	}
	fetch := func(method, url, body string) string {
		r, _ := http.NewRequest(method, url, strings.NewReader(body))
		r.Header = http.Header{"Authorization": {"Bearer " + printed[3]}, "Content-Type": {"application/json"}}
		response, err := http.DefaultClient.Do(r)
		f.Check(err)
		defer response.Body.Close()
		content, _ := io.ReadAll(response.Body)
		return string(content)
	}
	if listed := fetch("GET", printed[2]+"/api/problems", ""); !strings.Contains(listed, "Balance") || !strings.Contains(listed, "7 s") {
		t.Errorf("it lists %s", listed)
	}
	fetch("POST", "http://"+printed[1], `{"name": "Sum", "url": "https://judge.example/a_b_c", "timeLimit": 1000, "memoryLimit": 256, `+
		`"tests": [{"input": "1 2\n", "output": "3\n"}]}`)
	server.Says("wrote solutions/Sum/Sum.py")
	if listed := fetch("GET", printed[2]+"/api/problems", ""); !strings.Contains(listed, `"Sum"`) {
		t.Errorf("it lists %s", listed)
	}
	fetch("POST", "http://"+printed[1], `{"name": "Balance", "group": "Cup", "url": "https://judge.example/b", "timeLimit": 1000, `+
		`"memoryLimit": 256, "tests": [{"input": "1\n", "output": "1\n"}]}`)
	if listed := fetch("GET", printed[2]+"/api/problems", ""); !strings.Contains(listed, "canTransform") {
		t.Errorf("the built-in problems are gone: %s", listed)
	}
	if shown := fetch("GET", printed[2]+"/api/problem?problem=Balance", ""); !strings.Contains(shown, `"language":"python"`) {
		t.Errorf("the page does not start in the language of --lang: %s", shown)
	}
	if shown := fetch("GET", printed[2]+"/api/problem?problem=Sum", ""); !strings.Contains(shown, `"href":"https://judge.example/a_b_c"`) {
		t.Errorf("the problem has no link to its statement: %s", shown)
	}
	if status := server.End(syscall.SIGINT); status != 0 {
		t.Errorf("it exited with %d:\n%s", status, server)
	}
}

func TestServeRefusesAnUnusableSubmissionsFolder(t *testing.T) {
	t.Parallel()
	f := judgetest.NewProject(t, judgetest.Files{"file": ""})
	printed := f.Start("gavel", "serve", "--listen", "127.0.0.1:0", "--submissions", "file/inside").Exits(2)
	if !strings.Contains(printed, "submissions cannot be kept in file/inside: not a directory") {
		t.Errorf("it printed:\n%s", printed)
	}
}
