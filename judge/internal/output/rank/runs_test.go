package rank

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
)

// runOf is a run of one solution, a.c, on cases with these hashes.
func runOf(name, problem, hashes string, marks ...float64) Run {
	report := scored(result.Minimize, "", map[string][]float64{"a.c": marks})
	report.Problems[0].Name = problem
	report.Results[0].Problem = problem
	for i, hash := range strings.Fields(hashes) {
		report.Problems[0].Cases[i].Hash = hash
	}
	return Run{report, name}
}

func totals(report *result.Report) string {
	var all []string
	for _, r := range report.Results {
		total := "none"
		if r.Score != nil {
			total = model.FormatScore(*r.Score)
		}
		all = append(all, fmt.Sprintf("%s/%s %s", r.Problem, r.Solution, total))
	}
	return strings.Join(all, "; ")
}

func TestCombine(t *testing.T) {
	maximised := runOf("old", "P", "x", 1)
	maximised.Problems[0].Scoring.Objective = result.Maximize
	withPoints := runOf("new", "P", "x y", 1, 2)
	withPoints.Problems[0].Scoring.Groups[0].Points = new(10.0)
	history, _, _ := Combine([]Run{runOf("old", "P", "x", 1), runOf("", "P", "x", 2)})
	for name, c := range map[string]struct {
		runs          []Run
		want, warning string
	}{
		"one run keeps its names": {[]Run{runOf("old", "P", "x", 1)}, "P/a.c 1", ""},
		"only common cases count": {
			[]Run{runOf("old", "P", "w y x", fails, 20, 10), runOf("new", "P", "x y z", 1, 2, 4)},
			"P/a.c @ old 30; P/a.c @ new 3", "P is ranked on the 2 cases that the runs have in common; old has 3",
		},
		"copies of a case": {
			[]Run{runOf("old", "P", "x x", 10, 20), runOf("", "P", "x x x", 1, 2, 4)}, "P/a.c @ old 30; P/a.c 3", "this run has 3",
		},
		"a group with points":    {[]Run{runOf("old", "P", "x", 1), withPoints}, "P/a.c @ old 1; P/a.c @ new 1", "new has 2"},
		"a renamed problem":      {[]Run{runOf("old", "Q", "x", 1), runOf("", "P", "x", 2)}, "P/a.c @ old 1; P/a.c 2", ""},
		"another problem":        {[]Run{runOf("old", "Q", "y", 1), runOf("new", "P", "x", 2)}, "P/a.c @ new 2; Q/a.c @ old 1", ""},
		"a fresh run's problems": {[]Run{runOf("old", "Q", "y", 1), runOf("", "P", "x", 2)}, "P/a.c 2", ""},
		"no common case":         {[]Run{runOf("old", "P", "y", 1), runOf("", "P", "x", 2)}, "P/a.c 2", "old is left out of P: it has no case"},
		"another objective":      {[]Run{maximised, runOf("", "P", "x", 2)}, "P/a.c 2", "it has another objective"},
		"a run within a history": {[]Run{runOf("old", "P", "x", 1), {history, "all"}}, "P/a.c @ old 1; P/a.c @ all 2", ""},
		"two runs of one name":   {[]Run{{history, "old"}, runOf("", "P", "x", 3)}, "P/a.c @ old 1; P/a.c @ old (2) 2; P/a.c 3", ""},
	} {
		report, _, _ := Combine(c.runs)
		warnings := strings.Join(report.Warnings, "\n")
		unwantedWarning := c.warning == "" && warnings != ""
		if got := totals(report); got != c.want || !strings.Contains(warnings, c.warning) || unwantedWarning {
			t.Errorf("%s: got %s, with the warnings %q", name, got, report.Warnings)
		}
	}
}

func TestCombinedCasesArePairedByContent(t *testing.T) {
	report, _, _ := Combine([]Run{runOf("old", "P", "y x", 100, 1), runOf("new", "P", "x y", 2, 50)})
	old := report.Results[0].Cases
	if got := []any{old[0].Name, old[0].Mark.Value, old[1].Name, old[1].Mark.Value}; !slices.Equal(got, []any{"0", 1.0, "1", 100.0}) {
		t.Errorf("the old run's cases are %v", got)
	}
}

func TestRunsOnOtherTermsAreRefused(t *testing.T) {
	limits := result.LimitsInfo{TimeMS: 1000, MemoryKiB: 1000}
	for name, c := range map[string]struct {
		change  func(old Run)
		refusal string
	}{
		"a skipped case":  {func(old Run) { old.Results[0].Cases[0].Verdict = result.SKIP }, "skipped cases"},
		"another checker": {func(old Run) { old.Problems[0].Checker.IgnoreCase = true }, "another checker"},
		"a factor that saved it": {func(old Run) {
			old.TimeFactor = 5
			old.Results[0].Cases[0].CPUMS = 2000
		}, "other limits"},
		"a harmless limit": {func(old Run) { old.Problems[0].Limits.MemoryKiB = 2000 }, ""},
		"a limit that stopped it": {func(old Run) {
			old.Problems[0].Limits.TimeMS = 500
			old.Results[0].Cases[0].Verdict = result.TLE
		}, "other limits"},
	} {
		runs := []Run{runOf("old", "P", "x", 1), runOf("new", "P", "x", 2)}
		for _, run := range runs {
			run.Problems[0].Limits = limits
			run.Results[0].Limits = result.LimitsInfo{TimeMS: 1000, MemoryKiB: 2000}
		}
		c.change(runs[0])
		_, _, err := Combine(runs)
		if (err == nil) != (c.refusal == "") || !strings.Contains(fmt.Sprint(err), c.refusal) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTimesOfUnlikeMachinesDecideNoPlace(t *testing.T) {
	for cpu, wantsTie := range map[string]bool{"": false, "another": true} {
		runs := []Run{runOf("old", "P", "x", 1), runOf("new", "P", "x", 1)}
		runs[0].Machine.CPU = cpu
		runs[0].Results[0].Cases[0].CPUMS = 900
		report, _, _ := Combine(runs)
		if rows := Of(report).Boards[0].Rows; rows[0].Tied != wantsTie {
			t.Errorf("with the processor %q: %+v", cpu, rows)
		}
	}
}
