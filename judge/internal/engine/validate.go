package engine

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/gavel/gavel/judge/result"

	"golang.org/x/sync/errgroup"

	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
)

// validate fails if the validator refuses an input. The cache keeps the digests of those that it has accepted.
func (e *Engine) validate(ctx context.Context, p *model.Problem) error {
	if p.Validator == nil || p.InputsAreValid || len(p.Unresolved) > 0 {
		return nil
	}
	job, err := buildTool(ctx, e.pool, p, "validator", build.Request{Problem: p.ForTools(), Limits: p.Limits.ForJury(), Source: p.Validator})
	defer job.Release()
	if err != nil {
		return err
	}
	key := store.NewKey("valid inputs", job.Identity(), p.Kind)
	seen := map[model.Digest]bool{}
	frames, whole := e.host.Store.Frames(store.Notes, key)
	if !whole {
		e.host.Store.Remove(store.Notes, key)
	}
	for digest := range slices.Chunk(slices.Concat(frames...), sha256.Size) {
		seen[model.Digest(digest)] = true
	}
	var group errgroup.Group
	group.SetLimit(e.local.Size())
	faults := make([]error, len(p.Cases))
	accepted := make([][]byte, len(p.Cases))
	for i, c := range p.Cases {
		digest, err := c.Input.Digest()
		// Judging a case that cannot be read reports that.
		if err != nil || seen[digest] {
			continue
		}
		seen[digest] = true
		group.Go(func() error {
			if faults[i] = e.validateOne(ctx, p, job, c); faults[i] == nil {
				accepted[i] = digest[:]
			}
			return nil
		})
	}
	group.Wait()
	if digests := slices.Concat(accepted...); len(digests) > 0 && job.Changed() == "" {
		e.host.Store.Append(store.Notes, key, digests)
	}
	const mostShown = 10
	faults = slices.DeleteFunc(faults, func(err error) bool { return err == nil })
	if len(faults) > mostShown {
		faults = append(faults[:mostShown], fmt.Errorf("%s: and %d more", p.Name, len(faults)-mostShown))
	}
	return errors.Join(faults...)
}

func (e *Engine) validateOne(ctx context.Context, p *model.Problem, job *grade.Job, c model.Case) error {
	task, err := validatorCase(p, c.Input)
	if err != nil {
		return err
	}
	outcome, err := e.Grade(ctx, job, task)
	if err != nil {
		return err
	}
	objection, err := Objection(p, outcome)
	if objection != "" {
		err = fmt.Errorf("%s; mend the input, or the validator", objection)
	}
	if err != nil {
		return fmt.Errorf("%s, case %s: %w", p.Name, c.Name, err)
	}
	return nil
}

// validatorCase is the run of a problem's validator on an input.
func validatorCase(p *model.Problem, input model.Blob) (model.Case, error) {
	if p.Kind.Name != model.ClassKind {
		return model.Case{Input: input}, nil
	}
	encoded, err := model.Content(input)
	return model.Case{Input: model.Bytes(InputAsText(p, encoded))}, err
}

// InputAsText gives an input as a validator reads it. What is unfit is cut short, and so refused.
func InputAsText(p *model.Problem, input []byte) []byte {
	var written bytes.Buffer
	kind.GradingOf(p.Kind).WriteInput(&written, bytes.NewReader(input))
	return written.Bytes()
}

// Objection is the reason for which a run of a problem's validator refused its input, or "".
// An error means that the validator itself failed.
func Objection(p *model.Problem, o grade.Outcome) (string, error) {
	const icpcValid = 42
	failedAssertion := o.Signal == "SIGABRT"
	switch {
	case o.Verdict == result.AC || o.ExitCode == icpcValid:
		return "", nil
	case o.ExitCode == 0 && !failedAssertion:
		return "", fmt.Errorf("the validator %s got %s: %s", p.Validator.Name, o.Verdict, o.DescribeFailure())
	}
	o.Detail.Stderr = cmp.Or(o.Detail.Stderr, string(o.Answer))
	return fmt.Sprintf("the validator %s refuses it: %s", p.Validator.Name, o.DescribeFailure()), nil
}
