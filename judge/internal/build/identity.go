package build

import (
	"context"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/store"
)

// ToolchainKey identifies a language's tools and the granted files as they are now. After an edit to one of them the
// key stays different, even if the edit is undone.
func (b *Builder) ToolchainKey(ctx context.Context, slot *sandbox.Slot, language *model.Language) (store.Key, error) {
	t, err := b.toolchain(ctx, slot, language)
	if err != nil {
		return store.Key{}, err
	}
	return store.NewKey(t.key, t.files), nil
}
