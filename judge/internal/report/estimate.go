package report

import (
	"fmt"
	"time"

	"github.com/gavel/gavel/judge/internal/model"
)

// An estimate follows a run as a whole, and tells how long it has left.
type estimate struct {
	model.Progress
	// Building and reusing results are much slower or faster than running, so the rate is measured from when they end.
	since    time.Time
	measured int
}

func (e *estimate) advance(p model.Progress, now time.Time) {
	if p.Built < p.Solutions || p.Done == p.Reused || e.since.IsZero() {
		e.since = now
	}
	e.Progress = p
	e.measured = p.Done - p.Reused
}

func (e *estimate) describe(now time.Time) string {
	if e.Built < e.Solutions {
		return fmt.Sprintf("building %d/%d", e.Built+1, e.Solutions)
	}
	state := fmt.Sprintf("%d/%d runs", e.Done, e.Runs)
	elapsed := now.Sub(e.since)
	if e.measured == 0 || elapsed < time.Second {
		return state
	}
	switch left := elapsed.Seconds() / float64(e.measured) * float64(e.Runs-e.Done); {
	case left < 90:
		return fmt.Sprintf("%s, about %.0f s left", state, max(1, left))
	case left < 90*60:
		return fmt.Sprintf("%s, about %.0f min left", state, left/60)
	default:
		return fmt.Sprintf("%s, about %.1f h left", state, left/3600)
	}
}
