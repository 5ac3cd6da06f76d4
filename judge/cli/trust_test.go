package cli_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/judgetest"
)

const threeProblem = "\nproblems: {Three: {cases: [{input: '', output: '3'}], solutions: a.py}}"

func TestTrustRefusesAPlantedManifest(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("only root can give a file away")
	}
	f := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": "languages: {python: {run: [echo, '3']}}", "mine/a.py": "print(4)", "mine/a1.in": "", "mine/a1.out": "3",
	}, "python3")
	const stranger = 65534
	f.Check(os.Chmod(f.Dir, os.ModeSticky|0o777))
	f.Check(os.Chown(f.Path("judge.yaml"), stranger, stranger))
	below := *f
	below.Dir = f.Path("mine")
	for _, command := range []string{"gavel run a.py", "gavel trust", "gavel trust ../judge.yaml"} {
		expectWords(t, below.Start(strings.Fields(command)...).Exits(2), "../judge.yaml belongs to another user")
	}
	below.Start("gavel", "run", "a.py", "--manifest", "../judge.yaml").Exits(0)

	below.WriteFile("judge.yaml", "")
	expectWords(t, below.Start("gavel", "run", "a.py").Exits(1), "so it is not used", "WA")

	// In a container, the whole checkout belongs to somebody else.
	f.Check(os.Remove(below.Path("judge.yaml")))
	f.Check(os.Chown(below.Dir, stranger, stranger))
	expectWords(t, below.Start("gavel", "run", "a.py").Exits(0), "using ../judge.yaml")
}

func TestTrustIsAskedAgainWhenAManifestIsReadAgain(t *testing.T) {
	t.Parallel()
	f := judgetest.NewProject(t, judgetest.Files{"judge.yaml": threeProblem, "a.py": "print(3)"}, "python3")
	watcher := f.Start("gavel", "run", "--watch")
	arena := f.Start("gavel", "serve", "--listen", "127.0.0.1:0", "--submissions", t.TempDir())
	watcher.Says("watching for changes")
	arena.Says("?token=")
	address := regexp.MustCompile(`(http://\S+)/\?token=(\w+)`).FindStringSubmatch(arena.String())
	listProblems := func() string {
		request, err := http.NewRequest("GET", address[1]+"/api/problems", nil)
		f.Check(err)
		request.Header.Set("Authorization", "Bearer "+address[2])
		response, err := http.DefaultClient.Do(request)
		f.Check(err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		f.Check(err)
		return string(body)
	}
	f.WriteFile("judge.yaml", "sandbox: {write: [.]}"+threeProblem)
	watcher.Says("needs your consent")
	expectWords(t, listProblems(), "needs your consent")
	f.Trust()
	expectWords(t, listProblems(), `"Three"`)
}

func TestOtherPeoplesCodeNeedsEveryGuard(t *testing.T) {
	t.Parallel()
	source, err := os.ReadFile("../testdata/restrict.c")
	f := judgetest.NewProject(t, judgetest.Files{
		"restrict.c": string(source), "judge.yaml": threeProblem, "a.py": "print(3)", "empty": "",
		"samples.jsonl": `{"task_id": "Three", "solution": "print(3)"}`,
	}, "gcc", "python3")
	f.Check(err)
	f.Start("gcc", "-o", "restrict", "restrict.c").Exits(0)
	start := func(command string) *judgetest.Process {
		return f.Start(append([]string{f.Path("restrict"), "ptrace", "/usr/bin/env", "gavel"}, strings.Fields(command)...)...)
	}
	const note = "note: this system lets the sandbox guard none of"
	saysSoFirst := func(command string) {
		t.Helper()
		if printed := start(command).Exits(0); !strings.HasPrefix(printed, note) || strings.Count(printed, note) != 1 {
			t.Errorf("%s does not begin with the one note:\n%s", command, printed)
		}
	}
	const score = "score samples.jsonl --lang python --out results.jsonl"
	for _, command := range []string{score, "rank", "serve --api --listen 127.0.0.1:0", "worker --nats nats://127.0.0.1:1"} {
		expectWords(t, start(command).Exits(2), "cannot guard", "processes", "--sandbox auto", f.Config)
	}
	if _, err := os.Stat(f.Path("results.jsonl")); err == nil {
		t.Error("score began before it refused")
	}
	for _, command := range []string{
		"run --json stored.json", "run a.py --input empty", "stress a.py --generator a.py --reference a.py --count 1", "rank --sandbox auto",
	} {
		saysSoFirst(command)
	}
	start("serve --listen 127.0.0.1:0 --submissions " + t.TempDir()).Says(note)
	start("rank stored.json").Exits(0)

	personal := &judgetest.Project{T: t, Dir: f.Config}
	setMode := func(mode string) {
		personal.WriteFile("gavel/settings.yaml", fmt.Sprintf("\ufeffsandbox:\r\n  mode: %s\r\n", mode))
	}
	setMode("auto")
	saysSoFirst(score)
	saysSoFirst("rank")
	start("rank --sandbox require").Exits(2)
	setMode("require")
	start("run").Exits(2)
	setMode("atuo")
	expectWords(t, start("rank").Exits(2), "settings.yaml:2: mode:", `"auto"`)
}
