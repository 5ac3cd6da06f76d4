package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/result"
)

// An UnfitTestsError says that a test program's own reference does not pass, so that a failure proves nothing.
type UnfitTestsError struct {
	Err error
	// Reason and MissingPackage are for the result of a solution. Either may be "".
	Reason         result.Reason
	MissingPackage string
}

func (e *UnfitTestsError) Error() string { return e.Err.Error() }

// vetTests fails unless the reference of a test program passes, if it has one. Its results are stored like any solution's.
// It gives the excuses for where the reference's own pass is unproven. The tests mean that to happen there.
func (e *Engine) vetTests(ctx context.Context, p *model.Problem, timeFactor float64) (excuses []string, err error) {
	if p.Reference == nil || p.Kind.Name != model.TestKind || p.Kind.TestsReadCases {
		return nil, nil
	}
	tried := *p
	tried.Cases = kind.TestCases(p.Kind)
	tried.Scoring = nil
	tried.Reference = nil
	tried.Kind.JudgesReference = true
	solution := model.ExpectedToPass(*p.Reference)
	options := Options{TimeFactor: timeFactor, Stop: result.StopAfterFailure, Reuse: ReuseResults, Jobs: 1}
	if err := options.normalize(); err != nil {
		return nil, err
	}
	task := e.judge(ctx, &tried, &solution, options)
	for task.Unproven != nil {
		tried.Kind.Excuses = slices.Concat(tried.Kind.Excuses, task.Unproven)
		options.Stop = result.StopAfterTimeouts
		task = e.judge(ctx, &tried, &solution, options)
	}
	own := task.Result
	if own.AsExpected || ctx.Err() != nil {
		return slices.Compact(slices.Sorted(slices.Values(tried.Kind.Excuses))), nil
	}
	failed := firstFailure(own)
	if kind.IsIsolated(p.Kind) && own.MissingPackage == "" {
		tried.Kind.SharedProcess = true
		shared := e.judge(ctx, &tried, &solution, options).Result
		if shared.AsExpected {
			unfit := &UnfitTestsError{Err: grade.SharedProcessError("the reference passes only there"), Reason: result.NeedsSharedProcess}
			if own.Reason == result.NeedsSharedProcess {
				unfit.Err = errors.New(failed.Message) // It has the very cause.
			}
			return nil, unfit
		}
		failed = firstFailure(shared)
	}
	unfit := &UnfitTestsError{MissingPackage: own.MissingPackage}
	unfit.Err = fmt.Errorf("the reference %s gets %s from its own tests, so a failure proves nothing: %s",
		p.Reference.Name, failed.Verdict, failed.Message)
	// A program that cannot look up a host does not say that it was denied anything.
	source, _ := fs.ReadFile(p.Reference.FS, p.Reference.Path)
	if failed.SandboxDenied == model.DeniedSocket || language.PythonUsesNetwork(p.Kind.Prefix+"\n"+string(source)+"\n"+p.Kind.Tests) {
		unfit.Reason = result.NeedsNetwork
	}
	return nil, unfit
}

func withExcuses(p *model.Problem, excuses []string) *model.Problem {
	excused := *p
	excused.Kind.Excuses = excuses
	return &excused
}

func firstFailure(r *result.Result) result.CaseResult {
	for _, c := range r.Cases {
		if model.Failed(c.Verdict) {
			if c.Detail != nil && c.Detail.Crash != nil {
				c.Message += ": " + c.Detail.Crash.Cause
			}
			return c
		}
	}
	return result.CaseResult{Verdict: r.Verdict, Message: r.Message}
}
