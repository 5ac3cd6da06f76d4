package arena

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"testing/fstest"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/suite"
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

// news is one line of the answer. Each has one of these.
type news struct {
	Ahead     int               `json:"ahead,omitempty"`
	Started   *started          `json:"started,omitempty"`
	Case      *model.CaseResult `json:"case,omitempty"`
	Result    *model.Result     `json:"result,omitempty"`
	Trial     *model.Trial      `json:"trial,omitempty"`
	Diagnosis *model.Diagnosis  `json:"diagnosis,omitempty"`
	Error     string            `json:"error,omitempty"`
	Done      bool              `json:"done,omitempty"`
}

type started struct {
	Cases   []model.CaseInfo `json:"cases"`
	Limits  model.LimitsInfo `json:"limits"`
	Scoring *model.Scoring   `json:"scoring,omitempty"`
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
	var asked request
	if json.Unmarshal(body, &asked) != nil || !slices.Contains([]string{"examples", "input", "submit"}, asked.Mode) {
		http.Error(w, "the body needs a problem, a language, a source, and the mode examples, input or submit", http.StatusBadRequest)
		return
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	out := startFeed(w, cancel)
	defer out.close()
	out.send(news{Ahead: ahead})
	if err := s.queue.inTurn(ctx, func() error { return s.run(ctx, asked, out.send) }); err != nil {
		out.send(news{Error: err.Error()})
	} else if ctx.Err() == nil {
		out.send(news{Done: true})
	}
}

func (s *Server) run(ctx context.Context, asked request, tell func(news)) error {
	project, err := s.Open()
	if err != nil {
		return err
	}
	p, err := project.load(asked.Problem)
	if err != nil {
		return err
	}
	language, err := project.Languages.Named(asked.Language)
	if err != nil {
		return err
	}
	name := "solution"
	if len(language.Extensions) > 0 {
		name += language.Extensions[0]
	}
	o := s.Options
	o.Problems, o.Pasted = []string{p.Name}, &model.Solution{
		Name: name, Path: name, FS: fstest.MapFS{name: {Data: []byte(asked.Source)}}, Language: language, Expect: []model.Verdict{model.AC},
	}
	o.OnEvent = func(e model.Event) {
		switch e.Kind {
		case model.RunStarted:
			tell(news{Started: &started{e.Report.Problems[0].Cases, e.Report.Results[0].Limits, e.Report.Problems[0].Scoring}})
		case model.CaseJudged:
			tell(news{Case: e.Case})
		case model.SolutionJudged:
			tell(news{Result: e.Result})
		case model.Diagnosed:
			tell(news{Diagnosis: e.Result.Diagnosis})
		}
	}
	switch asked.Mode {
	case "input":
		subject, err := project.Subject(o, suite.Tools{})
		if err == nil {
			_, err = subject.Try(ctx, "your input", []byte(asked.Input), func(t *model.Trial) {
				shown := *t
				shown.Output, shown.Answer = text.Clip(t.Output, 100*model.KB), text.Clip(t.Answer, 100*model.KB)
				tell(news{Trial: &shown})
			})
		}
		return err
	case "examples":
		for _, c := range suite.Examples(p) {
			o.Cases = append(o.Cases, model.CasePattern(c.Name))
		}
		_, err = project.Run(ctx, o)
		return err
	}
	kept, err := keepSubmission(project.Submissions, p.Name, language.Name, asked.Source)
	if err != nil {
		return err
	}
	report, err := project.Run(ctx, o)
	if err != nil {
		return err
	}
	return kept.conclude(project.Submissions, report)
}
