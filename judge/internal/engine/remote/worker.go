package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/memo"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A Host is what a machine gives its worker. No job can add to it.
type Host struct {
	Info      result.Worker
	Languages []*model.Language
	Project   *model.Project
	// Engine has Info.Slots slots, and no other caller.
	Engine *engine.Engine
	Log    func(string)
}

type worker struct {
	Host
	link      *link
	languages map[string]*model.Language // by definition
	grants    []string
	dir       string
	files     memo.LRU[model.Digest, string]
	runs      memo.LRU[string, struct{}] // that it has logged
	jobs      memo.LRU[jobKey, *builtJob]

	backoffs   sync.Map // by queue
	selfTested sync.Map // of a queue to when the worker last proved fit for it

	free chan struct{} // a token for each slot that has no batch
	busy sync.WaitGroup

	mu     sync.Mutex
	called map[string]time.Time // the queues that it serves, and when each was last called
	freed  chan struct{}        // closed whenever a slot becomes free
}

// forgetAfter is how long a worker serves a queue that no run calls for.
const forgetAfter = time.Minute

// Work serves runs until ctx ends. Then it finishes the cases in hand, and hands back the rest.
func Work(ctx context.Context, server Server, host Host) error {
	cache := host.Engine.Cache()
	workspace := host.Engine.Workspace()
	w := &worker{
		Host: host, languages: map[string]*model.Language{}, grants: grantNames(host.Project.Grants, host.Project.Dir),
		free: make(chan struct{}, host.Info.Slots), called: map[string]time.Time{}, freed: make(chan struct{}),
		files: memo.LRU[model.Digest, string]{Capacity: cache.Limit(), Discard: func(path string) { os.Remove(path) }},
		runs:  memo.LRU[string, struct{}]{Capacity: 16},
		jobs:  memo.LRU[jobKey, *builtJob]{Capacity: 256, Discard: (*builtJob).Release},
	}
	for _, l := range host.Languages {
		w.languages[definitionOf(l)] = l
		if variant := language.ForLibraryChecker(l); variant != nil {
			w.languages[definitionOf(variant)] = variant
		}
		if variant := language.Sanitized(l); variant != nil {
			w.languages[definitionOf(variant)] = variant
			w.languages[definitionOf(language.Lenient(l))] = language.Lenient(l)
		}
	}
	for range host.Info.Slots {
		w.free <- struct{}{}
	}
	var err error
	if w.dir, err = workspace.MakeDir("files"); err != nil {
		return err
	}
	if w.link, err = server.connect(ctx, "worker "+host.Info.Name, host.Log); err != nil {
		return err
	}
	defer w.link.Close()
	ctx, drain := context.WithCancel(ctx)
	defer drain()
	if _, err := w.link.Subscribe(callSubject, func(m *nats.Msg) { w.answerCall(ctx, m) }); err != nil {
		return err
	}
	w.link.Flush()
	w.Log(fmt.Sprintf("%s is ready, with %s, on %s", host.Info.Name, text.Count(host.Info.Slots, "slot"), w.link.shown))

	for tick := 1; ctx.Err() == nil; tick++ {
		select {
		case <-ctx.Done():
			w.Log("finishing the cases in hand")
		case <-time.After(time.Second):
		}
		if w.link.IsClosed() {
			err = fmt.Errorf("the connection to %s is closed for good: %w", w.link.shown, cmp.Or(w.link.LastError(), nats.ErrConnectionClosed))
			drain()
		} else if _, gone := os.Stat(w.dir); gone != nil {
			err = fmt.Errorf("its temporary folder has been removed (%w); start it again, with a TMPDIR that nothing cleans", gone)
			drain()
		} else if tick%60 == 0 {
			workspace.Sweep()
			w.link.sweep(ctx)
			cache.Trim()
		}
	}
	// After this, answerCall sees that ctx has ended, and starts nothing.
	w.mu.Lock()
	clear(w.called)
	w.mu.Unlock()
	w.busy.Wait()
	w.link.FlushTimeout(renewal)
	return err
}

func (w *worker) answerCall(ctx context.Context, m *nats.Msg) {
	c, err := decode[call](m.Data)
	if err != nil || !isRun(c.Run) {
		return
	}
	o := offer{Queue: c.Needs.queue(), Worker: w.Info.Name}
	o.Refusal, o.Uninstalled = w.refusal(c.Needs)
	w.mu.Lock()
	defer w.mu.Unlock()
	if ctx.Err() != nil {
		return
	}
	if _, serving := w.called[o.Queue]; o.Refusal == "" {
		w.called[o.Queue] = time.Now()
		if !serving {
			w.busy.Go(func() { w.serve(ctx, o.Queue) })
		}
	}
	w.link.Publish(runSubject(c.Run, offerToken), encode(o))
}

// isRun keeps a message from choosing the subjects that a worker publishes on.
func isRun(name string) bool {
	return name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
}

// serve takes a queue's batches, asking for one only while a slot is free.
func (w *worker) serve(ctx context.Context, queue string) {
	var consumer jetstream.Consumer
	failures := 0
	for w.awaitRoom(ctx, queue) {
		var err error
		if consumer == nil {
			consumer, err = w.link.consumer(ctx, queue)
		}
		if refused, ok := errors.AsType[*jetstream.APIError](err); ok && refused.Code != http.StatusNotFound &&
			refused.ErrorCode != jetstream.JSErrCodeJetStreamNotEnabled {
			failures++
			if failures > 20 {
				w.backOff(queue, "is refused a consumer by the server: "+refused.Description)
			}
		} else {
			failures = 0
		}
		var m jetstream.Msg
		if err == nil {
			connected, done := w.link.whileConnected(ctx)
			pull, cancel := context.WithTimeout(connected, lease)
			m, err = consumer.Next(jetstream.FetchContext(pull))
			cancel()
			done()
		}
		if err != nil {
			// Even silence may mean that the server has lost the consumer.
			consumer = nil
			select {
			case <-ctx.Done():
			case <-time.After(renewal / 20):
			}
			continue
		}
		placed := make(chan struct{})
		w.busy.Go(func() { w.handle(ctx, m, placed) })
		<-placed
	}
}

// awaitRoom reports whether the queue is still to be served.
func (w *worker) awaitRoom(ctx context.Context, queue string) bool {
	for {
		w.mu.Lock()
		wanted := ctx.Err() == nil && time.Since(w.called[queue]) < forgetAfter && w.backoffReason(queue) == ""
		freed := w.freed
		if !wanted {
			delete(w.called, queue)
		}
		w.mu.Unlock()
		if !wanted || len(w.free) > 0 {
			return wanted
		}
		select {
		case <-freed:
		case <-ctx.Done():
		}
	}
}

func (w *worker) freeSlot() {
	w.free <- struct{}{}
	w.mu.Lock()
	defer w.mu.Unlock()
	close(w.freed)
	w.freed = make(chan struct{})
}
