package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"
)

// ChangeKinds lists every ChangeKind, in the order in which reports show them.
var ChangeKinds = []result.ChangeKind{
	result.Broke, result.Slower, result.Larger, result.Vanished, result.Unchecked,
	result.Removed, result.Renamed, result.Edited, result.New, result.Fixed,
}

// InstructionNoise is how far a count may move with the lengths of a run's paths and variables.
const InstructionNoise = 5000

// Regressions are the changes that fail the run. The gate may be nil.
func Regressions(g *result.Gate) []result.Change {
	if g == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(g.Changes), func(c result.Change) bool { return !c.Regression })
}

// IsUndecided reports whether a gate could not make a comparison that it had to. The gate may be nil.
func IsUndecided(g *result.Gate) bool {
	return slices.ContainsFunc(Regressions(g), func(c result.Change) bool { return c.Kind == result.Unchecked })
}

// DescribeFigure names a case with both its values, in the unit of a kind of change.
func DescribeFigure(kind result.ChangeKind, f result.Figure) string {
	switch kind {
	case result.Slower:
		return fmt.Sprintf("%s (%.1f ms to %.1f ms)", f.Case, f.Before, f.After)
	case result.Larger:
		return fmt.Sprintf("%s (%.1f MB to %.1f MB)", f.Case, f.Before/1024, f.After/1024)
	}
	return fmt.Sprintf("%s (%s to %s)", f.Case, FormatScore(f.Before), FormatScore(f.After))
}

// FailsRun reports whether a result is a reason for the run's status to be 1.
func FailsRun(report *result.Report, r *result.Result) bool {
	switch {
	case report.Ranking != nil:
		return false
	case report.Gate != nil:
		return slices.ContainsFunc(report.Gate.Changes, func(c result.Change) bool {
			return c.Regression && c.Problem == r.Problem && c.Solution == r.Solution
		})
	}
	return !r.AsExpected
}

// NewFailures is the set of r's failed cases that a regression names. The gate may be nil.
func NewFailures(g *result.Gate, r *result.Result) map[string]bool {
	if g == nil {
		return nil
	}
	named := map[string]bool{}
	for _, change := range g.Changes {
		if change.Regression && change.Problem == r.Problem && change.Solution == r.Solution {
			for _, name := range change.Cases {
				named[name] = true
			}
		}
	}
	failures := map[string]bool{}
	for _, c := range r.Cases {
		fails := Failed(c.Verdict) || c.Unstable
		if named[c.Name] && fails {
			failures[c.Name] = true
		}
	}
	return failures
}

// KnownFailure reports whether a result missed its expectation, but no worse than in the baseline.
func KnownFailure(report *result.Report, r *result.Result) bool {
	return report.Gate != nil && !r.AsExpected && !HasJudgeError(r) && r.Reason != result.Interrupted && !FailsRun(report, r)
}

// DescribeGrowth words the totals that a gate has compared on some cases, or is "" if it has compared none.
func DescribeGrowth(cases []result.CaseResult) string {
	var counts, times struct{ before, now float64 }
	for _, c := range cases {
		switch g := c.Growth; {
		case g == nil:
		case g.BaselineInstructions > 0:
			counts.before += float64(g.BaselineInstructions)
			counts.now += float64(c.Instructions)
		default:
			times.before += g.BaselineCPUMS
			times.now += g.CPUMS
		}
	}
	var parts []string
	if counts.before > 0 {
		growth := 100 * (counts.now/counts.before - 1)
		parts = append(parts, fmt.Sprintf("instructions went from %.0f to %.0f (%+.2f%%)", counts.before, counts.now, growth))
	}
	if times.before > 0 {
		parts = append(parts, fmt.Sprintf("CPU time went from %.0f ms to %.0f ms", times.before, times.now))
	}
	return strings.Join(parts, ", and ")
}
