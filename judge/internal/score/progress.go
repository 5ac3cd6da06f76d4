package score

import (
	"context"
	"fmt"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/gavel/gavel/judge/internal/report"
)

// A Progress is the bar at the foot of a terminal. Off a terminal it draws nothing.
type Progress struct {
	screen report.Screen

	mu           sync.Mutex
	done, passed int
	total        int // 0 if it is not known
	// recent holds done at each of the last draws. The rate comes from it, since a resumed run begins much faster than it goes on.
	recent []int
}

const drawPeriod, rateWindow = 100 * time.Millisecond, 30 * time.Second

// NewProgress draws nothing yet.
func NewProgress(screen report.Screen) *Progress { return &Progress{screen: screen} }

// Say shows what goes on before the run, or with "" erases that.
func (p *Progress) Say(status string) { p.WhileHidden(func() { p.screen.Status(report.Dim(status)) }) }

// Show draws the bar of a run, which is to call Advance. Stopping erases it.
func (p *Progress) Show(config Config) (stop func()) {
	if p.screen.Width == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(context.Background())
	var busy sync.WaitGroup
	busy.Go(func() {
		if total, exact := config.Count(ctx, math.MaxInt); exact {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.total = total
		}
	})
	busy.Go(func() {
		for ticks := time.Tick(drawPeriod); ; {
			select {
			case <-ticks:
				p.draw()
			case <-ctx.Done():
				return
			}
		}
	})
	return func() {
		cancel()
		busy.Wait()
		p.Say("")
	}
}

// Advance counts a sample as done.
func (p *Progress) Advance(passed bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done++
	if passed {
		p.passed++
	}
}

// WhileHidden erases the bar, and calls print before it can be drawn again.
func (p *Progress) WhileHidden(print func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.screen.Status()
	print()
}

func (p *Progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.recent = append(p.recent[max(0, len(p.recent)-int(rateWindow/drawPeriod)):], p.done)
	if p.total == 0 || p.total < p.done {
		p.screen.Status(report.Plain("%d judged  ", p.done), report.Dim(fmt.Sprintf("%d passed", p.passed)))
		return
	}
	width := min(30, p.screen.Width()/3)
	filled := width * p.done / p.total
	p.screen.Status(
		report.Good(strings.Repeat("█", filled)), report.Dim(strings.Repeat("░", width-filled)),
		report.Plain("  %d/%d  ", p.done, p.total), report.Dim(fmt.Sprintf("%d passed%s", p.passed, p.timeLeft())),
	)
}

func (p *Progress) timeLeft() string {
	elapsed := time.Duration(len(p.recent)-1) * drawPeriod
	judged := p.done - p.recent[0]
	if elapsed < time.Second || judged == 0 {
		return ""
	}
	left := elapsed.Seconds() / float64(judged) * float64(p.total-p.done)
	if left < 90 {
		return fmt.Sprintf(", about %.0f s left", max(1, left))
	}
	return fmt.Sprintf(", about %.0f min left", left/60)
}
