package importer

import (
	"strings"
	"testing"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
)

func TestTheLimitFollowsTheSlowestCase(t *testing.T) {
	report := &result.Report{Results: []result.Result{
		{Verdict: result.AC, Cases: []result.CaseResult{{CPUMS: 10}, {CPUMS: 3010}}},
		{Verdict: result.SKIP},
		{Verdict: result.WA, AsExpected: true, Cases: []result.CaseResult{{CPUMS: 20}}},
	}}
	for rule, want := range map[draft.Timing]time.Duration{
		{Multiplier: 5, Resolution: time.Second}:     16 * time.Second,
		{Multiplier: 2, Resolution: time.Second / 2}: 6500 * time.Millisecond,
	} {
		if got, err := limitFrom(report, rule); got != want {
			t.Errorf("%v gave %v, %v; want %v", rule, got, err, want)
		}
	}
	report.Results = append(report.Results, result.Result{Solution: "a.c", Verdict: result.RE})
	if _, err := limitFrom(report, draft.Timing{}); err == nil || !strings.Contains(err.Error(), "a.c is RE") {
		t.Errorf("a failed submission gave %v", err)
	}
}
