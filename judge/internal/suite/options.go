package suite

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/remote"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/store"
)

// Options are those that package judge describes, and some that only the commands use.
type Options struct {
	Problems, Files, Cases []string
	Language               string
	Jobs                   int
	Time                   time.Duration
	Memory                 int64
	TimeFactor             float64
	Repeat                 int
	All, FailFast, Rerun   bool
	Sandbox, CacheDir      string
	OnEvent                func(model.Event)

	OnProgress func(model.Progress)
	Shard      *model.Shard
	// Sanitize builds C and C++ solutions with the sanitizers.
	Sanitize bool
	// Diagnose looks into crashes, once all is judged.
	Diagnose bool
	// Server, unless nil, has workers judge. Wait bounds how long they or it may be absent.
	Server *remote.Server
	Wait   time.Duration
	// OnRemark hears of them, from any goroutine.
	OnRemark func(string)
	// Rank measures every case afresh and in turns, unless it resumes a run that
	// was cut short. A folder among Files then holds many solutions.
	Rank bool
	// Pasted, unless nil, is the one solution of the one problem that is named.
	Pasted *model.Solution
	// Only narrows the selection to one of its solutions, on some of its cases.
	Only *Part
}

// A Part is one solution on some cases, by the names that a report gives them.
type Part struct {
	Problem, Solution string
	Cases             []string
	// Beside, unless empty, names an earlier build, which takes turns with the
	// solution as a second result.
	Beside string
}

// The sandbox modes.
const (
	sandboxAuto    = "auto"
	sandboxRequire = "require"
	sandboxOff     = "off"
)

// maxJobs keeps a slip of the finger from starting thousands of launchers.
const maxJobs = 1024

func (o *Options) normalize() error {
	o.TimeFactor, o.Repeat, o.Sandbox = cmp.Or(o.TimeFactor, 1), cmp.Or(o.Repeat, 1), cmp.Or(o.Sandbox, sandboxAuto)
	if o.OnEvent == nil {
		o.OnEvent = func(model.Event) {}
	}
	if o.OnRemark == nil {
		o.OnRemark = func(string) {}
	}
	switch {
	case o.Jobs < 0 || o.Jobs > maxJobs:
		return fmt.Errorf("%d is not a number of jobs; use 1 to %d", o.Jobs, maxJobs)
	case o.Repeat < 0 || o.Time < 0 || o.Memory < 0:
		return errors.New("the repeat count, time and memory cannot be negative")
	case o.All && o.FailFast:
		return errors.New("--all runs every case, and --fail-fast stops at the first failure; choose one")
	case o.Sandbox != sandboxAuto && o.Sandbox != sandboxRequire && o.Sandbox != sandboxOff:
		return fmt.Errorf("%q is not a sandbox mode; use auto, require or off", o.Sandbox)
	}
	return model.CheckFactor(o.TimeFactor)
}

// Check fails as a run with these options would, before there is one.
func (o Options) Check() error {
	if err := o.normalize(); err != nil {
		return err
	}
	_, _, err := o.protection()
	return err
}

// ReplaceLimits applies Time and Memory.
func (o *Options) ReplaceLimits(limits *model.Limits) {
	if o.Time != 0 {
		limits.Time, limits.Wall = o.Time, 0
	}
	limits.Memory = cmp.Or(o.Memory, limits.Memory)
}

func (o *Options) stopRule() model.StopRule {
	switch {
	case o.All || o.Rank:
		return model.StopNever
	case o.FailFast:
		return model.StopAfterFailure
	}
	return model.StopAfterTimeouts
}

func (o *Options) protection() (sandbox.Features, model.Protection, error) {
	var features sandbox.Features
	if o.Sandbox != sandboxOff {
		features = sandbox.Detect()
	}
	protection := model.Protection{Mode: o.Sandbox, Enforced: []string{}, NotEnforced: []string{}}
	var lacks []error
	for _, guard := range features.Guards() {
		if guard.Enforced {
			protection.Enforced = append(protection.Enforced, guard.Name)
			continue
		}
		protection.NotEnforced = append(protection.NotEnforced, guard.Name)
		if o.Sandbox == sandboxRequire {
			lacks = append(lacks, fmt.Errorf("the sandbox is required, but guarding %s needs %s, which this system does not offer", guard.Name, guard.Needs))
		}
	}
	return features, protection, errors.Join(lacks...)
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
