// Package grade judges one case: it runs the program, checks what comes out,
// and decides the verdict.
package grade

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/gavel/gavel/judge/internal/build"
	"github.com/gavel/gavel/judge/internal/check"
	"github.com/gavel/gavel/judge/internal/harness"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/text"
)

// A Job is a built solution, and the terms on which its cases are judged.
type Job struct {
	Program   *build.Program
	Language  *model.Language
	Signature *model.Signature
	Checker   model.Checker
	Limits    model.Limits // with time factors and the language's allowance

	once sync.Once
	spec sandbox.Spec
	err  error
}

// An Outcome is a case's result, and how far it can be relied on.
type Outcome struct {
	model.CaseResult
	// Lucky says that another run might well end otherwise.
	Lucky bool
	// Doubtful says that other work on the machine may have caused the verdict.
	Doubtful bool
	// Stalled says that a pause of the judge itself may have.
	Stalled bool
}

// A run is killed at killFactor times its limit, so that a near thing can be
// told from an endless loop.
const killFactor = 1.2

func (j *Job) sandboxSpec() (*sandbox.Spec, error) {
	j.once.Do(func() {
		j.spec, j.err = j.Program.Command()
		l := j.Limits
		j.spec.Limits = sandbox.Limits{
			CPU: l.Scaled(killFactor).Time, Wall: l.Wall, Memory: l.Memory, Stack: l.Memory,
			Output: l.Output, Disk: l.Output, Processes: l.Processes,
		}
		j.spec.Output = 1
		if j.Signature != nil {
			j.spec.Output = 3
		}
	})
	return &j.spec, j.err
}

// Case judges one case. An error is the judge's own failure, never the solution's.
func Case(ctx context.Context, slot *sandbox.Slot, job *Job, c model.Case) (Outcome, error) {
	spec, err := job.sandboxSpec()
	if err != nil {
		return Outcome{}, err
	}
	input, err := c.Input.Open()
	if err != nil {
		return Outcome{}, err
	}
	process, err := slot.Start(ctx, spec, input)
	input.Close()
	if err != nil {
		return Outcome{}, err
	}
	difference, checkErr := job.check(process, c.Answer)
	usage, err := process.Wait()
	e := evidence{usage: usage, log: process.Log(), difference: difference, noValue: errors.Is(checkErr, check.ErrNoValue)}
	if err == nil && !e.noValue {
		err = checkErr
	}
	if err != nil {
		return Outcome{}, err
	}

	outcome := job.decide(e)
	if outcome.Verdict == model.RE {
		err = job.Program.Intact()
	}
	if outcome.Verdict != model.AC && err == nil {
		outcome.Detail, err = job.detail(c, e, outcome.Verdict)
	}
	return outcome, err
}

func (j *Job) check(output io.Reader, answer model.Blob) (*check.Difference, error) {
	want, err := answer.Open()
	if err != nil {
		return nil, err
	}
	defer want.Close()
	if j.Signature != nil {
		return check.Value(j.Checker, j.Signature.Returns, output, want)
	}
	return check.Text(j.Checker, output, want)
}

func (j *Job) detail(c model.Case, e evidence, verdict model.Verdict) (*model.Detail, error) {
	detail := &model.Detail{}
	if verdict == model.WA {
		*detail = e.difference.Detail
	}
	const head, tail = 1200, 800
	log := j.Program.InUserTerms(e.log)
	if len(log) > head+tail {
		log = text.Clip(log, head) + "\n…" + log[len(log)-tail:]
	}
	detail.Stderr = text.Valid(log)
	input, err := c.Input.Open()
	if err != nil {
		return nil, err
	}
	defer input.Close()
	detail.Input, err = harness.DescribeInput(j.Signature, input)
	return detail, err
}
