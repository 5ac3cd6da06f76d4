package remote

import (
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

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
		for _, f := range c.pending {
			if err == nil && !f.sent.IsZero() && f.sent.Before(start) && queued[f.subject(c.run)] == 0 {
				c.finishBatch(f, 0)
			} else if len(f.avoid) > 0 && !f.claimed && !f.task.queue.hasWorkerBut(f.avoid) {
				c.fail(f, f.requests[0].failure)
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
		c.wakeDispatcher()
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
