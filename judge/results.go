package judge

import "github.com/gavel/gavel/judge/result"

// Package [result] defines these types, and documents their fields.
type (
	// A Report is everything known about a run. It marshals to the JSON report.
	Report = result.Report
	// A Result is the judgement of one solution.
	Result = result.Result
	// A CaseResult is the judgement of one solution on one case.
	CaseResult = result.CaseResult
	// A Verdict is the judgement of a case, or of a solution.
	Verdict = result.Verdict
	// An Event reports a run's progress. Its pointers are valid only until
	// OnEvent returns. Ignore kinds that are not listed here.
	Event = result.Event
)

// The verdicts.
const (
	AC   = result.AC   // accepted
	WA   = result.WA   // wrong answer
	TLE  = result.TLE  // time limit exceeded
	MLE  = result.MLE  // memory limit exceeded
	OLE  = result.OLE  // output limit exceeded
	RE   = result.RE   // runtime error
	CE   = result.CE   // compile error
	JE   = result.JE   // the judge or the data is at fault
	SKIP = result.SKIP // not run
)

// The kinds of Event.
const (
	RunStarted     = result.RunStarted     // Report is set, without verdicts
	CaseJudged     = result.CaseJudged     // Problem, Solution and Case are set; a later stop may still turn it into SKIP
	SolutionJudged = result.SolutionJudged // Problem, Solution and Result are set; these come in order
)
