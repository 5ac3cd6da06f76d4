package remote

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/gavel/gavel/judge/internal/build"
	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/store"
)

// Window is how many cases a scheduler should have under way at once, so that
// there are enough to make batches of.
const Window = 8192

// Config is what a Coordinator needs to know of its run.
type Config struct {
	Server
	// Wait is how long the run goes on without the server, or without a fit worker.
	Wait     time.Duration
	Confined bool
	// Builder serves only to find the files of a source.
	Builder *build.Builder
	// Tell gets remarks for the user, and OnWorker each worker at its first result.
	Tell     func(string)
	OnWorker func(model.Worker)
}

// A Coordinator is the executor that has workers do a run's work. Unlike a local
// one, it takes any number of calls at once.
type Coordinator struct {
	Config
	link    *link
	run     string
	ctx     context.Context
	cancel  context.CancelFunc
	busy    sync.WaitGroup
	wake    chan struct{}
	uploads uploads

	sources sync.Map // of *build.Program to its *origin
	tasks   sync.Map // of *grade.Job to the function that makes its *task

	mu      sync.Mutex
	queues  map[string]*queue
	flights map[uint64]*flight
	serial  uint64 // of requests and flights
	workers map[string]bool
}

// An origin is what a program was built from.
type origin struct {
	source   source
	language *model.Language
}

// Coordinate starts a run on the server.
func Coordinate(ctx context.Context, config Config) (*Coordinator, error) {
	link, err := config.connect(ctx, "coordinator", config.Tell)
	if err != nil {
		return nil, err
	}
	c := &Coordinator{
		Config: config, link: link, run: strings.ToLower(rand.Text()[:16]), wake: make(chan struct{}, 1),
		queues: map[string]*queue{}, flights: map[uint64]*flight{}, workers: map[string]bool{},
	}
	c.uploads = uploads{link: link, bucket: bucketPrefix + c.run, turns: make(chan struct{}, 8)}
	if _, err := link.Subscribe(runSubject(c.run, "*"), c.receive); err != nil {
		link.Close()
		return nil, err
	}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	c.busy.Go(c.dispatch)
	c.busy.Go(c.audit)
	c.busy.Go(func() { link.sweep(context.Background()) })
	return c, nil
}

// Close removes all that the run has on the server.
func (c *Coordinator) Close() {
	c.cancel()
	c.busy.Wait()
	if c.link.IsConnected() {
		if err := c.link.remove(context.Background(), c.run); err != nil {
			c.Tell(fmt.Sprintf("the run's files stay on the server until a worker or the next run removes them: %v", err))
		}
	}
	c.link.Close()
}

// GaveUp reports whether some work was left undone for want of a worker or the server.
func (c *Coordinator) GaveUp() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.ContainsFunc(slices.Collect(maps.Values(c.queues)), func(q *queue) bool {
		_, skippable := errors.AsType[*build.MissingError](q.failure)
		return q.failure != nil && !skippable
	})
}

func (c *Coordinator) receive(m *nats.Msg) {
	var reply []byte
	switch m.Subject[strings.LastIndexByte(m.Subject, '.')+1:] {
	case claimToken:
		if claim, err := decode[claim](m.Data); err == nil && c.claimed(claim) {
			reply = []byte{1}
		}
	case resultsToken:
		if results, err := decode[results](m.Data); err == nil {
			c.answered(&results)
		}
	case offerToken:
		if offer, err := decode[offer](m.Data); err == nil {
			c.offered(offer)
		}
	}
	if m.Reply != "" {
		m.Respond(reply)
	}
	c.nudge()
}

// Build has one worker build a source. Every other builds it when it first needs to.
func (c *Coordinator) Build(ctx context.Context, sig *model.Signature, limits model.Limits, solution *model.Solution) (*build.Program, error) {
	source, withheld, err := describe(c.Builder, sig, limits, solution)
	if err != nil {
		return nil, err
	}
	t, err := c.newTask(&job{Solution: source}, solution.Language)
	if err != nil {
		return nil, err
	}
	a, err := c.submit(ctx, t, nil)
	if err != nil {
		return nil, err
	}
	// Its key is the same whichever worker built it, so that a run can be resumed.
	program := build.Elsewhere(store.NewKey(source.Name, source.Definition, source.Build, a.built.Sources), a.built.Failure, a.built.Output)
	program.Build, program.Sources, program.Cached, program.Tools = a.built.Build, a.built.Sources, a.built.Cached, a.built.Tools
	program.Notes, program.Worker, program.Toolchain = append(withheld, a.built.Notes...), a.Worker, a.Toolchain
	c.sources.Store(program, &origin{source, solution.Language})
	return program, nil
}

// Grade implements schedule.Executor.
func (c *Coordinator) Grade(ctx context.Context, j *grade.Job, one model.Case) (grade.Outcome, error) {
	once, known := c.tasks.Load(j)
	if !known {
		once, _ = c.tasks.LoadOrStore(j, sync.OnceValues(func() (*task, error) { return c.taskOf(j) }))
	}
	t, err := once.(func() (*task, error))()
	if err != nil {
		return grade.Outcome{}, err
	}
	a, err := c.submit(ctx, t, &one)
	return a.Outcome, err
}

func (c *Coordinator) taskOf(j *grade.Job) (*task, error) {
	var languages []*model.Language
	sourceOf := func(program *build.Program) source {
		o, _ := c.sources.Load(program)
		languages = append(languages, o.(*origin).language)
		return o.(*origin).source
	}
	p := j.Problem
	described := &job{Solution: sourceOf(j.Program), Compare: p.Checker, Passes: p.Passes, Files: p.Files, Scored: p.Scoring != nil}
	if j.Checker != nil {
		described.Checker = &jury{p.CustomChecker.JuryInfo, sourceOf(j.Checker)}
	}
	if j.Interactor != nil {
		described.Interactor = &jury{p.Interactor.JuryInfo, sourceOf(j.Interactor)}
	}
	return c.newTask(described, languages...)
}

func (c *Coordinator) newTask(j *job, languages ...*model.Language) (*task, error) {
	n := needs{Grants: grantNames(c.Builder.Grants, c.Builder.Project), Confined: c.Confined}
	for _, language := range languages {
		n = n.with(language)
	}
	for language, count := range c.Builder.Queued {
		j.Queued = append(j.Queued, languageCount{definitionOf(language), count})
	}
	t := &task{}
	for _, s := range j.sources() {
		for _, f := range s.Files {
			t.files = append(t.files, parcel{f.Content, f.file})
		}
	}
	described, err := pack(model.Bytes(encode(j)))
	t.job, t.files = described.file, append(t.files, described)

	c.mu.Lock()
	defer c.mu.Unlock()
	if t.queue = c.queues[n.queue()]; t.queue == nil {
		t.queue = &queue{needs: n, name: n.queue(), served: time.Now(), refusals: map[string]offer{}}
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
