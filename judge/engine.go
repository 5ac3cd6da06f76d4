package judge

import (
	"context"
	"errors"
	"sync"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/app/run"
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
)

// An Engine judges submissions. It is safe for concurrent use: all callers share its
// jobs, and wait for them in order of arrival. Make one, and keep it for as long as there is work.
type Engine struct {
	engine     *engine.Engine
	project    *project.Project // for its languages
	terms      *model.Project
	timeFactor float64

	closing context.Context
	cancel  context.CancelFunc
	// Each call holds inUse for reading, so that Close can wait for them all.
	inUse     sync.RWMutex
	closeOnce sync.Once
}

// NewEngine checks the configuration, and finds out what the kernel can enforce.
// If a guard is missing, it returns a [*FieldError], unless Config.Sandbox allows that.
func NewEngine(config Config) (*Engine, error) {
	p, err := config.project()
	if err != nil {
		return nil, publicError("Config.", err)
	}
	inner, err := startEngine(engine.Config{
		Jobs: config.Jobs, Sandbox: config.Sandbox, CacheDir: config.CacheDir, ColdStart: config.ColdStart, NeverPauses: true,
	})
	if err != nil {
		return nil, publicError("Config.", err)
	}
	e := &Engine{engine: inner, project: p, terms: p.Terms(), timeFactor: config.TimeFactor}
	e.closing, e.cancel = context.WithCancel(context.Background())
	return e, nil
}

// startEngine takes every caller's code for other people's.
func startEngine(config engine.Config) (*engine.Engine, error) {
	config.OthersCode = true
	e, err := run.NewEngine(config)
	if missing, ok := errors.AsType[*engine.GuardError](err); ok {
		return nil, model.FieldErrorf("Sandbox", `%w; to run programs all the same, set it to "auto"`, missing)
	}
	return e, err
}

// Judge builds a submission, and runs it on the problem's cases. Builds are cached, and
// every case is run afresh.
//
// A submission that fails is not an error, and neither is JE: see Result.Verdict. The
// errors are a [*FieldError], a [*ToolchainError] and [ErrClosed]. If ctx ends first,
// Judge returns what is known so far together with the context's error.
func (e *Engine) Judge(ctx context.Context, problem Problem, submission Submission) (*Result, error) {
	if e.closing.Err() != nil {
		return nil, ErrClosed
	}
	e.inUse.RLock()
	defer e.inUse.RUnlock()
	if e.closing.Err() != nil {
		return nil, ErrClosed
	}
	judged, err := problem.model(e.project.Languages, e.terms)
	if err != nil {
		return nil, publicError("Problem.", err)
	}
	solution, options, err := submission.model(e.project.Languages, judged, problem.Grader)
	if err != nil {
		return nil, publicError("Submission.", err)
	}
	options.TimeFactor = e.timeFactor
	judged.Solutions = []model.Solution{solution}
	if err := e.engine.CheckInstalled(&model.Plan{Problems: []*model.Problem{judged}}); err != nil {
		return nil, publicError("", err)
	}

	work, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(e.closing, cancel)()
	r, err := e.engine.Judge(work, judged, &solution, options)
	switch {
	case err != nil:
		return nil, publicError("Submission.", err)
	case r.Reason != result.Interrupted:
		return r, nil
	case ctx.Err() != nil:
		return r, ctx.Err()
	}
	return nil, ErrClosed
}

// Close stops the work under way, ends the helper processes, and removes the temporary
// files. It may be called more than once. Its error is always nil.
func (e *Engine) Close() error {
	e.closeOnce.Do(func() {
		e.cancel()
		e.inUse.Lock()
		defer e.inUse.Unlock()
		e.engine.Close()
	})
	return nil
}
