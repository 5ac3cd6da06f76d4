// Package engine is the one judging path. An Engine lives as long as its caller, and
// owns the slots, the toolchains and the cache. It takes problems and sources as plain
// values, and knows nothing of manifests, flags or NATS.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/machine"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/engine/schedule"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
)

// Config is what is fixed for an engine's life.
type Config struct {
	// Jobs is how many programs run at once, among all callers. 0 fits the machine.
	Jobs int
	// Sandbox is one of the modes, or "" for the default that Mode gives.
	Sandbox string
	// OthersCode says that the programs may not be the user's own.
	OthersCode bool
	// CacheDir, unless empty, takes the place of the usual cache. NoCache does without one.
	CacheDir string
	NoCache  bool
	// ColdStart starts a new interpreter for every case, and a new compiler for every build.
	ColdStart bool
	// NeverPauses has a close call run again beside other work, for callers that compare no times.
	NeverPauses bool
	// Overtakes, unless 0, lets short work overtake long work. It is the memory to leave for each job.
	Overtakes int64
	// Hidden lists absolute paths that no program may read, beside those of its project.
	Hidden []string
	// Site, unless nil, builds and runs programs in place of this machine.
	Site Site
}

// maxJobs keeps a slip of the finger from starting thousands of launchers.
const maxJobs = 1024

// An Engine is safe for concurrent use.
type Engine struct {
	config     Config
	host       *build.Host
	protection result.Protection
	local      *schedule.LocalPool
	// spare makes lost cases again, for callers that hold an executor and are idle meanwhile.
	spare *schedule.LocalPool
	// caseStore keeps generated cases. It is in the workspace if the cache cannot be written.
	caseStore func() *store.Store
	site      Site
	pool      schedule.Pool // the site's
	world     store.Key
}

// New probes the kernel. It starts no process, and makes no file, until there is work.
func New(config Config) (*Engine, error) {
	if config.Jobs < 0 || config.Jobs > maxJobs {
		return nil, model.FieldErrorf("Jobs", "%d is not a number of jobs; use 1 to %d", config.Jobs, maxJobs)
	}
	config.Sandbox = config.Mode()
	features, protection, err := protect(config.Sandbox)
	// On another site, only its machines' guards count.
	_, lacksGuard := errors.AsType[*GuardError](err)
	isExcused := lacksGuard && config.Site != nil
	if err != nil && !isExcused {
		return nil, err
	}
	cache := &store.Store{}
	if !config.NoCache {
		if cache, err = OpenCache(config.CacheDir); err != nil {
			return nil, err
		}
	}
	host := &build.Host{Store: cache, Work: sandbox.NewWorkspace(workspaceParents(cache)...), Features: features, Machine: machine.Describe()}
	host.ColdStart = config.ColdStart
	host.Hidden = config.Hidden
	host.OthersCode = config.OthersCode
	e := &Engine{config: config, host: host, protection: protection}
	jobs := config.Jobs
	if jobs == 0 {
		jobs = machine.Jobs(model.DefaultLimits.Memory)
	}
	sharing := schedule.Sharing{NeverPauses: config.NeverPauses}
	if config.Overtakes > 0 {
		sharing.SpareMemory = machine.Memory(config.Overtakes) - int64(jobs)*config.Overtakes
	}
	e.local = schedule.NewLocalPool(host, jobs, sharing)
	// Making an answer may need its input made first.
	e.spare = schedule.NewLocalPool(host, 2*jobs, schedule.Sharing{NeverPauses: true})
	e.caseStore = sync.OnceValue(func() *store.Store {
		if cache.Writable() {
			return cache
		}
		dir, _ := host.Work.MakeDir("cases") // Without a workspace, no generator can be built.
		return store.Open(dir, store.DefaultLimit)
	})
	e.site = cmp.Or[Site](config.Site, thisMachine{e.local, e})
	e.pool = schedule.WithProbes(e.site)
	e.world = store.NewKey(ownIdentity(), host.Machine, features, sandbox.Ceilings(), e.site.IsOneMachine(), config.ColdStart)
	return e, nil
}

// Close ends the launchers and removes the temporary files. The contexts of all calls must have ended.
func (e *Engine) Close() {
	e.local.Close()
	e.spare.Close()
	e.host.Work.Close()
	e.host.Store.Trim()
}

// Jobs is how many programs that each need some memory may run at once on this machine.
func (e *Engine) Jobs(memory int64) int {
	if e.config.Jobs != 0 || memory <= model.DefaultLimits.Memory {
		return e.local.Size()
	}
	return min(e.local.Size(), machine.Jobs(memory))
}

// Machine describes this machine.
func (e *Engine) Machine() result.Machine { return e.host.Machine }

// Protection says which of the sandbox's guards are in force.
func (e *Engine) Protection() result.Protection { return e.protection }

// Cache is where builds and results are kept.
func (e *Engine) Cache() *store.Store { return e.host.Store }

// Workspace holds the engine's temporary files.
func (e *Engine) Workspace() *sandbox.Workspace { return e.host.Work }

// Precompile prepares the headers that would speed up later runs. It takes seconds
// if there are any, so a caller does it once its verdicts have been shown.
func (e *Engine) Precompile(ctx context.Context, onEvent func(result.Event)) {
	if isDue := e.host.EndRun(); !isDue {
		return
	}
	e.onLocalSlot(ctx, func(slot *sandbox.Slot) {
		e.host.Precompile(ctx, slot, func() { onEvent(result.Event{Kind: model.Precompiling}) })
	})
}

// onLocalSlot does nothing if ctx ends first.
func (e *Engine) onLocalSlot(ctx context.Context, work func(*sandbox.Slot)) {
	local, err := e.local.AcquireLocal(ctx)
	if err != nil {
		return
	}
	defer local.Release()
	local.Slot().ResetInterference()
	work(local.Slot())
}

// OpenCache opens dir, or the usual cache if that is empty.
func OpenCache(dir string) (*store.Store, error) {
	limit := int64(store.DefaultLimit)
	if given := os.Getenv("GAVEL_CACHE_LIMIT"); given != "" {
		var err error
		if limit, err = model.ParseSize(given); err != nil {
			return nil, fmt.Errorf("GAVEL_CACHE_LIMIT: %w", err)
		}
	}
	return store.Open(dir, limit), nil
}

// workspaceParents has fallbacks for a TMPDIR that is unwritable, noexec or oddly named.
func workspaceParents(cache *store.Store) []string {
	if cache.Dir() == "" {
		return []string{os.TempDir(), "/tmp"}
	}
	return []string{os.TempDir(), filepath.Join(cache.Dir(), "work"), "/tmp"}
}

// ownIdentity differs between builds of the judge, which may judge differently.
// The head of a Go binary holds a hash of all that went into it.
func ownIdentity() []byte {
	path, pathErr := sandbox.OwnExecutable()
	f, err := os.Open(path)
	if errors.Join(pathErr, err) != nil {
		return fmt.Append(nil, time.Now(), os.Getpid()) // unlike any other run's
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, 16*model.KB))
	return head
}
