package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/model"
)

// A batch is sized to take about batchTime, so that the cost of a round trip is small beside it.
const batchTime, maxBatchCases = 100 * time.Millisecond, 256

// A queue is the work that has the same needs.
type queue struct {
	needs needs
	name  string

	tasks            []*task // that have requests waiting
	waiting          int
	unclaimed, taken int // counts of pending batches

	served   time.Time // when a fit worker was last heard of
	everFit  bool
	told     bool
	refusals map[string]offer
	failure  error // once it has been given up

	calls int            // for workers, so far
	fit   map[string]int // the number of the last call that each fit worker answered
}

// A task is a job, with the requests for it that are not under way.
type task struct {
	queue   *queue
	job     file
	files   []outgoingFile
	waiting []*request
	pace    time.Duration // of a case; 0 until one is known
}

// A request is for one case, or without one for the build.
type request struct {
	ctx    context.Context
	serial uint64
	c      *model.Case
	done   chan answer

	lost    int // workers that vanished while they had it
	retries int // times that it could not be sent, or its files not fetched

	failedOn []string // the workers that gave an error for it
	failure  error    // the last of those errors
}

type answer struct {
	grade.Outcome
	built *built
	err   error
}

// A pendingBatch is a batch that has not been answered.
type pendingBatch struct {
	id       uint64
	task     *task
	requests []*request
	avoid    []string
	sent     time.Time // zero until the server has it
	claimed  bool
}

func (c *Coordinator) submit(ctx context.Context, t *task, one *model.Case) (answer, error) {
	r := &request{ctx: ctx, c: one, done: make(chan answer, 1)}
	c.mu.Lock()
	c.serial++
	r.serial = c.serial
	t.enqueue(r)
	hasRoom := t.queue.hasRoom()
	c.mu.Unlock()
	if hasRoom {
		c.wakeDispatcher()
	}
	select {
	case a := <-r.done:
		return a, a.err
	case <-ctx.Done():
		return answer{}, ctx.Err()
	}
}

func (t *task) enqueue(r *request) {
	if t.queue.failure != nil {
		r.done <- answer{err: t.queue.failure}
		return
	}
	if len(t.waiting) == 0 {
		t.queue.tasks = append(t.queue.tasks, t)
	}
	at, _ := slices.BinarySearchFunc(t.waiting, r.serial, func(r *request, serial uint64) int { return cmp.Compare(r.serial, serial) })
	t.waiting = slices.Insert(t.waiting, at, r)
	t.queue.waiting++
}

// hasRoom keeps about as many batches in the queue as workers have in hand. So
// the supply follows their number, and little is sent that a stop makes needless.
func (q *queue) hasRoom() bool { return q.unclaimed < max(2, q.taken) }

func (c *Coordinator) wakeDispatcher() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

func (c *Coordinator) dispatch() {
	for {
		select {
		case <-c.ctx.Done():
			return
		case <-c.wake:
		}
		c.mu.Lock()
		for _, q := range c.queues {
			for q.waiting > 0 && q.hasRoom() {
				if t, requests := q.takeBatch(); len(requests) > 0 {
					c.serial++
					f := &pendingBatch{id: c.serial, task: t, requests: requests, avoid: requests[0].failedOn}
					c.pending[f.id] = f
					q.unclaimed++
					c.busy.Go(func() { c.send(f) })
				}
			}
		}
		c.mu.Unlock()
	}
}

// takeBatch takes the oldest request, and others for the same job.
func (q *queue) takeBatch() (t *task, requests []*request) {
	t = slices.MinFunc(q.tasks, func(a, b *task) int { return cmp.Compare(a.waiting[0].serial, b.waiting[0].serial) })
	size := 1
	if t.pace > 0 {
		// Towards the end they shrink, so that the workers finish together.
		size = max(1, min(int(batchTime/t.pace), maxBatchCases, q.waiting/(2*max(1, q.taken))))
	}
	for len(t.waiting) > 0 && len(requests) < size {
		r := t.waiting[0]
		// One that may kill workers goes alone, and a batch avoids the same workers for all its cases.
		fits := len(requests) > 0 && r.lost == 0 && slices.Equal(r.failedOn, requests[0].failedOn)
		if len(requests) > 0 && !fits {
			break
		}
		t.waiting = t.waiting[1:]
		q.waiting--
		if r.ctx.Err() == nil {
			requests = append(requests, r)
			if r.lost > 0 {
				break
			}
		}
	}
	if len(t.waiting) == 0 {
		q.tasks = slices.DeleteFunc(q.tasks, func(other *task) bool { return other == t })
	}
	return t, requests
}

func (f *pendingBatch) subject(run string) string {
	return fmt.Sprintf("%s%s.%s.%d", jobsPrefix, f.task.queue.name, run, f.id)
}

func (c *Coordinator) send(f *pendingBatch) {
	ctx, done := c.link.whileConnected(c.ctx)
	defer done()
	b, outgoing, unreadable := c.fill(f)
	var err error
	if unreadable == nil {
		err = c.uploads.send(ctx, outgoing)
	}
	if fault, ok := errors.AsType[*unreadableError](err); ok {
		unreadable = fault.error
	}
	if unreadable == nil && err == nil {
		// Not cut short by the run's end, or it could arrive after the run has been removed.
		_, err = c.link.js.Publish(context.WithoutCancel(ctx), f.subject(c.run), encode(b))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	f.sent = time.Now()
	switch {
	case c.pending[f.id] == nil:
	case unreadable != nil && len(f.requests) == 1:
		c.finishBatch(f, 1)
		f.requests[0].done <- answer{err: unreadable}
	case unreadable != nil:
		// Sent one by one, only the case at fault fails.
		f.task.pace = 0
		c.finishBatch(f, 0)
	case isFull(err):
		c.giveUp(f.task.queue, fmt.Errorf("the storage of %s is full; it must hold all of a run's cases and sources, "+
			"so raise its max_file_store, or use --shard", c.link.shown))
	case err != nil && c.link.IsConnected():
		c.retryLater(f, fmt.Errorf("cannot send it to %s: %w", c.link.shown, err))
	}
	c.wakeDispatcher()
}

// fill reads a batch's cases. The worker leaves alone those that did not fit, so they come back.
func (c *Coordinator) fill(f *pendingBatch) (*batch, []outgoingFile, error) {
	b := &batch{Run: c.run, ID: f.id, Needs: f.task.queue.needs, Job: f.task.job, Avoid: f.avoid}
	outgoing := slices.Clone(f.task.files)
	size := 0
	for _, r := range f.requests {
		if r.c == nil || size > messageSize {
			break
		}
		one := batchCase{Case: *r.c, HasAnswer: r.c.Answer != nil, HasCheckerArgs: r.c.CheckerArgs != nil}
		one.Case.Input, one.Case.Answer = nil, nil
		answerBlob := r.c.Answer
		if answerBlob == nil {
			answerBlob = model.Bytes(nil)
		}
		input, inputErr := pack(r.c.Input)
		answer, answerErr := pack(answerBlob)
		if err := cmp.Or(inputErr, answerErr); err != nil {
			return nil, nil, err
		}
		one.Input = input.file
		one.Answer = answer.file
		b.Cases = append(b.Cases, one)
		outgoing = append(outgoing, input, answer)
		size += len(input.Data) + len(answer.Data) + len(fmt.Sprint(one.Case))
	}
	return b, outgoing, nil
}

// finishBatch forgets a pending batch. Its first `answered` requests are done, and the rest are queued again.
func (c *Coordinator) finishBatch(f *pendingBatch, answered int) {
	delete(c.pending, f.id)
	if q := f.task.queue; f.claimed {
		q.taken--
	} else {
		q.unclaimed--
	}
	for _, r := range f.requests[answered:] {
		f.task.enqueue(r)
	}
}

func (c *Coordinator) fail(f *pendingBatch, err error) {
	c.finishBatch(f, len(f.requests))
	for _, r := range f.requests {
		r.done <- answer{err: err}
	}
}
