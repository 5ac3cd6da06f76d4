package report

import (
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/rank"
)

type junitTest struct {
	Class   string   `xml:"classname,attr"`
	Name    string   `xml:"name,attr"`
	Failure []string `xml:"failure"`
	Error   []string `xml:"error"`
	Skipped []string `xml:"skipped"`
}

type junitTotals struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skips    int `xml:"skipped,attr"`
}

type junitFile struct {
	junitTotals
	Suites []struct {
		junitTotals
		Cases []junitTest `xml:"testcase"`
	} `xml:"testsuite"`
}

// parseJUnit also demands unique names, one outcome a test, and true totals.
func parseJUnit(t *testing.T, written string) junitFile {
	t.Helper()
	var file junitFile
	if err := xml.Unmarshal([]byte(written), &file); err != nil {
		t.Fatalf("%v in:\n%s", err, written)
	}
	var all junitTotals
	seen := map[[2]string]bool{}
	for _, suite := range file.Suites {
		var own junitTotals
		for _, c := range suite.Cases {
			name := [2]string{c.Class, c.Name}
			if seen[name] || len(c.Failure)+len(c.Error)+len(c.Skipped) > 1 {
				t.Fatalf("%q is there twice, or has two outcomes", name)
			}
			seen[name] = true
			for _, totals := range []*junitTotals{&own, &all} {
				*totals = junitTotals{totals.Tests + 1, totals.Failures + len(c.Failure), totals.Errors + len(c.Error), totals.Skips + len(c.Skipped)}
			}
		}
		if own != suite.junitTotals {
			t.Fatalf("a suite claims %+v, but has %+v", suite.junitTotals, own)
		}
	}
	if all != file.junitTotals {
		t.Fatalf("the file claims %+v, but has %+v", file.junitTotals, all)
	}
	return file
}

func oneOfThese[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomResult(random *rand.Rand, p *result.ProblemInfo, interrupted bool) result.Result {
	r := result.Result{
		Problem: p.Name,
		Expect:  []result.Verdict{oneOfThese(random, result.AC, result.AC, result.AC, result.WA, result.TLE, result.CE)},
	}
	r.Permit = oneOfThese(random, nil, nil, []result.Verdict{result.WA})
	switch random.IntN(25) {
	case 0, 1:
		r.Verdict = result.CE
		r.AsExpected = r.Expect[0] == result.CE
		return r
	case 2, 3:
		r.Verdict = result.SKIP
		r.AsExpected = true
		return r
	case 4:
		r.Verdict = result.JE
		return r
	}
	for _, info := range p.Cases {
		c := result.CaseResult{Name: info.Name, Verdict: result.AC, Unstable: random.IntN(40) == 0}
		if random.IntN(4) == 0 {
			c.Verdict = oneOfThese(random, result.WA, result.WA, result.WA, result.TLE, result.TLE, result.TLE, result.RE, result.JE)
		}
		if interrupted && random.IntN(3) == 0 {
			c.Verdict = ""
			model.GiveReason(&r, result.Interrupted)
		}
		r.Cases = append(r.Cases, c)
	}
	model.Decide(&r, oneOfThese(random, result.StopNever, result.StopAfterFailure, result.StopAfterTimeouts), random.IntN(4) == 0)
	if p.Scoring != nil && r.Message == "" {
		r.ExpectScore = oneOfThese(random, nil, &result.Range{Least: new(2.0)}, &result.Range{Most: new(2.0)})
		model.Score(&r, p.Scoring, false, func(int) string { return "" })
	}
	return r
}

func randomReport(random *rand.Rand) *result.Report {
	p := result.ProblemInfo{Name: "P", Cases: []result.CaseInfo{{Name: "0"}, {Name: "1"}, {Name: "2"}}}
	p.Scoring = oneOfThese(random, nil, &result.Scoring{Objective: result.Maximize, Groups: []result.Group{{Rule: result.Sum}}})
	report := &result.Report{Problems: []result.ProblemInfo{p}, Interrupted: random.IntN(15) == 0}
	if random.IntN(40) == 0 {
		report.Error = "broken"
	}
	for i := range oneOfThese(random, 0, 1, 1, 1, 2, 2, 3) {
		report.Results = append(report.Results, randomResult(random, &p, report.Interrupted))
		report.Results[i].Solution = fmt.Sprint("s", i)
	}
	if random.IntN(3) == 0 {
		report.Gate = &result.Gate{}
		for range random.IntN(3) {
			report.Gate.Changes = append(report.Gate.Changes, result.Change{
				Kind: oneOfThese(random, model.ChangeKinds...), Regression: random.IntN(2) == 0, Problem: oneOfThese(random, "P", "P", "Gone"),
				Solution: oneOfThese(random, "", "s0", "s1", "gone"), Cases: oneOfThese(random, nil, []string{"1"}, []string{"0", "gone"}),
			})
		}
	}
	if random.IntN(4) == 0 {
		report.Ranking = rank.Of(report)
	}
	return report
}

func TestJUnitAndAnnotationsAgreeWithTheStatus(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	statuses := map[int]int{}
	for range 4000 {
		report := randomReport(random)
		status := model.Status(report)
		written := rendered(t, WriteJUnit, report)
		statuses[status]++
		file := parseJUnit(t, written)
		if (file.Failures+file.Errors > 0) != (status != model.StatusOK) || (file.Errors > 0) != (status > model.StatusFailed) {
			t.Fatalf("the status is %d for %+v, but:\n%s", status, report, written)
		}
		for i := range report.Results {
			r := &report.Results[i]
			if status <= model.StatusFailed && report.Ranking == nil &&
				(file.Suites[i].Failures > 0) != model.FailsRun(report, r) {
				t.Fatalf("whether %+v fails the run is wrong in:\n%s", r, written)
			}
		}
		if commands := rendered(t, annotateInRepo, report); strings.Contains(commands, "::error ") != (status != model.StatusOK) {
			t.Fatalf("the status is %d for %+v, but:\n%s", status, report, commands)
		}
	}
	for _, status := range []int{model.StatusOK, model.StatusFailed, model.StatusError, model.StatusInterrupted} {
		if statuses[status] < 100 {
			t.Errorf("too few reports have status %d: %v", status, statuses)
		}
	}
}

func TestJUnitWithHostileText(t *testing.T) {
	eachHostileReport(func(hostile string, report *result.Report) {
		written := rendered(t, WriteJUnit, report)
		if file := parseJUnit(t, written); file.Failures+file.Errors == 0 || strings.Contains(written, "[[ATTACHMENT|") {
			t.Fatalf("with %q, nothing fails, or a file is attached:\n%s", hostile, written)
		}
	})
}

func TestJUnitSeparatesNamesThatLookAlike(t *testing.T) {
	report := uniformRun(1, 3, 3, "x")
	for i, name := range []string{"a.cpp", "a_cpp", "a_cpp (2)"} {
		report.Results[i].Solution = name
		report.Results[0].Cases[i].Name = []string{"\a", `\a (2)`, `\a`}[i]
	}
	if file := parseJUnit(t, rendered(t, WriteJUnit, report)); file.Failures != 9 {
		t.Errorf("got %d failures, want 9", file.Failures)
	}
}

func TestJUnitFitsGitLab(t *testing.T) {
	written := rendered(t, WriteJUnit, uniformRun(1, 200, 500, `"<`))
	if len(written) >= 30_000_000 {
		t.Errorf("it has %d bytes", len(written))
	}
	if n := strings.Count(written, "<failure "); n != 200*500 {
		t.Errorf("it has %d failures", n)
	}
	for i, suite := range strings.Split(written, "<testsuite ")[1:] {
		if first, _, _ := strings.Cut(suite, "</testcase>"); !strings.Contains(first, "WA: &quot;") || !strings.Contains(first, "diff (") {
			t.Fatalf("the first failure of solution %d has no message or no diff: %s", i, first)
		}
	}
}
