package remote

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// sliceTime bounds a batch whose cases turn out slower than its earlier ones.
const sliceTime = 5 * batchTime

// passDelay is how long a batch waits before it is offered again, after it came to a worker that it avoids.
const passDelay = 25 * time.Millisecond

// handle sees one batch through. It closes placed once that has a slot, or needs none.
func (w *worker) handle(draining context.Context, m jetstream.Msg, placed chan<- struct{}) {
	place := sync.OnceFunc(func() { close(placed) })
	defer place()
	defer m.Ack()
	b, err := decode[batch](m.Data())
	if err != nil || !isRun(b.Run) {
		return
	}
	if slices.Contains(b.Avoid, w.Info.Name) {
		m.NakWithDelay(passDelay) // after which the deferred Ack does nothing
		return
	}
	ctx, abandon := context.WithCancel(context.WithoutCancel(draining))
	defer abandon()
	var claimed atomic.Bool
	go func() {
		for ticker := time.Tick(renewal); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticker:
			}
			m.InProgress()
			if !claimed.Load() {
				continue
			}
			wanted, err := w.claim(ctx, &b, true, renewal)
			// A coordinator that is slow or cut off may still want it.
			isCertain := err == nil || errors.Is(err, nats.ErrNoResponders)
			if !wanted && isCertain {
				abandon()
			}
		}
	}()

	// Another queue's batch may have come first.
	select {
	case <-w.free:
	case <-draining.Done():
		return
	}
	place()
	var r *results
	if wanted, _ := w.claim(ctx, &b, false, requestTimeout); wanted {
		claimed.Store(true)
		r = w.do(ctx, draining, &b)
		if r != nil && r.failed() && ctx.Err() == nil && w.failsSelfTest(ctx, b.Needs) {
			r = nil
		}
	}
	w.freeSlot()
	if r != nil && ctx.Err() == nil {
		r.Batch = b.ID
		r.Worker = w.Info
		r.Error = text.Valid(r.Error)
		if _, err := w.link.Request(runSubject(b.Run, resultsToken), encode(r), requestTimeout); errors.Is(err, nats.ErrMaxPayload) {
			w.link.Publish(runSubject(b.Run, resultsToken),
				encode(results{Batch: b.ID, Worker: w.Info, Error: "its results exceed the server's max_payload"}))
		}
	}
}

func (w *worker) claim(ctx context.Context, b *batch, isRenewal bool, timeout time.Duration) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	reply, err := w.link.RequestWithContext(ctx, runSubject(b.Run, claimToken), encode(claim{b.ID, isRenewal}))
	return err == nil && len(reply.Data) > 0, err
}

func (r *results) failed() bool {
	return r.Error != "" || slices.ContainsFunc(r.Outcomes, func(o outcome) bool { return o.Error != "" })
}

// do returns nil if the batch is to be left to others.
func (w *worker) do(ctx, draining context.Context, b *batch) (r *results) {
	r = &results{}
	fail := func(err error) *results {
		// It may have shared a build with a batch that was abandoned.
		if errors.Is(err, context.Canceled) {
			return nil
		}
		if lack, ok := errors.AsType[*lackError](err); ok && len(r.Outcomes) == 0 {
			r.Lacks = &lack.digest
		}
		// With some outcomes in hand, the rest come again, and fail then.
		if len(r.Outcomes) == 0 {
			r.Error = err.Error()
		}
		return r
	}
	defer func() {
		// A job comes from the network, and must not take the worker with it.
		if cause := recover(); cause != nil {
			r = &results{Error: fmt.Sprint("the judge failed: ", cause)}
		}
	}()
	if reason, _ := w.refusal(b.Needs); reason != "" {
		return nil
	}
	j, release, err := w.prepare(ctx, b)
	if err != nil {
		return fail(err)
	}
	defer release()
	p := j.Program
	r.Toolchain = j.toolchain
	if len(b.Cases) == 0 {
		r.Built = &built{
			Failure: p.Failure, Reason: p.Reason, Output: p.Output,
			Build: p.Build, Sources: p.Sources, Cached: p.Cached, Notes: p.Notes, Tools: p.Tools,
		}
		return r
	}
	if p.Failure != "" {
		return fail(fmt.Errorf("it was built elsewhere, but here, with %s, %s; give the workers one toolchain", j.toolchain, p.Failure))
	}
	start := time.Now()
	size := 0
	for _, one := range b.Cases {
		o, err := w.grade(ctx, j.Job, b.Run, one)
		if err != nil {
			return fail(err)
		}
		r.Outcomes = append(r.Outcomes, o)
		r.Busy = time.Since(start)
		size += len(o.Message) + len(o.Error) + len(o.Answer)
		if o.Output != nil {
			size += len(o.Output.Stdout) + len(o.Output.Stderr)
		}
		if o.Detail != nil {
			size += len(fmt.Sprint(*o.Detail, o.Detail.Crash))
		}
		if draining.Err() != nil || ctx.Err() != nil || r.Busy > sliceTime || size > messageSize {
			break
		}
	}
	return r
}

// grade fails only if a file is not to be had. The judge's own failure is an outcome.
func (w *worker) grade(ctx context.Context, j *grade.Job, run string, one batchCase) (o outcome, err error) {
	c := one.Case
	if one.HasCheckerArgs {
		c.CheckerArgs = append([]string{}, c.CheckerArgs...)
	}
	for blob, f := range map[*model.Blob]file{&c.Input: one.Input, &c.Answer: one.Answer} {
		var release func()
		if *blob, release, err = w.blob(ctx, run, f); err != nil {
			return o, err
		}
		defer release()
	}
	if !one.HasAnswer {
		c.Answer = nil
	}
	if o.Outcome, err = w.Engine.Grade(ctx, j, c); err != nil {
		o.Error = text.Valid(err.Error())
	}
	return o, nil
}
