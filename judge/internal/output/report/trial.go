package report

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// PrintTrial shows a solution's run on one input. The input is left out if the user gave it.
func (t *Terminal) PrintTrial(trial *model.Trial, isClass, withInput bool) {
	c := trial.Result
	head := []Span{Bad("  ✗ "), verdictSpan(c.Verdict)}
	switch {
	case c.Verdict == result.AC && trial.Compared:
		head[0] = Good("  ✓ ")
	case c.Verdict == result.AC:
		head = []Span{Dim("  - "), Bold("ran ")}
	}
	head = append(head, Plain(" %s", trial.Solution))
	if c.Verdict == result.CE {
		t.Line(head...)
		t.printBuild(&result.Result{Message: c.Message, CompilerOutput: trial.CompilerOutput})
		return
	}
	t.Line(append(head, Plain("   %s   %s", formatTime(c.CPUMS), formatMemory(c.MemoryKiB, c.MemoryIsBound)))...)
	if c.Message != "" {
		t.Wrap(Plain("%*s", detailIndent+3, ""), Plain("%s", WithHint(c)))
	}
	e := t.startEvidence(trial.Solution, trial.Case.Name, c.Detail)
	if trial.Played {
		e.crash("crash", c.Detail.Crash)
		return
	}
	t.Line()
	// The user asked for this output, so it is cut short only on a terminal.
	e.most = 200
	if t.Width == nil || t.Verbose {
		e.most = math.MaxInt32
	}
	if withInput && e.inputs(c.Detail) {
		e.Line(e.lead(""), Dim("--save keeps all of it, as a case"))
	}
	got := "output"
	if isClass {
		got = "returned"
	}
	if trial.Reference != "" || trial.AnswerGiven {
		e.block("expected", cmp.Or(trial.Answer, "(nothing)"))
		got = "got"
	}
	finished := c.Verdict == result.AC || c.Verdict == result.WA
	if trial.Output == "" && c.Detail.Transcript == "" && finished {
		trial.Output = cmp.Or(c.Detail.Got, "(nothing)")
	}
	e.block(got, trial.Output)
	e.logs(c.Detail, isClass)
	notes := []string{trial.Invalid, trial.Fault}
	if trial.HasEmptyAnswer() {
		notes = append(notes,
			fmt.Sprintf("the reference %s printed nothing; unless that is the answer, the fault is the reference's", trial.Reference))
	}
	for _, note := range notes {
		if note != "" {
			t.Wrap(Span{e.lead("note").Text, Caution("").Style}, Plain("%s", note))
		}
	}
}

// A SearchLine is the live line of a stress test.
type SearchLine struct {
	Screen
	drawn time.Time
}

// Update may be called for every input.
func (l *SearchLine) Update(s *model.Search) {
	switch {
	case s.Failure != nil:
		l.Status(Plain("  "), verdictSpan(s.Failure.Result.Verdict),
			Dim(fmt.Sprintf("on input %d; shrinking, now %s", s.Tried, text.Count(s.Bytes, "byte"))))
	case time.Since(l.drawn) > DrawPeriod:
		l.drawn = time.Now()
		l.Status(Dim(fmt.Sprintf("  %s passed, up to size %d, in %.0f s", text.Count(s.Tried, "input"), s.Size, s.Elapsed.Seconds())))
	}
}

// PrintSearch shows how a stress test ended.
func (t *Terminal) PrintSearch(s *model.Search, isClass bool, again string) {
	t.Status()
	seconds := func(d time.Duration) string { return fmt.Sprintf("%.1f s", d.Seconds()) }
	switch {
	case s.Failure == nil && s.Tried == 0:
	case s.Failure == nil:
		t.Wrap(Plain(""), Good(fmt.Sprintf("no failure on %s (%d distinct), up to size %d, in %s",
			text.Count(s.Tried, "input"), s.Distinct, s.Size, seconds(s.Elapsed))))
		if s.Distinct <= s.Tried/10+1 && s.Tried >= 100 && s.Distinct <= s.Size {
			t.Wrap(Caution("note: "), Plain("the generator seems to ignore its seed, which is its first argument"))
		}
	case s.Failure.Result.Verdict == result.CE:
		t.PrintTrial(s.Failure, isClass, false)
	default:
		shrunk := "it could not be shrunk"
		if s.Steps > 0 && s.Bytes >= s.FoundBytes {
			shrunk = "simplified in " + seconds(s.Shrinking)
		} else if s.Steps > 0 {
			shrunk = fmt.Sprintf("shrunk from %d to %s in %s", s.FoundBytes, text.Count(s.Bytes, "byte"), seconds(s.Shrinking))
		}
		t.Wrap(Plain(""),
			Dim(fmt.Sprintf("input %d failed (seed %d, size %d) after %s; %s", s.Tried, s.FoundSeed, s.Size, seconds(s.Elapsed), shrunk)))
		for _, note := range s.Notes {
			t.Wrap(Caution("note: "), Plain("%s", note))
		}
		t.Line()
		t.PrintTrial(s.Failure, isClass, true)
		t.Whole(evidence{width: t.shown.width}.lead("again"), Plain("%s", again))
	}
}
