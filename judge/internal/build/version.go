package build

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/store"
	"github.com/gavel/gavel/judge/internal/text"
)

// Version is what a language's first tool calls itself, or else its path.
func (b *Builder) Version(ctx context.Context, slot *sandbox.Slot, language *model.Language) string {
	t, err := b.toolchain(ctx, slot, language)
	if err != nil || len(programs(language)) == 0 {
		return language.Name
	}
	tool := t.tools[programs(language)[0]]
	key := store.NewKey("version", tool.identity)
	if note, ok := b.Store.Get(store.Notes, key); ok {
		return string(note)
	}
	flag := map[string]string{"go": "version", "javac": "-version"}[filepath.Base(tool.path)]
	usage, log, err := slot.Run(ctx, &sandbox.Spec{
		Argv: []string{tool.path, cmp.Or(flag, "--version")}, Env: []string{"GOTOOLCHAIN=local"}, Read: t.read, Trust: sandbox.Compiler, Limits: compileLimits(10 * time.Second),
	})
	version, _, _ := strings.Cut(strings.TrimSpace(log), "\n")
	if err != nil || !usage.Succeeded() || version == "" {
		version = tool.path
	}
	version = text.Valid(text.Clip(version, 100))
	if err == nil && t.unchanged() && slot.Interference().Severity == sandbox.Undisturbed {
		b.Store.Put(store.Notes, key, []byte(version))
	}
	return version
}
