package build

import (
	"context"

	"github.com/gavel/gavel/judge/internal/language"
	"github.com/gavel/gavel/judge/internal/memo"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/store"
)

// A Host is the machine that builds, and what has been found out about its
// toolchains. It is safe for concurrent use, and serves any number of projects.
type Host struct {
	Store    *store.Store
	Work     *sandbox.Workspace
	Features sandbox.Features
	Machine  model.Machine
	// ColdStart keeps programs from being forked from a started interpreter.
	ColdStart bool

	tools      memo.Map[toolKey, *tool]
	toolchains memo.Map[store.Key, *toolchain]
	shared     language.Shared
}

// A toolKey has the project's folder, since a version manager chooses by it.
type toolKey struct{ name, project string }

// A Builder builds the programs of one project. Without a Host, it can only list their files and look for tools.
type Builder struct {
	*Host
	Project *model.Project
}

// PrecompileIsDue reports whether Precompile has anything to do.
func (h *Host) PrecompileIsDue() bool { return h.shared.HasDeferred() }

// Precompile makes the files that the builds so far have shown to be worth it.
// It calls announce first, since that takes seconds.
func (h *Host) Precompile(ctx context.Context, slot *sandbox.Slot, announce func()) {
	h.shared.RunDeferred(ctx, slot, h.Store, announce)
}
