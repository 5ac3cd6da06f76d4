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

	"github.com/gavel/gavel/judge/internal/model"

	"github.com/gavel/gavel/judge/result"

	"github.com/nats-io/nats.go"

	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/engine/store"
)

// Config is what a Coordinator needs to know of its run.
type Config struct {
	Server
	// Wait is how long the run goes on without the server, or without a fit worker.
	Wait     time.Duration
	Confined bool
	// Cache keeps who the workers were.
	Cache *store.Store
	// Tell gets remarks for the user.
	Tell func(string)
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

	sources weakMap[build.Program, *origin]
	tasks   weakMap[grade.Job, *lazyTask]

	mu      sync.Mutex
	queues  map[string]*queue
	pending map[uint64]*pendingBatch
	serial  uint64 // the last number given to a request or a batch
	workers map[string]result.Worker
}

// Coordinate starts a run on the server.
func Coordinate(ctx context.Context, config Config) (*Coordinator, error) {
	link, err := config.connect(ctx, "coordinator", config.Tell)
	if err != nil {
		return nil, err
	}
	c := &Coordinator{
		Config: config, link: link, run: strings.ToLower(rand.Text()[:16]), wake: make(chan struct{}, 1),
		queues: map[string]*queue{}, pending: map[uint64]*pendingBatch{}, workers: map[string]result.Worker{},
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
	c.wakeDispatcher()
}

// tellAfter is how long a queue waits for a suitable worker before the user is told.
const tellAfter = 3 * time.Second

// checkServed calls for workers, and returns what the user should be told of a wait.
func (c *Coordinator) checkServed(q *queue, serverErr error) (remark string) {
	if serverErr == nil {
		q.calls++
		c.link.Publish(callSubject, encode(call{c.run, q.needs}))
	}
	silence := time.Since(q.served)
	if silence < min(tellAfter, c.Wait) {
		return ""
	}
	reason := "no worker answers; start one with `gavel worker --nats URL`, of the same release as this command"
	uninstalled := len(q.refusals) > 0 && !q.everFit
	if names := slices.Sorted(maps.Keys(q.refusals)); len(names) > 0 {
		reason = fmt.Sprintf("the worker %s %s", names[0], q.refusals[names[0]].Refusal)
		uninstalled = uninstalled && !slices.ContainsFunc(names, func(name string) bool { return !q.refusals[name].Uninstalled })
	}
	if serverErr != nil {
		reason = fmt.Sprintf("%s does not answer: %v", c.link.shown, serverErr)
		uninstalled = false
	}
	// The last call must have had time to be answered.
	if silence < max(c.Wait, renewal+renewal/2) {
		if q.told {
			return ""
		}
		q.told = true
		return fmt.Sprintf("waiting up to %s for a worker for %s: %s", model.FormatDuration(c.Wait), q.needs, reason)
	}
	if uninstalled {
		c.giveUp(q, &build.MissingError{Program: q.needs.String(), Reason: "is installed on no worker"})
	} else {
		c.giveUp(q, fmt.Errorf("no worker for %s in %s: %s", q.needs, model.FormatDuration(c.Wait), reason))
	}
	return ""
}

// giveUp fails all of a queue's work, now and later.
func (c *Coordinator) giveUp(q *queue, cause error) {
	q.failure = cause
	for _, f := range c.pending {
		if f.task.queue == q {
			c.fail(f, q.failure)
		}
	}
	for _, t := range q.tasks {
		for _, r := range t.waiting {
			r.done <- answer{err: q.failure}
		}
		t.waiting = nil
	}
	q.tasks = nil
	q.waiting = 0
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

func isFull(err error) bool {
	const accountFull, serverFull, storageFull = 10002, 10023, 10047
	return isRefusal(err, accountFull, serverFull, storageFull)
}
