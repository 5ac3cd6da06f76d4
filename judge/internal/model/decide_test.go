package model

import (
	"strings"
	"testing"
)

// verdicts reads words; "-" is a case that was not judged.
func verdicts(words string) (list []Verdict) {
	for word := range strings.FieldsSeq(words) {
		list = append(list, Verdict(strings.Trim(word, "-")))
	}
	return list
}

func newResult(expect, cases string) Result {
	r := Result{Expect: verdicts(expect)}
	for _, v := range verdicts(cases) {
		r.Cases = append(r.Cases, CaseResult{Name: "name", Verdict: v, CPUMS: 1})
	}
	return r
}

func TestExpectations(t *testing.T) {
	for _, c := range []struct {
		expect, cases   string
		verdict         Verdict
		whole, onSubset bool
	}{
		{"AC", "AC AC", AC, true, true},
		{"AC", "AC RE WA", RE, false, false},
		{"WA", "AC WA AC", WA, true, true},
		{"WA", "AC AC", AC, false, true},
		{"WA", "WA RE", WA, false, false},
		{"WA", "WA JE", WA, false, false},
		{"TLE MLE", "AC MLE", MLE, true, true},
		{"TLE MLE", "TLE MLE", TLE, true, true},
		{"TLE MLE", "TLE WA", TLE, false, false},
		{"TLE", "TLE TLE TLE WA -", TLE, true, true},
		{"CE", "AC", AC, false, false},
		{"AC", "AC -", SKIP, false, false},
		{"WA", "WA -", WA, false, false},
	} {
		for subset, want := range map[bool]bool{false: c.whole, true: c.onSubset} {
			r := newResult(c.expect, c.cases)
			Decide(&r, StopAfterTimeouts, subset)
			if r.Verdict != c.verdict || r.AsExpected != want {
				t.Errorf("expect %s, cases %s, subset %v: got %s, %v; want %s, %v", c.expect, c.cases, subset, r.Verdict, r.AsExpected, c.verdict, want)
			}
		}
	}
}

func TestAnUnstableCaseFails(t *testing.T) {
	r := newResult("WA", "WA")
	r.Cases[0].Unstable = true
	Decide(&r, StopNever, false)
	if r.AsExpected {
		t.Error("it was as expected")
	}
}

func TestAStopIsAPositionInArchiveOrder(t *testing.T) {
	for _, c := range []struct {
		rule        StopRule
		cases, want string
	}{
		{StopAfterTimeouts, "TLE WA TLE AC", "TLE WA TLE AC"},
		{StopAfterTimeouts, "TLE WA TLE AC TLE AC - TLE", "TLE WA TLE AC TLE SKIP SKIP SKIP"},
		{StopAfterFailure, "AC RE AC WA", "AC RE SKIP SKIP"},
		{StopAfterFailure, "- AC WA AC", "SKIP AC WA SKIP"},
		{StopNever, "TLE TLE TLE TLE AC", "TLE TLE TLE TLE AC"},
	} {
		r := newResult("AC", c.cases)
		Decide(&r, c.rule, false)
		for i, want := range verdicts(c.want) {
			if got := r.Cases[i]; got.Verdict != want || got.Name != "name" || (got.CPUMS == 0) != (want == SKIP) {
				t.Errorf("rule %s on %s: case %d is %+v, want %s", c.rule, c.cases, i, got, want)
			}
		}
	}
}

func TestStatus(t *testing.T) {
	passed := Result{Verdict: WA, AsExpected: true}
	failed := Result{Verdict: AC}
	skipped := Result{Verdict: SKIP, AsExpected: true}
	broken := Result{Verdict: WA, Cases: []CaseResult{{Verdict: WA}, {Verdict: JE}}}
	for name, c := range map[string]struct {
		report Report
		want   int
	}{
		"as expected":      {Report{Results: []Result{passed, skipped}}, 0},
		"one failed":       {Report{Results: []Result{failed, passed}}, 1},
		"2 outranks 1":     {Report{Results: []Result{failed, broken, failed}}, 2},
		"a build's JE":     {Report{Results: []Result{{Verdict: JE}}}, 2},
		"all were skipped": {Report{Results: []Result{skipped}}, 2},
		"nothing":          {Report{}, 2},
		"interrupted":      {Report{Interrupted: true, Results: []Result{broken}}, 130},
	} {
		if got := Status(&c.report); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
