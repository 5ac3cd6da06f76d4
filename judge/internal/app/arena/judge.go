package arena

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"sync"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/app/run"
	"github.com/gavel/gavel/judge/internal/app/trial"
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A request is what the page wants judged. Closing its connection cancels it.
type request struct {
	Problem  string `json:"problem"`
	Language string `json:"language"`
	Source   string `json:"source"`
	Mode     string `json:"mode"` // examples, input or submit
	Input    string `json:"input"`
}

// A progressMessage is one line of the response. Exactly one of its fields is set.
type progressMessage struct {
	Ahead     int                `json:"ahead,omitempty"`
	Started   *started           `json:"started,omitempty"`
	Built     bool               `json:"built,omitempty"`
	Case      *result.CaseResult `json:"case,omitempty"`
	Result    *result.Result     `json:"result,omitempty"`
	Trial     *model.Trial       `json:"trial,omitempty"`
	Diagnosis *result.Diagnosis  `json:"diagnosis,omitempty"`
	Error     string             `json:"error,omitempty"`
	Done      bool               `json:"done,omitempty"`
}

type started struct {
	Cases   []result.CaseInfo `json:"cases"`
	Limits  result.LimitsInfo `json:"limits"`
	Scoring *result.Scoring   `json:"scoring,omitempty"`
}

func (s *Server) judge(w http.ResponseWriter, r *http.Request) {
	ahead, ok := s.queue.join()
	if !ok {
		http.Error(w, "too much is waiting to be judged; try again in a moment", http.StatusTooManyRequests)
		return
	}
	defer s.queue.leave()
	body, ok := readBody(w, r)
	if !ok {
		return
	}
	var req request
	if json.Unmarshal(body, &req) != nil || !slices.Contains([]string{"examples", "input", "submit"}, req.Mode) {
		http.Error(w, "the body needs a problem, a language, a source, and the mode examples, input or submit", http.StatusBadRequest)
		return
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	out := startFeed(w, cancel)
	defer out.close()
	out.send(progressMessage{Ahead: ahead})
	if err := s.queue.runInTurn(ctx, func() error { return s.carryOut(ctx, req, out.send) }); err != nil {
		out.send(progressMessage{Error: err.Error()})
	} else if ctx.Err() == nil {
		out.send(progressMessage{Done: true})
	}
}

func (s *Server) carryOut(ctx context.Context, req request, send func(progressMessage)) error {
	served, err := s.projectOf(req.Problem)
	if err != nil {
		return err
	}
	p, err := served.load(req.Problem)
	if err != nil {
		return err
	}
	language, err := served.Languages.Named(req.Language)
	if err != nil {
		return err
	}
	source := model.SourceOfText("solution", language, req.Source)
	selection := s.Selection
	selection.Problems = []string{p.Name}
	switch req.Mode {
	case "input":
		problem, err := served.SelectOneSource(selection, source)
		if err != nil {
			return err
		}
		input := trial.Input{Name: "your input", Text: []byte(req.Input), TimeFactor: s.TimeFactor, OnEvent: eventsAsMessages(send)}
		input.OnBuilt = func() { send(progressMessage{Built: true}) }
		input.Show = func(t *model.Trial) {
			shown := *t
			shown.Output = text.Clip(t.Output, 100*model.KB)
			shown.Answer = text.Clip(t.Answer, 100*model.KB)
			send(progressMessage{Trial: &shown})
		}
		_, err = trial.Try(ctx, s.Engine, *problem, input)
		return err
	case "examples":
		for _, c := range project.Examples(p) {
			selection.Cases = append(selection.Cases, model.CasePattern(c.Name))
		}
		return s.judgeSource(ctx, served, selection, source, send, nil)
	}
	kept, err := saveSubmission(served.Submissions, p.Name, language.Name, req.Source)
	if err != nil {
		return err
	}
	return s.judgeSource(ctx, served, selection, source, send, func(report *result.Report) error {
		return kept.conclude(served.Submissions, report)
	})
}

// judgeSource gives the report to keep, unless that is nil.
func (s *Server) judgeSource(
	ctx context.Context, served Project, selection project.Selection, source model.Source,
	send func(progressMessage), keep func(*result.Report) error,
) error {
	plan, err := served.SelectSource(selection, source)
	if err != nil {
		return err
	}
	sendBuilt := sync.OnceFunc(func() { send(progressMessage{Built: true}) })
	options := run.Options{Diagnose: true}
	options.Options = engine.Options{TimeFactor: s.TimeFactor, Reuse: engine.ReuseResults, OnEvent: eventsAsMessages(send)}
	options.OnProgress = func(p model.Progress) {
		if p.Built > 0 {
			sendBuilt()
		}
	}
	var keepErr error
	options.OnFinished = func(report *result.Report) {
		if keep == nil {
			return
		}
		// The engine hashes no cases once it is cancelled, but reopening the submission needs to know whether they have changed.
		for i, c := range plan.Problems[0].Cases {
			report.Problems[0].Cases[i].Hash = engine.CaseHash(c)
		}
		keepErr = keep(report)
	}
	_, err = run.Plan(ctx, s.Engine, plan, options)
	return cmp.Or(err, keepErr)
}

func eventsAsMessages(send func(progressMessage)) func(result.Event) {
	return func(e result.Event) {
		switch e.Kind {
		case result.RunStarted:
			send(progressMessage{Started: &started{e.Report.Problems[0].Cases, e.Report.Results[0].Limits, e.Report.Problems[0].Scoring}})
		case result.CaseJudged:
			send(progressMessage{Case: e.Case})
		case result.SolutionJudged:
			send(progressMessage{Result: e.Result})
		case model.Diagnosed:
			send(progressMessage{Diagnosis: e.Result.Diagnosis})
		}
	}
}

// maxWaiting bounds the requests behind the one that is being judged.
const maxWaiting = 4

// A queue judges one request at a time, since each has the whole machine.
type queue struct{ places, turn chan struct{} }

func newQueue() queue { return queue{make(chan struct{}, 1+maxWaiting), make(chan struct{}, 1)} }

// join fails if the queue is full. Otherwise the caller must leave.
func (q queue) join() (ahead int, ok bool) {
	select {
	case q.places <- struct{}{}:
		return len(q.places) - 1, true
	default:
		return 0, false
	}
}

func (q queue) leave() { <-q.places }

// runInTurn does work when its turn comes, unless ctx ends first.
func (q queue) runInTurn(ctx context.Context, work func() error) error {
	select {
	case q.turn <- struct{}{}:
		defer func() { <-q.turn }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}
