package suite

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/schedule"
	"github.com/gavel/gavel/judge/internal/text"
)

// mostDiagnoses bounds the wait, since each may take a compilation.
const mostDiagnoses = 3

// diagnoseAll looks into the first crash of the first solutions that were not to have one.
func (n *session) diagnoseAll(ctx context.Context, o *Options, executor schedule.Executor, tasks []*schedule.Task) {
	left := mostDiagnoses
	for _, t := range tasks {
		r := t.Result
		at := slices.IndexFunc(r.Cases, func(c model.CaseResult) bool { return c.Verdict == model.RE && model.Unexpected(r, c) })
		if at >= 0 && left > 0 {
			left--
			n.diagnose(ctx, o, executor, t, t.Problem.Cases[at])
		}
	}
}

func (n *session) diagnose(ctx context.Context, o *Options, executor schedule.Executor, t *schedule.Task, c model.Case) {
	tell := func(kind model.EventKind) {
		o.OnEvent(model.Event{Kind: kind, Problem: t.Result.Problem, Solution: t.Result.Solution, Result: t.Result})
	}
	d := &model.Diagnosis{Case: c.Name}
	if variant := n.sanitized(t.Solution.Language); variant != nil && ctx.Err() == nil {
		tell(model.Diagnosing)
		checked := *t.Solution
		checked.Language = variant
		d.Crash, d.Note = sanitize(ctx, executor, t.Problem, t.Limits.Scaled(variant.TimeFactor/t.Solution.Language.TimeFactor), &checked, c)
	}
	d.Debug = n.builder.DebugFolder(ctx, n.slot(), t.Problem, t.Limits, t.Solution, c.Input)
	if ctx.Err() == nil && *d != (model.Diagnosis{Case: c.Name}) {
		t.Result.Diagnosis = d
		tell(model.Diagnosed)
	}
}

// sanitize returns what the sanitizers found, or else why they did not.
func sanitize(ctx context.Context, executor schedule.Executor, p *model.Problem, limits model.Limits, checked *model.Solution, c model.Case) (*model.Crash, string) {
	job, err := new(schedule.Juries).Job(ctx, executor, p, limits, checked)
	if err == nil && job.Program.Failure != "" {
		for line := range strings.Lines(job.Program.Output) {
			if strings.Contains(line, "error") || strings.Contains(line, "cannot find") {
				return nil, "it cannot be built with the sanitizers: " + text.Clip(strings.TrimSpace(line), 300)
			}
		}
		return nil, "it cannot be built with the sanitizers: " + job.Program.Failure
	}
	var o grade.Outcome
	if err == nil {
		defer job.Program.Release()
		o, err = executor.Grade(ctx, job, c)
	}
	switch {
	case err != nil:
		return nil, text.Valid("it cannot be run with the sanitizers: " + err.Error())
	case o.Verdict == model.AC || o.Verdict == model.WA:
		return nil, "it does not crash under the sanitizers; look for a variable that is read before it is set"
	case o.Verdict != model.RE:
		return nil, fmt.Sprintf("the sanitizers found nothing before it got %s", o.Verdict)
	case o.Detail.Crash == nil:
		return nil, "the sanitizers found nothing; it ends with " + o.Message
	}
	return o.Detail.Crash, ""
}
