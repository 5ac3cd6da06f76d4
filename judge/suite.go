package judge

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/app/run"
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
)

// A Suite is a manifest with its problems. It may be run many times, and from
// several goroutines.
type Suite struct{ project *project.Project }

// Open reads the manifest at path, or the judge.yaml in that folder. Its error
// joins a [*FileError] for each fault. No other file is looked for, and this
// one's grants hold, as with the command's --manifest.
func Open(path string) (*Suite, error) { return newSuite(project.Open(path)) }

// OpenFS reads the judge.yaml at the root of fsys.
func OpenFS(fsys fs.FS) (*Suite, error) { return newSuite(project.OpenFS(fsys)) }

func newSuite(p *project.Project, err error) (*Suite, error) {
	if err != nil {
		return nil, publicError("", err)
	}
	return &Suite{p}, nil
}

// Options choose what to judge, and how. The zero value judges every solution
// in the manifest on every case.
type Options struct {
	Problems []string // by name
	// Files are judged in place of the manifest's solutions. After OpenFS, they are
	// looked for in its file system first, and then on disk.
	Files    []string
	Cases    []string // globs that match whole names
	Language string   // of Files; without Files, only solutions in it are judged

	Jobs       int           // 0 fits the machine
	Time       time.Duration // replaces the time limit
	Memory     int64         // replaces the memory limit, in bytes
	TimeFactor float64       // multiplies time limits
	Repeat     int           // runs of each case
	All        bool          // do not stop a solution after its third TLE
	FailFast   bool          // stop a solution at its first unexpected failure
	Rerun      bool          // ignore stored results, but keep builds
	Sandbox    string        // as in [Config]: by default, a system that lacks a guard is refused
	CacheDir   string        // in place of $GAVEL_CACHE or the user's cache folder
	ColdStart  bool          // start Python afresh for every case, and javac for every build

	// OnEvent hears of progress, one event at a time. The run waits for it.
	OnEvent func(Event)
}

// Run judges what the options select. A failed solution is not an error: see
// Report.OK. If ctx ends first, Run returns what is known so far together with
// the context's error; after any other error, nothing was judged.
//
// Runs that overlap, and have the same Jobs, Sandbox, CacheDir and ColdStart, share those jobs.
func (s *Suite) Run(ctx context.Context, o Options) (*Report, error) {
	report, err := s.run(ctx, o)
	if err != nil {
		return nil, publicError("Options.", err)
	}
	if report.Interrupted {
		return report, ctx.Err()
	}
	return report, nil
}

func (s *Suite) run(ctx context.Context, o Options) (*Report, error) {
	stop, err := stopRule(o.All, o.FailFast)
	if err != nil {
		return nil, err
	}
	if mistake, ok := errors.AsType[*model.FieldError](model.CompleteLimits(&model.Limits{Time: o.Time, Memory: o.Memory})); ok {
		return nil, model.InField(strings.TrimPrefix(mistake.Field, "Limits."), mistake.Err)
	}
	e, release, err := shareEngine(engine.Config{Jobs: o.Jobs, Sandbox: o.Sandbox, CacheDir: o.CacheDir, ColdStart: o.ColdStart})
	if err != nil {
		return nil, err
	}
	defer release()
	plan, err := s.project.Select(ctx, project.Selection{
		Problems: o.Problems, Files: o.Files, FilesInFS: true, Cases: o.Cases, Language: o.Language, Time: o.Time, Memory: o.Memory,
	})
	if err != nil {
		return nil, err
	}
	return run.Plan(ctx, e, plan, run.Options{Options: engine.Options{
		TimeFactor: o.TimeFactor, Repeat: o.Repeat, Stop: stop, Reuse: engine.ReuseResults, Rerun: o.Rerun,
		OnEvent: o.OnEvent, EventsMayBlock: o.OnEvent != nil,
	}})
}

func stopRule(all, failFast bool) (result.StopRule, error) {
	switch {
	case all && failFast:
		return "", model.FieldErrorf("FailFast", "it stops at the first failure, and All runs every case; set only one")
	case all:
		return result.StopNever, nil
	case failFast:
		return result.StopAfterFailure, nil
	}
	return result.StopAfterTimeouts, nil
}

// A Suite has no Close, so an engine lives only while some run uses it.
var shared struct {
	sync.Mutex
	engines map[string]*sharedEngine
}

type sharedEngine struct {
	*engine.Engine
	users int
}

func shareEngine(config engine.Config) (e *engine.Engine, release func(), err error) {
	shared.Lock()
	defer shared.Unlock()
	if shared.engines == nil {
		shared.engines = map[string]*sharedEngine{}
	}
	key := fmt.Sprintf("%#v", config)
	entry := shared.engines[key]
	if entry == nil {
		if e, err = startEngine(config); err != nil {
			return nil, nil, err
		}
		entry = &sharedEngine{Engine: e}
		shared.engines[key] = entry
	}
	entry.users++
	return entry.Engine, func() {
		shared.Lock()
		entry.users--
		unused := entry.users == 0
		if unused {
			delete(shared.engines, key)
		}
		shared.Unlock()
		if unused {
			entry.Close()
		}
	}, nil
}
