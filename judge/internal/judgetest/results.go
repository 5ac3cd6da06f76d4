package judgetest

import (
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/model"
)

// ResultOf finds a solution's result by its path in the project.
func ResultOf(t *testing.T, report *judge.Report, solution string) *judge.Result {
	t.Helper()
	for i := range report.Results {
		if report.Results[i].Solution == solution {
			return &report.Results[i]
		}
	}
	t.Fatalf("the report has no %s", solution)
	return nil
}

// Explanation is all that a result says about its first failure.
func Explanation(r *judge.Result) string {
	parts := append([]string{r.Message, r.CompilerOutput}, r.Notes...)
	for _, c := range r.Cases {
		if c.Verdict == judge.AC {
			continue
		}
		parts = append(parts, "case "+c.Name+": "+c.Message)
		if c.Detail != nil {
			parts = append(parts, c.Detail.Stderr, model.TraceCrash(c.Detail.Crash))
		}
		break
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}

// ExpectVerdict checks a solution's verdict, and words in its explanation.
func ExpectVerdict(t *testing.T, r *judge.Result, want judge.Verdict, mentions ...string) {
	t.Helper()
	if r.Verdict != want {
		t.Errorf("%s: got %s, want %s\n%s", r.Solution, r.Verdict, want, Explanation(r))
		return
	}
	for _, mention := range mentions {
		if !strings.Contains(Explanation(r), mention) {
			t.Errorf("%s: the %s does not mention %q:\n%s", r.Solution, want, mention, Explanation(r))
		}
	}
}

// Verdicts lists the verdicts of a result's cases, such as "AC WA SKIP".
func Verdicts(r judge.Result) string {
	var all []string
	for _, c := range r.Cases {
		all = append(all, string(c.Verdict))
	}
	return strings.Join(all, " ")
}

// ExpectError demands an error that has some words in it.
func ExpectError(t *testing.T, err error, mention string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), mention) {
		t.Errorf("got the error %v, want one with %q", err, mention)
	}
}
