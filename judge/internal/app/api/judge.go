package api

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/gavel/gavel/judge/internal/app/score"
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// namedProblems reads each problem's cases once.
type namedProblems map[*manifest.Problem]func() (*model.Problem, error)

func newNamedProblems(projects []*project.Project) namedProblems {
	named := namedProblems{}
	for _, proj := range projects {
		for _, p := range proj.Problems {
			named[p] = sync.OnceValues(p.WithCases)
		}
	}
	return named
}

const wantProblem = "a problem's name, or an object with its cases"

// judge is POST /v1/judge.
func (s *Server) judge(ctx context.Context, body []byte) (any, error) {
	var languageName, code string
	var given json.RawMessage
	var failFast, all bool
	err := decode(body, true, map[string]field{
		"language":  {&languageName, `a name such as "python"`, true},
		"source":    {&code, "the solution's text", true},
		"problem":   {&given, wantProblem, true},
		"fail_fast": {&failFast, "true or false", false},
		"all":       {&all, "true or false", false},
	})
	if err != nil {
		return nil, err
	}
	language, err := s.language(languageName)
	if err != nil {
		return nil, model.InField("language", err)
	}
	source := model.SourceOfText("solution", language, code)
	var problem *model.Problem
	var name string
	switch {
	case given[0] == '{':
		problem, err = s.inlineProblem(given, &source)
	case json.Unmarshal(given, &name) == nil:
		problem, err = s.namedProblem(text.Clip(name, 1000), &source)
	default:
		err = model.FieldErrorf("problem", "it is of the wrong type; give %s", wantProblem)
	}
	if err != nil {
		return nil, err
	}
	var options engine.Options
	if failFast && all {
		return nil, model.FieldErrorf("all", "it runs every case, and fail_fast stops at the first failure; set only one")
	}
	if failFast || all {
		options.Stop = score.StopRule(all)
	}
	return s.run(ctx, problem, source, options)
}

func (s *Server) languages() *manifest.Languages { return s.config.Projects[0].Languages }

// language finds a request's language. For an unknown name, it suggests none that it would refuse.
func (s *Server) language(name string) (*model.Language, error) {
	offered := *s.languages()
	if _, err := offered.Named(text.Clip(name, 100)); err != nil {
		offered.All = slices.DeleteFunc(slices.Clone(offered.All), (*model.Language).Prebuilt)
	}
	return offered.OfText(name)
}

// inlineProblem reads a request's own problem, and completes the source for it.
func (s *Server) inlineProblem(object []byte, source *model.Source) (*model.Problem, error) {
	defaults := lowered(model.DefaultLimits, s.ceiling.Time, s.ceiling.Memory)
	problem, err := manifest.Inline(object, s.languages(), source.Language, defaults)
	if err != nil {
		return nil, err
	}
	if err := checkLimits(problem.Limits, s.ceiling); err != nil {
		return nil, err
	}
	return problem, unfitSource(s.languages().Complete(source, problem.Kind, nil, nil))
}

// namedProblem gives a shallow copy of one of the server's problems, and completes the source for it.
func (s *Server) namedProblem(name string, source *model.Source) (*model.Problem, error) {
	listed, err := s.lookUp(name)
	if err != nil {
		return nil, model.InField("problem", err)
	}
	loaded, err := s.named[listed]()
	if err != nil {
		return nil, fmt.Errorf("the server cannot read the cases of %s: %v", listed.Name, err)
	}
	problem := *loaded
	problem.Limits = lowered(problem.Limits, s.config.Time, s.config.Memory)
	return &problem, unfitSource(listed.Complete(source))
}

func (s *Server) lookUp(name string) (*manifest.Problem, error) {
	for _, proj := range s.config.Projects {
		if p := proj.Lookup(name); p != nil {
			return p, nil
		}
	}
	return s.config.Projects[0].Problem(name)
}

func unfitSource(err error) error {
	if err == nil {
		return nil
	}
	return model.FieldErrorf("language", "the source %w", err)
}

// MostMemory is what a request may ask for, unless the Config says otherwise.
const MostMemory = model.GB

// ceiling gives the most that a request may ask for.
func ceiling(config Config) model.Limits {
	most := model.DefaultLimits
	most.Time = cmp.Or(config.Time, 30*time.Second)
	most.Memory = cmp.Or(config.Memory, MostMemory)
	most.Processes = 16
	return most.Scaled(1)
}

// lowered gives limits whose time and memory are at most those given. A zero lowers nothing.
func lowered(limits model.Limits, mostTime time.Duration, mostMemory int64) model.Limits {
	if mostTime != 0 && limits.Time > mostTime {
		limits.Time = mostTime
		limits.Wall = 0
	}
	if mostMemory != 0 {
		limits.Memory = min(limits.Memory, mostMemory)
	}
	return limits
}

// checkLimits refuses an inline problem's limit that is over the server's. To lower it instead could change a verdict.
func checkLimits(asked, most model.Limits) error {
	return cmp.Or(
		atMost("time", asked.Time, most.Time, model.FormatDuration),
		atMost("wall", asked.Wall, most.Wall, model.FormatDuration),
		atMost("memory", asked.Memory, most.Memory, model.FormatSize),
		atMost("output", asked.Output, most.Output, model.FormatSize),
		atMost("source", asked.Source, most.Source, model.FormatSize),
		atMost("processes", asked.Processes, most.Processes, strconv.Itoa),
		atMost("compile_time", asked.Compile, most.Compile, model.FormatDuration),
		atMost("checker_time", asked.Jury, most.Jury, model.FormatDuration),
	)
}

func atMost[T cmp.Ordered](key string, asked, most T, format func(T) string) error {
	if asked <= most {
		return nil
	}
	return model.FieldErrorf("problem.limits."+key, "%s is over this server's limit of %s; ask for less", format(asked), format(most))
}
