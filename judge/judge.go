// Package judge judges solutions as the gavel command does: open a suite, run
// it, and read the report.
//
// Solutions are started by helper processes, which are the calling program run
// again. This package takes them over while it is initialised, so main never
// runs in them; but the init functions of other packages may.
//
// The fields of the result types are those of the JSON report, and are
// described in docs/report.md.
package judge

import (
	"context"
	"io/fs"
	"time"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/suite"
)

// A Suite is a manifest with its problems. It may be run many times, and from
// several goroutines.
type Suite struct{ suite *suite.Suite }

// Open reads the manifest at path, or the judge.yaml in that folder. Its error
// has a line for each fault.
func Open(path string) (*Suite, error) { return wrap(suite.Open(path)) }

// OpenFS reads the judge.yaml at the root of fsys.
func OpenFS(fsys fs.FS) (*Suite, error) { return wrap(suite.OpenFS(fsys)) }

func wrap(s *suite.Suite, err error) (*Suite, error) {
	if err != nil {
		return nil, err
	}
	return &Suite{s}, nil
}

// Run judges what the options select. A failed solution is not an error: see
// Report.OK. If ctx ends first, Run returns what is known so far together with
// the context's error; after any other error, nothing was judged.
func (s *Suite) Run(ctx context.Context, o Options) (*Report, error) {
	report, err := s.suite.Run(ctx, suite.Options{
		Problems: o.Problems, Files: o.Files, Cases: o.Cases, Language: o.Language,
		Jobs: o.Jobs, Time: o.Time, Memory: o.Memory, TimeFactor: o.TimeFactor, Repeat: o.Repeat,
		All: o.All, FailFast: o.FailFast, Rerun: o.Rerun, Sandbox: o.Sandbox, CacheDir: o.CacheDir,
		OnEvent: func(e Event) {
			if o.OnEvent != nil && e.Kind <= SolutionJudged {
				o.OnEvent(e)
			}
		},
	})
	if err == nil && report.Interrupted {
		err = ctx.Err()
	}
	return report, err
}

// Options choose what to judge, and how. The zero value judges every solution
// in the manifest on every case.
type Options struct {
	Problems []string // by name
	Files    []string // judged in place of the manifest's solutions
	Cases    []string // globs that match whole names
	Language string   // of Files; without Files, only solutions in it are judged

	Jobs       int           // 0 fits the machine
	Time       time.Duration // replaces the time limit
	Memory     int64         // replaces the memory limit, in bytes
	TimeFactor float64       // multiplies time limits
	Repeat     int           // runs of each case
	All        bool          // do not stop a solution after its third TLE
	FailFast   bool          // stop a solution at its first failure
	Rerun      bool          // ignore stored results, but keep builds
	Sandbox    string        // "auto" (the default), "require" or "off"
	CacheDir   string        // in place of $GAVEL_CACHE or the user's cache folder

	// OnEvent hears of progress, one event at a time. The run waits for it.
	OnEvent func(Event)
}

type (
	// A Report is everything known about a run. It marshals to the JSON report.
	Report = model.Report
	// A Result is the judgement of one solution.
	Result = model.Result
	// A CaseResult is the judgement of one solution on one case.
	CaseResult = model.CaseResult
	// A Verdict is the judgement of a case, or of a solution.
	Verdict = model.Verdict
	// An Event is news of a run in progress. Its pointers are valid only until
	// OnEvent returns. Ignore kinds that are not listed here.
	Event = model.Event
)

// The verdicts.
const (
	AC   = model.AC   // accepted
	WA   = model.WA   // wrong answer
	TLE  = model.TLE  // time limit exceeded
	MLE  = model.MLE  // memory limit exceeded
	OLE  = model.OLE  // output limit exceeded
	RE   = model.RE   // runtime error
	CE   = model.CE   // compile error
	JE   = model.JE   // the judge or the data is at fault
	SKIP = model.SKIP // not run
)

// The kinds of Event.
const (
	RunStarted     = model.RunStarted     // Report is set, without verdicts
	CaseJudged     = model.CaseJudged     // Problem, Solution and Case are set; a later stop may still turn it into SKIP
	SolutionJudged = model.SolutionJudged // Problem, Solution and Result are set; these come in order
)
