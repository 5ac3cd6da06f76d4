package remote

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// noteWorker also keeps a worker's description in the cache, for the results that a resumed run takes over.
func (c *Coordinator) noteWorker(w result.Worker) {
	if _, known := c.workers[w.Name]; !known {
		c.workers[w.Name] = w
		note, _ := json.Marshal(w)
		c.Cache.Put(store.Notes, store.NewKey("worker", w.Name), note)
	}
}

func (c *Coordinator) worker(name string) (w result.Worker, known bool) {
	if w, known = c.workers[name]; known {
		return w, true
	}
	note, _ := c.Cache.Get(store.Notes, store.NewKey("worker", name))
	known = json.Unmarshal(note, &w) == nil
	return w, known
}

// Describe makes a report speak of the machines that measured, and not of this one.
func (c *Coordinator) Describe(report *result.Report, comparesTimes bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	used := map[string]bool{}
	toolchains := map[string][]string{}
	for _, r := range report.Results {
		used[r.Worker] = true
		for _, one := range r.Cases {
			used[one.Worker] = true
			if one.Toolchain != "" && !slices.Contains(toolchains[r.Language], one.Toolchain) {
				toolchains[r.Language] = append(toolchains[r.Language], one.Toolchain)
			}
		}
	}
	var machines, unconfined []string
	report.Jobs = 0
	for _, name := range slices.Sorted(maps.Keys(used)) {
		w, known := c.worker(name)
		if !known {
			continue
		}
		report.Workers = append(report.Workers, w)
		if len(report.Workers) == 1 {
			report.Machine = w.Machine
			report.Sandbox.Enforced = slices.Clone(w.Sandbox.Enforced)
		}
		for _, guard := range w.Sandbox.NotEnforced {
			report.Sandbox.Enforced = slices.DeleteFunc(report.Sandbox.Enforced, func(g string) bool { return g == guard })
			if !slices.Contains(report.Sandbox.NotEnforced, guard) {
				report.Sandbox.NotEnforced = append(report.Sandbox.NotEnforced, guard)
			}
		}
		report.Jobs += w.Slots
		if len(w.Sandbox.NotEnforced) > 0 {
			unconfined = append(unconfined, name)
		}
		if machine := model.DescribeMachine(w.Machine); !slices.Contains(machines, machine) {
			machines = append(machines, machine)
		}
	}
	if report.Sandbox.Enforced == nil {
		report.Sandbox.Enforced = []string{}
	}
	warn := func(format string, args ...any) {
		report.Warnings = append(report.Warnings, fmt.Sprintf(format, args...))
	}
	if len(unconfined) > 0 {
		warn("solutions were not fully confined on %s", text.List("worker", unconfined))
	}
	if len(machines) > 1 && comparesTimes {
		report.UnlikeTimes = true
		warn("times come from unlike machines, so they decide no place: %s", strings.Join(machines, "; "))
	}
	for _, language := range slices.Sorted(maps.Keys(toolchains)) {
		if len(toolchains[language]) > 1 {
			warn("the workers have different toolchains for %s: %s", language,
				strings.Join(slices.Sorted(slices.Values(toolchains[language])), "; "))
		}
	}
}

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
