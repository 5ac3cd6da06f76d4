package trial

import (
	"bytes"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/harness"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A Fault is the failure of one of the problem's own programs.
type Fault struct {
	message string
	// TooSlow marks a reference that ran out of time or memory.
	TooSlow bool
}

func (f *Fault) Error() string { return f.message }

func (b *Bench) blame(p part, o grade.Outcome) *Fault {
	return &Fault{
		message: fmt.Sprintf("the %s %s got %s: %s", p, b.sources[p].Name, o.Verdict, said(o)),
		TooSlow: p == answering && (o.Verdict == model.TLE || o.Verdict == model.MLE),
	}
}

// blameControl cannot tell a wrong reference from a wrong checker, so it names both.
func (b *Bench) blameControl(o grade.Outcome) *Fault {
	if o.Verdict != model.WA {
		return b.blame(answering, o)
	}
	role, jury := "checker", b.problem.CustomChecker
	if b.problem.Interactor != nil {
		role, jury = "interactor", b.problem.Interactor
	}
	return &Fault{message: fmt.Sprintf("the %s %s refuses the reference %s too: %s; mend one of the two", role, jury.Source.Name, b.sources[answering].Name, said(o))}
}

// said is the most telling thing that is known of a failure.
func said(o grade.Outcome) string {
	if o.Detail.Crash != nil {
		return model.DescribeCrash(o.Detail.Crash)
	}
	words := strings.Join(strings.Fields(o.Detail.Stderr), " ")
	if o.Verdict == model.RE && words != "" {
		return o.Message + ": " + text.Clip(words, 300)
	}
	return o.Message
}

func (b *Bench) run(ctx context.Context, p part, c model.Case) (grade.Outcome, error) {
	return b.executors[p].Grade(ctx, b.jobs[p], c)
}

// Generate makes an input, in the form that a case holds it.
func (b *Bench) Generate(ctx context.Context, seed int64, size int) ([]byte, error) {
	o, err := b.run(ctx, generating, model.Case{Input: model.Bytes(nil), Args: []string{strconv.FormatInt(seed, 10), strconv.Itoa(size)}})
	switch {
	case err != nil:
		return nil, err
	case o.Verdict != model.AC:
		return nil, b.blame(generating, o)
	case len(bytes.TrimSpace(o.Output)) == 0:
		return nil, &Fault{message: fmt.Sprintf("the generator %s printed nothing", b.sources[generating].Name)}
	case b.problem.Signature == nil:
		return o.Output, nil
	}
	input, err := harness.ParseArgs(b.problem.Signature, o.Output)
	if err != nil {
		return nil, &Fault{message: fmt.Sprintf("the generator %s printed %q, but %v", b.sources[generating].Name, text.Clip(string(o.Output), 60), err)}
	}
	return input, nil
}

// AsText gives an input as a validator reads it.
func (r *Rig) AsText(input []byte) []byte {
	if r.problem.Signature == nil {
		return input
	}
	var list bytes.Buffer
	harness.WriteArgsJSON(&list, r.problem.Signature, harness.NewDecoder(bytes.NewReader(input))) // what is unfit is cut short, and refused
	return list.Bytes()
}

// icpcValid is how an ICPC package's validator accepts.
const icpcValid = 42

// Validate returns the validator's objection to an input, or "".
func (b *Bench) Validate(ctx context.Context, input []byte) (string, error) {
	if !b.Validates() {
		return "", nil
	}
	o, err := b.run(ctx, validating, model.Case{Input: model.Bytes(b.AsText(input))})
	switch {
	case err != nil || o.Verdict == model.AC || o.ExitCode == icpcValid:
		return "", err
	case o.ExitCode != 0 || o.Verdict == model.RE && strings.HasPrefix(o.Message, "SIGABRT"): // as by assert
		if o.Detail.Stderr == "" {
			o.Detail.Stderr = string(o.Output)
		}
		return fmt.Sprintf("the validator %s refuses it: %s", b.sources[validating].Name, said(o)), nil
	}
	return "", b.blame(validating, o)
}

// Judge runs the reference, and then the solution. If the reference fails, the
// solution is still run, without an answer, and the error is a Fault.
func (b *Bench) Judge(ctx context.Context, input []byte) (*model.Trial, error) {
	t := &model.Trial{Solution: b.sources[solving].Name, Case: model.Case{Name: "input", Input: model.Bytes(input)}}
	var fault error
	job := b.jobs[solving]
	switch {
	case b.problem.Interactor != nil || b.problem.Passes > 1:
		// What a solution prints alone means nothing here.
		t.Case.Answer = model.Bytes(nil)
	case b.jobs[answering] != nil:
		o, err := b.run(ctx, answering, t.Case)
		if err != nil {
			return nil, err
		}
		if o.Verdict != model.AC {
			fault = b.blame(answering, o)
			break
		}
		if o.Detail.Crash != nil {
			fault = &Fault{message: fmt.Sprintf("the reference %s crashed in a thread: %s", b.sources[answering].Name, said(o))}
			break
		}
		t.Case.Answer, t.Answer, t.Reference = model.Bytes(o.Output), b.shown(o.Output), b.sources[answering].Name
	}
	if t.Compared = t.Case.Answer != nil; !t.Compared && job.Checker != nil {
		job = &grade.Job{Problem: job.Problem, Language: job.Language, Limits: job.Limits, Program: job.Program, KeepsOutput: true}
	}
	o, err := b.executors[solving].Grade(ctx, job, t.Case)
	if err != nil {
		return nil, err
	}
	if t.Result, t.Output = o.CaseResult, b.shown(o.Output); o.Verdict != model.AC && t.Compared && b.control != nil {
		own, err := b.executors[answering].Grade(ctx, b.control, t.Case)
		if err != nil {
			return nil, err
		}
		if own.Verdict != model.AC {
			fault = b.blameControl(own)
		}
	}
	if !t.Compared && o.Verdict == model.AC {
		t.Case.Answer = model.Bytes(o.Output)
	}
	return t, fault
}

func (r *Rig) shown(output []byte) string {
	if sig := r.problem.Signature; sig != nil && output != nil {
		return harness.Format(sig.Returns, harness.NewDecoder(bytes.NewReader(output)))
	}
	return text.Valid(string(output))
}

// Try is Validate and Judge for an input of the user's, which is run whatever
// the problem's own programs make of it.
func (b *Bench) Try(ctx context.Context, input []byte) (*model.Trial, error) {
	objection, err := b.Validate(ctx, input)
	if err != nil {
		return nil, err
	}
	t, err := b.Judge(ctx, input)
	if t == nil {
		return nil, err
	}
	if t.Invalid = objection; err != nil {
		t.Fault = err.Error()
	}
	return t, nil
}
