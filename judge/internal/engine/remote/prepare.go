package remote

import (
	"context"
	"errors"
	"fmt"

	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/engine/kind"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/model"
)

type jobKey struct {
	run    string
	digest model.Digest
}

type builtJob struct {
	*grade.Job
	toolchain string
}

// prepare builds a batch's job, unless that is at hand.
func (w *worker) prepare(ctx context.Context, b *batch) (*builtJob, func(), error) {
	return w.jobs.Take(jobKey{b.Run, b.Job.Digest}, func() (*builtJob, int64, error) {
		read := func(f file) ([]byte, error) { return w.read(ctx, b.Run, f) }
		data, err := read(b.Job)
		if err != nil {
			return nil, 0, err
		}
		j, err := decode[job](data)
		if err != nil {
			return nil, 0, fmt.Errorf("the job cannot be read: %w", err)
		}
		_, release, _ := w.runs.Take(b.Run, func() (struct{}, int64, error) {
			w.Log("joining the run " + b.Run)
			return struct{}{}, 1, nil
		})
		release()
		problem, src, err := w.problemOf(&j, read)
		if err != nil {
			return nil, 0, err
		}
		made := &builtJob{toolchain: w.Engine.Version(ctx, w.Project, src.Language)}
		made.Job, err = w.Engine.Build(ctx, build.Request{
			Problem: problem, Limits: j.Solution.Limits, Source: src, Expected: j.Solution.Expected, Repeated: j.Solution.Repeated,
		})
		made.Settings = j.Settings
		for _, program := range []*build.Program{made.Program, made.Checker, made.Interactor} {
			// Hundreds of programs must wait on disk, not in memory.
			if err == nil && program != nil && program.Failure == "" {
				_, err = program.Command()
			}
		}
		if err != nil {
			made.Release()
		}
		return made, 1, err
	})
}

// problemOf rebuilds the problem of a job. It refuses values that no manifest could have given.
func (w *worker) problemOf(j *job, read func(file) ([]byte, error)) (*model.Problem, *model.Source, error) {
	if j.Settings.Lane < 0 || j.Settings.Lane >= grade.Lanes {
		return nil, nil, errors.New("the job's lane is out of range")
	}
	p := &model.Problem{Project: w.Project, Kind: j.Solution.Kind, Checker: j.Compare, Passes: j.Passes, Files: j.Files}
	p.PossibleFiles = j.PossibleFiles
	p.ExactNumbers = true // The coordinator has applied the defaults.
	if j.HasReference {
		p.Reference = &model.Source{} // The coordinator runs it. Grading asks only whether there is one.
	}
	if j.Scored {
		p.Scoring = &result.Scoring{}
	}
	var sources []*model.Source
	for i, s := range j.sources() {
		language := w.languages[s.Definition]
		if language == nil {
			return nil, nil, fmt.Errorf("the language of %s is not one of its own", s.Name)
		}
		src, err := s.toModel(language, read)
		if err != nil {
			return nil, nil, err
		}
		sources = append(sources, src)
		if i == 0 {
			if err := validateKind(s.Kind, language); err != nil {
				return nil, nil, err
			}
		}
	}
	if j.Checker != nil {
		p.CustomChecker = &model.Jury{JuryInfo: j.Checker.Info, Source: *sources[1]}
	}
	if j.Interactor != nil {
		p.Interactor = &model.Jury{JuryInfo: j.Interactor.Info, Source: *sources[len(sources)-1]}
	}
	// These limits are already scaled, so they may lie outside the range that a problem may state.
	l := j.Solution.Limits
	if min(l.Time, l.Wall, l.Compile) <= 0 || min(l.Memory, l.Output) <= 0 || model.CheckProcesses(l.Processes) != nil {
		return nil, nil, errors.New("the job's limits are out of range")
	}
	return p, sources[0], model.Complete(p)
}

// maxArrayDepth is the deepest nesting that harness.ParseSignature accepts.
const maxArrayDepth = 8

// validateKind fails unless a manifest could have described the kind, and the language can solve it.
func validateKind(k model.Kind, language *model.Language) error {
	switch k.Name {
	case model.StdioKind:
		return nil
	case model.ClassKind:
		if !isValidSignature(k.Signature) || kind.SourcesOf(k).CheckLanguage(language) != nil {
			return errors.New("the job's class cannot be built")
		}
		return nil
	case model.TestKind:
		// Tests are source like any other, and run only in the sandbox. A build refuses those that it cannot run.
		return nil
	case model.CallKind:
		// The function's name reaches the driver as a quoted string.
		return nil
	}
	return fmt.Errorf("the job's kind of problem, %q, is unknown", k.Name)
}

// isValidSignature matters because a signature's names are copied into generated code.
func isValidSignature(signature model.Signature) bool {
	seen := map[string]bool{}
	for _, param := range signature.Params {
		if seen[param.Name] || !harness.IsIdentifier(param.Name) || !isValidType(param.Type) {
			return false
		}
		seen[param.Name] = true
	}
	changed := signature.Changed()
	returnsChanged := changed >= 0 && signature.Params[changed].Type == signature.Returns
	if signature.Void && !returnsChanged {
		return false
	}
	return harness.IsIdentifier(signature.Class) && harness.IsIdentifier(signature.Method) && isValidType(signature.Returns)
}

func isValidType(t model.Type) bool {
	return t.Scalar >= model.Int && t.Scalar <= model.TreeNode && t.Depth >= 0 && t.Depth <= maxArrayDepth
}
