package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/gavel/gavel/judge/result"

	"golang.org/x/sync/errgroup"

	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/engine/schedule"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// mostGenerated bounds a problem's generated inputs, which are held in memory so that clearing the cache cannot disturb a run.
const mostGenerated = model.GB

// Generate gives their content to the generated inputs and answers among some cases. It takes what it can from the
// cache, and runs the generator and the reference on this machine for the rest. Run and Judge call it.
func (e *Engine) Generate(ctx context.Context, p *model.Problem, cases ...model.Case) error {
	inputs := tool{
		role: "generator", request: build.Request{Problem: p.ForGenerator(), Source: p.Generator},
		blob: func(c model.Case) model.Blob { return c.Input },
		task: func(c model.Case) model.Case {
			input := c.Input.(*model.Generated)
			return p.GeneratorCase(input.Seed, input.Size)
		},
		read: GeneratedInput,
	}
	answers := tool{
		role: "reference", request: build.Request{Problem: p.ForReference(), Source: p.Reference},
		blob: func(c model.Case) model.Blob { return c.Answer },
		task: func(c model.Case) model.Case { return model.Case{Input: c.Input} },
		read: ReferenceAnswer,
	}
	if err := e.fill(ctx, p, inputs, cases); err != nil {
		return err
	}
	return e.fill(ctx, p, answers, cases)
}

// A tool is a program that makes one part of a case.
type tool struct {
	role    string
	request build.Request
	blob    func(model.Case) model.Blob // the part that it makes
	task    func(model.Case) model.Case // the run that makes it
	read    func(*model.Problem, grade.Outcome) ([]byte, error)
}

func (e *Engine) fill(ctx context.Context, p *model.Problem, t tool, all []model.Case) error {
	var lacking []model.Case
	for _, c := range all {
		if part, isGenerated := t.blob(c).(*model.Generated); isGenerated && !part.IsSet() {
			lacking = append(lacking, c)
		}
	}
	if len(lacking) == 0 {
		return nil
	}
	job, err := buildTool(ctx, e.local, p, t.role, t.request)
	defer job.Release()
	if err != nil {
		return err
	}
	var size atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(e.local.Size())
	for _, c := range lacking {
		group.Go(func() error {
			content, err := e.makeOne(ctx, p, t, job, t.task(c))
			if err != nil {
				if input, isSeeded := c.Input.(*model.Generated); isSeeded {
					return fmt.Errorf("%s, seed %d: %w", p.Name, input.Seed, err)
				}
				return fmt.Errorf("%s, case %s: %w", p.Name, c.Name, err)
			}
			if size.Add(int64(len(content))) > mostGenerated {
				return fmt.Errorf("the generated cases of %s take more than %s; use fewer seeds, or write the cases to a folder and list that",
					p.Name, model.FormatSize(mostGenerated))
			}
			t.blob(c).(*model.Generated).Set(content)
			return nil
		})
	}
	return group.Wait()
}

// buildTool builds one of a problem's own programs. The caller must release the job, even with an error.
func buildTool(ctx context.Context, pool schedule.Pool, p *model.Problem, role string, request build.Request) (*grade.Job, error) {
	request.Limits = p.Limits.ForJury()
	job, err := buildOn(ctx, pool, request)
	job.KeepsOutput = true
	if err == nil && job.Program.Failure != "" {
		err = errors.New(strings.TrimSpace(job.Program.Failure + "\n" + job.Program.Output))
	}
	if err != nil {
		return job, fmt.Errorf("the %s %s of %s cannot be built: %w", role, request.Source.Name, p.Name, err)
	}
	return job, nil
}

func (e *Engine) makeOne(ctx context.Context, p *model.Problem, t tool, job *grade.Job, task model.Case) ([]byte, error) {
	input, err := task.Input.Digest()
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	// The key has no hash of the judge, so that a generator which is not reproducible keeps its inputs over an upgrade.
	key := store.NewKey(job.Identity(), p.Kind, input, task.Args)
	if content, found := e.host.Store.Get(store.Inputs, key); found {
		return content, nil
	}
	outcome, err := gradeOn(ctx, e.local, job, task)
	if err != nil {
		return nil, err
	}
	content, err := t.read(p, outcome)
	if err == nil && job.Changed() == "" {
		e.host.Store.Put(store.Inputs, key, content)
	}
	return content, err
}

// ReferenceAnswer is what a run of a problem's reference gave, in the form that a case holds it.
func ReferenceAnswer(p *model.Problem, o grade.Outcome) ([]byte, error) {
	switch {
	case o.Verdict != result.AC:
		return nil, fmt.Errorf("the reference %s got %s: %s", p.Reference.Name, o.Verdict, o.DescribeFailure())
	case o.Detail.Crash != nil:
		return nil, fmt.Errorf("the reference %s crashed in a thread: %s", p.Reference.Name, o.DescribeFailure())
	}
	return o.Answer, nil
}

// GeneratedInput is what a run of a problem's generator made, in the form that a case holds it.
func GeneratedInput(p *model.Problem, o grade.Outcome) ([]byte, error) {
	name := p.Generator.Name
	switch {
	case o.Verdict != result.AC:
		return nil, fmt.Errorf("the generator %s got %s: %s", name, o.Verdict, o.DescribeFailure())
	case len(bytes.TrimSpace(o.Answer)) == 0:
		return nil, fmt.Errorf("the generator %s printed nothing", name)
	}
	input, err := kind.CasesOf(p.Kind).ParseInput(o.Answer)
	if err != nil {
		return nil, fmt.Errorf("the generator %s printed %q, but %v", name, text.Clip(string(o.Answer), 60), err)
	}
	return input, nil
}
