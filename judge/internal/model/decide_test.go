package model

import (
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/result"
)

// verdicts reads words; "-" is a case that was not judged.
func verdicts(words string) (list []result.Verdict) {
	for word := range strings.FieldsSeq(words) {
		list = append(list, result.Verdict(strings.Trim(word, "-")))
	}
	return list
}

func newResult(expect, cases string) result.Result {
	r := result.Result{Expect: verdicts(expect)}
	for _, v := range verdicts(cases) {
		r.Cases = append(r.Cases, result.CaseResult{Name: "name", Verdict: v, CPUMS: 1})
	}
	return r
}

func TestExpectations(t *testing.T) {
	for _, c := range []struct {
		expect, cases   string
		verdict         result.Verdict
		whole, onSubset bool
	}{
		{"AC", "AC AC", result.AC, true, true},
		{"AC", "AC RE WA", result.RE, false, false},
		{"WA", "AC WA AC", result.WA, true, true},
		{"WA", "AC AC", result.AC, false, true},
		{"WA", "WA RE", result.WA, false, false},
		{"WA", "WA JE", result.WA, false, false},
		{"TLE MLE", "AC MLE", result.MLE, true, true},
		{"TLE MLE", "TLE MLE", result.TLE, true, true},
		{"TLE MLE", "TLE WA", result.TLE, false, false},
		{"TLE", "TLE TLE TLE WA -", result.TLE, true, true},
		{"CE", "AC", result.AC, false, false},
		{"AC", "AC -", result.SKIP, false, false},
		{"WA", "WA -", result.WA, false, false},
	} {
		for subset, want := range map[bool]bool{false: c.whole, true: c.onSubset} {
			r := newResult(c.expect, c.cases)
			Decide(&r, result.StopAfterTimeouts, subset)
			if r.Verdict != c.verdict || r.AsExpected != want {
				t.Errorf("expect %s, cases %s, subset %v: got %s, %v; want %s, %v", c.expect, c.cases, subset, r.Verdict, r.AsExpected, c.verdict, want)
			}
		}
	}
}

func TestAnUnstableCaseFails(t *testing.T) {
	r := newResult("WA", "WA")
	r.Cases[0].Unstable = true
	Decide(&r, result.StopNever, false)
	if r.AsExpected {
		t.Error("it was as expected")
	}
}

func TestAStopIsAPositionInArchiveOrder(t *testing.T) {
	for _, c := range []struct {
		rule        result.StopRule
		cases, want string
	}{
		{result.StopAfterTimeouts, "TLE WA TLE AC", "TLE WA TLE AC"},
		{result.StopAfterTimeouts, "TLE WA TLE AC TLE AC - TLE", "TLE WA TLE AC TLE SKIP SKIP SKIP"},
		{result.StopAfterFailure, "AC RE AC WA", "AC RE SKIP SKIP"},
		{result.StopAfterFailure, "- AC WA AC", "SKIP AC WA SKIP"},
		{result.StopNever, "TLE TLE TLE TLE AC", "TLE TLE TLE TLE AC"},
	} {
		r := newResult("AC", c.cases)
		Decide(&r, c.rule, false)
		for i, want := range verdicts(c.want) {
			if got := r.Cases[i]; got.Verdict != want || got.Name != "name" || (got.CPUMS == 0) != (want == result.SKIP) {
				t.Errorf("rule %s on %s: case %d is %+v, want %s", c.rule, c.cases, i, got, want)
			}
		}
	}
}

func TestStatus(t *testing.T) {
	passed := result.Result{Verdict: result.WA, AsExpected: true}
	failed := result.Result{Verdict: result.AC}
	skipped := result.Result{Verdict: result.SKIP, AsExpected: true}
	broken := result.Result{Verdict: result.WA, Cases: []result.CaseResult{{Verdict: result.WA}, {Verdict: result.JE}}}
	for name, c := range map[string]struct {
		report result.Report
		want   int
	}{
		"as expected":      {result.Report{Results: []result.Result{passed, skipped}}, 0},
		"one failed":       {result.Report{Results: []result.Result{failed, passed}}, 1},
		"2 outranks 1":     {result.Report{Results: []result.Result{failed, broken, failed}}, 2},
		"a build's JE":     {result.Report{Results: []result.Result{{Verdict: result.JE}}}, 2},
		"all were skipped": {result.Report{Results: []result.Result{skipped}}, 2},
		"nothing":          {result.Report{}, 2},
		"interrupted":      {result.Report{Interrupted: true, Results: []result.Result{broken}}, 130},
	} {
		if got := Status(&c.report); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
