package judge

import "github.com/gavel/gavel/judge/internal/model"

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
