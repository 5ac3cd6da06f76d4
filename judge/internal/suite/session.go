package suite

import (
	"context"
	"os"
	"path/filepath"

	"github.com/gavel/gavel/judge/internal/build"
	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/machine"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/schedule"
	"github.com/gavel/gavel/judge/internal/store"
)

// A session is what the programs of one command share: a cache, a workspace and a builder.
type session struct {
	cache      *store.Store
	protection model.Protection
	builder    *build.Builder
	crowd      schedule.Crowd
	slots      []*sandbox.Slot
	variants   map[*model.Language]*model.Language
}

func (s *Suite) openSession(o *Options, cache *store.Store) (*session, error) {
	features, protection, err := o.protection()
	if err != nil {
		return nil, err
	}
	return &session{cache: cache, protection: protection, variants: map[*model.Language]*model.Language{}, builder: &build.Builder{
		Store: cache, Work: sandbox.NewWorkspace(workspaceParents(cache)...), Features: features, Machine: machine.Describe(),
		Project: s.Dir, Grants: s.Grants, Solutions: s.solutions(), Queued: map[*model.Language]int{},
	}}, nil
}

// slot costs nothing until it is used.
func (n *session) slot() *sandbox.Slot {
	n.slots = append(n.slots, sandbox.NewSlot(n.builder.Features, n.builder.Work))
	return n.slots[len(n.slots)-1]
}

func (n *session) executor() schedule.Executor {
	return schedule.Local{Builder: n.builder, Slots: grade.Slots{Solution: n.slot(), Jury: n.slot()}, Crowd: &n.crowd}
}

// sanitized gives all the solutions of a language one variant of it, or nil.
func (n *session) sanitized(language *model.Language) *model.Language {
	if n.variants[language] == nil {
		n.variants[language] = build.Sanitized(language)
	}
	return n.variants[language]
}

func (n *session) precompile(ctx context.Context, o *Options) {
	n.builder.Precompile(ctx, n.slot(), func() { o.OnEvent(model.Event{Kind: model.Precompiling}) })
}

func (n *session) close() {
	for _, slot := range n.slots {
		slot.Close()
	}
	n.builder.Work.Close()
	n.cache.Close()
}

// workspaceParents has fallbacks for a TMPDIR that is unwritable, noexec or oddly named.
func workspaceParents(cache *store.Store) []string {
	if cache.Dir() == "" {
		return []string{os.TempDir(), "/tmp"}
	}
	return []string{os.TempDir(), filepath.Join(cache.Dir(), "work"), "/tmp"}
}
