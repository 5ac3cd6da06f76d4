package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// WithProbes gives a pool whose executors tell a broken environment from a solution's failure. A log can only raise
// the suspicion, since a solution may print anything. A program of the judge's own, the probe, then decides.
func WithProbes(pool Pool) Pool { return &probingPool{Pool: pool} }

type probingPool struct {
	Pool
	worked sync.Map // of the keys of the probes that have passed
}

// Acquire implements Pool.
func (p *probingPool) Acquire(ctx context.Context) (Executor, error) {
	executor, err := p.Pool.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	return prober{executor, p}, nil
}

type prober struct {
	Executor
	pool *probingPool
}

// A failure is a CE or an RE that the environment may have caused.
type failure struct {
	request build.Request // of which the probes take the problem, the limits and the language
	program *build.Program
	log     string
	// inSolution says that the log points to a line of the solution, so the toolchain works.
	inSolution bool
}

// Build implements Executor.
func (p prober) Build(ctx context.Context, request build.Request) (*build.Program, error) {
	program, err := p.Executor.Build(ctx, request)
	if err != nil || program.Failure == "" || program.Output == "" {
		return program, err
	}
	if around, _ := build.PackageOf(request.Source); around != nil && program.Worker != "" {
		return program, errors.New("it does not compile on a worker, which has none of its package's dependencies; judge it without --nats")
	}
	name := path.Base(path.Join(cmp.Or(request.Source.FileName, request.Source.Name), request.Source.Entry))
	program.MissingPackage, err = p.examine(ctx, failure{request, program, program.Output, strings.Contains(program.Output, name)})
	return program, err
}

// Grade implements Executor.
func (p prober) Grade(ctx context.Context, job *grade.Job, c model.Case) (grade.Outcome, error) {
	o, err := p.Executor.Grade(ctx, job, c)
	request := build.Request{Problem: job.Problem, Limits: job.Limits, Source: &model.Source{Language: job.Language}}
	request.Limits.Memory -= job.Language.MemoryAllowance
	if errors.Is(err, grade.ErrTestsDied) {
		_, cause := p.examine(ctx, failure{request: request, program: job.Program})
		return o, cmp.Or(cause, err)
	}
	if err != nil || o.Verdict != result.RE || o.Detail == nil {
		return o, err
	}
	crash := cmp.Or(o.Detail.Crash, &result.Crash{})
	// A toolchain that cannot start a program says why.
	if o.Detail.Stderr == "" && crash.Cause == "" {
		return o, nil
	}
	o.MissingPackage, err = p.examine(ctx, failure{request, job.Program, crash.Cause + "\n" + o.Detail.Stderr, len(crash.Frames) > 0})
	o.Uncacheable = o.Uncacheable || o.MissingPackage != ""
	return o, err
}

// examine fails if the environment is at fault. Otherwise it names any package that the solution alone needs, and lacks.
func (p prober) examine(ctx context.Context, f failure) (missing string, err error) {
	l := f.request.Source.Language
	problemKind := f.request.Problem.Kind
	support := language.Of(l)
	if name, probe := support.SuspectPackage(f.log); name != "" {
		complaint, err := p.try(ctx, f, probe)
		switch {
		case err != nil || complaint == "":
			return "", err
		case support.ProblemImports(problemKind, name):
			return "", &grade.MissingPackageError{Name: name, Language: cmp.Or(strings.Join(f.program.Tools, " and "), l.Name)}
		}
		return name, nil
	}
	probe := l.Hello
	if problemKind.Name != model.StdioKind {
		probe = cmp.Or(support.DriverProbe, probe)
	}
	if f.inSolution || probe == "" {
		return "", nil
	}
	complaint, err := p.try(ctx, f, probe)
	if complaint != "" {
		return "", fmt.Errorf("the language %s fails even on a program of Gavel's own (%s); check it with `gavel doctor`", l.Name, complaint)
	}
	return "", err
}

// try builds and runs a probe. It returns what went wrong with that, or "".
func (p prober) try(ctx context.Context, f failure, probe string) (complaint string, err error) {
	l := f.request.Source.Language
	problem := f.request.Problem.ForTools()
	limits := f.request.Limits.ForJury()
	limits.Memory = f.request.Limits.Memory
	limits.Processes = f.request.Limits.Processes
	key := store.NewKey(probe, *l, limits, problem.Project.Dir, f.program.Snapshot())
	if _, worked := p.pool.worked.Load(key); worked {
		return "", nil
	}
	source := model.SourceOfText("probe", l, probe)
	job, err := BuildJob(ctx, p.Executor, build.Request{Problem: problem, Limits: limits, Source: &source})
	defer job.Release()
	if err != nil {
		return "", err
	}
	if job.Program.Failure != "" {
		return text.Clip(strings.Join(strings.Fields(cmp.Or(job.Program.Output, job.Program.Failure)), " "), 300), nil
	}
	o, err := p.Executor.Grade(ctx, job, model.Case{Input: model.Bytes(nil)})
	if err != nil {
		return "", err
	}
	if o.Verdict == result.RE {
		return o.DescribeFailure(), nil
	}
	p.pool.worked.Store(key, true)
	return "", nil
}
