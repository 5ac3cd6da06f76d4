package cli_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/gavel/gavel/judge/internal/judgetest"
)

// newScoring makes a project whose samples can note that they ran, and wait for one another, in the folder marks.
func newScoring(t *testing.T) *judgetest.Project {
	return judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": "languages: {shell: {extensions: [sh], run: [sh, '{source}']}}\nsandbox: {write: [marks]}\n" +
			"problems: {Hi: {cases: cases, limits: {time: 30s, processes: 4}}}",
		"cases/1.in": "\n", "cases/1.out": "hi\n", "marks/ran": "",
	}).Trust()
}

// markingSample writes its name to marks/ran, and then passes once the file marks/AWAITED exists.
func markingSample(p *judgetest.Project, name, awaited string) string {
	code := fmt.Sprintf("cd '%s'; echo %s >>ran; : >%[2]s; until [ -e %s ]; do sleep 0.02; done; echo hi", p.Path("marks"), name, awaited)
	return fmt.Sprintf(`{"task_id": "Hi", "language": "shell", "solution": %q, "name": %q}`+"\n", code, name)
}

func TestScoreGoesOnPastASlowSample(t *testing.T) {
	t.Parallel()
	p := newScoring(t)
	slow := markingSample(p, "slow", "last")
	quick := markingSample(p, "quick", "slow")
	p.WriteFile("a.jsonl", slow+strings.Repeat(slow+quick, 50)+markingSample(p, "last", "ran"))
	p.Start("gavel", "score", "a.jsonl", "--jobs", "2", "--out", "out.jsonl").Exits(0)
	if ran := strings.Fields(p.Read("marks/ran")); len(ran) != 3 {
		t.Errorf("three distinct samples ran as %q", ran)
	}
	lines := strings.Split(p.Read("out.jsonl"), "\n")
	for i, name := range strings.Fields("slow" + strings.Repeat(" slow quick", 50) + " last") {
		if !strings.Contains(lines[i], `"name":"`+name+`","passed":true`) {
			t.Fatalf("line %d is not a pass of %s: %s", i+1, name, lines[i])
		}
	}
}

func TestScoreResumesAfterAKill(t *testing.T) {
	t.Parallel()
	p := newScoring(t)
	p.WriteFile("a.jsonl", markingSample(p, "first", "ran")+markingSample(p, "second", "go"))
	command := []string{"gavel", "score", "a.jsonl", "--jobs", "1", "--out", "-"}
	killed := p.Start(command...)
	killed.Says(`"name":"first"`)
	killed.End(syscall.SIGKILL)
	p.WriteFile("marks/go", "")
	if printed := p.Start(command...).Exits(0); strings.Count(printed, `"passed":true`) != 2 || !strings.Contains(printed, "resumed") {
		t.Errorf("the second run printed:\n%s", printed)
	}
	p.Start(command...).Exits(0)
	if count := strings.Count(p.Read("marks/ran"), "first"); count != 2 {
		t.Errorf("the first sample ran %d times, want once before the kill and once after the complete run", count)
	}
}

func TestScoreAnswersEachLineOfAPipe(t *testing.T) {
	t.Parallel()
	p := newScoring(t)
	p.Check(syscall.Mkfifo(p.Path("pipe"), 0o600))
	pipe, err := os.OpenFile(p.Path("pipe"), os.O_RDWR, 0)
	p.Check(err)
	defer pipe.Close()
	scorer := p.Start("sh", "-c", "exec gavel score - --out - <pipe")
	for _, exchange := range [][2]string{
		{markingSample(p, "one", "ran"), `"name":"one","passed":true`},
		{"x\n", `"verdict":"SKIP"`},
		{markingSample(p, "two", "ran"), `"name":"two","passed":true`},
	} {
		fmt.Fprint(pipe, exchange[0])
		scorer.Says(exchange[1])
	}
	scorer.Signal(syscall.SIGINT)
	scorer.Exits(130)
}

func TestRemoteScores(t *testing.T) {
	const program = `{"task_id": "Hi", "language": "c", "solution": "int puts(const char *); int main() { puts(\"%s\"); }"}` + "\n"
	f := newFarm(t, judgetest.Files{
		"judge.yaml": "problems: {Hi: {cases: cases}}", "cases/1.in": "\n", "cases/1.out": "hi\n",
		"a.jsonl": fmt.Sprintf(strings.Repeat(program, 4), "hi", "no", "hi", "hi"),
	})
	f.worker()
	f.remote("score", "a.jsonl", "--summary", "summary.json").Exits(0)
	if summary := f.Read("summary.json"); !strings.Contains(summary, `"pass_at_k":{"1":0.75}`) {
		t.Errorf("the summary is %s", summary)
	}
}
