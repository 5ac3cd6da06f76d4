package diagnosis_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/app/diagnosis"
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/judgetest"
	"github.com/gavel/gavel/judge/internal/model"
)

func TestWhichCrashesAreLookedInto(t *testing.T) {
	t.Parallel()
	const crashes = "print(1 // (input() == '0'))"
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": `problems:
  P:
    cases: [{name: fine, input: "0", output: "1"}, {name: x, input: "1", output: "1"}, {name: y, input: "2", output: "1"}]
    solutions: [right.py, {path: meant.py, expect: RE}, a.py, b.py, c.py, d.py]`,
		"right.py": "print(1)", "meant.py": crashes, "a.py": crashes, "b.py": crashes, "c.py": crashes, "d.py": crashes,
	}, "python3")
	e := p.Engine()
	plan, err := p.Open().Select(t.Context(), project.Selection{})
	p.Check(err)
	judged, err := e.Run(t.Context(), plan, engine.Options{})
	p.Check(err)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	regression := result.Change{Regression: true, Problem: "P", Solution: "d.py", Cases: []string{"y"}}
	for name, c := range map[string]struct {
		ctx  context.Context
		gate *result.Gate
		want []string
	}{
		"the first three":    {t.Context(), nil, []string{"a.py x", "b.py x", "c.py x"}},
		"under a baseline":   {t.Context(), &result.Gate{Changes: []result.Change{regression}}, []string{"d.py y"}},
		"after an interrupt": {cancelled, nil, nil},
	} {
		report := *judged
		report.Results = slices.Clone(judged.Results)
		report.Gate = c.gate
		var told, stored []string
		diagnosis.AddTo(c.ctx, &report, e, plan, func(e result.Event) { told = append(told, e.Solution+" "+e.Result.Diagnosis.Case) })
		for _, r := range report.Results {
			if r.Diagnosis != nil && r.Diagnosis.Debug != "" {
				stored = append(stored, r.Solution+" "+r.Diagnosis.Case)
			}
		}
		if !slices.Equal(told, c.want) || !slices.Equal(stored, c.want) {
			t.Errorf("%s: it told of %q and stored %q, want %q", name, told, stored, c.want)
		}
	}
}

// The sanitizers need a compiler. One program has every fault, so that each variant is built once.
const faultyC = `#include <stdio.h>
#include <stdlib.h>
static int dive(int n) { volatile char pad[4096]; pad[0] = 1; return n ? dive(n - 1) + pad[0] : 0; }
int main(void) {
	volatile int *cells = malloc(sizeof(int)), big = 2147483647;
	int fault = getchar();
	if (fault == 'o' || fault == 'h') big += fault;
	if (fault == 'h') cells[1] = 0;
	if (fault == 'f') free((void *)cells), cells[0] = 0;
	if (fault == 's') dive(30000);
	return fault == 'e' ? 3 : puts("ok") < 0;
}
`

func TestWhatTheSanitizersFind(t *testing.T) {
	t.Parallel()
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": "problems: {P: {limits: {memory: 64MB}, cases: [{input: '', output: ok}], solutions: a.c}}", "a.c": faultyC,
	}, "gcc")
	e := p.Engine()
	problem, err := p.Open().SelectOne(t.Context(), project.Selection{}, project.Tools{})
	p.Check(err)
	request := build.Request{Problem: problem, Limits: problem.Limits.Scaled(1), Source: &problem.Solutions[0].Source}
	trialOf := func(input string, verdict result.Verdict) *model.Trial {
		return &model.Trial{Case: model.Case{Input: model.Text(input), Answer: model.Text("ok")}, Result: result.CaseResult{Verdict: verdict}}
	}
	for name, c := range map[string]struct {
		input, original string
		verdict         result.Verdict
		line            int
		note            string
	}{
		"a fatal fault":         {"f", "f", result.RE, 9, ""},
		"behind an overflow":    {"h", "h", result.RE, 8, ""},
		"only an overflow":      {"o", "o", result.RE, 7, "that is not fatal in itself"},
		"no crash":              {"-", "-", result.RE, 0, "it does not crash under the sanitizers"},
		"an exit status":        {"e", "e", result.RE, 0, "the sanitizers found nothing; it ends with"},
		"shrunk to another":     {"f", "h", result.RE, 9, "before it was shrunk, the input met another fault"},
		"a stack that fills":    {"s", "s", result.MLE, 3, ""},
		"a stack that is small": {"-", "-", result.MLE, 0, ""},
	} {
		found := &result.Diagnosis{}
		diagnosis.OfTrial(t.Context(), e, request, trialOf(c.input, c.verdict), trialOf(c.original, c.verdict), func(e result.Event) {
			if e.Kind == model.Diagnosed {
				found = e.Result.Diagnosis
			}
		})
		line := 0
		if found.Crash != nil && len(found.Crash.Frames) > 0 {
			line = found.Crash.Frames[0].Line
		}
		if line != c.line || !strings.HasPrefix(found.Note, c.note) || (found.Note == "") != (c.note == "") {
			t.Errorf("%s: got %+v and %q, want line %d and %q", name, found.Crash, found.Note, c.line, c.note)
		}
	}
}
