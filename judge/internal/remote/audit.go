package remote

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/gavel/gavel/judge/internal/build"
	"github.com/gavel/gavel/judge/internal/model"
)

// tellAfter is how long a queue waits for a fit worker in silence.
const tellAfter = 3 * time.Second

// audit calls for workers, submits again what the server no longer has, and gives
// up on work that nobody takes.
func (c *Coordinator) audit() {
	ticker := time.NewTicker(renewal)
	defer ticker.Stop()
	for last := time.Now(); ; last = time.Now() {
		select {
		case <-c.ctx.Done():
			return
		case <-ticker.C:
		}
		start := time.Now()
		queued, err := c.queued()
		var remarks []string
		c.mu.Lock()
		for _, f := range c.flights {
			if err == nil && !f.sent.IsZero() && f.sent.Before(start) && queued[f.subject(c.run)] == 0 {
				c.land(f, 0)
			}
		}
		for _, q := range c.queues {
			// Time in which this process stood still, as after Ctrl-Z, is not the workers' fault.
			if q.waiting+q.unclaimed+q.taken == 0 || start.Sub(last) > lease {
				q.served = time.Now()
			} else if remark := c.checkServed(q, err); remark != "" {
				remarks = append(remarks, remark)
			}
		}
		c.mu.Unlock()
		for _, remark := range remarks {
			c.Tell(remark)
		}
		c.nudge()
	}
}

// queued counts the run's batches that the server has, by subject.
func (c *Coordinator) queued() (map[string]uint64, error) {
	if !c.link.IsConnected() {
		return nil, errors.New("the connection is lost")
	}
	stream, err := c.link.stream(c.ctx)
	if err != nil {
		return nil, err
	}
	info, err := stream.Info(c.ctx, jetstream.WithSubjectFilter(jobsOf(c.run)))
	if err != nil {
		return nil, err
	}
	return info.State.Subjects, nil
}

func (c *Coordinator) checkServed(q *queue, serverErr error) (remark string) {
	if serverErr == nil {
		c.link.Publish(callSubject, encode(call{c.run, q.needs}))
	}
	silence := time.Since(q.served)
	if silence < min(tellAfter, c.Wait) {
		return ""
	}
	reason, uninstalled := "no worker answers; start one with `gavel worker --nats URL`", len(q.refusals) > 0 && !q.everFit
	if names := slices.Sorted(maps.Keys(q.refusals)); len(names) > 0 {
		reason = fmt.Sprintf("the worker %s %s", names[0], q.refusals[names[0]].Refusal)
		uninstalled = uninstalled && !slices.ContainsFunc(names, func(name string) bool { return !q.refusals[name].Uninstalled })
	}
	if serverErr != nil {
		reason, uninstalled = fmt.Sprintf("%s does not answer: %v", c.link.shown, serverErr), false
	}
	// The last call must have had time to be answered.
	if silence < max(c.Wait, renewal+renewal/2) {
		if q.told {
			return ""
		}
		q.told = true
		return fmt.Sprintf("waiting up to %s for a worker for %s: %s", model.FormatDuration(c.Wait), q.needs, reason)
	}
	if q.failure = fmt.Errorf("no worker for %s in %s: %s", q.needs, model.FormatDuration(c.Wait), reason); uninstalled {
		q.failure = &build.MissingError{Program: q.needs.String(), Reason: "is installed on no worker"}
	}
	for _, f := range c.flights {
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
	q.tasks, q.waiting = nil, 0
	return ""
}
