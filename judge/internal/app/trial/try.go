package trial

import (
	"context"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// An Input is a text of the user's to run a solution on, and the way to tell of the outcome.
type Input struct {
	Name string // for messages
	Text []byte
	// Answer takes the reference's place, if it has an AnswerName.
	AnswerName string
	Answer     []byte
	TimeFactor float64
	// OnBuilt, unless nil, is called when the solution has compiled.
	OnBuilt func()
	// Show gets the trial before a crash is looked into. OnEvent gets the later events.
	Show    func(*model.Trial)
	OnEvent func(result.Event)
}

// Try runs a problem's first solution on an input, whatever the problem's own programs make of that.
func Try(ctx context.Context, e *engine.Engine, problem model.Problem, input Input) (*model.Trial, error) {
	content, err := text.Decode(input.Text)
	if err == nil {
		content, err = kind.CasesOf(problem.Kind).ParseInput(content)
	}
	if err != nil {
		return nil, model.Faultf(input.Name, 0, "%v", err)
	}
	var answer model.Bytes
	if input.AnswerName != "" {
		answer, err = parseAnswer(kind.CasesOf(problem.Kind), input.Answer)
		if err != nil {
			return nil, model.Faultf(input.AnswerName, 0, "%v", err)
		}
		problem.Reference = nil
	}
	problem.Generator = nil
	r, err := Build(ctx, e, &problem, input.TimeFactor)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	t := r.CompileError()
	if t == nil {
		if input.OnBuilt != nil {
			input.OnBuilt()
		}
		if t, err = r.validateAndJudge(ctx, content, answer); err != nil {
			return nil, err
		}
	}
	input.Show(t)
	r.Finish(ctx, t, nil, input.OnEvent)
	return t, nil
}

// parseAnswer gives a typed answer in the form that a case holds it. An empty answer is not nil.
func parseAnswer(k kind.Cases, typed []byte) (model.Bytes, error) {
	decoded, err := text.Decode(typed)
	if err != nil {
		return nil, err
	}
	blob, err := k.ReadAnswer(string(decoded))
	if err != nil {
		return nil, err
	}
	return model.Content(blob)
}

func (r *Runner) validateAndJudge(ctx context.Context, input []byte, answer model.Bytes) (*model.Trial, error) {
	objection, err := r.Validate(ctx, input)
	if err != nil {
		return nil, err
	}
	t, err := r.judge(ctx, input, answer)
	if t == nil {
		return nil, err
	}
	t.Invalid = objection
	if err != nil {
		t.Fault = err.Error()
	}
	return t, nil
}
