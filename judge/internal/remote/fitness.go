package remote

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/build"
	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/schedule"
	"github.com/gavel/gavel/judge/internal/store"
	"github.com/gavel/gavel/judge/internal/text"
)

// refusal says why the worker cannot meet some needs, or is "".
func (w *worker) refusal(n needs) (reason string, uninstalled bool) {
	if reason := w.ailment(n.queue()); reason != "" {
		return reason, false
	}
	for _, wanted := range n.Languages {
		if w.languages[wanted.Definition] == nil {
			return fmt.Sprintf("does not define %s as this project does; start it with --manifest", wanted.Name), false
		}
	}
	for _, grant := range n.Grants {
		if !slices.Contains(w.grants, grant) {
			return fmt.Sprintf("does not grant `%s` as this project does; start it with --manifest", strings.Split(grant, "\x00")[0]), false
		}
	}
	switch {
	case n.Platform != "" && n.Platform != platform:
		return "cannot run programs for " + n.Platform, false
	case n.Confined && len(w.Info.Sandbox.NotEnforced) > 0:
		return "has no complete sandbox, which this run requires", false
	}
	for _, wanted := range n.Languages {
		if err := w.NewBuilder().Installed(w.languages[wanted.Definition]); err != nil {
			return "says that " + err.Error(), true
		}
	}
	return "", false
}

// An ailment keeps a worker from a queue for a while. It would fail faster than
// the healthy ones succeed, and so take most of the work.
type ailment struct {
	reason string
	until  time.Time
}

const restTime = 30 * time.Second

func (w *worker) ailment(queue string) string {
	if a, ok := w.ailments.Load(queue); ok && time.Now().Before(a.(ailment).until) {
		return a.(ailment).reason
	}
	return ""
}

func (w *worker) fallIll(queue, reason string) {
	w.ailments.Store(queue, ailment{text.Valid(reason), time.Now().Add(restTime)})
	w.Log(fmt.Sprintf("this worker %s; it leaves such work to others for %s", reason, model.FormatDuration(restTime)))
}

// isToBlame tells the worker's own failure from the job's, by judging a program
// that is known to be right in each language that the job needs.
func (w *worker) isToBlame(ctx context.Context, slots grade.Slots, n needs) bool {
	queue := n.queue()
	if passed, ok := w.examined.Load(queue); ok && time.Since(passed.(time.Time)) < lease {
		return false
	}
	builder := w.NewBuilder()
	builder.Store = &store.Store{}
	local := schedule.Local{Builder: builder, Slots: slots, Crowd: &w.crowd}
	for _, wanted := range n.Languages {
		language := w.languages[wanted.Definition]
		if language == nil || language.Hello == "" {
			continue
		}
		problem, solution := build.Hello(language)
		job, err := new(schedule.Juries).Job(ctx, local, problem, problem.Limits.Scaled(10), &solution)
		if err == nil {
			// A verdict says that the machinery works, even if a project's flags do not suit this program.
			if job.Program.Failure == "" {
				_, err = local.Grade(ctx, job, problem.Cases[0])
			}
			job.Program.Release()
		}
		if err != nil && ctx.Err() == nil {
			w.fallIll(queue, fmt.Sprintf("cannot judge even a trivial program in %s: %v", language.Name, err))
			return true
		}
	}
	w.examined.Store(queue, time.Now())
	return false
}
