package grade

import (
	"context"
	"slices"

	"github.com/gavel/gavel/judge/internal/engine/check"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/result"
)

// needsControl reports whether the passes of a session count only after a control run.
func (j *Job) needsControl(events []language.TestEvent) bool {
	if j.Program.Tester() == nil || j.Problem.Kind.TestsReadCases || len(events) == 0 {
		return false
	}
	last := events[len(events)-1]
	// Tests that were killed have not reported their objections.
	return last.NeedsControl || last.Event == language.TestBegan
}

// runControl runs the cases of a session that have passed once more, as drivers/gavel_control.py describes, and gives
// the objections to them. Like the tests themselves, it goes on in a new pair of processes after a case that has ended one.
func (j *Job) runControl(ctx context.Context, slots Slots, c model.Case, s language.TestSession) (all []language.TestEvent) {
	for end := s.First + s.ControlCases; s.First < end; s.ControlCases = end - s.First {
		e, events, err := j.runTestsOnce(ctx, slots, c, s)
		all = append(all, events...)
		last := language.TestEvent{Case: s.First}
		if len(events) > 0 {
			last = events[len(events)-1]
		}
		hasEnded := err == nil && last.Event == language.TestsEnded
		if hasEnded || ctx.Err() != nil {
			return all
		}
		ranOutOfTime := last.Event == language.TestTooSlow || e.usage.Ending == sandbox.CPULimit || e.usage.Ending == sandbox.WallLimit
		if ranOutOfTime && last.Case > s.First {
			s.First = last.Case // The earlier cases may have used up its time.
			continue
		}
		cause := "their control run did not reach its end"
		switch {
		case err != nil:
			cause += ": " + err.Error()
		case last.Line > 0:
			cause += ": " + kind.DescribeAssertion(j.Problem.Kind, last.Line, last.Text)
		case last.Text != "":
			cause += ": " + last.Text
		}
		all = append(all, language.TestEvent{Event: language.TestUnproven, Case: last.Case, Line: wholeCase(last.Case), Text: cause})
		s.First = last.Case + 1
	}
	return all
}

// wholeCase is the line of an objection that has none, by which a reference can excuse it for that case alone.
func wholeCase(index int) int { return -1 - index }

// addObjections gives the cases that have passed the objections among some events.
func addObjections(results []evidence, first int, events []language.TestEvent) {
	for _, event := range events {
		i := event.Case - first
		if event.Event != language.TestUnproven || i < 0 || i >= len(results) {
			continue
		}
		if results[i].difference == nil {
			results[i].difference = &check.Difference{}
		} else if results[i].difference.Objections == nil {
			continue
		}
		objection := check.Objection{Line: event.Line, Cause: event.Text, CallLines: event.CallLines}
		results[i].difference.Objections = append(results[i].difference.Objections, objection)
	}
}

// settleObjections drops the objections to a pass that the reference gets too, words the first of the rest, and gives their lines.
func (j *Job) settleObjections(e *evidence) (lines []int) {
	if e.difference == nil || e.difference.Objections == nil {
		return nil
	}
	objections := e.difference.Objections
	e.difference = nil
	for _, o := range objections {
		own := append([]int{o.Line}, o.CallLines...)
		if slices.ContainsFunc(own, func(line int) bool { return slices.Contains(j.Problem.Kind.ExcusedLines, line) }) {
			continue
		}
		if lines == nil {
			where := o.Cause
			if o.Line > 0 {
				where = kind.DescribeAssertion(j.Problem.Kind, o.Line, o.Cause)
			}
			e.difference = &check.Difference{Message: "the tests pass, but prove nothing: " + where}
		}
		lines = append(lines, own...)
	}
	return lines
}

// ruleOnUnproven turns the WA of an unproven pass into JE, unless a reference shows that a right solution need not do that.
// A control run that has stopped shows nothing of the kind.
func (j *Job) ruleOnUnproven(o *Outcome) {
	switch {
	case j.Problem.Reference == nil:
		o.Verdict = result.JE
		o.Message += "; give the problem a reference, which shows whether a right solution may do that"
	case o.UnprovenLines[0] < 0:
		o.Verdict = result.JE
	default:
		o.Message += "; the reference passes without that"
	}
}
