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
	return fmt.Sprintf("%d/%d runs", e.Done, e.Runs) + TimeLeft(e.measured, now.Sub(e.since), e.Runs-e.Done)
}

// TimeLeft words how long the rest of some work will take, if a part of it was done in elapsed. It is the end of a
// sentence, or "" while it is too early to tell.
func TimeLeft(done int, elapsed time.Duration, rest int) string {
	if done == 0 || elapsed < time.Second {
		return ""
	}
	left := elapsed.Seconds() / float64(done) * float64(rest)
	switch {
	case left < 90:
		return fmt.Sprintf(", about %.0f s left", max(1, left))
	case left < 90*60:
		return fmt.Sprintf(", about %.0f min left", left/60)
	}
	return fmt.Sprintf(", about %.1f h left", left/3600)
}
