package report

import (
	"cmp"
	"fmt"
	"path"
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
