package build

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/language"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/store"
	"github.com/gavel/gavel/judge/internal/text"
)

// Version returns the first line of the version message of a language's first tool, or else the tool's path.
func (b *Builder) Version(ctx context.Context, slot *sandbox.Slot, l *model.Language) string {
	t, err := b.toolchain(ctx, slot, l)
	if err != nil || len(programs(l)) == 0 {
		return l.Name
	}
	tool := t.tools[programs(l)[0]]
	key := store.NewKey("version", tool.identity)
	if note, ok := b.Store.Get(store.Notes, key); ok {
		return string(note)
	}
	known, _ := language.ToolAt(tool.path)
	usage, log, err := slot.Run(ctx, &sandbox.Spec{
		Argv: []string{tool.path, cmp.Or(known.VersionArg, "--version")}, Env: known.VersionEnv,
		Read: t.view.read, List: t.view.list, Trust: sandbox.Compiler, Limits: compileLimits(10 * time.Second),
	})
	version, _, _ := strings.Cut(strings.TrimSpace(log), "\n")
	if err != nil || !usage.Succeeded() || version == "" {
		version = tool.path
	}
	version = text.Valid(text.Clip(version, 100))
	if err == nil && t.Unchanged() && slot.Interference().Severity == sandbox.Undisturbed {
		b.Store.Put(store.Notes, key, []byte(version))
	}
	return version
}
