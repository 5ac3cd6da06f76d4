package model

// Progress counts a run's work. A case that is repeated is several runs.
type Progress struct {
	Solutions, Built   int
	Runs, Done, Reused int // Done includes Reused
}

// An EventKind says what an Event tells of.
type EventKind int

// The events of a run.
const (
	RunStarted     EventKind = iota + 1 // Report is set, without verdicts
	CaseJudged                          // Problem, Solution and Case are set; a later stop may still turn it into SKIP
	SolutionJudged                      // Problem, Solution and Result are set; these come in the report's order
	Diagnosing                          // all is judged, and Result's crash is being looked into
	Diagnosed                           // Result has its Diagnosis
	Precompiling                        // all is judged, and a header is being prepared for later runs
)

// An Event is news of a run in progress. Its pointers are valid only until
// the function that receives it returns.
type Event struct {
	Kind     EventKind
	Report   *Report
	Problem  string
	Solution string
	Case     *CaseResult
	Result   *Result
}
