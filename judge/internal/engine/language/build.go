package language

import (
	"bytes"
	"context"
	"debug/elf"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gavel/gavel/judge/internal/engine/language/cargo"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/memo"
	"github.com/gavel/gavel/judge/internal/model"
)

// The places in the folder of a build, and of an installed program.
const (
	SourceDir = "gavel_src"
	OutDir    = "gavel_out"
	TempDir   = "gavel_tmp"
	ExeFile   = OutDir + "/solution"
)

// A Build is what the hooks may know and use of the build that calls them.
type Build struct {
	Language *model.Language
	Kind     model.Kind
	Source   []byte
	Includes map[string][]byte
	Package  *Package // may be nil
	// Expected is how many sources in this language the caller has to build, or 0 if that is not known.
	Expected int
	// ColdStart asks for a new compiler for every build.
	ColdStart bool

	Toolchain Toolchain
	// SearchPath lists the folders in which the compiler finds other programs.
	SearchPath []string
	Store      *store.Store
	Work       *sandbox.Workspace
	Shared     *Shared
	// NewCompilation writes a source of the judge's own to a new folder, and returns the command
	// that compiles it. The caller removes the command's Dir, even after an error.
	NewCompilation func(name string, source []byte) (*sandbox.Spec, error)
}

// A Package is what a source's surroundings add to its build, such as the dependencies of a Cargo package.
type Package struct {
	Key     store.Key
	Origins []string // the files on disk that Key was made from

	cargo *cargo.Package
}

// A Toolchain is a language as it is installed on this machine.
type Toolchain interface {
	// Key changes when the toolchain or its flags do.
	Key() store.Key
	// Unchanged reports whether work that was done with the toolchain may be stored under its key.
	Unchanged() bool
	// Path is the real program for a name in the language's commands.
	Path(name string) string
}

// A RunHook changes the command of a program that has been installed in dir.
type RunHook func(spec *sandbox.Spec, dir string)

// Shared holds what the hooks keep from one build to the next. It is safe for concurrent use.
type Shared struct {
	values    memo.Map[store.Key, any]
	deferred  sync.Map // of store.Key to deferredWork
	endedRuns atomic.Int64
}

// deferredWork fills the cache for later runs, so it can wait until the verdicts are known.
type deferredWork func(ctx context.Context, slot *sandbox.Slot)

// EndRun notes that a run is over, and reports whether RunDeferred has anything to do.
func (s *Shared) EndRun() (hasDeferred bool) {
	s.endedRuns.Add(1)
	for range s.deferred.Range {
		return true
	}
	return false
}

// RunDeferred precompiles what the builds so far have shown to be worth it.
// It calls announce first, since that takes seconds.
func (s *Shared) RunDeferred(ctx context.Context, slot *sandbox.Slot, cache *store.Store, announce func()) {
	announce = sync.OnceFunc(announce)
	for key, work := range s.deferred.Range {
		s.deferred.Delete(key)
		if ctx.Err() == nil && keepsLargeFiles(cache) {
			announce()
			work.(deferredWork)(ctx, slot)
		}
	}
}

// remember works a value out once for all builds.
func remember[V any](b *Build, key store.Key, find func() (V, error)) (V, error) {
	found, err := b.Shared.values.Get(key, func() (any, error) { return find() })
	return found.(V), err
}

// keepsLargeFiles reports whether what is precompiled would stay in the cache.
func keepsLargeFiles(cache *store.Store) bool {
	return cache.Limit() >= 512*model.MB && cache.Writable()
}

// mentions reports whether the solution, or a file that it includes, matches a pattern.
func (b *Build) mentions(pattern *regexp.Regexp, source []byte) bool {
	for _, included := range b.Includes {
		if pattern.Match(included) {
			return true
		}
	}
	return pattern.Match(source)
}

// IsExecutable recognises ELF and 64-bit Mach-O programs.
func IsExecutable(content []byte) bool {
	return bytes.HasPrefix(content, []byte(elf.ELFMAG)) || bytes.HasPrefix(content, []byte("\xcf\xfa\xed\xfe")) ||
		bytes.HasPrefix(content, []byte("\xca\xfe\xba\xbe"))
}

// WriteFiles writes files by their paths in dir.
func WriteFiles(dir string, files map[string][]byte, mode fs.FileMode) error {
	for name, content := range files {
		if !fs.ValidPath(strings.ToValidUTF8(name, "?")) {
			return fmt.Errorf("%q is not a path inside a build", name)
		}
		name = path.Join(dir, name)
		if err := os.MkdirAll(path.Dir(name), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(name, content, mode); err != nil {
			return err
		}
	}
	return nil
}
