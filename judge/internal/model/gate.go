package model

import "slices"

// A Gate is a run's comparison with a baseline. Where there is one, only its
// regressions fail the run.
type Gate struct {
	Baseline     string `json:"baseline"`      // the file, as it was named
	BaselineHash string `json:"baseline_hash"` // the SHA-256 of its content
	// The allowed growth, as a share: 0.2 is 20%. Nil is no bound.
	MaxSlowdown     *float64 `json:"max_slowdown,omitempty"`
	MaxMemoryGrowth *float64 `json:"max_memory_growth,omitempty"`
	Changes         []Change `json:"changes"`
}

// A Growth is what a gate with bounds measured of one case. The findings follow
// from these alone, so merged shards get those of a single run.
type Growth struct {
	BaselineCPUMS     float64 `json:"baseline_cpu_ms"`
	CPUMS             float64 `json:"cpu_ms"`
	BaselineMemoryKiB int64   `json:"baseline_memory_kib"`
	MemoryKiB         int64   `json:"memory_kib"`
	// SideBySide says that the baseline's build ran too, and earned BaselineMark.
	SideBySide   bool `json:"side_by_side,omitempty"`
	BaselineMark Mark `json:"baseline_mark,omitzero"`
}

// A Change is one difference from the baseline.
type Change struct {
	Kind       ChangeKind `json:"kind"`
	Regression bool       `json:"regression"`
	Problem    string     `json:"problem"`
	Solution   string     `json:"solution,omitempty"` // "" if it is the problem that changed
	Cases      []string   `json:"cases,omitempty"`
	Message    string     `json:"message"` // it names some of the cases, but not the problem or the solution
}

// A ChangeKind says what happened.
type ChangeKind string

// The kinds, in the order in which they are listed.
const (
	Broke     ChangeKind = "broke"
	Slower    ChangeKind = "slower"
	Larger    ChangeKind = "larger"
	Vanished  ChangeKind = "vanished"
	Unchecked ChangeKind = "unchecked" // a comparison could not be made
	Edited    ChangeKind = "edited"
	New       ChangeKind = "new"
	Fixed     ChangeKind = "fixed"
)

// ChangeKinds lists them.
var ChangeKinds = []ChangeKind{Broke, Slower, Larger, Vanished, Unchecked, Edited, New, Fixed}

// Regressions are the changes that fail the run. The gate may be nil.
func Regressions(g *Gate) []Change {
	if g == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(g.Changes), func(c Change) bool { return !c.Regression })
}

// Blames reports whether a result is a reason for the run's status to be 1.
func Blames(report *Report, r *Result) bool {
	switch {
	case report.Ranking != nil:
		return false
	case report.Gate != nil:
		return slices.ContainsFunc(report.Gate.Changes, func(c Change) bool {
			return c.Regression && c.Problem == r.Problem && c.Solution == r.Solution
		})
	}
	return !r.AsExpected
}

// KnownFailure reports whether a result missed its expectation, but no worse than in the baseline.
func KnownFailure(report *Report, r *Result) bool {
	return report.Gate != nil && !r.AsExpected && !HasJudgeError(r) && r.Message != Interrupted && !Blames(report, r)
}

// Unexpected reports whether a case failed in a way that r's expectation does not allow.
func Unexpected(r *Result, c CaseResult) bool {
	return Failed(c.Verdict) && !slices.Contains(r.Expect, c.Verdict) && !slices.Contains(r.Permit, c.Verdict)
}
