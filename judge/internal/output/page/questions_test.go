package page

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gavel/gavel/judge/result"

	"github.com/chromedp/chromedp"

	"github.com/gavel/gavel/judge/internal/browsertest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/rank"
)

// These tests answer a reader's questions from the page alone.

// scoredRanking has 20 cases in two groups. The winner loses on c3 and c17.
func scoredRanking() *result.Report {
	report := newReport()
	p := addProblem(report, "Tour", 20)
	p.Scoring = &result.Scoring{Objective: result.Minimize, Groups: []result.Group{
		{Name: "small", Rule: result.Sum, Size: 10}, {Name: "large", Rule: result.Sum, Size: 10},
	}}
	for i := range p.Cases {
		p.Cases[i].Group = p.Scoring.Groups[i/10].Name
	}
	for name, lengths := range map[string]struct{ usual, c3, c17 float64 }{"anneal.cpp": {100, 100, 100}, "beam.cpp": {125, 50, 99}} {
		r := addResult(report, name, 10, slices.Repeat([]result.Verdict{result.AC}, 20)...)
		for i := range r.Cases {
			r.Cases[i].Mark = result.Mark{Unit: result.Points, Value: lengths.usual}
		}
		r.Cases[3].Mark.Value = lengths.c3
		r.Cases[17].Mark.Value = lengths.c17
		model.Score(r, p.Scoring, false, func(i int) string { return p.Cases[i].Group })
	}
	report.Ranking = rank.Of(report)
	return report
}

func TestOnWhichCasesDoesTheWinnerLose(t *testing.T) {
	tab := browsertest.Start(t)
	show(t, tab, scoredRanking())
	wantTexts(t, tab, boardNames, "anneal.cpp", "beam.cpp")
	wantTexts(t, tab, "#compare-summary",
		"anneal.cpp loses on 2 cases, wins on 18 and is level on 0. In all, the lead of anneal.cpp is more than noise (p < 0.001).")
	wantTexts(t, tab, "#pairs tr:nth-child(-n+2) td:nth-child(-n+4)", "▼ loses", "c3", "100", "50", "▼ loses", "c17", "100", "99")
	wantTexts(t, tab, cell(0, 2)+","+cell(0, 3)+","+cell(0, 17), "★", "50", "99")
	wantTexts(t, tab, "#grid .band span", "small", "large")
	wantWithin(t, tab, "#leaderboard", "small", "large", "1000", "1175")

	wantWithin(t, tab, "#compare .cut", "Showing 15 of 20 cases")
	tab.Click("#compare .cut button")
	if rows := tab.Texts("#pairs tbody tr"); len(rows) != 20 {
		t.Errorf("the whole list has %d rows", len(rows))
	}
	tab.Click(cell(0, 3))
	wantWithin(t, tab, openDialog, "50.0% of the best (50)")
}

func TestWhichFailuresAreNewAndWhichCaseGotSlower(t *testing.T) {
	report := smallRun()
	report.Gate = &result.Gate{MaxSlowdown: new(0.2), Changes: []result.Change{
		{Kind: result.Broke, Regression: true, Problem: "Sum", Solution: "Sum/wrong.cpp", Cases: []string{"c3"}},
		{
			Kind: result.Slower, Regression: true, Problem: "Sum", Solution: "Sum/slow.py", Cases: []string{"c2"},
			Figures: []result.Figure{{Case: "c2", Before: 25, After: 100}},
		},
	}}
	tab := browsertest.Start(t)
	show(t, tab, report)
	wantTexts(t, tab, "#regressed td",
		"new failure", "Sum", "wrong.cpp", "c3", "WA", "", "", "",
		"slower", "Sum", "slow.py", "c2", "AC", "25 ms", "100 ms", "+300%")
	wantTexts(t, tab, "#known td", "Sum", "wrong.cpp", "c1", "Sum", "typo.cpp", "CE")
	wantTexts(t, tab, gridCases, "c3", "c2", "c0", "c1")
	tab.Click("#regressed td:nth-child(4) button")
	wantWithin(t, tab, openDialog, "wrong.cpp on case c3", "new failure")
}

func TestChoicesSurviveAReload(t *testing.T) {
	tab := browsertest.Start(t)
	show(t, tab, smallRanking())
	tab.Press("#find-solution", ".py") // A filter outlasts a change of problem too.
	tab.Click("nav button:nth-child(2)")
	tab.Click(heading(2))
	tab.Do(chromedp.Reload())
	tab.Await("#problem h2", "Tour")
	wantTexts(t, tab, boardNames, "naive.py", "slow.py")
}

func TestStandingsOverManyProblemsFitTheWindow(t *testing.T) {
	report := newReport()
	for i := range 164 {
		addProblem(report, fmt.Sprint("Task", i), 1)
		addResult(report, "ada.py", 1, result.AC)
		addResult(report, "bob.py", 1, result.WA)
	}
	report.Ranking = rank.Of(report)
	tab := browsertest.Start(t)
	show(t, tab, report)
	wantTexts(t, tab, "#standings tr:first-child td", "1", "ada", "164", "164.000", "164", "164")
	wantWithin(t, tab, "main", "Showing 15 of 164 problems")
}

func TestAnyTwoSolversGetTheTestForNoise(t *testing.T) {
	report := newReport()
	p := addProblem(report, "Tour", 40)
	p.Scoring = &result.Scoring{Objective: result.Maximize, Groups: []result.Group{{Rule: result.Sum, Size: 40}}}
	scores := map[string][]float64{}
	for step, name := range []string{"a.cpp", "b.cpp", "c.cpp"} {
		r := addResult(report, name, 10, slices.Repeat([]result.Verdict{result.AC}, 40)...)
		for i := range r.Cases {
			scores[name] = append(scores[name], float64(100-3*step+i*i*(step+2)%23))
			r.Cases[i].Mark = result.Mark{Unit: result.Points, Value: scores[name][i]}
		}
		model.Score(r, p.Scoring, false, func(int) string { return "" })
	}
	report.Ranking = rank.Of(report)
	tab := browsertest.Start(t)
	show(t, tab, report)
	tab.Press("#compare-solution", "b")
	tab.Press("#compare-rival", "c")
	wantWithin(t, tab, "#compare-summary", fmt.Sprintf("(p = %.3f)", rank.Compare(scores["b.cpp"], scores["c.cpp"]).PValue))
}

func TestTheLargestSlowdownComesFirstAndLostEvidenceHasItsCommand(t *testing.T) {
	report := newReport()
	addProblem(report, "P", 2)
	report.Gate = &result.Gate{}
	for _, after := range []float64{13, 90, 14} {
		name := fmt.Sprintf("it's %g.c", after)
		addResult(report, name, after, result.AC, result.WA).Cases[1].Detail = nil
		report.Gate.Changes = append(report.Gate.Changes, result.Change{
			Kind: result.Slower, Regression: true, Problem: "P", Solution: "P/" + name, Cases: []string{"c0"},
			Figures: []result.Figure{{Case: "c0", Before: 10, After: after}},
		})
	}
	tab := browsertest.Start(t)
	show(t, tab, report)
	wantTexts(t, tab, "#regressed td:last-child", "+800%", "+40%", "+30%")
	tab.Click(cell(0, 1))
	wantWithin(t, tab, openDialog, `gavel run P 'P/it'\''s 13.c' --case=c1`)
}

func TestACaseShowsNoMoreThanItsGroupEarned(t *testing.T) {
	report := newReport()
	p := addProblem(report, "P", 2)
	p.Scoring = &result.Scoring{Objective: result.Maximize, Groups: []result.Group{{Rule: result.Min, Points: new(30.0), Size: 2}}}
	r := addResult(report, "a.c", 1, result.AC, result.WA)
	r.Cases[0].Mark = result.Mark{Unit: result.Share, Value: 1}
	model.Score(r, p.Scoring, false, func(int) string { return "" })
	if got := newScoreTable(report).pack(r, r.Cases[0]); got[0] != 0 {
		t.Errorf("a case of a group that earned nothing has %g points", got[0])
	}
}

func TestLongSimilarNamesAreWholeOnAPhone(t *testing.T) {
	report := newReport()
	for i := range 14 {
		addProblem(report, fmt.Sprint("a_problem_with_a_very_long_name_of_its_own_number_", i), 1)
		for _, variant := range []string{"t0.2-k10-greedy", "t0.2-k10-sample", "t0.2-k50-greedy", "t0.8-k10-greedy"} {
			// Everyone fails half of the problems, which then have no winner.
			verdict := []result.Verdict{result.AC, result.WA}[i%2]
			addResult(report, "organisation-model-instruct-2026-"+variant+"-checkpoint-final.py", 1, verdict)
		}
	}
	report.Ranking = rank.Of(report)
	tab := browsertest.Start(t)
	tab.Do(chromedp.EmulateViewport(390, 800))
	show(t, tab, report)
	wantTexts(t, tab, "#standings tr:first-child td:last-child", "7")
	const cut = `[document.documentElement, ...document.querySelectorAll("table .fit, table .shared, #grid .row:not(.head) .fit")]
		.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.className + e.textContent.slice(0, 80))`
	if found := browsertest.Run(tab, chromedp.Evaluate[[]string](cut)); len(found) > 0 {
		t.Errorf("these do not fit: %q", found)
	}
}
