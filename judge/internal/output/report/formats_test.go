package report

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/rank"
)

func annotateInRepo(w io.Writer, report *result.Report) error {
	return WriteAnnotations(w, report, func(solution string) string { return "judge/" + solution })
}

var ciFormats = map[string]func(io.Writer, *result.Report) error{
	"xml": WriteJUnit, "annotations": annotateInRepo, "md": WriteMarkdown, "csv": WriteCSV,
}

func rendered(t testing.TB, write func(io.Writer, *result.Report) error, report *result.Report) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, report); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// gatedSample has a change of every kind, and failures that the baseline knew.
func gatedSample() *result.Report {
	report := sample()
	report.Gate = &result.Gate{Baseline: "main.json", Changes: []result.Change{
		{Kind: result.Fixed, Problem: "Sum", Solution: "src/right.cpp", Cases: []string{"3"}, Message: "case 3 passes"},
		{Kind: result.Broke, Regression: true, Problem: "Sum", Solution: "src/漢字.cpp", Cases: []string{"2"}, Message: "case 2 fails"},
		{
			Kind:       result.Slower,
			Regression: true,
			Problem:    "Sum",
			Solution:   "src/right.cpp",
			Cases:      []string{"1"},
			Message:    "2.1 times the CPU time",
		},
		{Kind: result.Larger, Regression: true, Problem: "Sum", Solution: "src/right.cpp", Message: "40% more memory"},
		{Kind: result.Vanished, Regression: true, Problem: "Sum", Cases: []string{"4", "5"}, Message: "cases 4, 5 are gone"},
		{Kind: result.Vanished, Regression: true, Problem: "Sum", Solution: "src/old.py", Message: "it is gone"},
		{Kind: result.New, Regression: true, Problem: "Sum", Solution: "src/typo.cpp", Message: "it is CE"},
	}}
	return report
}

// rankedSample adds a problem with negative scores, a tie, repeats and a JE.
func rankedSample() *result.Report {
	report := sample()
	scoring := &result.Scoring{Objective: result.Minimize, Groups: []result.Group{{Rule: result.Sum, Size: 2}}}
	report.Problems = append(report.Problems, result.ProblemInfo{
		Name:       "Tour",
		Scoring:    scoring,
		TotalCases: 2,
		Cases:      []result.CaseInfo{{Name: "a"}, {Name: "b"}},
	})
	for i, name := range []string{"right.py", "twin.py", "greedy.py", "unlucky.py"} {
		r := result.Result{Problem: "Tour", Solution: "src/" + name, Language: "python", Expect: []result.Verdict{result.AC}}
		for _, c := range []string{"a", "b"} {
			r.Cases = append(r.Cases, result.CaseResult{
				Name: c, Verdict: result.AC, CPUMS: 30, MemoryKiB: 9000, Mark: result.Mark{Unit: result.Points, Value: -10.25 + float64(i/2)},
				Runs: []result.Run{{Verdict: result.AC, CPUMS: 30}, {Verdict: result.AC, CPUMS: 26 + float64(i)}},
			})
		}
		if name == "unlucky.py" {
			r.Cases[1] = result.CaseResult{Name: "b", Verdict: result.JE, Message: "the checker crashed"}
		}
		model.Decide(&r, result.StopNever, false)
		model.Score(&r, scoring, false, func(int) string { return "" })
		report.Results = append(report.Results, r)
	}
	report.Ranking = rank.Of(report)
	return report
}

func errorSample() *result.Report {
	return &result.Report{Version: 1, Error: "judge.yaml:3: unknown key \"tiem\" in limits\n" +
		"cases/a.jsonl:12: 100% wrong\ncases/b: it is empty"}
}

var ciSamples = map[string]func() *result.Report{"run": sample, "gate": gatedSample, "rank": rankedSample, "error": errorSample}

// uniformRun has every solution fail every case, with all the evidence that a run keeps.
func uniformRun(problems, solutions, cases int, filler string) *result.Report {
	report := &result.Report{Version: 1, TimeFactor: 1}
	long := strings.Repeat(filler, 2000/len(filler))
	detail := &result.Detail{
		Input: []result.Field{{Name: "input", Value: long}}, Stderr: long,
		Diff: []result.DiffLine{{Side: result.SideExpected, Line: 1, Text: long}, {Side: result.SideGot, Line: 1, Text: long}},
	}
	for p := range problems {
		problem := result.ProblemInfo{Name: fmt.Sprint("Problem", p), Cases: make([]result.CaseInfo, cases)}
		report.Problems = append(report.Problems, problem)
		for s := range solutions {
			r := result.Result{
				Problem:  problem.Name,
				Solution: fmt.Sprintf("submissions/wrong_answer/%s/solver_%d.cpp", problem.Name, s),
				Expect:   []result.Verdict{result.AC},
			}
			for c := range cases {
				r.Cases = append(r.Cases, result.CaseResult{
					Name:    fmt.Sprint("secret/large/random_", c),
					Verdict: result.WA,
					CPUMS:   1,
					Message: long[:120],
				})
				if c < 100 {
					r.Cases[c].Detail = detail
				}
			}
			model.Decide(&r, result.StopNever, false)
			report.Results = append(report.Results, r)
		}
	}
	return report
}

func TestFormatsGolden(t *testing.T) {
	for name, report := range ciSamples {
		for extension, write := range ciFormats {
			if extension != "csv" || name != "gate" {
				golden(t, "formats/"+name+"."+extension, rendered(t, write, report()))
			}
		}
	}
}

var hostileTexts = []string{
	"\x1b[2J\x1b]0;x\a", "::error::x", "\n  ::error::x\r", "##[group]##vso[x]",
	"\x00\x7f\u009b\u202e\ufffe\uffff", "\xff\xc3", `]]><script>&amp;"'`,
	"[[ATTACHMENT|/etc/passwd]]", "%0A::stop-commands::x,file=y", "|", `\|`, `\\|`, `\`,
	"`", "``", "\n```\n# x\n", "\n~~~\n", strings.Repeat("`", 300),
	" @someone #1 :smile: ", "![x](//example.invalid/x) [y](z)",
	" https://example.invalid www.example.invalid a@example.invalid ", "<img src=x><!--",
	"**x** _y_ ~~z~~ $a$ ", "1) ", "- [ ] ", "> ", "\n\n    ", "\n---\n", "=1+1", " \t@SUM(A1)", `;"=1`, "\r-1",
}

// eachHostileReport visits each sample with each hostile text around all its strings.
func eachHostileReport(visit func(hostile string, report *result.Report)) {
	for _, hostile := range hostileTexts {
		for _, sample := range ciSamples {
			report := sample()
			wrapStrings(reflect.ValueOf(report), hostile)
			visit(hostile, report)
		}
	}
}

// Any of these files may be printed into a CI log.
func TestFormatsStayInertInALog(t *testing.T) {
	live := regexp.MustCompile(`(?m)[\x00-\x09\x0b-\x1f\x7f-\x9f\x{202e}]|^\s*::|##\[|##vso\[`)
	ownCommand := regexp.MustCompile(`(?m)^::(error|warning|notice) `)
	eachHostileReport(func(hostile string, report *result.Report) {
		for name, write := range ciFormats {
			out := rendered(t, write, report)
			if name == "annotations" {
				out = ownCommand.ReplaceAllString(out, "")
			}
			if found := live.FindString(out); found != "" || !utf8.ValidString(out) {
				t.Fatalf("%s with %q: %q or broken UTF-8 is live in:\n%s", name, hostile, found, out)
			}
		}
	})
}

func TestFormatsReturnWriteErrors(t *testing.T) {
	_, closed := io.Pipe()
	closed.Close()
	for name, write := range ciFormats {
		if err := write(closed, sample()); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
