package grade

import (
	"context"
	"fmt"
	"slices"

	"github.com/gavel/gavel/judge/internal/engine/check"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/result"
)

// controlsFor gives the control runs after which the passes of a session count.
func (j *Job) controlsFor(events []language.TestEvent) []string {
	if j.Program.Tester() == nil || j.Problem.Kind.TestsReadCases || len(events) == 0 {
		return nil
	}
	last := events[len(events)-1]
	// Tests that were killed have not reported their objections.
	if last.Event == language.TestBegan && !slices.Contains(last.Controls, language.HidingControl) {
		return append(last.Controls, language.HidingControl)
	}
	return last.Controls
}

// runControl runs the cases of a session that have passed once more, as the session's Control says, and gives
// the events of that. Like the tests themselves, it goes on in a new pair of processes after a case that has ended one.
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
		excuses := []string{fmt.Sprint("case ", last.Case)}
		all = append(all, language.TestEvent{Event: language.TestUnproven, Case: last.Case, Text: cause, Excuses: excuses, IsDoubt: true})
		s.First = last.Case + 1
	}
	return all
}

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
		objection := check.Objection{Line: event.Line, Cause: event.Text, Excuses: event.Excuses, IsDoubt: event.IsDoubt}
		results[i].difference.Objections = append(results[i].difference.Objections, objection)
	}
}

// settleObjections drops the objections to a pass that the reference gets too, and words the first of the rest. Doubts come last.
func (j *Job) settleObjections(e *evidence) []check.Objection {
	if e.difference == nil || e.difference.Objections == nil {
		return nil
	}
	var certain, doubts []check.Objection
	for _, o := range e.difference.Objections {
		switch {
		case slices.ContainsFunc(o.Excuses, func(name string) bool { return slices.Contains(j.Problem.Kind.Excuses, name) }):
		case o.IsDoubt:
			doubts = append(doubts, o)
		default:
			certain = append(certain, o)
		}
	}
	e.difference = nil
	standing := append(certain, doubts...)
	if len(standing) > 0 {
		where := standing[0].Cause
		if standing[0].Line > 0 {
			where = kind.DescribeAssertion(j.Problem.Kind, standing[0].Line, where)
		}
		e.difference = &check.Difference{Message: "the tests pass, but prove nothing: " + where}
	}
	return standing
}

// ruleOnUnproven turns the WA of an unproven pass into JE, unless a reference shows that a right solution need not do that.
func (j *Job) ruleOnUnproven(o *Outcome, objections []check.Objection) {
	for _, objection := range objections {
		o.Unproven = append(o.Unproven, objection.Excuses...)
	}
	switch {
	case j.Problem.Reference == nil:
		o.Verdict = result.JE
		o.Message += "; give the problem a reference, which shows whether a right solution may do that"
	case objections[0].IsDoubt:
		o.Verdict = result.JE
		o.Message += "; the reference passes without that, but a right solution may differ from it there"
	default:
		o.Message += "; the reference passes without that"
	}
}
