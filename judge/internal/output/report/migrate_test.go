package report

import (
	"slices"
	"testing"

	"github.com/gavel/gavel/judge/result"
)

func TestMigrationTellsReasonsByTheirMessages(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		message      string
		stored, want result.Reason
	}{
		{"interrupted", "", result.Interrupted},
		{"no input has an answer", "", result.NoAnswers},
		{"its cases are in other shards", "", result.InOtherShards},
		{"it does not compile", "", result.DoesNotCompile},
		{"it does not compile", result.CompileTimeout, result.CompileTimeout},
		{"the checker was interrupted", "", ""},
	} {
		report := &result.Report{Results: []result.Result{{Message: c.message, Reason: c.stored}}}
		migrate(report)
		if got := report.Results[0].Reason; got != c.want {
			t.Errorf("%q with the reason %q has %q, want %q", c.message, c.stored, got, c.want)
		}
	}
}

func TestMigrationTellsLeniencyByItsMessage(t *testing.T) {
	t.Parallel()
	var none result.Checker
	byLines := result.Checker{Compare: result.Lines}
	for _, c := range []struct {
		message      string
		stored, want result.Checker
	}{
		{`expected "YES"; only the letter case differs`, none, result.Checker{Compare: result.Tokens, IgnoreCase: true}},
		{`expected "1"; all numbers agree to within 1e-06`, none, result.Checker{Compare: result.Tokens, Tolerance: 1e-6}},
		{`expected "YES"; only the letter case differs`, byLines, byLines},
		{`got "; only the letter case differs"`, none, none},
		{`expected "1"; all numbers agree to within 1`, none, none},
		{`expected "1"; all numbers agree to within NaN`, none, none},
		{"0.5", none, none},
	} {
		report := &result.Report{Results: []result.Result{{Cases: []result.CaseResult{{Message: c.message, PassesWith: c.stored}}}}}
		migrate(report)
		if got := report.Results[0].Cases[0].PassesWith; got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.message, got, c.want)
		}
	}
}

func TestMigrationGivesAGateItsWarnings(t *testing.T) {
	t.Parallel()
	warnings := []string{"Spare has no solutions", "the baseline is from another machine"}
	for _, c := range []struct{ stored, want []string }{{nil, warnings[1:]}, {[]string{"its own"}, []string{"its own"}}} {
		report := &result.Report{Warnings: warnings, Gate: &result.Gate{Warnings: c.stored}}
		migrate(report)
		if !slices.Equal(report.Gate.Warnings, c.want) {
			t.Errorf("got %q, want %q", report.Gate.Warnings, c.want)
		}
	}
}

func TestMigrationUnscoresOnlyMinimisedGroupsThatFailed(t *testing.T) {
	t.Parallel()
	scored := []result.GroupResult{{Name: "small", Score: 3}, {Name: "large", Score: 4}}
	for objective, want := range map[result.Objective][]result.GroupResult{
		result.Minimize: {scored[0], {Name: "large", Unscored: true}},
		result.Maximize: scored,
	} {
		// This shard has the second and the fourth case, so a result's cases do not line up with its problem's.
		cases := []result.CaseInfo{{Group: "small"}, {Group: "small"}, {Group: "large"}, {Group: "large"}}
		report := &result.Report{
			Shard:    &result.Shard{Index: 2, Count: 2},
			Problems: []result.ProblemInfo{{Name: "P", Scoring: &result.Scoring{Objective: objective}, Cases: cases}},
			Results: []result.Result{
				{Problem: "P", Groups: slices.Clone(scored), Cases: []result.CaseResult{{Verdict: result.AC}, {Verdict: result.WA}}},
			},
		}
		migrate(report)
		if got := report.Results[0].Groups; !slices.Equal(got, want) {
			t.Errorf("%s: got %+v, want %+v", objective, got, want)
		}
	}
}
