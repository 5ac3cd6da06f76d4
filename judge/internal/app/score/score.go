// Package score judges streams of samples on the tasks of a data set or of a project, and
// works out pass@k. It is a caller of package engine, and holds few samples at a time.
package score

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/input/dataset"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/page"
)

// Config describes one run.
type Config struct {
	Engine *engine.Engine
	// Remote says that the engine's work is done by workers.
	Remote bool
	// Project gives the languages and the grants. It gives the tasks too, unless there is a Set.
	Project *project.Project
	// Builtin, unless nil, has the tasks that Project lacks. None of them counts as a task without samples.
	Builtin *project.Project
	Set     *dataset.Set
	Inputs  []Input
	// Selection gives the default language, and the limits that replace the tasks' own.
	Selection project.Selection
	// Options are passed to the engine. Their Shard divides tasks, and their Rerun discards the journal.
	Options engine.Options
	// Fenced takes each sample for a chat reply.
	Fenced bool
	// SharedProcess runs Python tests in the process of each sample.
	SharedProcess bool
	// K lists the values of k for pass@k.
	K []int
	// Out, unless nil, gets a line for each sample.
	Out io.Writer
	// Page, unless nil, gets each sample with its code.
	Page *page.Samples
	// OnFault is told of each sample that could not be judged. It is never called concurrently.
	OnFault func(error)
	// OnJudged, unless nil, is called as each sample is done, from any goroutine and in any order.
	OnJudged func(passed bool)

	// IsRequest makes the run one of a server's. It keeps no journal, judges every sample whatever the others lack, and
	// does not repeat their problems in Out.
	IsRequest bool
	// Problems, unless nil, holds what other runs have prepared.
	Problems *Problems
	// Admit, unless nil, may change a sample's problem, or refuse it.
	Admit func(*model.Problem) error
}

// StopRule is the rule for Options. A sample stops at its first failure, unless all its cases are wanted.
func StopRule(all bool) result.StopRule {
	if all {
		return result.StopNever
	}
	return result.StopAfterFailure
}

// A run is the state of one call of Run.
type run struct {
	Config
	terms *model.Project
	// journal has the outcome of each distinct sample, so that an identical one is judged once.
	journal *store.Journal
	queue   *queue
	slots   *slots
	judging sync.WaitGroup
	// lacksPackage says that collect has stopped the run.
	lacksPackage bool

	// Only the dispatcher uses these.
	languages map[*model.Language]languageKey
	jobs      map[int64]int // by memory limit

	mu       sync.Mutex
	underWay map[store.Key]*future
}

// A future is an outcome that may not be known yet. Identical samples share one.
type future struct {
	done chan struct{}
	outcome
	samples int // that wait for it; guarded by run.mu
}

func known(o outcome) *future {
	f := &future{done: make(chan struct{}), outcome: o}
	close(f.done)
	return f
}

// Run judges every sample. If ctx ends first, the summary covers those that were written.
// If a problem needs a package that is missing, it tells OnFault, stops, and gives no summary.
// An error means that Out could not be written.
func Run(ctx context.Context, config Config) (*Summary, error) {
	r := &run{
		Config: config, terms: config.Project.Terms(), queue: newQueue(), slots: newSlots(),
		languages: map[*model.Language]languageKey{},
		jobs:      map[int64]int{}, underWay: map[store.Key]*future{},
	}
	r.Problems = cmp.Or(r.Problems, NewProblems())
	// The builder only asks whether a good many are coming.
	const plenty = 64
	if r.Options.Expected == 0 {
		r.Options.Expected, _ = r.Count(ctx, plenty)
	}
	r.Options.OneOff = true
	if err := r.checkPackages(ctx); err != nil {
		r.OnFault(err)
		return nil, nil
	}
	cache := r.Engine.Cache()
	if r.IsRequest {
		cache = &store.Store{}
	}
	r.journal = cache.OpenJournal(r.journalKey(), r.Options.Rerun)

	work, cancel := context.WithCancel(ctx)
	r.judging.Go(func() { r.dispatch(work) })
	tallies := newTallies(len(r.Inputs))
	err := r.collect(work, tallies)
	cancel()
	r.judging.Wait()

	if r.lacksPackage {
		r.journal.Close(false)
		return nil, err
	}
	summary := r.summarize(tallies, ctx.Err() != nil)
	if err == nil && !summary.Interrupted {
		r.tellEmptyFiles(tallies)
	}
	// After a JE the journal stays, so that the next run judges only what this one could not.
	summary.Resumed = r.journal.Close(err == nil && !summary.Interrupted && !summary.HasJudgeError())
	return summary, err
}

// journalKey only tells runs apart. What can change a verdict is in the key of each sample.
func (r *run) journalKey() store.Key {
	parts := []any{"score", r.Remote, r.terms.Dir}
	if r.Options.Shard != nil {
		parts = append(parts, *r.Options.Shard)
	}
	for _, input := range r.Inputs {
		parts = append(parts, input.Paths())
	}
	return store.NewKey(parts...)
}

// dispatch starts each sample as soon as a slot is free, and queues it for collect.
func (r *run) dispatch(ctx context.Context) {
	defer r.queue.close()
	for index, sample := range r.read(ctx) {
		it := &item{input: index, file: sample.File, line: sample.Line, task: r.taskOf(sample), losesRest: sample.LosesRest}
		it.isTask = sample.Problem != nil || r.isTask(it.task)
		if r.inShard(it.task) {
			it.future = r.start(ctx, sample)
			if r.Out != nil {
				it.fields = sample.Fields
			}
			if r.Page != nil {
				it.code = sample.Code
			}
		}
		if !r.queue.push(ctx, it) {
			return
		}
	}
}

// start begins to judge a sample, unless its outcome is known or an identical sample is under way.
func (r *run) start(ctx context.Context, sample dataset.Sample) *future {
	s, failure := r.prepare(ctx, sample)
	if s == nil {
		r.count(failure, 1)
		return known(failure)
	}
	r.mu.Lock()
	f := r.underWay[s.key]
	if f != nil {
		f.samples++
	}
	r.mu.Unlock()
	if f != nil {
		return f
	}
	// A sample is added to the journal before it leaves underWay, so it is always in one of them.
	var stored outcome
	if r.journal.Find(s.key, &stored) {
		r.count(stored, 1)
		return known(stored)
	}
	f = &future{done: make(chan struct{}), samples: 1}
	options := r.Options
	options.Jobs = r.acquire(s)
	r.mu.Lock()
	r.underWay[s.key] = f
	r.mu.Unlock()
	r.judging.Go(func() {
		defer r.slots.release()
		judged, err := r.Engine.Judge(ctx, s.problem, &s.solution, options)
		if ctx.Err() != nil {
			return
		}
		f.outcome = outcomeOf(s, judged, err, options.Stop == result.StopNever)
		if f.Verdict != result.JE {
			r.journal.Add(s.key, f.outcome)
		}
		r.mu.Lock()
		delete(r.underWay, s.key)
		r.count(f.outcome, f.samples)
		r.mu.Unlock()
		close(f.done)
	})
	return f
}

func (r *run) count(o outcome, samples int) {
	for range samples {
		if r.OnJudged != nil {
			r.OnJudged(o.passed())
		}
	}
}

// A remote run keeps many samples under way, each with enough cases to make batches of.
const remoteSamples, remoteCases = 256, 32

// acquire waits for a slot, and returns how many of the sample's cases may run at once. In a
// full run that is one, so no case runs past a failure. A sample that comes alone gets every job.
func (r *run) acquire(s *submission) (jobs int) {
	if r.Remote {
		r.slots.acquire(remoteSamples)
		return remoteCases
	}
	memory := s.problem.Limits.For(s.solution.Language).Memory
	if r.jobs[memory] == 0 {
		r.jobs[memory] = r.Engine.Jobs(memory)
	}
	return r.jobs[memory] / r.slots.acquire(r.jobs[memory])
}

// collect writes and counts the outcomes in input order.
func (r *run) collect(ctx context.Context, tallies []tally) error {
	out := bufio.NewWriter(r.Out)
	var err error
	// Whatever is written is flushed before any wait, so that a pipe's reader gets each answer at once.
	flush := func() { err = out.Flush() }
	told := map[string]bool{}
	for it := r.queue.pop(flush); it != nil && err == nil; it = r.queue.pop(flush) {
		t := &tallies[it.input]
		t.read++
		if it.isTask {
			t.see(it.task)
		}
		if it.future == nil {
			continue
		}
		if !it.isDone() {
			flush()
		}
		select {
		case <-it.done:
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			break
		}
		t.add(it)
		r.tellFault(it, told)
		if it.line > 0 {
			r.write(out, it)
		}
		if it.Verdict == result.JE && it.MissingPackage != "" && !r.IsRequest {
			r.lacksPackage = true
			r.OnFault(errors.New("stopped early; the same command goes on from here"))
			break
		}
	}
	return out.Flush()
}

func (r *run) write(out io.Writer, it *item) {
	if r.Out != nil {
		var omitted []string
		file := ""
		if r.IsRequest {
			omitted = []string{"problem"}
		}
		if len(r.Inputs) > 1 {
			file = r.Inputs[it.input].Name
		}
		out.Write(it.encode(omitted, file))
	}
	if r.Page != nil {
		r.Page.Add(page.Sample{
			File: it.input, Task: it.task, Passed: it.passed(), Verdict: it.Verdict, Cause: it.Cause,
			Place: fmt.Sprintf("%s:%d", it.file, it.line), Code: it.code, Message: it.Message,
		})
	}
}

// tellEmptyFiles leaves out pipes, since a client may rightly close one without having asked anything.
func (r *run) tellEmptyFiles(tallies []tally) {
	for i, input := range r.Inputs {
		if tallies[i].read == 0 && !input.isStream() {
			r.OnFault(model.Faultf(shownName(input.Name), 0, "it has no samples; write a JSON line for each, with task_id and its code"))
		}
	}
}

// tellFault names every bad line, but each cause of JE only once, since a missing compiler would repeat for every sample.
func (r *run) tellFault(it *item, told map[string]bool) {
	const mostCauses = 100
	switch {
	case it.Verdict == result.SKIP:
		r.OnFault(model.Faultf(it.file, it.line, "%s", it.Message))
	case it.Reason != "":
		// The table counts and names these.
	case it.Verdict == result.JE && !told[it.Message] && len(told) < mostCauses:
		told[it.Message] = true
		r.OnFault(model.Faultf(it.file, it.line, "%s cannot be judged: %s", it.task, it.Message))
	}
}
