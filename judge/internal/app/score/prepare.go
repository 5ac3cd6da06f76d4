package score

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/input/dataset"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A submission is a sample as the engine takes it.
type submission struct {
	problem  *model.Problem
	solution model.Solution
	// key covers all that can change the outcome.
	key store.Key
	// mistake, unless "", is the cause to give if it fails.
	mistake string
}

// Problems holds the problems that runs have prepared. Runs with the same project and limits may share one, even at once.
type Problems struct {
	own *dataset.OwnTasks

	mu     sync.Mutex
	listed map[*model.Problem]*projectProblem
}

// NewProblems has none yet.
func NewProblems() *Problems {
	return &Problems{own: dataset.NewOwnTasks(), listed: map[*model.Problem]*projectProblem{}}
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
	var s *submission
	err := sample.Err
	if fault, ok := errors.AsType[*model.Fault](err); ok {
		err = fault.Err
	}
	switch {
	case err != nil:
	case r.Set != nil || r.bringsProblem(sample):
		s, err = r.onDataSet(&sample)
	default:
		s, err = r.onProject(ctx, &sample)
	}
	if err == nil {
		s.problem, err = r.applyTerms(*s.problem)
	}
	if err == nil && sample.Lacks != "" {
		failed := outcome{Passed: new(false), Verdict: result.CE, Message: sample.Lacks, CasesTotal: len(s.problem.Cases)}
		failed.Isolated = kind.IsIsolated(s.problem.Kind)
		failed.Reward = new(0.0)
		failed.Cause = causeNoCode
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
	s.mistake = r.mistakeIn(sample, s.problem.Kind)
	return s, outcome{}
}

// applyTerms gives a copy of a problem the run's own terms.
func (r *run) applyTerms(p model.Problem) (*model.Problem, error) {
	// Tests that read cases are the judge's own, and need no shared process.
	if r.SharedProcess && p.Kind.Name == model.TestKind && !p.Kind.TestsReadCases {
		p.Kind.SharedProcess = true
	}
	r.Selection.ReplaceLimits(&p.Limits)
	if r.Admit != nil {
		return &p, r.Admit(&p)
	}
	return &p, nil
}

func (r *run) languageOf(sample *dataset.Sample, taskLanguage string) (*model.Language, error) {
	return r.Project.Languages.OfText(cmp.Or(sample.Language, r.Selection.Language, taskLanguage, "python"))
}

// takeCode replaces a sample's reply by its code, if the run is of replies.
func (r *run) takeCode(sample *dataset.Sample, k model.Kind, own *model.Language) {
	if !r.Fenced || sample.Lacks != "" {
		return
	}
	isLanguage := func(label string) bool {
		label = strings.TrimRight(strings.ToLower(label), "0123456789")
		aliases := map[string]string{"c++": "cpp", "c": "cpp", "c#": "csharp", "golang": "go", "node": "javascript"}
		return slices.ContainsFunc([]string{label, aliases[label]}, func(name string) bool {
			named, err := r.Project.Languages.Named(name)
			if err != nil {
				return false
			}
			return named.Name == own.Name || language.SameSyntax(named, own)
		})
	}
	var hasAnswer bool
	if sample.Code, hasAnswer = dataset.CodeOf(sample.Code, k, isLanguage); !hasAnswer {
		sample.Lacks = "the reply ends inside its thinking, so there is no code"
	}
}

func (r *run) dataSetTask(sample *dataset.Sample) (task *dataset.Task, err error) {
	switch {
	case r.bringsProblem(*sample):
		task, err = r.Problems.own.Task(*sample)
		if err != nil {
			return nil, fmt.Errorf("its problem cannot be read: %w", err)
		}
	case !r.Set.Has(sample.TaskID):
		return nil, fmt.Errorf("there is no task %q among the problems; check the task_id, and --problems", sample.TaskID)
	default:
		if task, err = r.Set.Task(sample.TaskID); err != nil {
			return nil, judgeError{err}
		}
	}
	return task, nil
}

func (r *run) onDataSet(sample *dataset.Sample) (*submission, error) {
	task, err := r.dataSetTask(sample)
	if err != nil {
		return nil, err
	}
	language, err := r.languageOf(sample, task.Language)
	if err != nil {
		return nil, err
	}
	r.takeCode(sample, task.Kind(), language)
	problem, code := task.Program(sample.Code, sample.Whole)
	problem.Project = r.terms
	problem.Limits.Processes = max(problem.Limits.Processes, r.Project.Processes())
	source := model.SourceOfText("solution", language, code)
	if err := r.Project.Languages.Complete(&source, problem.Kind, nil, nil); err != nil {
		return nil, fmt.Errorf("the sample %w", err)
	}
	if reference := task.Reference(sample.Whole); reference != "" {
		problem.Reference = new(model.SourceOfText("solution", source.Language, reference))
	}
	if task.Checker != "" {
		python, _ := r.Project.Languages.Named("python") // It is built in.
		problem.CustomChecker = &model.Jury{Source: model.SourceOfText("checker", python, task.Checker)}
		problem.CustomChecker.JuryInfo = result.JuryInfo{Name: "generated_checker", Convention: result.CMS}
	}
	key := store.NewKey(task.Digest[:], sample.Whole, []byte(sample.Code))
	return &submission{problem: problem, solution: model.ExpectedToPass(source), key: key}, nil
}

func (r *run) onProject(ctx context.Context, sample *dataset.Sample) (*submission, error) {
	listed, err := r.projectOf(sample.TaskID).Problem(sample.TaskID)
	if err != nil {
		return nil, fmt.Errorf("%w (for a data set, add --problems FILE)", err)
	}
	language, err := r.languageOf(sample, "")
	if err != nil {
		return nil, err
	}
	r.takeCode(sample, listed.Kind, language)
	source := model.SourceOfText("solution", language, sample.Code)
	if err := listed.Complete(&source); err != nil {
		return nil, fmt.Errorf("the sample %w", err)
	}
	problem, key, err := r.withCases(ctx, listed, &source)
	if err != nil {
		return nil, judgeError{err}
	}
	return &submission{problem: problem, solution: model.ExpectedToPass(source), key: store.NewKey(key[:], []byte(sample.Code))}, nil
}

// withCases gives one of the project's problems with its cases, and its key for a source's language.
func (r *run) withCases(ctx context.Context, listed *manifest.Problem, source *model.Source) (*model.Problem, store.Key, error) {
	r.Problems.mu.Lock()
	defer r.Problems.mu.Unlock()
	p := r.Problems.listed[&listed.Problem]
	if p == nil {
		p = &projectProblem{keys: map[*model.Language]store.Key{}}
		p.problem, p.err = listed.WithCases()
		if p.err == nil && len(p.problem.Cases) == 0 {
			p.err = errors.New("it has no cases; add some to the manifest")
		}
		p.problem.Project = r.terms
		r.Problems.listed[&listed.Problem] = p
	}
	if _, found := p.keys[source.Language]; !found && p.err == nil {
		key, err := r.Engine.ProblemKey(ctx, p.problem, source.Grader)
		if ctx.Err() != nil {
			return nil, key, ctx.Err()
		}
		p.keys[source.Language] = key
		p.err = err
	}
	return p.problem, p.keys[source.Language], p.err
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
	if needed == nil {
		return nil
	}
	python, _ := r.Project.Languages.Named("python") // It is built in.
	source := model.SourceOfText("solution", python, language.PythonPackageFinder)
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
