package arena

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/input/statement"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/report"
)

type problemSummary struct {
	Name   string `json:"name"`
	Kind   string `json:"kind"`
	Limits string `json:"limits"`
	// Verdict is AC if any submission was, and else the latest one's.
	Verdict result.Verdict `json:"verdict,omitempty"`
}

func summarize(p *model.Problem) problemSummary {
	return problemSummary{
		Name:   p.Name,
		Kind:   project.Kind(p),
		Limits: model.FormatDuration(p.Limits.Time) + ", " + model.FormatSize(p.Limits.Memory),
	}
}

func (s *Server) listProblems(w http.ResponseWriter, _ *http.Request) {
	projects, err := s.Open()
	var titles []string
	problems := []problemSummary{}
	listed := map[string]bool{}
	for _, served := range projects {
		titles = append(titles, served.Title)
		verdicts := bestVerdicts(served.Submissions)
		for _, p := range served.Problems {
			if listed[p.Name] {
				continue
			}
			listed[p.Name] = true
			problem := p.Problem
			s.Selection.ReplaceLimits(&problem.Limits)
			summary := summarize(&problem)
			summary.Verdict = verdicts[p.Name]
			problems = append(problems, summary)
		}
	}
	respond(w, map[string]any{"title": strings.Join(titles, " and "), "problems": problems}, err)
}

func bestVerdicts(submissions string) map[string]result.Verdict {
	verdicts := map[string]result.Verdict{}
	all, _ := readSubmissions(submissions)
	for _, kept := range slices.Backward(all) {
		if verdicts[kept.Problem] != result.AC && kept.Verdict != result.SKIP {
			verdicts[kept.Problem] = kept.Verdict
		}
	}
	return verdicts
}

func (served Project) load(name string) (*model.Problem, error) {
	listed, err := served.Problem(name)
	if err != nil {
		return nil, err
	}
	p, err := listed.WithCases()
	if err == nil {
		p.Project = served.Terms()
	}
	return p, err
}

type problemView struct {
	problemSummary
	Title     string            `json:"title"`
	Key       string            `json:"key"` // under which the browser keeps what is not on the server
	IsClass   bool              `json:"is_class"`
	Terms     string            `json:"terms"`
	Cases     string            `json:"cases"`
	Statement []*statement.Node `json:"statement"`
	Examples  []example         `json:"examples"`
	Languages []languageView    `json:"languages"`
	// Language is the one to start in, or "".
	Language string `json:"language"`
	// HasInputs is false for a test program.
	HasInputs bool `json:"has_inputs"`
	// Input is that of the first example that is shown whole.
	Input string `json:"input"`
}

type example struct {
	Name   string         `json:"name"`
	Fields []result.Field `json:"fields"`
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
	document, err := served.Statement(p)
	if err != nil {
		return nil, err
	}
	s.Selection.ReplaceLimits(&p.Limits)
	info := engine.Describe(p)
	view := problemView{
		problemSummary: summarize(p), Title: served.Title, Key: served.Submissions + "/" + p.Name,
		IsClass: kind.DisplayOf(p.Kind).ReturnsValue(), Examples: []example{},
		Terms: project.DescribeTerms(p), Cases: report.DescribeCases(&info), Statement: document.Nodes,
		HasInputs: p.Kind.Name != model.TestKind, Languages: []languageView{},
	}
	if err := s.Engine.Generate(context.Background(), p, project.Examples(p)...); err != nil {
		return nil, err
	}
	for _, c := range project.Examples(p) {
		fields, err := project.ShowCase(p, c)
		if err != nil {
			return nil, err
		}
		view.Examples = append(view.Examples, example{c.Name, fields})
		view.Input = cmp.Or(view.Input, inputAsTyped(fields[:inputFields(p)]))
	}
	builder := build.Builder{Project: p.Project}
	for _, language := range served.Languages.All {
		skeleton, err := kind.SourcesOf(p.Kind).Skeleton(language)
		if err != nil || language.Prebuilt() || builder.Installed(language) != nil {
			continue
		}
		template, hasTemplate, err := served.Template(language)
		if err != nil {
			return nil, err
		}
		if hasTemplate && p.Kind.Name == model.StdioKind && skeleton != "" {
			skeleton = template
		}
		view.Languages = append(view.Languages, languageView{language.Name, skeleton})
	}
	view.Language = cmp.Or(s.Language, served.latestDraft(p.Name, view.Languages))
	return view, nil
}

// loadCase finds the case that a request names. It may have to be generated first, which the generator's own limits bound.
func (s *Server) loadCase(served Project, query url.Values) (*model.Problem, model.Case, error) {
	p, err := served.load(query.Get("problem"))
	if err != nil {
		return nil, model.Case{}, err
	}
	at := slices.IndexFunc(p.Cases, func(c model.Case) bool { return c.Name == query.Get("case") })
	if at < 0 {
		return nil, model.Case{}, fmt.Errorf("%s no longer has a case %q", p.Name, query.Get("case"))
	}
	return p, p.Cases[at], s.Engine.Generate(context.Background(), p, p.Cases[at])
}

func (s *Server) showCase(served Project, query url.Values) (any, error) {
	p, c, err := s.loadCase(served, query)
	if err != nil {
		return nil, err
	}
	fields, err := project.ShowCase(p, c)
	// Beside a verdict, "output" and "returns" would be read as the solution's.
	if err == nil && len(fields) > inputFields(p) {
		fields[len(fields)-1].Name = "expected"
	}
	return fields, err
}

// inputFields is how many of a case's fields come before its answer.
func inputFields(p *model.Problem) int {
	return kind.DisplayOf(p.Kind).InputFields()
}

// inputAsTyped returns an input as a user would type it, or nothing if its fields were clipped.
func inputAsTyped(input []result.Field) (text string) {
	for _, field := range input {
		if strings.HasSuffix(field.Value, "…") {
			return ""
		}
		text += strings.TrimSuffix(field.Value, "\n") + "\n"
	}
	return text
}

// problemChanges are the reasons why an old submission's verdicts may no longer hold.
type problemChanges struct {
	// Cases were edited or removed, or the report has no hash to tell by.
	Cases []string `json:"cases"`
	Added int      `json:"added"`
	// Terms says that the limits or the way of checking may be different.
	Terms bool `json:"terms"`
}

// changesSince compares a problem with what a submission's report says of it.
func (s *Server) changesSince(served Project, stored *result.ProblemInfo, since time.Time) problemChanges {
	changes := problemChanges{Cases: []string{}}
	hashes := map[string]string{}
	// If the problem cannot be read, none of its cases is known to be the same.
	if p, err := served.load(stored.Name); err == nil && s.Engine.Generate(context.Background(), p, p.Cases...) == nil {
		for _, c := range p.Cases {
			hashes[c.Name] = engine.CaseHash(c)
		}
		s.Selection.ReplaceLimits(&p.Limits)
		now := engine.Describe(p)
		changes.Terms = now.Limits != stored.Limits || now.Checker != stored.Checker ||
			!reflect.DeepEqual(now.CustomChecker, stored.CustomChecker) || !reflect.DeepEqual(now.Interactor, stored.Interactor) ||
			slices.ContainsFunc(p.JurySources(), func(jury model.Source) bool { return wasEdited(jury, since) })
	}
	for _, c := range stored.Cases {
		if hash, exists := hashes[c.Name]; !exists || c.Hash != hash {
			changes.Cases = append(changes.Cases, c.Name)
		}
		delete(hashes, c.Name)
	}
	changes.Added = len(hashes)
	return changes
}

// wasEdited goes by the files' times, since a program's hash is known only once it is built.
func wasEdited(program model.Source, since time.Time) (edited bool) {
	fs.WalkDir(program.FS, program.Path, func(name string, _ fs.DirEntry, _ error) error {
		info, err := fs.Stat(program.FS, name)
		edited = edited || err != nil || info.ModTime().After(since)
		return nil
	})
	return edited
}
