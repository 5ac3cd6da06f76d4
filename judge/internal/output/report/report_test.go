package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(path); err != nil || got != string(want) {
		t.Errorf("this is not what %s holds (%v); if it is right, run with -update:\n%s", path, err, got)
	}
}

// sample is a run with something of every kind to show.
func sample() *result.Report {
	limits := model.DefaultLimits.Scaled(1).Info()
	cases := []result.CaseInfo{
		{Name: "0", Origin: "statement", Hash: "ab"}, {Name: "1", Origin: "generated"}, {Name: "2", Origin: "generated"}, {Name: "3"},
	}
	report := &result.Report{
		Version: 1, WallMS: 6420, Jobs: 2, TimeFactor: 1, Repeat: 1, Warnings: []string{"Spare has no solutions, so it was not judged"},
		Sandbox: result.Protection{Mode: "auto", Enforced: []string{"files"}, NotEnforced: []string{}},
		Problems: []result.ProblemInfo{
			{Name: "Sum", Limits: limits, Checker: result.Checker{Compare: result.Tokens}, TotalCases: 4, Cases: cases},
			{
				Name:       "Board",
				Signature:  "int f(vector<string> board)",
				Limits:     limits,
				Checker:    result.Checker{Compare: result.Tokens},
				TotalCases: 9,
				Cases:      cases[:1],
			},
		},
	}
	add := func(problem, name string, expect result.Verdict, results ...result.CaseResult) *result.Result {
		for i := range results {
			results[i].Name = fmt.Sprint(i)
		}
		r := result.Result{
			Problem:  problem,
			Solution: "src/" + name,
			Language: "cpp",
			Expect:   []result.Verdict{expect},
			Limits:   limits,
			Cases:    append([]result.CaseResult{}, results...),
		}
		model.Decide(&r, result.StopAfterTimeouts, false)
		report.Results = append(report.Results, r)
		return &report.Results[len(report.Results)-1]
	}
	passed := result.CaseResult{Verdict: result.AC, CPUMS: 0.41, WallMS: 0.62, MemoryKiB: 1400}
	slow := result.CaseResult{Verdict: result.TLE, CPUMS: 2400, MemoryKiB: 200 << 10, Message: "stopped"}
	wrong := result.CaseResult{Verdict: result.WA, CPUMS: 12, MemoryKiB: 1500,
		Message: `line 10, column 29: expected "7", got "8"`, Detail: &result.Detail{
			Input: []result.Field{{Name: "input", Value: "1 2\n3 4\n"}}, Stderr: "debugging\n",
			Diff: []result.DiffLine{
				{Side: result.SideBoth, Line: 9, Text: "3"},
				{Side: result.SideExpected, Line: 10, Text: "100 200 300 400 500 600 700 7"},
				{Side: result.SideGot, Line: 10, Text: "100 200 300 400 500 600 700 8"},
			},
		}}
	add("Sum", "right.cpp", result.AC, passed, passed, passed, passed)
	add("Sum", "brute_force_with_a_long_name.cpp", result.TLE, slow, slow, slow, slow)
	add("Sum", "漢字.cpp", result.AC, passed, wrong, wrong, passed)
	add("Sum", "mended.cpp", result.WA, passed, passed, passed, passed)
	r := add("Sum", "typo.cpp", result.AC)
	r.Verdict = result.CE
	r.Message = "it does not compile"
	r.Reason = result.DoesNotCompile
	r.CompilerOutput = "typo.cpp:1:1: error: no\n    1 | itn main"
	r = add("Sum", "other.rs", result.AC)
	r.Verdict = result.SKIP
	r.AsExpected = true
	r.Message = "rustc is not installed"
	board := []result.Field{{Name: "board", Value: "{\"A.N\",\n \"N.A\"}"}}
	add("Board", "value.cpp", result.AC, result.CaseResult{
		Verdict: result.WA, Cached: true, Message: "expected 2, got 3", Detail: &result.Detail{Input: board, Expected: "2", Got: "3"},
	})
	add("Board", "crash.cpp", result.AC, result.CaseResult{
		Verdict: result.RE, MemoryKiB: 6000, MemoryIsBound: true, Message: "exit code 10",
		Detail: &result.Detail{Input: board, Stderr: "terminate called after throwing std::out_of_range"},
	})
	return report
}

func replay(report *result.Report, terminal *Terminal) string {
	var out strings.Builder
	terminal.Out = &out
	terminal.Again = func(r *result.Result, name string) string { return "gavel run " + r.Solution + " --case " + name }
	terminal.Event(result.Event{Kind: result.RunStarted, Report: report})
	// The live line comes when the clock says so, and has its own test.
	terminal.progress.Stop()
	out.Reset()
	terminal.Screen.PrintProtection(report.Sandbox)
	for i := range report.Results {
		terminal.Event(result.Event{Kind: result.SolutionJudged, Result: &report.Results[i]})
	}
	terminal.Finish(report)
	return out.String()
}

func columns(n int) Screen { return Screen{Width: func() int { return n }} }

func TestTerminalGolden(t *testing.T) {
	golden(t, "wide.txt", replay(sample(), &Terminal{Screen: columns(100)}))
	golden(t, "narrow.txt", replay(sample(), &Terminal{Screen: columns(40)}))
	golden(t, "verbose.txt", replay(sample(), &Terminal{Verbose: true}))
	coloured := replay(sample(), &Terminal{Screen: Screen{Color: true}})
	golden(t, "colour.txt", strings.ReplaceAll(coloured, "\x1b", "␛"))
	if plain := replay(sample(), &Terminal{}); regexp.MustCompile(`\x1b\[[\d;]*m`).ReplaceAllString(coloured, "") != plain {
		t.Errorf("colour changes the words; without it they are:\n%s", plain)
	}
}

func TestOnlyCommandsOutgrowTheScreen(t *testing.T) {
	for width := 40; width <= 100; width++ {
		for line := range strings.SplitSeq(replay(sample(), &Terminal{Screen: columns(width)}), "\n") {
			if text.Width(line) > width && !strings.Contains(line, "gavel run") {
				t.Errorf("at %d columns: %s", width, line)
			}
		}
	}
}

func TestProgressLine(t *testing.T) {
	var out strings.Builder
	who := solutionKey{"Sum", "src/brute_force_with_a_long_name.cpp"}
	p := &progress{
		LiveLine: LiveLine{Screen: columns(50)},
		queue:    []solutionKey{who},
		total:    map[string]int{"Sum": 4},
		counts:   map[solutionKey]*tally{},
	}
	p.Screen.Out = &out
	p.describe = p.line
	p.draw()
	p.event(result.Event{
		Kind:     result.CaseJudged,
		Problem:  who.problem,
		Solution: who.solution,
		Case:     &result.CaseResult{Name: "\a", Verdict: result.WA},
	})
	p.draw()
	p.Stop()
	p.draw()
	want := eraseLine + "  ⠙ [1/1] brute_force_wit…  building" + eraseLine + `  ⠹ [1/1] brute_force_wit…  1/4  WA  on case \a` + eraseLine
	if out.String() != want {
		t.Errorf("got  %q\nwant %q", out.String(), want)
	}
}

// writeJSON also demands the same content as encoding/json gives.
func writeJSON(t *testing.T, report *result.Report) string {
	t.Helper()
	var out bytes.Buffer
	var got, want any
	marshalled, err := json.Marshal(report)
	if err := errors.Join(err, WriteJSON(&out, report), json.Unmarshal(out.Bytes(), &got), json.Unmarshal(marshalled, &want)); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got\n%s\nwant\n%s", &out, marshalled)
	}
	return out.String()
}

func TestJSON(t *testing.T) {
	written := writeJSON(t, sample())
	golden(t, "report.json", written)
	var read result.Report
	if err := json.Unmarshal([]byte(written), &read); err != nil {
		t.Fatal(err)
	}
	golden(t, "verbose.txt", replay(&read, &Terminal{Verbose: true}))
}

// wrapStrings puts s around every string in v, except the judge's own fixed words.
func wrapStrings(v reflect.Value, s string) {
	switch v.Kind() {
	case reflect.Pointer:
		wrapStrings(v.Elem(), s)
	case reflect.Slice:
		for i := range v.Len() {
			wrapStrings(v.Index(i), s)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.Name != "Side" {
				wrapStrings(value, s)
			}
		}
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() {
			v.SetString(s + v.String() + s)
		}
	}
}

func TestUntrustedTextStaysInert(t *testing.T) {
	live := regexp.MustCompile(`(?m)[\x00-\x09\x0b-\x1f\x7f-\x9f\x{202e}]|^\s*::|##\[|##vso\[`)
	for _, s := range []string{
		"\x1b[2J\x1b]0;x\a", "::error::x", "\n  ::error::x\r", "a few words ::error::x", "##[group]##vso[x]",
		"[#\n##", "\x00\x7f\u009b\u202e", "\xff\xc3", "]]><script>",
	} {
		report := sample()
		report.Sandbox.NotEnforced = []string{"files"}
		wrapStrings(reflect.ValueOf(report), s)
		shown := []string{writeJSON(t, report), replay(report, &Terminal{Verbose: true})}
		if strings.Contains(shown[0], "<script>") {
			t.Error("the JSON cannot be put in a web page")
		}
		for width := 20; width <= 60; width += 5 {
			shown = append(shown, replay(report, &Terminal{Screen: columns(width), Verbose: true}))
		}
		for _, out := range shown {
			if found := live.FindString(out); found != "" || !utf8.ValidString(out) {
				t.Fatalf("with %q, %q or broken UTF-8 is live in:\n%s", s, found, out)
			}
		}
	}
}
