// Package diagnosis looks into why a solution crashed, by running it again with
// the sanitizers or with a smaller stack. What it finds never changes a verdict.
package diagnosis

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/engine/language/crash"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// mostDiagnoses bounds the wait, since each may take a compilation.
const mostDiagnoses = 3

// AddTo looks into the first RE, or else MLE, of the first solutions that were not to have one.
// It passes over failures that a baseline knows. The report must be the engine's for that plan.
func AddTo(ctx context.Context, report *result.Report, e *engine.Engine, plan *model.Plan, onEvent func(result.Event)) {
	left := mostDiagnoses
	for _, verdict := range []result.Verdict{result.RE, result.MLE} {
		results := report.Results
		for _, problem := range plan.Problems {
			for _, solution := range problem.Solutions {
				r := &results[0]
				results = results[1:]
				isNew := model.NewFailures(report.Gate, r)
				at := slices.IndexFunc(r.Cases, func(c result.CaseResult) bool {
					isUnknown := report.Gate == nil || isNew[c.Name]
					return c.Verdict == verdict && model.Unexpected(r, c.Verdict) && isUnknown
				})
				if at < 0 || left == 0 || r.Diagnosis != nil {
					continue
				}
				left--
				failed := problem.Cases[slices.IndexFunc(problem.Cases, func(c model.Case) bool { return c.Name == r.Cases[at].Name })]
				limits := problem.Limits.Scaled(report.TimeFactor * solution.Language.TimeFactor)
				d := diagnoser{e, build.Request{Problem: problem, Limits: limits, Source: &solution.Source}, onEvent}
				d.announce(r, d.diagnose(ctx, failed, verdict))
			}
		}
	}
}

// OfTrial looks into the failure of a requested solution, which may have been shrunk from an original.
// What it finds goes to onEvent.
func OfTrial(ctx context.Context, e *engine.Engine, request build.Request, t, original *model.Trial, onEvent func(result.Event)) {
	d := diagnoser{e, request, onEvent}
	found := d.diagnose(ctx, t.Case, t.Result.Verdict)
	// Shrinking keeps the signal, but two faults may give the same one.
	if found != nil && found.Crash != nil && t.Result.Verdict == result.RE && original != nil && original != t {
		if was, _ := d.findFault(ctx, original.Case); was != nil && model.LineOf(was) != model.LineOf(found.Crash) {
			found.Note = strings.TrimPrefix(found.Note+"; before it was shrunk, the input met another fault: "+model.DescribeCrash(was), "; ")
		}
	}
	d.announce(&result.Result{Problem: request.Problem.Name, Solution: request.Source.Name}, found)
}

// A diagnoser looks into the failures of one solution.
type diagnoser struct {
	engine *engine.Engine
	build.Request
	onEvent func(result.Event)
}

func (d diagnoser) tell(kind result.EventKind, r *result.Result) {
	d.onEvent(result.Event{Kind: kind, Problem: d.Problem.Name, Solution: d.Source.Name, Result: r})
}

func (d diagnoser) announce(r *result.Result, found *result.Diagnosis) {
	if found != nil {
		r.Diagnosis = found
		d.tell(model.Diagnosed, r)
	}
}

// diagnose returns nil if it has nothing to say.
func (d diagnoser) diagnose(ctx context.Context, c model.Case, verdict result.Verdict) *result.Diagnosis {
	found := &result.Diagnosis{Case: c.Name}
	switch {
	case ctx.Err() != nil:
		return nil
	case verdict == result.RE:
		found.Crash, found.Note = d.findFault(ctx, c)
	case verdict == result.MLE:
		found.Crash = d.findOverflow(ctx, c)
	}
	if verdict == result.RE || found.Crash != nil {
		if script, err := d.engine.DebugScript(ctx, d.Request, c.Input, build.AtFault); err == nil {
			found.Debug = "sh " + text.ShellWord(script)
		}
	}
	if ctx.Err() != nil || *found == (result.Diagnosis{Case: c.Name}) {
		return nil
	}
	return found
}

// findFault returns what the sanitizers found, or why they did not; or both, if it may not be the cause.
func (d diagnoser) findFault(ctx context.Context, c model.Case) (*result.Crash, string) {
	strict := language.Sanitized(d.Source.Language)
	if strict == nil {
		return nil, ""
	}
	first, note := d.sanitize(ctx, strict, c)
	if first == nil || !language.IsSurvivable(d.Source.Language, first.Cause) {
		return first, note
	}
	// Many a hash overflows and does no harm.
	fatal, _ := d.sanitize(ctx, language.Lenient(d.Source.Language), c)
	if fatal != nil && !language.IsSurvivable(d.Source.Language, fatal.Cause) {
		return fatal, ""
	}
	return first, "that is not fatal in itself, but the sanitizers found nothing that is"
}

// findOverflow tells whether it is the stack that fills the memory. The same
// program is run with nothing changed but its stack, so a crash can have no other cause.
func (d diagnoser) findOverflow(ctx context.Context, c model.Case) *result.Crash {
	d.Limits.Stack = d.Limits.Memory / 2
	o, _, err := d.rerun(ctx, d.Source.Language, c)
	if err != nil || o.Verdict != result.RE {
		return nil
	}
	trace := o.Detail.Crash
	if !language.IsStackOverflow(d.Source.Language, trace) && o.Signal != "SIGSEGV" {
		return nil
	}
	if variant := language.Sanitized(d.Source.Language); variant != nil {
		trace, _ = d.sanitize(ctx, variant, c)
	}
	found := &result.Crash{Cause: fmt.Sprintf("the stack alone takes more than %s: %s", model.FormatSize(d.Limits.Stack), crash.WhyStacksGrow)}
	if language.IsStackOverflow(d.Source.Language, trace) {
		found.Frames = trace.Frames
	}
	return found
}

// rerun judges a case with the solution built as a variant of its language. It has no outcome if that does not compile.
func (d diagnoser) rerun(ctx context.Context, variant *model.Language, c model.Case) (o grade.Outcome, built *build.Program, err error) {
	source := *d.Source
	source.Language = variant
	limits := d.Limits.Scaled(variant.TimeFactor / d.Source.Language.TimeFactor)
	job, err := d.engine.Build(ctx, build.Request{Problem: d.Problem, Limits: limits, Source: &source})
	defer job.Release()
	if err == nil && job.Program.Failure == "" {
		o, err = d.engine.Grade(ctx, job, c)
	}
	return o, job.Program, err
}

// sanitize returns what the sanitizers found, or else why they did not.
func (d diagnoser) sanitize(ctx context.Context, variant *model.Language, c model.Case) (*result.Crash, string) {
	d.tell(model.Diagnosing, nil)
	switch o, built, err := d.rerun(ctx, variant, c); {
	case err != nil:
		return nil, text.Valid("it cannot be run with the sanitizers: " + err.Error())
	case built.Failure != "":
		return nil, "it cannot be built with the sanitizers: " + firstError(built)
	case o.Verdict == result.AC || o.Verdict == result.WA:
		return nil, "it does not crash under the sanitizers; look for a variable that is read before it is set"
	case o.Verdict != result.RE:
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
