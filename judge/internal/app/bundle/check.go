package bundle

import (
	"context"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// CompileAlone builds the bundle where none of the user's headers can be found. failure is "" if that works.
func (b *Bundle) CompileAlone(
	ctx context.Context, e *engine.Engine, l *model.Language, terms model.Project, limits model.Limits,
) (failure string, err error) {
	terms.Include = nil
	terms.UsesSearchVariables = false
	terms.Grants.Env = slices.DeleteFunc(slices.Clone(terms.Grants.Env), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(language.SearchVariables(), name)
	})
	source := model.SourceOfText("bundle", l, string(b.Text))
	problem := &model.Problem{Project: &terms, Name: "bundle", Limits: limits}
	job, err := e.Build(ctx, build.Request{Problem: problem, Limits: limits, Source: &source})
	defer job.Release()
	if err != nil || job.Program.Failure == "" {
		return "", err
	}
	if job.Program.Reason != result.DoesNotCompile {
		return job.Program.Failure, nil
	}
	return text.Clip(b.Relocate(job.Program.Output, source.Name), 4000), nil
}
