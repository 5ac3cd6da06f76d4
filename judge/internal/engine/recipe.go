package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/engine/schedule"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
	"github.com/gavel/gavel/judge/result"
)

// A recipe is how one input or answer is generated. The cache keeps the content by its digest, and a note of that digest.
type recipe struct {
	engine   *Engine
	problem  *model.Problem
	part     *model.Generated
	caseName string
	input    model.Blob // of the case
	noteKey  store.Key
}

func (r *recipe) isInput() bool { return r.part.Generator != nil }

func (r *recipe) source() *model.Source { return cmp.Or(r.part.Generator, r.problem.Reference) }

func (r *recipe) task() model.Case {
	if r.isInput() {
		return r.part.Run
	}
	return model.Case{Input: r.input}
}

// recall sets the content if the note under a key knows its digest.
func (r *recipe) recall(noteKey store.Key) bool {
	r.noteKey = noteKey
	digest, _ := r.engine.host.Store.Get(store.Notes, noteKey)
	isKnown := len(digest) == len(model.Digest{})
	if isKnown {
		r.part.Set(&keptContent{recipe: r, digest: model.Digest(digest)})
	}
	return isKnown
}

func (r *recipe) note(job *grade.Job, digest model.Digest) {
	if job.Changed() == "" {
		r.engine.host.Store.Put(store.Notes, r.noteKey, digest[:])
	}
}

func (r *recipe) build(ctx context.Context, pool schedule.Pool) (*grade.Job, error) {
	p := r.problem
	limits := p.Limits.ForJury()
	limits.Output = max(p.Limits.Output, model.GB)
	if !r.isInput() {
		return buildTool(ctx, pool, p, "reference", build.Request{Problem: p.ForReference(), Limits: limits, Source: p.Reference})
	}
	tools := p.ForTools()
	tools.Files = r.part.Files
	return buildTool(ctx, pool, p, "generator", build.Request{Problem: tools, Limits: limits, Source: r.part.Generator})
}

func (r *recipe) fault(err error) error {
	return fmt.Errorf("%s, case %s: %w", r.problem.Name, r.caseName, err)
}

// run puts the content in the cache.
func (r *recipe) run(ctx context.Context, pool schedule.Pool, job *grade.Job) (model.Digest, error) {
	cache := r.engine.caseStore()
	path, err := cache.NewContent()
	if err != nil {
		return model.Digest{}, r.fault(err)
	}
	defer os.Remove(path)
	if err := r.write(ctx, pool, job, path); err != nil {
		return model.Digest{}, r.fault(err)
	}
	digest, err := cache.AddContent(path)
	published := cmp.Or(r.part.Published, model.Digest(digest))
	if err == nil && published != model.Digest(digest) {
		err = fmt.Errorf("what %s makes does not have the published hash; restore the problem's files, or try another compiler", r.source().Name)
	}
	if err != nil {
		return model.Digest{}, r.fault(err)
	}
	return model.Digest(digest), nil
}

// write streams a stdin problem's content to a file. That of any other kind is converted first, in memory.
func (r *recipe) write(ctx context.Context, pool schedule.Pool, job *grade.Job, path string) error {
	task := r.task()
	isStreamed := r.problem.Kind.Name == model.StdioKind
	if isStreamed {
		task.OutputFile = path
	}
	outcome, err := gradeOn(ctx, pool, job, task)
	if err == nil && isStreamed {
		outcome.Answer, err = headOf(path)
	}
	if err != nil {
		return err
	}
	var content []byte
	if r.isInput() {
		content, err = GeneratedInput(r.problem, r.part.Generator, outcome)
	} else {
		content, err = ReferenceAnswer(r.problem, outcome)
	}
	if err != nil || isStreamed {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}

func headOf(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, model.MB))
}

// runAgain fails unless the content comes out as it did before.
func (r *recipe) runAgain(ctx context.Context, pool schedule.Pool, job *grade.Job, before model.Digest) error {
	digest, err := r.run(ctx, pool, job)
	if err != nil || digest == before {
		return err
	}
	r.engine.host.Store.Remove(store.Notes, r.noteKey)
	if r.isInput() {
		return r.fault(fmt.Errorf("the generator %s gives other bytes for the same arguments; seed it from those alone", r.source().Name))
	}
	return r.fault(fmt.Errorf("the reference %s gives another answer than before; run again, and make it repeat itself", r.source().Name))
}

// keptContent is what a recipe has made, in this run or an earlier one. A run that reuses every result never reads it.
type keptContent struct {
	*recipe
	digest model.Digest

	mu        sync.Mutex
	isChecked bool
}

// Digest implements model.Blob.
func (k *keptContent) Digest() (model.Digest, error) { return k.digest, nil }

// Open implements model.Blob.
func (k *keptContent) Open() (io.ReadCloser, error) { return k.open(context.Background()) }

// Fetch implements model.Remade.
func (k *keptContent) Fetch(ctx context.Context) error {
	content, err := k.open(ctx)
	if err != nil {
		return err
	}
	return content.Close()
}

func (k *keptContent) open(ctx context.Context) (io.ReadCloser, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	cache, digest := k.engine.caseStore(), store.Key(k.digest)
	k.isChecked = k.isChecked || cache.HasContent(digest)
	if k.isChecked {
		if f := cache.OpenContent(digest); f != nil {
			return f, nil
		}
	}
	job, err := k.build(ctx, k.engine.spare)
	defer job.Release()
	if err == nil {
		err = k.runAgain(ctx, k.engine.spare, job, k.digest)
	}
	if err != nil {
		return nil, err
	}
	k.isChecked = true
	if f := cache.OpenContent(digest); f != nil {
		return f, nil
	}
	return nil, k.fault(errors.New("it was removed from the cache as soon as it was made; run again"))
}

// buildTool builds one of a problem's own programs. The caller must release the job, even with an error.
func buildTool(ctx context.Context, pool schedule.Pool, p *model.Problem, role string, request build.Request) (*grade.Job, error) {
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

// GeneratedInput is what a run of one of a problem's generators made, in the form that a case holds it.
func GeneratedInput(p *model.Problem, generator *model.Source, o grade.Outcome) ([]byte, error) {
	name := generator.Name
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
