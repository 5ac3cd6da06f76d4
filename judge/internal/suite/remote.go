package suite

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/remote"
	"github.com/gavel/gavel/judge/internal/schedule"
	"github.com/gavel/gavel/judge/internal/store"
	"github.com/gavel/gavel/judge/internal/text"
)

// A crew is the workers of a remote run.
type crew struct {
	*remote.Coordinator
	mu      sync.Mutex
	workers map[string]model.Worker
}

// hire connects to the server. The journal's key also keeps who the workers
// were, for the results that a resumed run takes over.
func (n *session) hire(ctx context.Context, o *Options, journal store.Key, resumes bool) (c *crew, err error) {
	c = &crew{workers: map[string]model.Worker{}}
	key := store.NewKey("workers", journal)
	if !resumes {
		n.cache.Remove(store.Notes, key)
	}
	notes, _ := n.cache.Frames(store.Notes, key)
	for _, note := range notes {
		if w := (model.Worker{}); json.Unmarshal(note, &w) == nil {
			c.workers[w.Name] = w
		}
	}
	c.Coordinator, err = remote.Coordinate(ctx, remote.Config{
		Server: *o.Server, Wait: o.Wait, Confined: o.Sandbox == sandboxRequire, Builder: n.builder, Tell: o.OnRemark,
		OnWorker: func(w model.Worker) {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.workers[w.Name] = w
			note, _ := json.Marshal(w)
			n.cache.Append(store.Notes, key, note)
		},
	})
	return c, err
}

// executors are one coordinator, as often as the scheduler is to have cases under way.
func (c *crew) executors(o *Options, tasks []*schedule.Task, report *model.Report) []schedule.Executor {
	report.Sandbox = model.Protection{Mode: o.Sandbox, Enforced: []string{}, NotEnforced: []string{}}
	runs := 0
	for _, t := range tasks {
		runs += max(1, len(t.Problem.Cases)*o.Repeat)
	}
	return slices.Repeat([]schedule.Executor{c}, cmp.Or(o.Jobs, min(runs, remote.Window)))
}

// describe makes a report speak of the machines that measured, and not of this one.
func (c *crew) describe(report *model.Report, comparesTimes bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	used, toolchains := map[string]bool{}, map[string][]string{}
	for _, r := range report.Results {
		used[r.Worker] = true
		for _, one := range r.Cases {
			if used[one.Worker] = true; one.Toolchain != "" && !slices.Contains(toolchains[r.Language], one.Toolchain) {
				toolchains[r.Language] = append(toolchains[r.Language], one.Toolchain)
			}
		}
	}
	var machines, unconfined []string
	report.Jobs = 0
	for _, name := range slices.Sorted(maps.Keys(c.workers)) {
		w := c.workers[name]
		if !used[name] {
			continue
		}
		if report.Workers = append(report.Workers, w); len(report.Workers) == 1 {
			report.Machine, report.Sandbox.Enforced = w.Machine, slices.Clone(w.Sandbox.Enforced)
		}
		for _, guard := range w.Sandbox.NotEnforced {
			if report.Sandbox.Enforced = slices.DeleteFunc(report.Sandbox.Enforced, func(g string) bool { return g == guard }); !slices.Contains(report.Sandbox.NotEnforced, guard) {
				report.Sandbox.NotEnforced = append(report.Sandbox.NotEnforced, guard)
			}
		}
		for _, warning := range w.Warnings {
			report.Warnings = append(report.Warnings, fmt.Sprintf("on the worker %s, %s", name, warning))
		}
		if report.Jobs += w.Slots; len(w.Sandbox.NotEnforced) > 0 {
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
		warn("times come from unlike machines, so they may not compare: %s", strings.Join(machines, "; "))
	}
	for _, language := range slices.Sorted(maps.Keys(toolchains)) {
		if len(toolchains[language]) > 1 {
			warn("the workers have different toolchains for %s: %s", language, strings.Join(slices.Sorted(slices.Values(toolchains[language])), "; "))
		}
	}
}
