package remote

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"sync"
	"time"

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
