package report

import (
	"cmp"
	"fmt"
	"path"
	"sync"
	"time"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

const (
	progressPeriod = 80 * time.Millisecond
	eraseLine      = "\r\x1b[K"
)

// A progress is the one live line at the foot of a terminal. It follows the
// solution that will be printed next. Off a terminal it does nothing.
type progress struct {
	screen Screen
	done   chan struct{}

	mu       sync.Mutex
	queue    []solutionKey
	printed  int
	total    map[string]int // cases, by problem
	counts   map[solutionKey]*tally
	whole    estimate
	ofWhole  bool // it follows the whole run, not one solution
	frame    int
	onScreen bool
}

type solutionKey struct{ problem, solution string }

type tally struct {
	judged int
	failed *model.CaseResult // the first to come
}

func (p *progress) start(screen Screen, report *model.Report, ofWhole bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.screen = screen
	p.ofWhole = ofWhole
	p.total = map[string]int{}
	p.counts = map[solutionKey]*tally{}
	if screen.Width == nil {
		return
	}
	for name, cases := range model.OwnCases(report) {
		p.total[name] = len(cases)
	}
	for _, r := range report.Results {
		p.queue = append(p.queue, solutionKey{r.Problem, r.Solution})
	}
	p.done = make(chan struct{})
	go func() {
		ticker := time.NewTicker(progressPeriod)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				p.draw()
			case <-p.done:
				return
			}
		}
	}()
}

func (p *progress) event(e model.Event) {
	if p.done == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	who := solutionKey{e.Problem, e.Solution}
	switch e.Kind {
	case model.CaseJudged:
		if p.counts[who] == nil {
			p.counts[who] = &tally{}
		}
		count := p.counts[who]
		count.judged++
		if count.failed == nil && model.Failed(e.Case.Verdict) {
			count.failed = &model.CaseResult{Name: e.Case.Name, Verdict: e.Case.Verdict}
		}
	case model.SolutionJudged:
		p.printed++
	}
}

func (p *progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.printed >= len(p.queue) {
		return
	}
	spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	p.frame++
	line := append([]Span{Plain("  %c ", spinner[p.frame%len(spinner)])}, p.describe()...)
	p.screen.Status(line...)
	p.onScreen = true
}

func (p *progress) describe() []Span {
	if p.ofWhole {
		return []Span{Dim(p.whole.describe(time.Now()))}
	}
	who := p.queue[p.printed]
	state := []Span{Dim("building")}
	if count := p.counts[who]; count != nil || p.whole.Built == len(p.queue) {
		count = cmp.Or(count, &tally{})
		state = []Span{Dim(fmt.Sprintf("%d/%d  ", count.judged, p.total[who.problem]))}
		if count.failed != nil {
			state = append(state, verdictSpan(count.failed.Verdict), Dim("on case "+count.failed.Name))
		}
	}
	// A long name is cut to leave room for the counts.
	name := text.Fit(text.Inert(path.Base(who.solution)), max(8, p.screen.columns()/3))
	return append([]Span{Plain("[%d/%d] %s  ", p.printed+1, len(p.queue), name)}, state...)
}

// whileHidden erases the progress line, and calls print before it can be drawn again.
func (p *progress) whileHidden(print func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.onScreen {
		p.screen.Status()
	}
	p.onScreen = false
	print()
}

func (p *progress) stop() {
	if p.done != nil {
		close(p.done)
		p.whileHidden(func() { p.printed = len(p.queue) })
	}
}
