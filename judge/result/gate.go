package result

// A Gate is a run's comparison with a baseline, which is the report of an earlier run.
// In a run that has a Gate, a failing solution fails the run only if it is a regression.
type Gate struct {
	// Baseline is the baseline's file, as it was named.
	Baseline string `json:"baseline"`
	// BaselineHash is the SHA-256 of that file.
	BaselineHash string `json:"baseline_hash"`
	// MaxSlowdown is the allowed growth in CPU time, where 0.2 is 20%. It is nil if there is no limit.
	MaxSlowdown *float64 `json:"max_slowdown,omitempty"`
	// MaxMemoryGrowth is the allowed growth in peak memory, in the same form.
	MaxMemoryGrowth *float64 `json:"max_memory_growth,omitempty"`
	// Warnings lists those of the report's warnings that the comparison added.
	Warnings []string `json:"warnings,omitempty"`
	// Changes lists the differences from the baseline.
	Changes []Change `json:"changes"`
}

// A Growth holds the measurements of one case that a gate compared. The gate's findings on time
// and memory follow from these alone, so merged shards get the findings of a single run.
type Growth struct {
	// BaselineCPUMS is the baseline's CPU time.
	BaselineCPUMS float64 `json:"baseline_cpu_ms"`
	// CPUMS is this run's CPU time, after any measuring again.
	CPUMS float64 `json:"cpu_ms"`
	// BaselineMemoryKiB is the baseline's peak memory.
	BaselineMemoryKiB int64 `json:"baseline_memory_kib"`
	// MemoryKiB is this run's peak memory, after any measuring again.
	MemoryKiB int64 `json:"memory_kib"`
	// BaselineInstructions, unless 0, is the count with which the case's Instructions were compared, in place of times.
	BaselineInstructions int64 `json:"baseline_instructions,omitempty"`
	// SideBySide says that the baseline's build was run again beside the new one.
	SideBySide bool `json:"side_by_side,omitempty"`
	// BaselineMark is the mark that the baseline's build then earned.
	BaselineMark Mark `json:"baseline_mark,omitzero"`
}

// A Change is one difference from the baseline.
type Change struct {
	// Kind says what happened.
	Kind ChangeKind `json:"kind"`
	// Regression says that the change fails the run.
	Regression bool `json:"regression"`
	// Problem is the name of the problem.
	Problem string `json:"problem"`
	// Solution is the name of the solution, or "" if it is the problem that changed.
	Solution string `json:"solution,omitempty"`
	// Cases names the cases concerned. A failed case that a regression names is a new failure, and any other is known.
	Cases []string `json:"cases,omitempty"`
	// Figures has both values for each of Cases, if time, memory or a score changed. The largest change comes first.
	Figures []Figure `json:"figures,omitempty"`
	// EditsJudging says that a checker, an interactor or an answer was edited, which can make a failure pass.
	EditsJudging bool `json:"edits_judging,omitempty"`
	// OldNames has the baseline's name for each of Cases that was renamed, or else for the solution or the problem.
	OldNames []string `json:"old_names,omitempty"`
	// Message describes the change. It names some of the cases, but not the problem or the solution.
	Message string `json:"message"`
}

// A Figure is what one case measured or scored in the baseline, and in this run.
// It is CPU time in milliseconds for Slower, memory in KiB for Larger, and a score for Broke and Fixed.
type Figure struct {
	// Case is the name of the case.
	Case string `json:"case"`
	// Before is the baseline's value.
	Before float64 `json:"before"`
	// After is this run's value.
	After float64 `json:"after"`
}

// A Removal declares that a solution, some cases or a whole problem were removed on purpose.
// It counts only against a baseline that does not have the same declaration.
type Removal struct {
	// Problem is the name of the problem. Without a Solution or a Case, the whole problem was removed.
	Problem string `json:"problem"`
	// Solution is the name of a solution, or a glob.
	Solution string `json:"solution,omitempty"`
	// Case is the name of a case, or a glob.
	Case string `json:"case,omitempty"`
	// Reason is for reviewers.
	Reason string `json:"reason,omitempty"`
}

// A ChangeKind says how a run differs from its baseline.
type ChangeKind string

// The kinds of Change, in the order in which they are listed.
const (
	Broke     ChangeKind = "broke"     // a solution does worse than it did
	Slower    ChangeKind = "slower"    // its CPU time, or its count of instructions, grew by more than MaxSlowdown
	Larger    ChangeKind = "larger"    // its memory grew by more than MaxMemoryGrowth
	Vanished  ChangeKind = "vanished"  // something that the baseline judged is missing
	Unchecked ChangeKind = "unchecked" // a comparison could not be made
	Removed   ChangeKind = "removed"   // something is missing, and the manifest says that this is intended
	Renamed   ChangeKind = "renamed"   // a problem, a solution or some cases have new names, and the same content
	Edited    ChangeKind = "edited"    // a source, cases, or the terms on which they are judged, were changed
	New       ChangeKind = "new"       // something is not in the baseline
	Fixed     ChangeKind = "fixed"     // a solution does better than it did
)
