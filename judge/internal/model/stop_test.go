package model

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gavel/gavel/judge/result"
)

func TestAStopWaitsForTheExpectation(t *testing.T) {
	for _, c := range []struct {
		rule                        result.StopRule
		expect, permit, cases, want string
		passes                      bool
	}{
		{result.StopAfterFailure, "WA", "RE", "RE WA AC", "RE WA AC", true},
		{result.StopAfterFailure, "AC", "TLE", "TLE AC", "TLE AC", true},
		{result.StopAfterFailure, "WA MLE", "", "WA MLE RE AC", "WA MLE RE SKIP", false},
		{result.StopAfterFailure, "TLE", "", "TLE TLE TLE TLE", "TLE TLE TLE SKIP", true},
		{result.StopAfterTimeouts, "WA", "TLE", "TLE TLE TLE WA TLE AC", "TLE TLE TLE WA TLE SKIP", true},
		{result.StopAfterTimeouts, "AC", "TLE", "TLE TLE TLE AC", "TLE TLE TLE AC", true},
		{result.StopAfterTimeouts, "WA", "TLE", "RE TLE TLE TLE WA", "RE TLE TLE TLE SKIP", false},
	} {
		r := newResult(c.expect, c.cases)
		r.Permit = verdicts(c.permit)
		Decide(&r, c.rule, false)
		var got []result.Verdict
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
	some := func(count int) (list []result.Verdict) {
		for range count {
			list = append(list, verdicts("AC TLE TLE WA RE")[random.IntN(5)])
		}
		return list
	}
	for range 20_000 {
		cases := some(1 + random.IntN(7))
		terms := result.Result{Expect: some(1 + random.IntN(2)), Permit: some(random.IntN(3))}
		var scoring *result.Scoring
		if random.IntN(2) == 0 {
			scoring = &result.Scoring{Objective: result.Maximize, Groups: []result.Group{{Rule: result.Sum, Size: len(cases)}}}
			terms.ExpectScore = &result.Range{Least: new(float64(random.IntN(3)))}
		}
		passes := func(rule result.StopRule) bool {
			r := terms
			for _, v := range cases {
				r.Cases = append(r.Cases, result.CaseResult{Verdict: v})
			}
			Settle(&r, rule, scoring, false, func(int) string { return "" })
			return r.AsExpected
		}
		all, plain, fast := passes(result.StopNever), passes(result.StopAfterTimeouts), passes(result.StopAfterFailure)
		if all && !plain || fast != plain {
			t.Fatalf("expect %v, permit %v, scored %v, cases %v: passes %v without a stop, %v by default, %v failing fast",
				terms.Expect, terms.Permit, scoring != nil, cases, all, plain, fast)
		}
	}
}
