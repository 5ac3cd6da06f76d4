package remote

import (
	"context"
	"errors"
	"fmt"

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
	p.Limits = j.Solution.Limits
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
	if p.Limits.Wall <= 0 || min(p.Limits.Memory, p.Limits.Output) <= 0 {
		return nil, nil, errors.New("the job's limits are out of range")
	}
	return p, sources[0], model.Complete(p)
}
