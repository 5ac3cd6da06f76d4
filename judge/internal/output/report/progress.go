package report

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A progress is the live line of a run. It follows the solution that will be printed next.
type progress struct {
	LiveLine
	queue   []solutionKey
	printed int
	total   map[string]int // cases, by problem
	counts  map[solutionKey]*tally
	whole   estimate
	ofWhole bool // it follows the whole run, not one solution
	frame   int
	drawn   time.Time // when the bar of showGeneration last was
}

type solutionKey struct{ problem, solution string }

type tally struct {
	judged int
	failed *result.CaseResult // the first to come
}

func (p *progress) start(screen Screen, report *result.Report, ofWhole bool) {
	if screen.Width == nil {
		return
	}
	p.Screen = screen
	p.ofWhole = ofWhole
	p.total = map[string]int{}
	p.counts = map[solutionKey]*tally{}
	for name, cases := range model.OwnCases(report) {
		p.total[name] = len(cases)
	}
	for _, r := range report.Results {
		p.queue = append(p.queue, solutionKey{r.Problem, r.Solution})
	}
	p.Follow(p.line)
}

// showGeneration draws a bar for the cases that are made before the run starts.
func (p *progress) showGeneration(screen Screen, now model.Progress) {
	p.Lock()
	defer p.Unlock()
	isDue := now.Generated == 0 || time.Since(p.drawn) > DrawPeriod
	if screen.Width == nil || !isDue {
		return
	}
	const width = 20
	full := width * now.Generated / now.ToGenerate
	bar := strings.Repeat("█", full) + strings.Repeat("░", width-full)
	screen.Status(Dim(fmt.Sprintf("generating cases %s %d/%d files", bar, now.Generated, now.ToGenerate)))
	p.Screen, p.onScreen, p.drawn = screen, true, time.Now()
}

func (p *progress) event(e result.Event) {
	if p.counts == nil {
		return
	}
	p.Lock()
	defer p.Unlock()
	who := solutionKey{e.Problem, e.Solution}
	switch e.Kind {
	case result.CaseJudged:
		if p.counts[who] == nil {
			p.counts[who] = &tally{}
		}
		count := p.counts[who]
		count.judged++
		if count.failed == nil && model.Failed(e.Case.Verdict) {
			count.failed = &result.CaseResult{Name: e.Case.Name, Verdict: e.Case.Verdict}
		}
	case result.SolutionJudged:
		p.printed++
	}
}

func (p *progress) line() []Span {
	if p.printed >= len(p.queue) {
		return nil
	}
	spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	p.frame++
	return append([]Span{Plain("  %c ", spinner[p.frame%len(spinner)])}, p.state()...)
}

func (p *progress) state() []Span {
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
	name := text.Fit(text.Inert(path.Base(who.solution)), max(8, p.Screen.columns()/3))
	return append([]Span{Plain("[%d/%d] %s  ", p.printed+1, len(p.queue), name)}, state...)
}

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

// DrawPeriod is the time between two drawings of a LiveLine.
const DrawPeriod = 80 * time.Millisecond

const eraseLine = "\r\x1b[K"

// A LiveLine is the line at the foot of a terminal that follows a run. Off a terminal it draws nothing.
type LiveLine struct {
	Screen Screen
	// The mutex is held while the line is described, so it also guards what the line is made from.
	sync.Mutex
	describe func() []Span
	onScreen bool
}

// Follow draws what describe returns again and again, until Stop. It skips a turn if describe returns nothing.
func (l *LiveLine) Follow(describe func() []Span) {
	l.Lock()
	defer l.Unlock()
	l.describe = describe
	go func() {
		ticks := time.Tick(DrawPeriod)
		for following := l.Screen.Width != nil; following; following = l.draw() {
			<-ticks
		}
	}()
}

// draw reports whether the line is still followed.
func (l *LiveLine) draw() bool {
	l.Lock()
	defer l.Unlock()
	if l.describe == nil {
		return false
	}
	if spans := l.describe(); len(spans) > 0 {
		l.Screen.Status(spans...)
		l.onScreen = true
	}
	return true
}

// Say shows what goes on before the run, or with "" erases that.
func (l *LiveLine) Say(status string) {
	l.Lock()
	defer l.Unlock()
	l.Screen.Status(Dim(status))
	l.onScreen = status != ""
}

// WhileHidden erases the line, and calls print before it can be drawn again.
func (l *LiveLine) WhileHidden(print func()) {
	l.Lock()
	defer l.Unlock()
	if l.onScreen {
		l.Screen.Status()
	}
	l.onScreen = false
	print()
}

// Stop erases the line for good.
func (l *LiveLine) Stop() { l.WhileHidden(func() { l.describe = nil }) }
