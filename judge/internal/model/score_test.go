package model

import (
	"encoding/json"
	"testing"

	"github.com/gavel/gavel/judge/result"
)

func TestScoresKeepTheirPrecision(t *testing.T) {
	tenth := 0.1
	for score, want := range map[float64]string{
		1.5e-8: "1.5e-8", -3e-17: "-3e-17", 0.000001234567: "0.000001234567", tenth + 0.2: "0.3", 0: "0",
		123456789.123456: "123456789.123456", 9007199254740991: "9007199254740991", 1e30: "1e+30",
	} {
		if got := FormatScore(score); got != want {
			t.Errorf("%g: got %s, want %s", score, got, want)
		}
	}
}

func TestAnExpectedScoreAllowsOnlyForRounding(t *testing.T) {
	scoring := &result.Scoring{Objective: result.Maximize, Groups: []result.Group{{Rule: result.Sum}}}
	for _, c := range []struct {
		marks    []float64
		expected float64
		met      bool
	}{
		{[]float64{1.0 / 6}, 0.166667, true}, {[]float64{0.1, 0.2, -0.3}, 0, true}, {[]float64{3e-7}, 3e-7, true},
		{[]float64{1.5e-8}, 3e-7, false}, {[]float64{3e-7}, 1.5e-8, false}, {[]float64{3e-7}, 0, false},
	} {
		r := result.Result{Expect: []result.Verdict{result.AC}, ExpectScore: &result.Range{Least: &c.expected, Most: &c.expected}}
		for _, mark := range c.marks {
			r.Cases = append(r.Cases, result.CaseResult{Verdict: result.AC, Mark: result.Mark{Unit: result.Points, Value: mark}})
		}
		Settle(&r, result.StopNever, scoring, false, func(int) string { return "" })
		if r.AsExpected != c.met {
			t.Errorf("%v: got %t", c, r.AsExpected)
		}
	}
}

func TestAMinimisedGroupThatFailsHasNoScore(t *testing.T) {
	groups := []result.Group{{Name: "a", Rule: result.Sum}, {Name: "b", Rule: result.Sum}, {Name: "c", Rule: result.Sum, Needs: []string{"b"}}}
	pass := result.CaseResult{Verdict: result.AC, Mark: result.Mark{Unit: result.Points, Value: 5}}
	for objective, want := range map[result.Objective]string{
		result.Minimize: `[{"name":"a","score":5},{"name":"b","score":0,"unscored":true},{"name":"c","score":0,"unscored":true,"blocked":"b"}]`,
		result.Maximize: `[{"name":"a","score":5},{"name":"b","score":5},{"name":"c","score":0,"blocked":"b"}]`,
	} {
		r := result.Result{Cases: []result.CaseResult{pass, pass, {Verdict: result.WA}, pass}}
		Settle(&r, result.StopNever, &result.Scoring{Objective: objective, Groups: groups}, false, func(i int) string { return "abbc"[i : i+1] })
		if got, _ := json.Marshal(r.Groups); string(got) != want {
			t.Errorf("%s: got %s, want %s", objective, got, want)
		}
	}
}
