package cli_test

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/gavel/gavel/judge/internal/judgetest"
)

func TestCompanionTellsProblemsApartByAddress(t *testing.T) {
	t.Parallel()
	sent := []struct {
		title, class, address string
		interactive           bool
		listed, flat          string
	}{
		{"A. Sum", "ASum", "1/a", false, "ASum", "site-round/a"},
		{"A. Sum", "ASum", "2/a", false, "site-round-ASum", "site-round-2/a"},
		{"大鱼", "Task", "1/b", false, "大鱼", "site-round/大鱼"},
		{"小鱼", "Task", "1/c", false, "小鱼", "site-round/小鱼"},
		{"D - Guess: \"it\"", "DGuessIt", "1/d", true, "DGuessIt", "site-round/d"},
	}
	for _, flat := range []bool{false, true} {
		f := judgetest.NewProject(t, judgetest.Files{"judge.yaml": "templates: {python: start.py}\n", "start.py": "# mine\n"})
		server := f.Start("gavel", "serve", "--listen", "127.0.0.1:0", "--companion-port", "0", "--submissions", "submissions",
			"--lang", "python", fmt.Sprint("--flat=", flat))
		server.Says("token=")
		address := regexp.MustCompile(`Companion on (\S+)`).FindStringSubmatch(server.String())[1]
		for _, p := range append(sent, sent...) {
			body := fmt.Sprintf(`{"name": %q, "group": "Site - Round", "url": "https://judge.example/%s", "interactive": %t, "timeLimit": 1500,
				"memoryLimit": 64, "tests": [{"input": "1\n", "output": "2\n"}], "languages": {"java": {"taskClass": %q}}}`,
				p.title, p.address, p.interactive, p.class)
			response, err := http.Post("http://"+address, "application/json", strings.NewReader(body))
			f.Check(err)
			response.Body.Close()
		}
		server.End(syscall.SIGINT)
		if told := server.String(); strings.Count(told, "wrote ") != len(sent) || strings.Count(told, "already have") != len(sent) {
			t.Errorf("each problem should be added once:\n%s", told)
		}
		for _, p := range sent {
			stem := "solutions/" + p.listed + "/" + p.listed
			if flat {
				stem = p.flat
			}
			if source, _ := os.ReadFile(f.Path(stem + ".py")); string(source) != "# mine\n" {
				t.Errorf("%s.py holds %q, not the template", stem, source)
			}
			terms, _ := os.ReadFile(f.Path(stem + ".problem.yaml"))
			if wanted := flat || p.interactive; strings.Contains(string(terms), "time: 1500ms\n  memory: 64MB") != wanted {
				t.Errorf("the terms beside %s are %q", stem, terms)
			}
			if _, err := os.Stat(f.Path(stem + "-1.in")); (err == nil) != (flat && !p.interactive) {
				t.Errorf("the example beside %s: %v", stem, err)
			}
		}
	}
}
