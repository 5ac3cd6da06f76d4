package trial

import (
	"context"
	"errors"
	"fmt"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/model"
)

// A Fault is the failure of one of the problem's own programs.
type Fault struct {
	message string
	// TooSlow marks a reference that ran out of time or memory.
	TooSlow bool
}

func (f *Fault) Error() string { return f.message }

func referenceFault(err error, o grade.Outcome) *Fault {
	return &Fault{message: err.Error(), TooSlow: o.Verdict == result.TLE || o.Verdict == result.MLE}
}

// controlFault cannot tell a wrong reference from a wrong checker, so it names both.
func (r *Runner) controlFault(o grade.Outcome) *Fault {
	if o.Verdict != result.WA {
		_, err := engine.ReferenceAnswer(r.problem, o)
		return referenceFault(err, o)
	}
	role, jury := "checker", r.problem.CustomChecker
	if r.problem.Interactor != nil {
		role, jury = "interactor", r.problem.Interactor
	}
	return &Fault{
		message: fmt.Sprintf("the %s %s refuses the reference %s too: %s; mend one of the two", role, jury.Source.Name,
			r.sources[reference].Name, o.DescribeFailure()),
	}
}

func (r *Runner) run(ctx context.Context, role role, c model.Case) (grade.Outcome, error) {
	return r.engine.Grade(ctx, r.jobs[role], c)
}

// Generate makes an input, in the form that a case holds it.
func (r *Runner) Generate(ctx context.Context, seed int64, size int) ([]byte, error) {
	o, err := r.run(ctx, generator, r.problem.GeneratorCase(seed, size))
	if err != nil {
		return nil, err
	}
	input, err := engine.GeneratedInput(r.problem, r.problem.Generator, o)
	if err != nil {
		return nil, &Fault{message: err.Error()}
	}
	return input, nil
}

// AsText gives an input as a validator reads it.
func (r *Runner) AsText(input []byte) []byte { return engine.InputAsText(r.problem, input) }

// Validate returns the validator's objection to an input, or "".
func (r *Runner) Validate(ctx context.Context, input []byte) (string, error) {
	if !r.Validates() {
		return "", nil
	}
	o, err := r.run(ctx, validator, model.Case{Input: model.Bytes(r.AsText(input))})
	if err != nil {
		return "", err
	}
	objection, err := engine.Objection(r.problem, o)
	if err != nil {
		return "", &Fault{message: err.Error()}
	}
	return objection, nil
}

// Answer runs the reference alone. If that fails, the error is a Fault.
func (r *Runner) Answer(ctx context.Context, input []byte) ([]byte, error) {
	o, err := r.run(ctx, reference, model.Case{Input: model.Bytes(input)})
	if err != nil {
		return nil, err
	}
	answer, err := engine.ReferenceAnswer(r.problem, o)
	if err != nil {
		return nil, referenceFault(err, o)
	}
	return answer, nil
}

// Judge runs the reference, and then the solution. If the reference fails, the
// solution is still run, without an answer, and the error is a Fault.
func (r *Runner) Judge(ctx context.Context, input []byte) (*model.Trial, error) {
	return r.judge(ctx, input, nil)
}

// judge asks the reference only if it is given no answer.
func (r *Runner) judge(ctx context.Context, input []byte, given model.Bytes) (*model.Trial, error) {
	t := &model.Trial{Solution: r.sources[solution].Name, Case: model.Case{Name: "input", Input: model.Bytes(input)}}
	var fault error
	job := r.jobs[solution]
	switch {
	case given != nil:
		t.Case.Answer = given
		t.Answer = r.shown(given)
		t.AnswerGiven = true
	case r.problem.Interactor != nil || r.problem.Passes > 1:
		// What a solution prints alone means nothing here.
		t.Case.Answer = model.Bytes(nil)
	case r.problem.ChecksAlone && r.jobs[reference] == nil:
		t.Case.Answer = model.Bytes(nil)
	case r.jobs[reference] != nil:
		answer, err := r.Answer(ctx, input)
		if _, failed := errors.AsType[*Fault](err); failed {
			fault = err
			break
		}
		if err != nil {
			return nil, err
		}
		t.Case.Answer = model.Bytes(answer)
		t.Answer = r.shown(answer)
		t.Reference = r.sources[reference].Name
	}
	t.Compared = t.Case.Answer != nil
	if !t.Compared && job.Checker != nil {
		job = r.unchecked
	}
	o, err := r.engine.Grade(ctx, job, t.Case)
	if err != nil {
		return nil, err
	}
	t.Result = o.CaseResult
	t.Output = r.shown(o.Answer)
	t.Result.Output = nil // the trial has it
	if o.Verdict != result.AC && t.Compared && r.control != nil {
		own, err := r.engine.Grade(ctx, r.control, t.Case)
		if err != nil {
			return nil, err
		}
		if own.Verdict != result.AC {
			fault = r.controlFault(own)
		}
	}
	if t.Compared && o.Verdict == result.AC && r.checkerIsLax(ctx, t.Case) {
		fault = &Fault{message: job.LaxCheckerError().Error()}
	}
	if !t.Compared && o.Verdict == result.AC {
		t.Case.Answer = model.Bytes(o.Answer)
	}
	return t, fault
}

// checkerIsLax shows the checker an empty output for each case, until it refuses one or has accepted too many.
func (r *Runner) checkerIsLax(ctx context.Context, c model.Case) bool {
	job := r.jobs[solution]
	if !job.DoubtsChecker() || r.checkerIsStrict.Load() {
		return false
	}
	c.EmptyOutput = true
	o, err := r.engine.Grade(ctx, job, c)
	if err != nil || !job.GaveFullMarks(c, o) {
		r.checkerIsStrict.Store(true)
		return false
	}
	// Where there is no answer, nothing may well be right for many of the small inputs that come first.
	const enough = 60
	return grade.HasAnswer(c) || r.emptyAccepted.Add(1) >= enough
}

func (r *Runner) shown(output []byte) string {
	return kind.DisplayOf(r.problem.Kind).FormatAnswer(output)
}
