package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"io/fs"

	"github.com/gavel/gavel/judge/internal/engine/store"

	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/engine/schedule"
	"github.com/gavel/gavel/judge/internal/model"
)

// Build builds a source, and its problem's checker and interactor, for a caller that
// makes its cases one at a time. The caller must release the job, even with an error.
func (e *Engine) Build(ctx context.Context, request build.Request) (*grade.Job, error) {
	return buildOn(ctx, e.pool, request)
}

func buildOn(ctx context.Context, pool schedule.Pool, request build.Request) (*grade.Job, error) {
	executor, err := pool.Acquire(ctx)
	if err != nil {
		return &grade.Job{}, err
	}
	defer executor.Release()
	return schedule.BuildJob(ctx, executor, request)
}

// Grade judges one case of a job. An error is the judge's own failure.
func (e *Engine) Grade(ctx context.Context, job *grade.Job, c model.Case) (grade.Outcome, error) {
	return gradeOn(ctx, e.pool, job, c)
}

func gradeOn(ctx context.Context, pool schedule.Pool, job *grade.Job, c model.Case) (grade.Outcome, error) {
	executor, err := pool.Acquire(ctx)
	if err != nil {
		return grade.Outcome{}, err
	}
	defer executor.Release()
	return executor.Grade(ctx, job, c)
}

// Version is what a language's compiler calls itself on this machine.
func (e *Engine) Version(ctx context.Context, project *model.Project, language *model.Language) (version string) {
	builder := build.Builder{Host: e.host, Project: project}
	e.onLocalSlot(ctx, func(slot *sandbox.Slot) { version = builder.Version(ctx, slot, language) })
	return version
}

// DebugScript is the path of a shell script that runs a source on an input under a debugger.
func (e *Engine) DebugScript(ctx context.Context, request build.Request, input model.Blob, stop build.Stop) (script string, err error) {
	builder := build.Builder{Host: e.host, Project: request.Problem.Project}
	e.onLocalSlot(ctx, func(slot *sandbox.Slot) { script, err = builder.DebugScript(ctx, slot, request, input, stop) })
	return script, cmp.Or(err, ctx.Err())
}

// These keys let a caller keep whole results without building anything. With a source's text and the
// Options, LanguageKey and ProblemKey cover all that can change what Judge returns.

// LanguageKey identifies the judge, the machine, the sandbox, the grants and a language as it is installed now.
func (e *Engine) LanguageKey(ctx context.Context, project *model.Project, language *model.Language) (store.Key, error) {
	toolchain, err := e.site.ToolchainKey(ctx, project, language)
	return store.NewKey(e.world, e.config.Sandbox, project.Grants, *language, toolchain), err
}

// ProblemKey identifies a problem's terms, its cases, its own programs, and the grader that a solution is given.
func (e *Engine) ProblemKey(ctx context.Context, problem *model.Problem, grader []model.File) (store.Key, error) {
	if err := e.prepare(ctx, nil, problem); err != nil {
		return store.Key{}, err
	}
	info, err := json.Marshal(Describe(problem))
	if err != nil {
		return store.Key{}, err
	}
	parts := []any{info, problem.Kind, problem.Limits}
	for _, c := range problem.Cases {
		hash, err := schedule.CaseHash(c)
		if err != nil {
			return store.Key{}, err
		}
		parts = append(parts, hash[:], c.Args)
	}
	files := append([]model.File{}, grader...)
	builder := build.Builder{Project: problem.Project}
	for _, source := range problem.JurySources() {
		language, err := e.LanguageKey(ctx, problem.Project, source.Language)
		if err != nil {
			return store.Key{}, err
		}
		parts = append(parts, language, source.Entry)
		source := builder.WithLibraries(&source)
		names, _, err := builder.Files(source)
		if err != nil {
			return store.Key{}, err
		}
		for _, name := range names {
			files = append(files, model.File{FS: source.FS, Path: name})
		}
	}
	for _, file := range files {
		content, err := fs.ReadFile(file.FS, file.Path)
		if err != nil {
			return store.Key{}, err
		}
		parts = append(parts, file.Path, content)
	}
	return store.NewKey(parts...), nil
}
