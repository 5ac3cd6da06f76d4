package result

// An Event is news of a run in progress. Its pointers are valid only until the function
// that receives it returns.
type Event struct {
	// Kind says what happened, and which other fields are set. Ignore kinds that you do not know.
	Kind EventKind
	// Report is the run's report, still without verdicts.
	Report *Report
	// Problem is the name of the problem.
	Problem string
	// Solution is the name of the solution, as in its Result.
	Solution string
	// Case is the case that was judged.
	Case *CaseResult
	// Result is the solution that was judged.
	Result *Result
}

// An EventKind says what an Event reports.
type EventKind int

// The kinds of Event.
const (
	// RunStarted comes first, and sets Report.
	RunStarted EventKind = iota + 1
	// CaseJudged sets Problem, Solution and Case. The case may still become SKIP, if the solution stops at an earlier one.
	CaseJudged
	// SolutionJudged sets Problem, Solution and Result. These events come in the report's order.
	SolutionJudged
)
