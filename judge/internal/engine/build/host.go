package build

import (
	"context"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/memo"
	"github.com/gavel/gavel/judge/internal/model"
)

// A Host builds programs on this machine, and remembers the toolchains that it has found. It is safe for concurrent
// use, and serves any number of projects.
type Host struct {
	Store    *store.Store
	Work     *sandbox.Workspace
	Features sandbox.Features
	Machine  result.Machine
	// ColdStart keeps programs from being forked from a started interpreter, and from being built by a started compiler.
	ColdStart bool
	// OthersCode says that the programs may not be the user's own.
	OthersCode bool
	// Hidden lists absolute paths that no program may read, beside those of its project.
	Hidden []string

	tools      memo.Map[toolKey, *tool]
	toolchains memo.Map[store.Key, *toolchain]
	shared     language.Shared
}

// A toolKey includes the project's folder, since a version manager picks a tool's version by the working folder.
type toolKey struct{ name, project string }

// A Builder builds the programs of one project. Without a Host, it can only list their files and look for tools.
type Builder struct {
	*Host
	Project *model.Project
}

// EndRun notes that a run is over, and reports whether Precompile has anything to do.
func (h *Host) EndRun() (isPrecompileDue bool) { return h.shared.EndRun() }

// Precompile builds the shared files, such as precompiled headers, that earlier builds asked for. It calls announce
// first, since that takes seconds.
func (h *Host) Precompile(ctx context.Context, slot *sandbox.Slot, announce func()) {
	h.shared.RunDeferred(ctx, slot, h.Store, announce)
}

// Hello is a trivial problem, with a solution in each of the languages that has a hello program.
func Hello(project *model.Project, languages ...*model.Language) *model.Problem {
	problem := &model.Problem{
		Project: project, Name: "hello", Limits: model.DefaultLimits, Checker: result.Checker{Compare: result.Tokens},
		Cases: []model.Case{{Name: "hello", Input: model.Bytes(nil), Answer: model.Bytes("hello")}},
	}
	for _, language := range languages {
		if language.Hello == "" {
			continue
		}
		solution := model.ExpectedToPass(model.SourceOfText("hello", language, language.Hello))
		solution.Name = language.Name
		solution.Optional = true
		problem.Solutions = append(problem.Solutions, solution)
	}
	return problem
}
