package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/gavel/gavel/judge/internal/build"
	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/kind"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/schedule"
	"github.com/gavel/gavel/judge/internal/store"
	"github.com/gavel/gavel/judge/internal/text"
)

// mostGenerated bounds a problem's generated inputs, which are held in memory so that clearing the cache cannot disturb a run.
const mostGenerated = model.GB

// Generate gives their content to those of some cases that come from a problem's generator. It takes what it can from the
// cache, and runs the generator on this machine for the rest. Run and Judge call it.
func (e *Engine) Generate(ctx context.Context, p *model.Problem, cases ...model.Case) error {
	var lacking []*model.Generated
	for _, c := range cases {
		if input, isGenerated := c.Input.(*model.Generated); isGenerated && !input.IsSet() {
			lacking = append(lacking, input)
		}
	}
	if len(lacking) == 0 {
		return nil
	}
	job, err := e.buildGenerator(ctx, p)
	defer job.Release()
	if err != nil {
		return fmt.Errorf("the generator %s of %s cannot be built: %w", p.Generator.Name, p.Name, err)
	}
	var size atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(e.local.Size())
	for _, input := range lacking {
		group.Go(func() error {
			content, err := e.generateOne(ctx, p, job, input)
			if err != nil {
				return fmt.Errorf("%s, seed %d: %w", p.Name, input.Seed, err)
			}
			if size.Add(int64(len(content))) > mostGenerated {
				return fmt.Errorf("the generated inputs of %s take more than %s; use fewer seeds, or write the inputs to a folder and list that",
					p.Name, model.FormatSize(mostGenerated))
			}
			input.Set(content)
			return nil
		})
	}
	return group.Wait()
}

// buildGenerator returns a job that the caller must release, even with an error.
func (e *Engine) buildGenerator(ctx context.Context, p *model.Problem) (*grade.Job, error) {
	executor, err := e.local.Acquire(ctx)
	if err != nil {
		return &grade.Job{}, err
	}
	defer executor.Release()
	job, err := schedule.BuildJob(ctx, executor, build.Request{Problem: p.ForGenerator(), Limits: p.Limits.ForJury(), Source: p.Generator})
	job.KeepsOutput = true
	if err == nil && job.Program.Failure != "" {
		err = errors.New(strings.TrimSpace(job.Program.Failure + "\n" + job.Program.Output))
	}
	return job, err
}

func (e *Engine) generateOne(ctx context.Context, p *model.Problem, job *grade.Job, input *model.Generated) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// The key has no hash of the judge, so that a generator which is not reproducible keeps its inputs over an upgrade.
	key := store.NewKey(job.Identity(), p.Kind, input.Seed, input.Size)
	if content, found := e.host.Store.Get(store.Inputs, key); found {
		return content, nil
	}
	executor, err := e.local.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer executor.Release()
	outcome, err := executor.Grade(ctx, job, p.GeneratorCase(input.Seed, input.Size))
	if err != nil {
		return nil, err
	}
	content, err := GeneratedInput(p, outcome)
	if err == nil && job.Program.Changed() == "" {
		e.host.Store.Put(store.Inputs, key, content)
	}
	return content, err
}

// GeneratedInput is what a run of a problem's generator made, in the form that a case holds it.
func GeneratedInput(p *model.Problem, o grade.Outcome) ([]byte, error) {
	name := p.Generator.Name
	switch {
	case o.Verdict != model.AC:
		return nil, fmt.Errorf("the generator %s got %s: %s", name, o.Verdict, o.DescribeFailure())
	case len(bytes.TrimSpace(o.Answer)) == 0:
		return nil, fmt.Errorf("the generator %s printed nothing", name)
	}
	input, err := kind.Of(p.Kind).ParseInput(o.Answer)
	if err != nil {
		return nil, fmt.Errorf("the generator %s printed %q, but %v", name, text.Clip(string(o.Answer), 60), err)
	}
	return input, nil
}
