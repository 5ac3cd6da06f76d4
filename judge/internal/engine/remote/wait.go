package remote

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/model"
)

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
