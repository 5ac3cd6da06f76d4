package remote

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/model"
)

// A request is JE once it has lost maxLostWorkers workers, or has failed to be delivered maxRetries times.
// It is tried once a second, and must outlast a cluster's election of a new leader.
const maxLostWorkers, maxRetries = 3, 30

// claimed reports whether a worker is to go on with a batch.
func (c *Coordinator) claimed(claim claim) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	f := c.pending[claim.Batch]
	if f == nil {
		return false
	}
	q := f.task.queue
	q.served = time.Now()
	switch {
	case !slices.ContainsFunc(f.requests, func(r *request) bool { return r.ctx.Err() == nil }):
		c.finishBatch(f, len(f.requests))
		return false
	case claim.Renewal:
		return true
	case !f.claimed:
		f.claimed = true
		q.unclaimed--
		q.taken++
		return true
	}
	for _, r := range f.requests {
		r.lost++
	}
	switch {
	case len(f.requests) > 1:
		c.finishBatch(f, 0)
	case f.requests[0].lost >= maxLostWorkers:
		c.fail(f, fmt.Errorf("%d workers were lost while they had this; it may be what kills them, as by taking all their memory",
			maxLostWorkers))
	default:
		return true
	}
	return false
}

// retryLater leaves a batch for the audit to submit again, unless that has been tried enough.
func (c *Coordinator) retryLater(f *pendingBatch, cause error) {
	f.requests[0].retries++
	if f.requests[0].retries >= maxRetries {
		c.fail(f, cause)
	}
}

// answered takes a batch's first results, and ignores any later ones.
func (c *Coordinator) answered(r *results) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f := c.pending[r.Batch]
	if f == nil {
		return
	}
	f.task.queue.served = time.Now()
	c.noteWorker(r.Worker)
	switch isBuild := f.requests[0].c == nil; {
	case r.Lacks != nil:
		c.uploads.forget(*r.Lacks)
		c.retryLater(f, fmt.Errorf("the worker %s %s", r.Worker.Name, r.Error))
	case r.Error != "":
		c.finishBatch(f, len(f.requests))
		for _, request := range f.requests {
			f.task.handOver(request, r.Worker.Name, answer{err: fmt.Errorf("on the worker %s: %s", r.Worker.Name, r.Error)})
		}
	case isBuild && r.Built != nil:
		c.finishBatch(f, 1)
		f.requests[0].done <- answer{
			built: r.Built, Outcome: grade.Outcome{CaseResult: result.CaseResult{Worker: r.Worker.Name, Toolchain: r.Toolchain}},
		}
	case isBuild || len(r.Outcomes) > len(f.requests):
		c.fail(f, fmt.Errorf("the worker %s answered what it was not asked", r.Worker.Name))
	default:
		if count := time.Duration(len(r.Outcomes)); count > 0 {
			f.task.pace = max(1, (cmp.Or(f.task.pace, r.Busy/count)+r.Busy/count)/2)
		}
		c.finishBatch(f, len(r.Outcomes))
		for i, o := range r.Outcomes {
			a := answer{Outcome: o.Outcome}
			a.Worker = r.Worker.Name
			a.Toolchain = r.Toolchain
			if o.Error != "" {
				a.err = errors.New(o.Error)
				f.task.handOver(f.requests[i], r.Worker.Name, a)
				continue
			}
			isUnproven := o.Verdict == result.JE && o.Unproven != nil
			if o.Verdict != result.AC && !isUnproven && !slices.Contains(model.Permissible, o.Verdict) {
				a.err = fmt.Errorf("the worker %s gave no verdict", r.Worker.Name)
			}
			f.requests[i].done <- a
		}
	}
}

// handOver leaves a request that a worker failed at to the other workers, since the
// cause may be that worker's machine. If there are none, the failure is its answer.
func (t *task) handOver(r *request, worker string, failed answer) {
	r.failedOn = append(slices.Clip(r.failedOn), worker)
	r.failure = failed.err
	if t.queue.hasWorkerBut(r.failedOn) {
		t.enqueue(r)
	} else {
		r.done <- failed
	}
}

// hasWorkerBut reports whether a fit worker that is not among some has answered a recent call.
func (q *queue) hasWorkerBut(avoid []string) bool {
	for worker, call := range q.fit {
		if q.calls-call <= int(lease/renewal) && !slices.Contains(avoid, worker) {
			return true
		}
	}
	return false
}

func (c *Coordinator) offered(o offer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch q := c.queues[o.Queue]; {
	case q == nil:
	case o.Refusal == "":
		q.served = time.Now()
		q.everFit = true
		q.told = false
		q.fit[o.Worker] = q.calls
	default:
		delete(q.fit, o.Worker)
		q.refusals[o.Worker] = o
	}
}
