package cli_test

import (
	"strings"
	"syscall"
	"testing"
)

const passingSample = `{"task_id": "Hi", "language": "shell", "solution": "echo hi"}` + "\n"

func expectWords(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, words := range wanted {
		if !strings.Contains(got, words) {
			t.Errorf("%q is missing from:\n%s", words, got)
		}
	}
}

func TestScoreOverwritesOnlyItsOwnOutput(t *testing.T) {
	t.Parallel()
	p := newScoring(t)
	p.WriteFile("a.jsonl", passingSample)
	command := []string{"gavel", "score", "a.jsonl", "--out", "out.jsonl", "--summary", "summary.json"}
	for _, content := range []string{
		"\ufeff" + passingSample, "\xff\xfe{\x00}\x00", "[" + passingSample + "]", "junk\n" + passingSample, "{}\n" + passingSample,
		`{"task_id": "Hi", "completion": "x", "passed": true}`, `{"version": 1, "scores": [1]}`,
	} {
		p.WriteFile("out.jsonl", content)
		p.WriteFile("summary.json", content)
		expectWords(t, p.Start(command...).Exits(2), "--out would overwrite", "--summary would overwrite")
		if p.Read("out.jsonl") != content || p.Read("summary.json") != content {
			t.Errorf("%q was overwritten", content)
		}
	}
	p.WriteFile("out.jsonl", "")
	p.WriteFile("summary.json", "")
	p.Start(command...).Exits(0)
	p.WriteFile("out.jsonl", p.Read("out.jsonl")+`{"task_id":"cut sho`)
	p.Start(command...).Exits(0)
}

func TestScoreNamesUnusableFiles(t *testing.T) {
	t.Parallel()
	p := newScoring(t)
	p.WriteFile("a.jsonl", passingSample)
	p.WriteFile("empty.jsonl", "\n")
	expectWords(t, p.Start("gavel", "score", "a.jsonl", "--out", "r.jsonl.gz").Exits(2), "leave out .gz")
	expectWords(t, p.Start("gavel", "score", "a.jsonl", "--problems", "nope.jsonl").Exits(2), "cannot read nope.jsonl")
	expectWords(t, p.Start("gavel", "score", "empty.jsonl").Exits(2), "empty.jsonl: it has no samples")
	p.Start("sh", "-c", ": | gavel score -").Exits(0)
}

func TestScoreCountsTasksThatWereNotJudged(t *testing.T) {
	t.Parallel()
	p := newScoring(t)
	p.WriteFile("a.jsonl", `{"task_id": "Hi", "completion": 1}`)
	printed := p.Start("gavel", "score", "a.jsonl", "--summary", "-").Exits(2)
	expectWords(t, printed, `"tasks_without_samples":0,"tasks_not_judged":1`, "0.0% to 100.0%")
}

func TestScoreFindsBuiltinProblemsInAProject(t *testing.T) {
	t.Parallel()
	p := newScoring(t)
	p.WriteFile("a.jsonl", `{"task_id": "Balance", "language": "python", "solution": "("}`)
	expectWords(t, p.Start("gavel", "score", "a.jsonl", "--summary", "-").Exits(0), `"verdicts":{"CE":1},"tasks_without_samples":1`)
}

func TestInterruptedScoreDoesNotCountTasksWithoutSamples(t *testing.T) {
	t.Parallel()
	p := newScoring(t)
	p.WriteFile("a.jsonl", passingSample+markingSample(p, "waits", "never"))
	scorer := p.Start("gavel", "score", "a.jsonl", "--out", "-", "--summary", "summary.json")
	scorer.Says(`"passed":true`)
	scorer.End(syscall.SIGINT)
	summary := p.Read("summary.json")
	if !strings.Contains(summary, `"interrupted":true`) || strings.Contains(summary, "tasks_without_samples") {
		t.Errorf("the summary is %s", summary)
	}
}
