package build

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/store"
)

// Only GCC's library has bits/stdc++.h. Ours lies in a folder that is searched
// last, so a compiler that has its own never sees it.
const fallbackDir = "gavel_include"

//go:embed stdcxx.h.in
var fallbackHeader []byte

func takesFallbackHeader(l *model.Language) bool { return l.Syntax == model.CPP && takesGCCFlags(l) }

// Precompiling bits/stdc++.h costs about three compilations, and saves three
// quarters of each later one. So it is done only once it is likely to pay: ahead
// of a large batch, or after the verdicts of the second run that lacked it.
const batchForHeader = 8

const missed, headerDir = "missed", "gavel_header"

// A header is a precompiled bits/stdc++.h, for one toolchain and its flags.
type header struct {
	key          store.Key
	missedBefore bool // by an earlier run

	mu    sync.Mutex
	path  string // of a file that this run has checked or made
	tried bool
	uses  int
	due   sync.Once
}

// startsWithStandardHeader demands that nothing but comments comes first: a
// macro or a pragma there could change what the header means.
func startsWithStandardHeader(source []byte) bool {
	return regexp.MustCompile(`\A(?:\s|//(?:[^\n]*[^\\\s])?[ \t\r]*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*#[ \t]*include[ \t]*<bits/stdc\+\+\.h>`).Match(source)
}

// addHeader lets a compilation use the precompiled header, if there is to be one.
func (b *Builder) addHeader(ctx context.Context, slot *sandbox.Slot, p *plan, spec *sandbox.Spec, source []byte) error {
	compiler := filepath.Base(resolve(spec.Argv[0]))
	preceded := slices.ContainsFunc(spec.Argv, func(arg string) bool { return strings.HasPrefix(arg, "-include") || strings.HasPrefix(arg, "-imacros") })
	if p.language.Syntax != model.CPP || !strings.Contains(compiler, "g++") || strings.Contains(compiler, "clang") ||
		preceded || !startsWithStandardHeader(source) {
		return nil
	}
	key := store.NewKey("bits/stdc++.h", p.toolchain.key)
	h, _ := b.headers.get(key, func() (*header, error) {
		note, _ := b.Store.Get(store.Notes, key)
		return &header{key: key, path: b.Store.File(store.Precompiled, key), missedBefore: string(note) == missed}, nil
	})
	h.mu.Lock()
	defer h.mu.Unlock()
	h.uses++
	if h.path == "" && max(p.expected, h.uses) >= batchForHeader && !h.tried {
		if b.makeHeader(ctx, slot, p, h); ctx.Err() != nil {
			return ctx.Err()
		}
	}
	if h.path == "" {
		h.due.Do(func() {
			if !h.missedBefore {
				b.Store.Put(store.Notes, key, []byte(missed))
			} else if !h.tried {
				b.dueHeaders.Store(h, func(ctx context.Context, slot *sandbox.Slot) {
					h.mu.Lock()
					defer h.mu.Unlock()
					if !h.tried {
						b.makeHeader(ctx, slot, p, h)
					}
				})
			}
		})
		return nil
	}
	// GCC looks for NAME.gch in each include folder. If that does not fit, has
	// gone, or is included a second time, it reads the NAME beside it.
	const name, onwards = headerDir + "/bits/stdc++.h", "#pragma GCC system_header\n#include_next <bits/stdc++.h>\n"
	if writeFiles(spec.Dir, map[string][]byte{name: []byte(onwards)}, 0o600) == nil && os.Symlink(h.path, filepath.Join(spec.Dir, name+".gch")) == nil {
		spec.Argv, spec.Read = append(spec.Argv, "-I"+headerDir), append(slices.Clone(spec.Read), h.path)
	}
	return nil
}

// keepsLargeFiles reports whether what is precompiled would stay in the cache.
func (h *Host) keepsLargeFiles() bool {
	return h.Store.Limit() >= 512*model.MB && h.Store.Writable()
}

// Precompile makes the headers that the compilations so far have shown to be
// worth it. It calls announce first, since that takes seconds.
func (h *Host) Precompile(ctx context.Context, slot *sandbox.Slot, announce func()) {
	announce = sync.OnceFunc(announce)
	for header, makeHeader := range h.dueHeaders.Range {
		if ctx.Err() == nil && h.keepsLargeFiles() {
			h.dueHeaders.Delete(header)
			announce()
			makeHeader.(func(context.Context, *sandbox.Slot))(ctx, slot)
		}
	}
}

// makeHeader reports no failure: without a header, builds are only slower.
func (b *Builder) makeHeader(ctx context.Context, slot *sandbox.Slot, p *plan, h *header) {
	h.tried = true
	if !b.keepsLargeFiles() {
		return
	}
	// A caller that is cancelled leaves the work to the next.
	defer func() { h.tried = ctx.Err() == nil }()
	b.Store.Put(store.Notes, h.key, nil)
	const source = sourceDir + "/all.hpp"
	dir, err := b.makeBuildDir(map[string][]byte{source: []byte("#include <bits/stdc++.h>\n")})
	defer sandbox.RemoveAll(dir)
	if err != nil {
		return
	}
	spec := b.compilerSpec(p, dir, []string{source})
	spec.Argv, spec.Limits = append(spec.Argv, "-c"), compileLimits(model.DefaultLimits.Compile)
	if usage, _, err := slot.Run(ctx, spec); err == nil && usage.Succeeded() && p.toolchain.unchanged() {
		b.Store.PutFile(store.Precompiled, h.key, filepath.Join(dir, exeFile))
		h.path = b.Store.File(store.Precompiled, h.key)
	}
}
