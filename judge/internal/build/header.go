package build

import (
	"context"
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

// Precompiling bits/stdc++.h costs about three compilations, and saves three
// quarters of each later one. So it is done only once it is likely to pay: on
// the third compilation that could have used it, or ahead of a large batch.
const compilesBeforeHeader, batchForHeader = 2, 8

// A header is a precompiled bits/stdc++.h, for one toolchain and its flags.
type header struct {
	making sync.Mutex
	path   string // of a file that this run has checked or made
	misses int    // in earlier runs
	tried  bool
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
		misses, _ := b.Store.Frames(store.Notes, key)
		return &header{path: b.Store.File(store.Precompiled, key), misses: len(misses)}, nil
	})
	batch := b.Queued[p.language] >= batchForHeader
	if batch {
		h.making.Lock()
	} else if !h.making.TryLock() {
		return nil // compiling without it is quicker than waiting for it
	}
	defer h.making.Unlock()
	if h.path == "" && !h.tried && (batch || h.misses >= compilesBeforeHeader) && b.keepsLargeFiles() {
		h.tried = true
		if err := b.makeHeader(ctx, slot, p, key); err != nil {
			return err
		}
		h.path = b.Store.File(store.Precompiled, key)
		b.Store.Put(store.Notes, key, nil)
	}
	if h.path == "" {
		b.Store.Append(store.Notes, key, nil)
		return nil
	}
	// GCC looks for NAME.gch in each include folder, and passes over one that
	// does not fit or has gone.
	const dir = "gavel_header"
	link := filepath.Join(spec.Dir, dir, "bits/stdc++.h.gch")
	if os.MkdirAll(filepath.Dir(link), 0o700) == nil && os.Symlink(h.path, link) == nil {
		spec.Argv, spec.Read = append(spec.Argv, "-I"+dir), append(slices.Clone(spec.Read), h.path)
	}
	return nil
}

// keepsLargeFiles reports whether what is precompiled would stay in the cache.
func (b *Builder) keepsLargeFiles() bool {
	return b.Store.Limit() >= 512*model.MB && b.Store.Writable()
}

// makeHeader fails only if the run is over: without a header, builds are just slower.
func (b *Builder) makeHeader(ctx context.Context, slot *sandbox.Slot, p *plan, key store.Key) error {
	const source = sourceDir + "/all.hpp"
	dir, err := b.makeBuildDir(map[string][]byte{source: []byte("#include <bits/stdc++.h>\n")})
	defer sandbox.RemoveAll(dir)
	if err != nil {
		return nil
	}
	spec := b.compilerSpec(p, dir, []string{source})
	spec.Argv, spec.Limits = append(spec.Argv, "-c"), compileLimits(model.DefaultLimits.Compile)
	if usage, _, err := slot.Run(ctx, spec); err == nil && usage.Succeeded() {
		b.Store.PutFile(store.Precompiled, key, filepath.Join(dir, exeFile))
	}
	return ctx.Err()
}
