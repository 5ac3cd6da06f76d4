package suite

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/build"
	"github.com/gavel/gavel/judge/internal/crash"
	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/schedule"
	"github.com/gavel/gavel/judge/internal/text"
)

// mostDiagnoses bounds the wait, since each may take a compilation.
const mostDiagnoses = 3

// diagnoseAll looks into the first RE, or else MLE, of the first solutions that were not to have one.
func (n *session) diagnoseAll(ctx context.Context, o *Options, executor schedule.Executor, tasks []*schedule.Task) {
	left := mostDiagnoses
	for _, verdict := range []model.Verdict{model.RE, model.MLE} {
		for _, t := range tasks {
			r := t.Result
			at := slices.IndexFunc(r.Cases, func(c model.CaseResult) bool { return c.Verdict == verdict && model.Unexpected(r, c) })
			if at >= 0 && left > 0 && r.Diagnosis == nil {
				left--
				q := inquest{n, o.OnEvent, executor, t.Problem, t.Limits, t.Solution}
				q.announce(r, q.diagnose(ctx, t.Problem.Cases[at], verdict))
			}
		}
	}
}

// An inquest looks into how one solution fails, by running it again on other terms.
type inquest struct {
	*session
	onEvent  func(model.Event)
	executor schedule.Executor
	problem  *model.Problem
	limits   model.Limits
	solution *model.Solution
}

func (q inquest) tell(kind model.EventKind, r *model.Result) {
	q.onEvent(model.Event{Kind: kind, Problem: q.problem.Name, Solution: q.solution.Name, Result: r})
}

func (q inquest) announce(r *model.Result, d *model.Diagnosis) {
	if d != nil {
		r.Diagnosis = d
		q.tell(model.Diagnosed, r)
	}
}

// diagnose returns nil if it has nothing to say.
func (q inquest) diagnose(ctx context.Context, c model.Case, verdict model.Verdict) *model.Diagnosis {
	d := &model.Diagnosis{Case: c.Name}
	switch {
	case ctx.Err() != nil:
		return nil
	case verdict == model.RE:
		d.Crash, d.Note = q.findFault(ctx, c)
	case verdict == model.MLE:
		d.Crash = q.findOverflow(ctx, c)
	}
	if verdict == model.RE || d.Crash != nil {
		d.Debug = q.builder.DebugFolder(ctx, q.slot(), q.problem, q.limits, q.solution, c.Input)
	}
	if ctx.Err() != nil || *d == (model.Diagnosis{Case: c.Name}) {
		return nil
	}
	return d
}

// findFault returns what the sanitizers found, or why they did not; or both, if it may not be the cause.
func (q inquest) findFault(ctx context.Context, c model.Case) (*model.Crash, string) {
	strict := q.sanitized(q.solution.Language)
	if strict == nil {
		return nil, ""
	}
	first, note := q.sanitize(ctx, strict, c)
	if first == nil || !crash.IsSurvivable(first.Cause) {
		return first, note
	}
	// Many a hash overflows and does no harm.
	if fatal, _ := q.sanitize(ctx, build.Lenient(q.solution.Language), c); fatal != nil && !crash.IsSurvivable(fatal.Cause) {
		return fatal, ""
	}
	return first, "that is not fatal in itself, but the sanitizers found nothing that is"
}

// findOverflow tells whether it is the stack that fills the memory. The same
// program is run with nothing changed but its stack, so a crash can have no other cause.
func (q inquest) findOverflow(ctx context.Context, c model.Case) *model.Crash {
	q.limits.Stack = q.limits.Memory / 2
	o, _, err := q.rerun(ctx, q.solution.Language, c)
	if err != nil || o.Verdict != model.RE {
		return nil
	}
	trace := o.Detail.Crash
	if !crash.IsOverflow(trace) && !strings.Contains(o.Message, "SIGSEGV") {
		return nil
	}
	if variant := q.sanitized(q.solution.Language); variant != nil {
		trace, _ = q.sanitize(ctx, variant, c)
	}
	found := &model.Crash{Cause: fmt.Sprintf("the stack alone takes more than %s: %s", model.FormatSize(q.limits.Stack), crash.WhyStacksGrow)}
	if crash.IsOverflow(trace) {
		found.Frames = trace.Frames
	}
	return found
}

// rerun judges a case with the solution built as a variant of its language. It has no outcome if that does not compile.
func (q inquest) rerun(ctx context.Context, variant *model.Language, c model.Case) (o grade.Outcome, built *build.Program, err error) {
	solution := *q.solution
	solution.Language = variant
	job, err := new(schedule.Juries).Job(ctx, q.executor, q.problem, q.limits.Scaled(variant.TimeFactor/q.solution.Language.TimeFactor), &solution)
	if err == nil && job.Program.Failure == "" {
		defer job.Program.Release()
		o, err = q.executor.Grade(ctx, job, c)
	}
	return o, job.Program, err
}

// sanitize returns what the sanitizers found, or else why they did not.
func (q inquest) sanitize(ctx context.Context, variant *model.Language, c model.Case) (*model.Crash, string) {
	q.tell(model.Diagnosing, nil)
	switch o, built, err := q.rerun(ctx, variant, c); {
	case err != nil:
		return nil, text.Valid("it cannot be run with the sanitizers: " + err.Error())
	case built.Failure != "":
		return nil, "it cannot be built with the sanitizers: " + firstError(built)
	case o.Verdict == model.AC || o.Verdict == model.WA:
		return nil, "it does not crash under the sanitizers; look for a variable that is read before it is set"
	case o.Verdict != model.RE:
		return nil, fmt.Sprintf("the sanitizers found nothing before it got %s", o.Verdict)
	case o.Detail.Crash == nil:
		return nil, "the sanitizers found nothing; it ends with " + o.Message
	default:
		return o.Detail.Crash, ""
	}
}

func firstError(built *build.Program) string {
	for line := range strings.Lines(built.Output) {
		if strings.Contains(line, "error") || strings.Contains(line, "cannot find") {
			return text.Clip(strings.TrimSpace(line), 300)
		}
	}
	return built.Failure
}

// diagnoseTrial looks into a failure, which may have been shrunk from an original.
func (q inquest) diagnoseTrial(ctx context.Context, t, original *model.Trial) {
	d := q.diagnose(ctx, t.Case, t.Result.Verdict)
	// Shrinking keeps the signal, but two faults may give the same one.
	if d != nil && d.Crash != nil && t.Result.Verdict == model.RE && original != nil && original != t {
		if was, _ := q.findFault(ctx, original.Case); was != nil && model.LineOf(was) != model.LineOf(d.Crash) {
			d.Note = strings.TrimPrefix(d.Note+"; before it was shrunk, the input met another fault: "+model.DescribeCrash(was), "; ")
		}
	}
	q.announce(&model.Result{Problem: q.problem.Name, Solution: q.solution.Name}, d)
}
