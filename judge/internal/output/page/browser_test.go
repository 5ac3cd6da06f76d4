package page

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/result"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gavel/gavel/judge/internal/browsertest"
)

const (
	boardNames = "#leaderboard td:nth-child(2)"
	gridNames  = "#grid [role=rowheader]"
	gridCases  = "#grid .heading"
	openDialog = "dialog[open]"
)

func cell(row, column int) string {
	return fmt.Sprintf(`#grid [data-row="%d"][data-column="%d"]`, row, column)
}

func heading(column int) string { return fmt.Sprintf("#leaderboard th:nth-child(%d) button", column) }

func TestSortingOrdersEveryPanel(t *testing.T) {
	tab := browsertest.Start(t)
	show(t, tab, smallRun())
	wantTexts(t, tab, boardNames, "quick.cpp", "slow.py", "naive.py", "wrong.cpp", "typo.cpp")
	wantTexts(t, tab, "#grid .cell", strings.Split("···········T·W·W", "")...)
	wantTexts(t, tab, "#time .share", "worst", "1%", "10%", "120%", "<1%")

	tab.Click(heading(6))
	wantTexts(t, tab, "#leaderboard [aria-sort=ascending]", "Total CPU")
	wantTexts(t, tab, boardNames, "wrong.cpp", "quick.cpp", "slow.py", "naive.py", "typo.cpp")

	tab.Press(heading(6), kb.Enter)
	slowestFirst := []string{"naive.py", "slow.py", "quick.cpp", "wrong.cpp"}
	wantTexts(t, tab, boardNames, append(slowestFirst, "typo.cpp")...)
	wantTexts(t, tab, gridNames, append(slowestFirst, "typo.cpp")...)
	wantTexts(t, tab, "#memory .name[title]", slowestFirst...)
	wantTexts(t, tab, "#cactus .curve title", "wrong.cpp: 2 cases in 2.0 ms", "quick.cpp: 4 cases in 40 ms",
		"slow.py: 4 cases in 400 ms", "naive.py: 3 cases in 15 ms")

	tab.Press("#case-order", "M")
	wantTexts(t, tab, gridCases, "c3", "c1", "c0", "c2")
}

func TestFilters(t *testing.T) {
	tab := browsertest.Start(t)
	for _, test := range []struct {
		control, keys    string
		solutions, cases string
	}{
		{"#find-solution", ".PY", "slow.py naive.py", "c0 c1 c2 c3"},
		{"#find-solution", "nobody", "", "c0 c1 c2 c3"},
		{"#verdict", "T", "naive.py", "c0 c1 c2 c3"},
		{"#language", "c", "quick.cpp wrong.cpp typo.cpp", "c0 c1 c2 c3"},
		{"#only-unexpected", " ", "wrong.cpp typo.cpp", "c0 c1 c2 c3"},
		{"#only-failing", " ", "quick.cpp slow.py naive.py wrong.cpp typo.cpp", "c1 c3"},
		{"#find-case", "2", "quick.cpp slow.py naive.py wrong.cpp typo.cpp", "c2"},
		{"#find-case", "none", "quick.cpp slow.py naive.py wrong.cpp typo.cpp", ""},
	} {
		show(t, tab, smallRun())
		tab.Press(test.control, test.keys)
		wantTexts(t, tab, boardNames, strings.Fields(test.solutions)...)
		wantTexts(t, tab, gridNames, strings.Fields(test.solutions)...)
		wantTexts(t, tab, gridCases, strings.Fields(test.cases)...)
	}
}

func TestClickThrough(t *testing.T) {
	tab := browsertest.Start(t)
	show(t, tab, smallRun())
	tab.Click(cell(3, 1))
	wantTexts(t, tab, openDialog+" h2", "wrong.cpp on case c1")
	wantTexts(t, tab, openDialog+" .line", "1YES", "2−42", "2+41")
	wantWithin(t, tab, openDialog, "line 2 differs", "40 2\n", "carry lost", "1.0 ms of 1.00 s", "2.0 MB of 256 MB")

	tab.Click(openDialog + " .controls button:nth-child(2)")
	wantWithin(t, tab, openDialog, "wrong.cpp on case c3", "first 100 failures")
	tab.Do(chromedp.KeyEvent(kb.Escape))
	wantTexts(t, tab, openDialog)

	// Closing has put the focus back on the grid.
	tab.Do(chromedp.KeyEvent(kb.ArrowUp + kb.End + kb.Enter))
	wantWithin(t, tab, openDialog, "naive.py on case c3", "time limit exceeded")
	tab.Do(chromedp.KeyEvent(kb.Escape + kb.PageDown + kb.Enter))
	wantWithin(t, tab, openDialog, "Sum/typo.cpp", "it does not compile", "error: no\n    ^")
	tab.Do(chromedp.KeyEvent(kb.Escape))

	// Its passes took the same time as its failures.
	tab.Click("#time .strip:nth-child(5) .failure")
	wantTexts(t, tab, openDialog+" h2", "wrong.cpp on case c1")
}

func TestRunOutcomes(t *testing.T) {
	tab := browsertest.Start(t)
	for _, test := range []struct {
		change func(*result.Report)
		want   map[string]string
	}{
		{func(r *result.Report) { r.Warnings = []string{"the disk is slow"} }, map[string]string{
			"#outcome": "Failed: 2 of 5 solutions", "header": "the disk is slow", "#troubles": "wrong.cppWA✗ AC: not met",
			"#leaderboard": "✓ TLE", "#settings": "Abacus 9 · 4 cores", "#grid": "CE: it does not compile"}},
		{func(r *result.Report) { r.Results = r.Results[:2] }, map[string]string{"#outcome": "OK: 2 solutions as expected"}},
		{func(r *result.Report) { r.Interrupted = true }, map[string]string{"#outcome": "Interrupted"}},
		{func(r *result.Report) { r.Results = nil }, map[string]string{"#problem": "No solution was judged"}},
		{func(r *result.Report) { *r = result.Report{Error: "judge.yaml:3: no such key"} }, map[string]string{
			"#outcome": "Nothing was judged", "header": "judge.yaml:3: no such key"}},
		{func(r *result.Report) { r.Results[0].Cases[2].Verdict = result.JE }, map[string]string{
			"#outcome": "1 of 5 solutions could not be judged", "#troubles": "slow.pyJE"}},
		{func(r *result.Report) {
			r.Results = r.Results[3:]
			r.Results[1].Verdict = result.SKIP
			r.Results[1].AsExpected = true
			r.Results[1].Message = "g++ is missing"
		}, map[string]string{"#outcome": "OK: 1 solution as", "header": "1 solution skipped: g++ is missing"}},
		{func(r *result.Report) { r.Gate = &result.Gate{Baseline: "old.json"} }, map[string]string{
			"#outcome":     "OK: no regressions among 5 solutions, with 3 known failures",
			"#leaderboard": "wrong.cppWA– AC: known failure", "#gate": "0 changes since old.json"}},
		{func(r *result.Report) {
			r.Gate = &result.Gate{Changes: []result.Change{{Kind: result.Edited, Problem: "Sum", EditsJudging: true}}}
		}, map[string]string{"#outcome": "but with an edited checker or answer"}},
		{func(r *result.Report) {
			r.Gate = &result.Gate{MaxSlowdown: new(0.2), Changes: []result.Change{
				{Kind: result.Slower, Regression: true, Problem: "Sum", Solution: "Sum/slow.py", Message: "twice the time"},
				{Kind: result.Vanished, Regression: true, Problem: "Gone", Solution: "Gone/a.c"}}}
		}, map[string]string{"#outcome": "Failed: 2 regressions", "#leaderboard": "slow.pyAC✗ AC: regression (slower)",
			"#gate p": "grow by 20%", "#changes": "slowerSumslow.pytwice the time"}},
	} {
		report := smallRun()
		test.change(report)
		show(t, tab, report)
		for selector, want := range test.want {
			wantWithin(t, tab, selector, want)
		}
	}
}

func TestShardMatchesCasesByName(t *testing.T) {
	report := smallRun()
	report.Shard = &result.Shard{Index: 2, Count: 2}
	for i := range report.Results[:4] {
		cases := report.Results[i].Cases
		report.Results[i].Cases = []result.CaseResult{cases[1], cases[3]}
	}
	tab := browsertest.Start(t)
	show(t, tab, report)
	wantWithin(t, tab, "main", "shard 2 of 2", "2 of 4 cases")
	wantTexts(t, tab, "#leaderboard td:nth-child(5)", "2/2", "2/2", "1/2", "0/2", "–")
	wantTexts(t, tab, gridCases, "c1", "c3")
	tab.Click(cell(3, 0))
	wantWithin(t, tab, openDialog, "wrong.cpp on case c1", "carry lost")
}

func TestRanking(t *testing.T) {
	tab := browsertest.Start(t)
	show(t, tab, smallRanking())
	wantTexts(t, tab, "#outcome", "8 solutions ranked on 2 problems")
	wantTexts(t, tab, "#troubles, #only-unexpected")
	wantTexts(t, tab, "#standings td:nth-child(2)", "slow", "quick", "naive", "wrong", "typo")
	wantTexts(t, tab, "#hardest li", "Case c3: failed by 2 of 4 solutions", "Case c1: failed by 1 of 4 solutions")
	wantTexts(t, tab, "#splits li", "Case c1: failed by wrong.cpp", "Case c3: failed by naive.py, wrong.cpp")
	wantTexts(t, tab, "#catches li", "TLE naive.py on case c3")

	tab.Click("nav button:nth-child(2)")
	wantWithin(t, tab, "#problem", "Ordered by lowest score, then most cases passed")
	wantTexts(t, tab, "#leaderboard td:first-child", "=1", "=1", "3")
	wantTexts(t, tab, "#leaderboard tr:nth-child(3) td", "3", "quick.cpp", "AC", "2/2", "40",
		"50.0%", "16 ms ± 3.0 ms", "1.00×", "8.0 ms", "2.0 MB", "cpp")
	tab.Click(cell(2, 0))
	wantWithin(t, tab, openDialog, "20 points", "10 ms of 1.00 s", "AC 7.0 ms")
}

func TestHostileTextStaysText(t *testing.T) {
	const markup = `</script><!--<script><img src=x onerror="console.log(1)">&amp;%s`
	const hostile, shown = markup + "\u2028\u202e\x00\x1b\r\u0085", markup + `\u2028\u202e\x00\x1b\r\u0085`
	report := newReport()
	report.Warnings = []string{hostile}
	report.Machine.CPU = hostile
	p := addProblem(report, hostile, 2)
	p.Signature = hostile
	p.Cases[0] = result.CaseInfo{Name: hostile, Origin: hostile, Group: hostile}
	p.Cases[1].Name = "__proto__"
	r := addResult(report, "a", 1, result.WA, result.AC)
	r.Solution = "a\n" + hostile
	r.Language = hostile
	r.Message = hostile
	r.CompilerOutput = hostile
	r.Notes = []string{hostile}
	r.Cases[0].Message = hostile
	r.Cases[0].Detail = &result.Detail{Input: []result.Field{{Name: hostile, Value: hostile}}, Expected: hostile, Got: hostile,
		Output: hostile, Transcript: hostile, Stderr: "\xff\n" + hostile, Diff: []result.DiffLine{{Side: result.SideGot, Text: hostile}}}
	addResult(report, "b", 1, result.AC, result.AC)

	tab := browsertest.Start(t)
	show(t, tab, report)
	wantTexts(t, tab, "#problem h2, #problem code, header .caution, #hardest strong", slices.Repeat([]string{shown}, 4)...)
	wantWithin(t, tab, boardNames, `a\n`+shown)
	tab.Click(cell(1, 0))
	wantTexts(t, tab, openDialog+" pre", append(slices.Repeat([]string{shown}, 7), `\xff`+"\n"+shown)...)
	tab.Click(openDialog + " h2 button")
	wantTexts(t, tab, openDialog+" pre", shown, shown)
	wantTexts(t, tab, "img, main script, dialog script")
}

func TestLargePage(t *testing.T) {
	tab := browsertest.Start(t)
	show(t, tab, largeRanking())
	wantTexts(t, tab, "#tally", "200 solutions, 500 cases")
	if n := len(tab.Texts("#grid .cell")); n == 0 || n > 3000 {
		t.Errorf("the grid has %d cells, and should have those in view", n)
	}
	tab.Click(heading(2))
	tab.Press("#grid", strings.Repeat(kb.PageDown, 10)+kb.End)
	tab.Click(cell(199, 499))
	wantWithin(t, tab, openDialog, "solver199.cpp on case c499", "0499 0499", "+199 on 499")
}

func TestNarrowWindowDoesNotScrollSideways(t *testing.T) {
	tab := browsertest.Start(t)
	tab.Do(chromedp.EmulateViewport(360, 700))
	show(t, tab, smallRanking())
	tab.Click(cell(3, 1))
	wantWithin(t, tab, openDialog, "carry lost")
	for _, selector := range []string{"html", "dialog", "#time"} {
		script := fmt.Sprintf("(e => e.scrollWidth - e.clientWidth)(document.querySelector(%q))", selector)
		if excess := browsertest.Run(tab, chromedp.Evaluate[int](script)); excess > 0 {
			t.Errorf("%s is %d pixels too wide", selector, excess)
		}
	}
}
