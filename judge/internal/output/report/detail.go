package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

const detailIndent = 6

func (t *Terminal) printCases(r *result.Result) {
	width := 0
	for _, c := range r.Cases {
		width = max(width, text.Width(text.Inert(c.Name)))
	}
	for _, c := range r.Cases {
		if ran(c) {
			t.Line(Plain("%*s", detailIndent, ""), verdictSpan(c.Verdict),
				Plain(" %s  %7s  %8s   ", text.Pad(text.Inert(c.Name), width), formatTime(c.CPUMS), formatMemory(c.MemoryKiB, c.MemoryIsBound)),
				Dim(c.Message))
		}
	}
}

func (t *Terminal) printGroups(r *result.Result) {
	if len(r.Groups) < 2 {
		return
	}
	width := 0
	for _, g := range r.Groups {
		width = max(width, text.Width(text.Inert(g.Name)))
	}
	for i, g := range r.Groups {
		line := text.Pad(text.Inert(g.Name), width) + "  " + model.FormatScore(g.Score)
		if g.Unscored {
			line = text.Pad(text.Inert(g.Name), width) + "  no score"
		} else if points := t.problem.Scoring.Groups[i].Points; points != nil {
			line += "/" + model.FormatScore(*points)
		}
		if g.Blocked != "" {
			line += "  needs " + g.Blocked
		}
		t.Line(Dim(fmt.Sprintf("%*s%s", detailIndent+3, "", line)))
	}
}

func describeRange(r *result.Range) string {
	switch {
	case r.Least == nil && r.Most == nil:
		return "a score"
	case r.Least == nil:
		return "a score of at most " + model.FormatScore(*r.Most)
	case r.Most == nil:
		return "a score of at least " + model.FormatScore(*r.Least)
	case *r.Least == *r.Most:
		return "a score of " + model.FormatScore(*r.Least)
	}
	return fmt.Sprintf("a score of %s to %s", model.FormatScore(*r.Least), model.FormatScore(*r.Most))
}

func (t *Terminal) printDetail(r *result.Result) {
	t.printGroups(r)
	brokeBeforeCases := r.Verdict == result.JE && len(r.Cases) == 0
	showsWarnings := t.Verbose && r.CompilerOutput != ""
	if r.Verdict == result.CE || brokeBeforeCases || showsWarnings {
		t.printBuild(r)
	} else {
		t.printWarnings(r)
	}
	for i, c := range r.Cases {
		if c.Verdict == result.AC && c.Output != nil && c.Output.Stderr != "" {
			t.printStderr(r, &r.Cases[i])
		}
	}
	showsAnyFailure := t.Verbose || r.ExpectScore != nil
	// The judge's own failure matters most, then a new one, then whatever was not expected.
	isNew := model.NewFailures(t.report.Gate, r)
	for _, wanted := range []func(result.CaseResult) bool{
		func(c result.CaseResult) bool { return c.Verdict == result.JE },
		func(c result.CaseResult) bool { return isNew[c.Name] },
		func(c result.CaseResult) bool { return model.Unexpected(r, c.Verdict) || c.Unstable },
		func(c result.CaseResult) bool { return showsAnyFailure && model.Failed(c.Verdict) },
	} {
		if i := slices.IndexFunc(r.Cases, wanted); i >= 0 {
			t.printCase(r, &r.Cases[i])
			return
		}
	}
}

func (t *Terminal) startCase(name, message string) {
	t.Line()
	t.gap = true
	t.Wrap(Bold(fmt.Sprintf("    case %s  ", name)), Plain("%s", message))
}

// printStderr shows what a passing case logged.
func (t *Terminal) printStderr(r *result.Result, c *result.CaseResult) {
	t.startCase(c.Name, string(c.Verdict))
	e := t.startEvidence(r.Solution, c.Name, &result.Detail{})
	e.logs(&result.Detail{Stderr: c.Output.Stderr}, t.problem.Signature != "")
}

func (t *Terminal) printBuild(r *result.Result) {
	t.Line()
	t.gap = true
	logSaysAll := r.CompilerOutput != "" && r.Reason == result.DoesNotCompile
	if r.Message != "" && !logSaysAll {
		t.Wrap(Plain("    "), Plain("%s", r.Message))
	}
	if r.CompilerOutput == "" {
		return
	}
	const most = 25
	lines := strings.Split(r.CompilerOutput, "\n")
	for i, line := range lines {
		if i == most && !t.Verbose {
			t.Line(Dim(fmt.Sprintf("    … %s; --verbose shows them", text.Count(len(lines)-most, "more line"))))
			break
		}
		t.Whole(Plain("    %s", text.Clip(line, 500)))
	}
}

// printWarnings shows what the compiler said of the user's own lines, which may well explain a failure.
func (t *Terminal) printWarnings(r *result.Result) {
	const most = 5
	// Rust gives the place on a second line. The system's headers have absolute paths.
	const warning = `^([^/\s].*:\d+): (?:warning|\w+Warning): (.*)|^warning: (.*)\n *--> ([^/\s].*)`
	found := text.FindAll(warning, r.CompilerOutput)
	for i, groups := range found[:min(most, len(found))] {
		if i == 0 {
			t.Line()
		}
		t.gap = true
		t.Wrap(Caution("    warning: "), Plain("%s: %s", groups[1]+groups[4], text.Clip(groups[2]+groups[3], 300)))
	}
	if len(found) > most {
		t.Line(Dim(fmt.Sprintf("    … %s; --verbose shows them", text.Count(len(found)-most, "more warning"))))
	}
}

func (t *Terminal) printCase(r *result.Result, c *result.CaseResult) {
	message := WithHint(*c)
	if c.Verdict != r.Verdict || c.Verdict != result.WA {
		message = fmt.Sprintf("%s: %s", c.Verdict, message)
	}
	t.startCase(c.Name, message)

	d := cmp.Or(c.Detail, &result.Detail{})
	e := t.startEvidence(r.Solution, c.Name, d)
	if e.inputs(d) && t.Locate != nil {
		e.place(t.Locate(r, c.Name))
	}
	e.block("expected", d.Expected)
	e.block("got", d.Got)
	t.printDiff(d.Diff, e.lead)
	e.block("output", d.Output)
	e.logs(d, t.problem.Signature != "")
	if len(c.Runs) > 0 {
		t.Wrap(e.lead("runs"), Plain("%s", describeRuns(c.Runs)))
	}
	t.Whole(e.lead("again"), Plain("%s", t.Again(r, c.Name)))
	// A crash gets its own command, with its diagnosis.
	if t.Debug != nil && c.Verdict == result.WA && t.Debug(r, c.Name) != "" {
		t.Whole(e.lead("debug"), Plain("%s", t.Debug(r, c.Name)))
	}
}

// lastLines keeps both ends of a long log, since a crash comes at its end.
func lastLines(log string, most int) string {
	lines := strings.Split(strings.Trim(log, "\n"), "\n")
	if len(lines) <= most {
		return strings.Join(lines, "\n")
	}
	head := most / 2
	return strings.Join(slices.Concat(lines[:head], []string{"…"}, lines[len(lines)-(most-head-1):]), "\n")
}

func (t *Terminal) printDiff(diff []result.DiffLine, lead func(string) Span) {
	if len(diff) == 0 {
		return
	}
	t.Line(lead("diff"), Good("- expected"), Plain("  "), Bad("+ got"))
	digits := 0
	for _, line := range diff {
		digits = max(digits, len(fmt.Sprint(line.Line)))
	}
	for _, line := range diff {
		mark, content := Plain("  "), Plain("%s", line.Text)
		switch line.Side {
		case result.SideExpected:
			mark, content = Good("- "), Good(line.Text)
		case result.SideGot:
			mark, content = Bad("+ "), Bad(line.Text)
		}
		t.fold([]Span{lead(""), Dim(fmt.Sprintf("%*d ", digits, line.Line)), mark}, content)
	}
}

func describeRuns(runs []result.Run) string {
	const most = 10
	var words []string
	for _, run := range runs[:min(most, len(runs))] {
		word := fmt.Sprintf("%s %s", run.Verdict, formatTime(run.CPUMS))
		if run.Superseded {
			word += " (in doubt; run again alone)"
		}
		words = append(words, word)
	}
	if len(runs) > most {
		words = append(words, "…")
	}
	return strings.Join(words, ", ")
}

// WithHint is a case's message, with the flag that would accept its output if there is one.
func WithHint(c result.CaseResult) string {
	switch {
	case c.PassesWith.IgnoreCase:
		return c.Message + "; if any case is allowed, add --checker ignore_case"
	case c.PassesWith.Tolerance > 0:
		return c.Message + "; if that is close enough, add --tolerance " + model.FormatTolerance(c.PassesWith.Tolerance)
	}
	return c.Message
}
