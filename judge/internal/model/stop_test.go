package model

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAStopWaitsForTheExpectation(t *testing.T) {
	for _, c := range []struct {
		rule                        StopRule
		expect, permit, cases, want string
		passes                      bool
	}{
		{StopAfterFailure, "WA", "RE", "RE WA AC", "RE WA AC", true},
		{StopAfterFailure, "AC", "TLE", "TLE AC", "TLE AC", true},
		{StopAfterFailure, "WA MLE", "", "WA MLE RE AC", "WA MLE RE SKIP", false},
		{StopAfterFailure, "TLE", "", "TLE TLE TLE TLE", "TLE TLE TLE SKIP", true},
		{StopAfterTimeouts, "WA", "TLE", "TLE TLE TLE WA TLE AC", "TLE TLE TLE WA TLE SKIP", true},
		{StopAfterTimeouts, "AC", "TLE", "TLE TLE TLE AC", "TLE TLE TLE AC", true},
		{StopAfterTimeouts, "WA", "TLE", "RE TLE TLE TLE WA", "RE TLE TLE TLE SKIP", false},
	} {
		r := newResult(c.expect, c.cases)
		r.Permit = verdicts(c.permit)
		Decide(&r, c.rule, false)
		var got []Verdict
		for _, one := range r.Cases {
			got = append(got, one.Verdict)
		}
		if !slices.Equal(got, verdicts(c.want)) || r.AsExpected != c.passes {
			t.Errorf("%+v: got %v, %v", c, got, r.AsExpected)
		}
	}
}

func TestNoStopFailsASolutionThatMeetsItsExpectation(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func(count int) (list []Verdict) {
		for range count {
			list = append(list, verdicts("AC TLE TLE WA RE")[random.IntN(5)])
		}
		return list
	}
	for range 20_000 {
		cases := some(1 + random.IntN(7))
		terms := Result{Expect: some(1 + random.IntN(2)), Permit: some(random.IntN(3))}
		var scoring *Scoring
		if random.IntN(2) == 0 {
			scoring = &Scoring{Objective: Maximize, Groups: []Group{{Rule: Sum, Size: len(cases)}}}
			terms.ExpectScore = &Range{Least: new(float64(random.IntN(3)))}
		}
		passes := func(rule StopRule) bool {
			r := terms
			for _, v := range cases {
				r.Cases = append(r.Cases, CaseResult{Verdict: v})
			}
			Settle(&r, rule, scoring, false, func(int) string { return "" })
			return r.AsExpected
		}
		all, plain, fast := passes(StopNever), passes(StopAfterTimeouts), passes(StopAfterFailure)
		if all && !plain || fast != plain {
			t.Fatalf("expect %v, permit %v, scored %v, cases %v: passes %v without a stop, %v by default, %v failing fast",
				terms.Expect, terms.Permit, scoring != nil, cases, all, plain, fast)
		}
	}
}
