package engine

import (
	"context"
	"encoding/json"
	"io/fs"

	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/schedule"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
)

// These keys let a caller keep whole results without building anything. With a source's text and the
// Options, LanguageKey and ProblemKey cover all that can change what Judge returns.

// LanguageKey identifies the judge, the machine, the sandbox, the grants and a language as it is installed now.
func (e *Engine) LanguageKey(ctx context.Context, project *model.Project, language *model.Language) (store.Key, error) {
	toolchain, err := e.site.ToolchainKey(ctx, project, language)
	return store.NewKey(e.world, e.config.Sandbox, project.Grants, *language, toolchain), err
}

// ProblemKey identifies a problem's terms, its cases, its own programs, and the grader that a solution is given.
func (e *Engine) ProblemKey(ctx context.Context, problem *model.Problem, grader []model.File) (store.Key, error) {
	if err := e.prepare(ctx, problem); err != nil {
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
