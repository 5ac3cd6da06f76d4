package gate

import (
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
)

// withContents is a run whose numbered cases have these contents, a letter each.
func withContents(contents, words string) Stored {
	report := run(terms{stop: result.StopNever, expect: result.AC}, verdicts(words)...)
	for i, content := range contents {
		report.Problems[0].Cases[i].Hash = string(content)
	}
	return report
}

func TestCasesAreMatchedByContentBeforeName(t *testing.T) {
	for _, c := range []struct{ before, verdictsBefore, now, verdictsNow, want string }{
		{"ab", "AC WA", "xab", "AC AC WA", "renamed12 new0"},
		{"ab", "AC WA", "ba", "WA AC", "renamed01"},
		{"ab", "AC WA", "ba", "AC WA", "!broke1 renamed01 fixed0"},
		{"abc", "AC AC WA", "bc", "AC WA", "!vanished0 renamed01"},
		{"ab", "WA AC", "aa", "WA WA", "!broke1 edited1"},
		{"aa", "AC AC", "a", "AC", "!vanished1"},
		{"ab", "AC AC", "ax", "AC AC", "edited1"},
	} {
		before, now := withContents(c.before, c.verdictsBefore), withContents(c.now, c.verdictsNow)
		Compare(before, now.Report)
		if changes(now) != c.want {
			t.Errorf("from %s to %s: got %q, want %q", c.before, c.now, changes(now), c.want)
		}
		if before.Problems[0].Cases[0].Name != "0" || before.Results[0].Cases[0].Name != "0" {
			t.Errorf("from %s to %s: the baseline was changed", c.before, c.now)
		}
	}
}

func TestOnlyAMatchingDeclarationExcusesAMissingSolution(t *testing.T) {
	for removal, want := range map[result.Removal]string{
		{Problem: "P", Solution: "s"}:     "removed new",
		{Problem: "P", Solution: "*"}:     "removed new",
		{Problem: "P", Solution: "other"}: "!vanished new",
		{Problem: "Q", Solution: "s"}:     "!vanished new",
		{Problem: "P", Case: "*"}:         "!vanished new",
		{Problem: "P"}:                    "!vanished new", // the problem is still there
	} {
		now := withContents("a", "AC")
		now.Results[0].Solution = "t"
		now.Removed = []result.Removal{removal}
		Compare(withContents("a", "AC"), now.Report)
		if changes(now) != want {
			t.Errorf("%+v: got %q, want %q", removal, changes(now), want)
		}
	}
}

func TestASlowdownNamesTheCasesThatSlowed(t *testing.T) {
	for _, c := range []struct {
		times []float64
		want  string
	}{
		{[]float64{21, 400, 25, 20}, "1 (20.0 ms to 400.0 ms)"},
		{[]float64{20, 50, 90, 20}, "2 (20.0 ms to 90.0 ms), 1 (20.0 ms to 50.0 ms)"},
		{[]float64{31, 33, 32, 21}, "1 (20.0 ms to 33.0 ms), 2 (20.0 ms to 32.0 ms), 0 (20.0 ms to 31.0 ms)"},
	} {
		before, now := withContents("abcd", "AC AC AC AC"), withContents("abcd", "AC AC AC AC")
		now.Gate = &result.Gate{BaselineHash: before.Hash, MaxSlowdown: new(0.2)}
		for i, ms := range c.times {
			now.Results[0].Cases[i].Growth = &result.Growth{BaselineCPUMS: 20, CPUMS: ms}
		}
		Compare(before, now.Report)
		if len(now.Gate.Changes) != 1 || !strings.HasSuffix(now.Gate.Changes[0].Message, " "+c.want) {
			t.Errorf("%v: got %+v, want %q", c.times, now.Gate.Changes, c.want)
		}
	}
}

func minimised(marks ...float64) Stored {
	cases := make([]result.CaseResult, len(marks))
	for i, mark := range marks {
		cases[i] = result.CaseResult{Verdict: result.AC, Mark: result.Mark{Unit: result.Points, Value: mark}}
	}
	scoring := &result.Scoring{Objective: result.Minimize, Groups: []result.Group{{Rule: result.Sum, Size: len(marks)}}}
	return run(terms{stop: result.StopNever, expect: result.AC, scoring: scoring}, cases...)
}

func TestRelativeOrderWeighsCasesAlike(t *testing.T) {
	now := minimised(900, 50, 50)
	now.Problems[0].Order = model.RelativeOrder
	Compare(minimised(1000, 10, 10), now.Report)
	if changes(now) != "!broke12" {
		t.Errorf("got %+v", now.Gate.Changes)
	}
}

func TestAnEditedScorerEarnsNoCredit(t *testing.T) {
	for mark, want := range map[float64]string{5: "unchecked edited", 10: "edited", 20: "!broke0 edited"} {
		before, now := minimised(10), minimised(mark)
		before.Results[0].JuryHash = "old"
		now.Results[0].JuryHash = "new"
		Compare(before, now.Report)
		if changes(now) != want {
			t.Errorf("from 10 to %g: got %q, want %q", mark, changes(now), want)
		}
	}
}

func TestRemovedCasesCostNoPoints(t *testing.T) {
	outOf100 := func(words string) Stored {
		cases := verdicts(words)
		scoring := &result.Scoring{Objective: result.Maximize, Groups: []result.Group{{Points: new(100.0), Rule: result.Sum, Size: len(cases)}}}
		return run(terms{stop: result.StopNever, expect: result.WA, scoring: scoring}, cases...)
	}
	for words, want := range map[string]string{"WA AC AC": "removed3", "WA WA AC": "!broke1 removed3"} {
		now := outOf100(words)
		now.Removed = []result.Removal{{Problem: "P", Case: "3"}}
		Compare(outOf100("WA AC AC AC"), now.Report)
		if changes(now) != want {
			t.Errorf("%s: got %q, want %q", words, changes(now), want)
		}
	}
}

func TestAWorseScoreNamesItsCases(t *testing.T) {
	now := minimised(11, 10, 50, 9)
	Compare(minimised(10, 10, 10, 10), now.Report)
	want := []result.Figure{{Case: "2", Before: 10, After: 50}, {Case: "0", Before: 10, After: 11}}
	if changes(now) != "!broke20" || !slices.Equal(now.Gate.Changes[0].Figures, want) {
		t.Errorf("got %+v", now.Gate.Changes)
	}
}
