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
	queue    []subject
	printed  int
	total    map[string]int // cases, by problem
	counts   map[subject]*tally
	whole    estimate
	ofWhole  bool // it follows the whole run, not one solution
	frame    int
	onScreen bool
}

type subject struct{ problem, solution string }

type tally struct {
	judged int
	failed *model.CaseResult // the first to come
}

func (p *progress) start(screen Screen, report *model.Report, ofWhole bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.screen, p.ofWhole, p.total, p.counts = screen, ofWhole, map[string]int{}, map[subject]*tally{}
	if screen.Width == nil {
		return
	}
	for name, cases := range model.OwnCases(report) {
		p.total[name] = len(cases)
	}
	for _, r := range report.Results {
		p.queue = append(p.queue, subject{r.Problem, r.Solution})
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
	switch who := (subject{e.Problem, e.Solution}); e.Kind {
	case model.CaseJudged:
		if p.counts[who] == nil {
			p.counts[who] = &tally{}
		}
		count := p.counts[who]
		if count.judged++; count.failed == nil && model.Failed(e.Case.Verdict) {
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
	// A long name must leave room for the news.
	name := text.Fit(text.Inert(path.Base(who.solution)), max(8, p.screen.columns()/3))
	return append([]Span{Plain("[%d/%d] %s  ", p.printed+1, len(p.queue), name)}, state...)
}

// aside takes the line off the screen while something else is printed.
func (p *progress) aside(print func()) {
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
		p.aside(func() { p.printed = len(p.queue) })
	}
}
