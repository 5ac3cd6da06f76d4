package arena

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/kind"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/project"
	"github.com/gavel/gavel/judge/internal/report"
)

type problemSummary struct {
	Name   string `json:"name"`
	Kind   string `json:"kind"`
	Limits string `json:"limits"`
	// Verdict is AC if any submission was, and else the latest one's.
	Verdict model.Verdict `json:"verdict,omitempty"`
}

func summarize(p *model.Problem) problemSummary {
	return problemSummary{
		Name:   p.Name,
		Kind:   project.Kind(p),
		Limits: model.FormatDuration(p.Limits.Time) + ", " + model.FormatSize(p.Limits.Memory),
	}
}

func (s *Server) listProblems(served Project, _ url.Values) (any, error) {
	verdicts := map[string]model.Verdict{}
	all, _ := readSubmissions(served.Submissions)
	for _, kept := range slices.Backward(all) {
		if verdicts[kept.Problem] != model.AC && kept.Verdict != model.SKIP {
			verdicts[kept.Problem] = kept.Verdict
		}
	}
	problems := make([]problemSummary, len(served.Problems))
	for i, p := range served.Problems {
		problem := p.Problem
		s.Selection.ReplaceLimits(&problem.Limits)
		problems[i] = summarize(&problem)
		problems[i].Verdict = verdicts[p.Name]
	}
	return map[string]any{"title": served.Title, "problems": problems}, nil
}

func (served Project) load(name string) (*model.Problem, error) {
	listed, err := served.Problem(name)
	if err != nil {
		return nil, err
	}
	return listed.WithCases()
}

type problemView struct {
	problemSummary
	Title     string         `json:"title"`
	Key       string         `json:"key"` // under which the browser keeps its drafts
	IsClass   bool           `json:"is_class"`
	Terms     string         `json:"terms"`
	Cases     string         `json:"cases"`
	Statement []any          `json:"statement"`
	Examples  []example      `json:"examples"`
	Languages []languageView `json:"languages"`
	// Input is that of the first example that is shown whole.
	Input string `json:"input"`
}

type example struct {
	Name   string        `json:"name"`
	Fields []model.Field `json:"fields"`
}

type languageView struct {
	Name     string `json:"name"`
	Skeleton string `json:"skeleton"`
}

func (s *Server) showProblem(served Project, query url.Values) (any, error) {
	p, err := served.load(query.Get("problem"))
	if err != nil {
		return nil, err
	}
	statement, err := served.Statement(p)
	if err != nil {
		return nil, err
	}
	s.Selection.ReplaceLimits(&p.Limits)
	info := engine.Describe(p)
	view := problemView{
		problemSummary: summarize(p), Title: served.Title, Key: served.Submissions + "/" + p.Name,
		IsClass: kind.Of(p.Kind).ReturnsValue(), Examples: []example{},
		Terms: project.DescribeTerms(p), Cases: report.DescribeCases(&info), Statement: parseStatement(p.Statement, statement),
	}
	for _, c := range project.Examples(p) {
		fields, err := s.fieldsOf(served, p, c)
		if err != nil {
			return nil, err
		}
		view.Examples = append(view.Examples, example{c.Name, fields})
		view.Input = cmp.Or(view.Input, inputAsTyped(fields[:inputFields(p)]))
	}
	for _, language := range served.Languages.All {
		skeleton, err := kind.Of(p.Kind).Skeleton(language)
		if err == nil && !language.Prebuilt() {
			view.Languages = append(view.Languages, languageView{language.Name, skeleton})
		}
	}
	return view, nil
}

func (s *Server) showCase(served Project, query url.Values) (any, error) {
	p, err := served.load(query.Get("problem"))
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(p.Cases, func(c model.Case) bool { return c.Name == query.Get("case") })
	if at < 0 {
		return []model.Field{}, nil // a submission may be older than the archive
	}
	fields, err := s.fieldsOf(served, p, p.Cases[at])
	// Beside a verdict, "output" and "returns" would be read as the solution's.
	if err == nil && len(fields) > inputFields(p) {
		fields[len(fields)-1].Name = "expected"
	}
	return fields, err
}

// fieldsOf shows a case, which may have to be generated first. The generator's own limits bound that.
func (s *Server) fieldsOf(served Project, p *model.Problem, c model.Case) ([]model.Field, error) {
	p.Project = served.Terms()
	if err := s.Engine.Generate(context.Background(), p, c); err != nil {
		return nil, err
	}
	return project.ShowCase(p, c)
}

// inputFields is how many of a case's fields come before its answer.
func inputFields(p *model.Problem) int {
	return kind.Of(p.Kind).InputFields()
}

// inputAsTyped returns an input as a user would type it, or nothing if its fields were clipped.
func inputAsTyped(input []model.Field) (text string) {
	for _, field := range input {
		if strings.HasSuffix(field.Value, "…") {
			return ""
		}
		text += strings.TrimSuffix(field.Value, "\n") + "\n"
	}
	return text
}
