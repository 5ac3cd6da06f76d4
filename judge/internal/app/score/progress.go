package score

import (
	"context"
	"fmt"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/gavel/gavel/judge/internal/output/report"
)

// A Progress is the bar at the foot of a terminal.
type Progress struct {
	report.LiveLine
	done, passed int
	total        int // 0 if it is not known
	// recent holds done at each of the last draws. The rate comes from it, since a resumed run begins much faster than it goes on.
	recent []int
}

const rateWindow = 30 * time.Second

// NewProgress draws nothing yet.
func NewProgress(screen report.Screen) *Progress {
	return &Progress{LiveLine: report.LiveLine{Screen: screen}}
}

// Show draws the bar of a run, which is to call Advance. Stopping erases it.
func (p *Progress) Show(config Config) (stop func()) {
	if p.Screen.Width == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(context.Background())
	var counting sync.WaitGroup
	counting.Go(func() {
		if total, exact := config.Count(ctx, math.MaxInt); exact {
			p.Lock()
			defer p.Unlock()
			p.total = total
		}
	})
	p.Follow(p.line)
	return func() {
		cancel()
		counting.Wait()
		p.Stop()
	}
}

// Advance counts a sample as done.
func (p *Progress) Advance(passed bool) {
	p.Lock()
	defer p.Unlock()
	p.done++
	if passed {
		p.passed++
	}
}

func (p *Progress) line() []report.Span {
	p.recent = append(p.recent[max(0, len(p.recent)-int(rateWindow/report.DrawPeriod)):], p.done)
	passed := fmt.Sprintf("%d passed", p.passed)
	if p.total == 0 || p.total < p.done {
		return []report.Span{report.Plain("%d judged  ", p.done), report.Dim(passed)}
	}
	elapsed := time.Duration(len(p.recent)-1) * report.DrawPeriod
	left := report.TimeLeft(p.done-p.recent[0], elapsed, p.total-p.done)
	width := min(30, p.Screen.Width()/3)
	filled := width * p.done / p.total
	return []report.Span{
		report.Good(strings.Repeat("█", filled)), report.Dim(strings.Repeat("░", width-filled)),
		report.Plain("  %d/%d  ", p.done, p.total), report.Dim(passed + left),
	}
}
