package remote

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"time"
	"weak"

	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/engine/schedule"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
)

// An origin is what a program was built from.
type origin struct {
	source   source
	language *model.Language
}

// A lazyTask is made by the first of a job's cases.
type lazyTask struct {
	once sync.Once
	task *task
	err  error
}

// Jobs implements engine.Site. It is large, so that there are enough cases under way to make batches of.
func (c *Coordinator) Jobs(int64) int { return 8192 }

// IsOneMachine implements engine.Site.
func (c *Coordinator) IsOneMachine() bool { return false }

// Installed implements engine.Site. A worker says what it lacks when it is given work.
func (c *Coordinator) Installed(*model.Project, *model.Language) error { return nil }

// ToolchainKey implements engine.Site.
func (c *Coordinator) ToolchainKey(ctx context.Context, _ *model.Project, _ *model.Language) (store.Key, error) {
	return store.Key{}, ctx.Err()
}

// Acquire implements schedule.Pool. The work waits in the server's queue instead.
func (c *Coordinator) Acquire(context.Context) (schedule.Executor, error) { return c, nil }

// Release implements schedule.Executor.
func (c *Coordinator) Release() {}

// Build has one worker build a source. Every other builds it when it first needs to.
func (c *Coordinator) Build(ctx context.Context, request build.Request) (*build.Program, error) {
	src := request.Source
	source, withheld, err := describe(request)
	if err != nil {
		return nil, err
	}
	t, err := c.newTask(&job{Solution: source}, request.Problem.Project, src.Language)
	if err != nil {
		return nil, err
	}
	a, err := c.submit(ctx, t, nil)
	if err != nil {
		return nil, err
	}
	if a.built.Failure != "" {
		if around, _ := build.PackageOf(src); around != nil {
			return nil, errors.New("it does not compile on a worker, which gets nothing of its Cargo package; judge it without --nats")
		}
	}
	// Its key is the same whichever worker built it, so that a run can be resumed.
	key := store.NewKey(source.Name, source.Definition, source.Build, a.built.Sources)
	program := build.Elsewhere(key, a.built.Failure, a.built.Reason, a.built.Output)
	program.Build = a.built.Build
	program.Sources = a.built.Sources
	program.Cached = a.built.Cached
	program.Tools = a.built.Tools
	program.Notes = append(withheld, a.built.Notes...)
	program.Worker = a.Worker
	program.Toolchain = a.Toolchain
	c.sources.get(program, &origin{source, src.Language})
	return program, nil
}

// Grade implements schedule.Executor.
func (c *Coordinator) Grade(ctx context.Context, j *grade.Job, one model.Case) (grade.Outcome, error) {
	t := c.tasks.get(j, &lazyTask{})
	t.once.Do(func() { t.task, t.err = c.taskOf(j) })
	if t.err != nil {
		return grade.Outcome{}, t.err
	}
	a, err := c.submit(ctx, t.task, &one)
	model.RestoreEmptyLists(&a.CaseResult)
	return a.Outcome, err
}

func (c *Coordinator) taskOf(j *grade.Job) (*task, error) {
	var languages []*model.Language
	sourceOf := func(program *build.Program) source {
		o := c.sources.get(program, nil)
		languages = append(languages, o.language)
		return o.source
	}
	p := j.Problem
	described := &job{Solution: sourceOf(j.Program), Compare: p.Checker, Passes: p.Passes, Files: p.Files, Scored: p.Scoring != nil}
	described.PossibleFiles = p.PossibleFiles
	described.Settings = j.Settings
	described.HasReference = p.Reference != nil
	if j.Checker != nil {
		described.Checker = &jury{p.CustomChecker.JuryInfo, sourceOf(j.Checker)}
	}
	if j.Interactor != nil {
		described.Interactor = &jury{p.Interactor.JuryInfo, sourceOf(j.Interactor)}
	}
	return c.newTask(described, p.Project, languages...)
}

func (c *Coordinator) newTask(j *job, project *model.Project, languages ...*model.Language) (*task, error) {
	n := needs{Grants: grantNames(project.Grants, project.Dir), Confined: c.Confined}
	for _, language := range languages {
		n = n.with(language)
	}
	t := &task{}
	for _, s := range j.sources() {
		for _, f := range s.Files {
			t.files = append(t.files, outgoingFile{f.Content, f.file})
		}
	}
	described, err := pack(model.Bytes(encode(j)))
	t.job = described.file
	t.files = append(t.files, described)

	c.mu.Lock()
	defer c.mu.Unlock()
	if t.queue = c.queues[n.queue()]; t.queue == nil {
		t.queue = &queue{needs: n, name: n.queue(), served: time.Now(), refusals: map[string]offer{}, fit: map[string]int{}}
		c.queues[t.queue.name] = t.queue
		c.link.Publish(callSubject, encode(call{c.run, n}))
	}
	return t, err
}

func (j *job) sources() []*source {
	all := []*source{&j.Solution}
	for _, jury := range []*jury{j.Checker, j.Interactor} {
		if jury != nil {
			all = append(all, &jury.Source)
		}
	}
	return all
}

// A weakMap holds a value for as long as something else holds its key, so a long run does not keep all that it
// has judged. A value must not refer to its key. It is safe for concurrent use.
type weakMap[K, V any] struct{ entries sync.Map }

// get returns the key's value. If there is none, it stores fresh.
func (m *weakMap[K, V]) get(key *K, fresh V) V {
	pointer := weak.Make(key)
	value, known := m.entries.LoadOrStore(pointer, fresh)
	if !known {
		runtime.AddCleanup(key, func(pointer weak.Pointer[K]) { m.entries.Delete(pointer) }, pointer)
	}
	return value.(V)
}
