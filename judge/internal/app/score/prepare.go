package score

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/input/dataset"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A submission is a sample as the engine takes it.
type submission struct {
	problem  *model.Problem
	solution model.Solution
	// key covers all that can change the outcome.
	key store.Key
}

// A projectProblem is one of the project's problems, with its cases listed.
type projectProblem struct {
	problem *model.Problem
	err     error
	keys    map[*model.Language]store.Key // the grader differs between languages
}

type languageKey struct {
	key store.Key
	err error
}

// A judgeError is a failure to prepare a sample that is no fault of its line.
type judgeError struct{ error }

// prepare returns a submission, or else the outcome of a sample that cannot be judged.
func (r *run) prepare(ctx context.Context, sample dataset.Sample) (*submission, outcome) {
	if r.Fenced {
		sample.Code = dataset.LastFencedBlock(sample.Code)
	}
	var s *submission
	err := sample.Err
	if fault, ok := errors.AsType[*model.Fault](err); ok {
		err = fault.Err
	}
	switch {
	case err != nil:
	case r.Set != nil:
		s, err = r.onDataSet(sample)
	default:
		s, err = r.onProject(ctx, sample)
	}
	if err == nil && sample.IsNull {
		const message = "the generation failed, so there is no code"
		failed := outcome{Passed: new(false), Verdict: result.CE, Message: message, CasesTotal: len(s.problem.Cases)}
		failed.Isolated = kind.IsIsolated(s.problem.Kind)
		return nil, failed
	}
	if err == nil {
		err = r.completeKey(ctx, s)
	}
	if _, ofJudge := errors.AsType[judgeError](err); ofJudge {
		return nil, unjudged(result.JE, err)
	}
	if err != nil {
		return nil, unjudged(result.SKIP, err)
	}
	return s, outcome{}
}

func (r *run) source(sample dataset.Sample, taskLanguage, code string) (model.Source, error) {
	language, err := r.Project.Languages.Named(cmp.Or(sample.Language, r.Selection.Language, taskLanguage, "python"))
	if err != nil {
		return model.Source{}, err
	}
	return model.SourceOfText("solution", language, code), nil
}

func (r *run) onDataSet(sample dataset.Sample) (*submission, error) {
	if !r.Set.Has(sample.TaskID) {
		return nil, fmt.Errorf("there is no task %q among the problems; check the task_id, and --problems", sample.TaskID)
	}
	task, err := r.Set.Task(sample.TaskID)
	if err != nil {
		return nil, judgeError{err}
	}
	problem, code := task.Program(sample.Code, sample.Whole)
	problem.Project = r.terms
	problem.Limits.Processes = max(problem.Limits.Processes, r.Project.Processes())
	r.shareProcess(problem)
	r.Selection.ReplaceLimits(&problem.Limits)
	source, err := r.source(sample, task.Language, code)
	if err != nil {
		return nil, err
	}
	if err := r.Project.Languages.Complete(&source, problem.Kind, nil, nil); err != nil {
		return nil, fmt.Errorf("the sample %w", err)
	}
	if reference := task.Reference(sample.Whole); reference != "" {
		problem.Reference = new(model.SourceOfText("solution", source.Language, reference))
	}
	key := store.NewKey(task.Digest[:], sample.Whole, []byte(sample.Code))
	return &submission{problem: problem, solution: model.ExpectedToPass(source), key: key}, nil
}

func (r *run) onProject(ctx context.Context, sample dataset.Sample) (*submission, error) {
	listed, err := r.projectOf(sample.TaskID).Problem(sample.TaskID)
	if err != nil {
		return nil, fmt.Errorf("%w (for a data set, add --problems FILE)", err)
	}
	source, err := r.source(sample, "", sample.Code)
	if err != nil {
		return nil, err
	}
	if err := listed.Complete(&source); err != nil {
		return nil, fmt.Errorf("the sample %w", err)
	}
	p := r.problems[&listed.Problem]
	if p == nil {
		p = &projectProblem{keys: map[*model.Language]store.Key{}}
		p.problem, p.err = listed.WithCases()
		if p.err == nil && len(p.problem.Cases) == 0 {
			p.err = errors.New("it has no cases; add some to the manifest")
		}
		p.problem.Project = r.terms
		r.shareProcess(p.problem)
		r.Selection.ReplaceLimits(&p.problem.Limits)
		r.problems[&listed.Problem] = p
	}
	if p.err != nil {
		return nil, judgeError{p.err}
	}
	key, found := p.keys[source.Language]
	if !found {
		if key, p.err = r.Engine.ProblemKey(ctx, p.problem, source.Grader); p.err != nil {
			return nil, judgeError{p.err}
		}
		p.keys[source.Language] = key
	}
	return &submission{problem: p.problem, solution: model.ExpectedToPass(source), key: store.NewKey(key[:], []byte(sample.Code))}, nil
}

// completeKey adds the language and the run's options to a key that has the problem and the code.
func (r *run) completeKey(ctx context.Context, s *submission) error {
	language := s.solution.Language
	installed, found := r.languages[language]
	if !found {
		installed.key, installed.err = r.Engine.LanguageKey(ctx, r.terms, language)
		r.languages[language] = installed
	}
	if installed.err != nil {
		return judgeError{fmt.Errorf("%w; check it with `gavel doctor`", installed.err)}
	}
	s.key = store.NewKey(s.key[:], installed.key[:], s.problem.Limits, r.Options.TimeFactor, r.Options.Stop, r.SharedProcess)
	return nil
}

// shareProcess applies SharedProcess. Tests that read cases are the judge's own, and have no need of it.
func (r *run) shareProcess(p *model.Problem) {
	if r.SharedProcess && p.Kind.Name == model.TestKind && !p.Kind.TestsReadCases {
		p.Kind.SharedProcess = true
	}
}

// checkPackages fails if Python lacks packages that the samples' tasks say they import, and names them all.
func (r *run) checkPackages(ctx context.Context) error {
	if r.Set == nil || !r.Set.ListsPackages() {
		return nil
	}
	var needed []string
	for sample := range r.preview(ctx) {
		needed = append(needed, r.Set.Packages(sample.TaskID)...)
	}
	slices.Sort(needed)
	source, err := r.source(dataset.Sample{}, "", language.PythonPackageFinder)
	if err != nil || needed == nil {
		return err
	}
	problem := &model.Problem{Project: r.terms, Cases: []model.Case{{Input: model.Text(strings.Join(slices.Compact(needed), " "))}}}
	model.Complete(problem) // The defaults are valid.
	found, err := r.Engine.Judge(ctx, problem, new(model.ExpectedToPass(source)), engine.Options{KeepOutput: true})
	// If Python itself is missing, the first sample says so.
	if err != nil || found.Verdict != result.AC || found.Cases[0].Output.Stdout == "" {
		return nil
	}
	missing := strings.Fields(found.Cases[0].Output.Stdout)
	return fmt.Errorf("the tasks import %s that Python lacks; install what provides %s, or leave those tasks' samples out",
		text.Count(len(missing), "package"), strings.Join(missing, ", "))
}
