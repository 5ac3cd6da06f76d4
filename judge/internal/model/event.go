package model

// Progress counts a run's work. A case that is repeated is several runs.
type Progress struct {
	Solutions, Built   int
	Runs, Done, Reused int // Done includes Reused
}

// These events come after all cases are judged. Their numbers leave room for more public kinds.
const (
	Diagnosing   EventKind = iota + 100 // a solution's crash is being investigated
	Diagnosed                           // Result has its Diagnosis
	Precompiling                        // a header is being prepared for later runs
)
