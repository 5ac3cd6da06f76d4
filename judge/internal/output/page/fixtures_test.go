package page

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/result"

	"github.com/chromedp/chromedp"

	"github.com/gavel/gavel/judge/internal/browsertest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/rank"
)

func limits() result.LimitsInfo {
	return result.LimitsInfo{TimeMS: 1000, WallMS: 3000, MemoryKiB: 256 << 10}
}

func newReport() *result.Report {
	return &result.Report{Version: 1, WallMS: 1500, Jobs: 2, TimeFactor: 1.5, Repeat: 1,
		Machine: result.Machine{OS: "linux", Arch: "amd64", Kernel: "6.8", CPU: "Abacus 9", Cores: 4},
		Sandbox: result.Protection{Mode: "on", Enforced: []string{"files", "network"}}}
}

// addProblem adds a problem whose cases are c0, c1 and so on.
func addProblem(report *result.Report, name string, cases int) *result.ProblemInfo {
	p := result.ProblemInfo{Name: name, Limits: limits(), TotalCases: cases}
	for i := range cases {
		p.Cases = append(p.Cases, result.CaseInfo{Name: fmt.Sprint("c", i)})
	}
	report.Problems = append(report.Problems, p)
	return &report.Problems[len(report.Problems)-1]
}

// addResult adds a solution that is expected to pass to the last problem.
func addResult(report *result.Report, solution string, ms float64, verdicts ...result.Verdict) *result.Result {
	p := report.Problems[len(report.Problems)-1]
	r := result.Result{Problem: p.Name, Solution: p.Name + "/" + solution, Language: strings.TrimPrefix(filepath.Ext(solution), "."),
		Expect: []result.Verdict{result.AC}, Limits: limits()}
	for i, v := range verdicts {
		r.Cases = append(r.Cases, result.CaseResult{Name: p.Cases[i].Name, Verdict: v, CPUMS: ms, WallMS: ms + 1, MemoryKiB: 2048})
	}
	model.Decide(&r, result.StopNever, false)
	report.Results = append(report.Results, r)
	return &report.Results[len(report.Results)-1]
}

func wrongAnswer(input, got string) *result.Detail {
	return &result.Detail{Input: []result.Field{{Name: "input", Value: input}}, Diff: []result.DiffLine{
		{Side: result.SideBoth, Line: 1, Text: "YES"}, {Side: result.SideExpected, Line: 2, Text: "42"},
		{Side: result.SideGot, Line: 2, Text: got}}}
}

func smallRun() *result.Report {
	const AC, WA, TLE = result.AC, result.WA, result.TLE
	report := newReport()
	addProblem(report, "Sum", 4)
	addResult(report, "slow.py", 100, AC, AC, AC, AC)
	addResult(report, "quick.cpp", 10, AC, AC, AC, AC)

	wrong := addResult(report, "wrong.cpp", 1, AC, WA, AC, WA)
	wrong.Cases[1].Message = "line 2 differs"
	wrong.Cases[1].Detail = wrongAnswer("40 2\n", "41")
	wrong.Cases[1].Detail.Stderr = "carry lost"

	naive := addResult(report, "naive.py", 5, AC, AC, AC, TLE)
	naive.Expect = []result.Verdict{TLE}
	naive.AsExpected = true
	naive.Cases[3].CPUMS = 1200

	typo := addResult(report, "typo.cpp", 0)
	typo.Verdict = result.CE
	typo.Message = "it does not compile"
	typo.Reason = result.DoesNotCompile
	typo.CompilerOutput = "typo.cpp:1: error: no\n    ^"
	return report
}

func smallRanking() *result.Report {
	report := smallRun()
	addProblem(report, "Tour", 2).Scoring = &result.Scoring{Objective: result.Minimize, Groups: []result.Group{{Rule: result.Sum, Size: 2}}}
	for name, length := range map[string]float64{"quick.cpp": 20, "slow.py": 10, "naive.py": 10} {
		r := addResult(report, name, 10, result.AC, result.AC)
		r.Score = new(2 * length)
		for i := range r.Cases {
			r.Cases[i].Mark = result.Mark{Unit: result.Points, Value: length}
			r.Cases[i].Runs = []result.Run{{Verdict: result.AC, CPUMS: 7}, {Verdict: result.AC, CPUMS: 8}, {Verdict: result.AC, CPUMS: 10}}
		}
	}
	report.Ranking = rank.Of(report)
	return report
}

// largeRanking has 200 solutions by 500 cases, and 20,000 details of 2 KB of input each.
func largeRanking() *result.Report {
	random := rand.New(rand.NewPCG(1, 2))
	report := newReport()
	addProblem(report, "Large", 500)
	for s := range 200 {
		verdicts := slices.Repeat([]result.Verdict{result.AC}, 500)
		for _, i := range random.Perm(499)[:100+s] {
			verdicts[i] = model.Permissible[random.IntN(len(model.Permissible))]
		}
		verdicts[499] = result.WA
		r := addResult(report, fmt.Sprintf("solver%d.cpp", s), 0, verdicts...)
		pace := 0.01 + random.Float64()*random.Float64()
		details := 0
		for i := range slices.Backward(r.Cases) {
			c := &r.Cases[i]
			c.CPUMS = 0.5 + pace*float64(i)*(1+random.Float64())
			c.MemoryKiB = 1500 + int64(pace*float64(i*random.IntN(400)))
			if c.Verdict != result.AC && details < 100 {
				c.Detail = wrongAnswer(strings.Repeat(fmt.Sprintf("%04d ", i), 400), fmt.Sprintf("%d on %d", s, i))
				details++
			}
		}
	}
	report.Ranking = rank.Of(report)
	return report
}

// show opens a report's page, and fails the test if the page asks for anything more.
func show(t *testing.T, tab *browsertest.Tab, report *result.Report) {
	t.Helper()
	var page strings.Builder
	if err := Write(&page, report); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(page.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	tab.Do(chromedp.Navigate("file://" + path))
	t.Cleanup(func() {
		for _, address := range tab.Requests() {
			if !strings.HasPrefix(address, "file://"+filepath.Dir(filepath.Dir(path))) || filepath.Base(address) != "report.html" {
				t.Errorf("the page asked for %s", address)
			}
		}
	})
}

func wantTexts(t *testing.T, tab *browsertest.Tab, selector string, want ...string) {
	t.Helper()
	if got := tab.Texts(selector); !slices.Equal(got, want) {
		t.Errorf("%s is %q, want %q", selector, got, want)
	}
}

func wantWithin(t *testing.T, tab *browsertest.Tab, selector string, parts ...string) {
	t.Helper()
	got := strings.Join(tab.Texts(selector), "\n")
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%s lacks %q: %q", selector, part, got)
		}
	}
}
