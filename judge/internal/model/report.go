package model

import (
	"fmt"
	"slices"

	"github.com/gavel/gavel/judge/result"
)

// ReportVersion is the version of the JSON form of a Report.
const ReportVersion = 1

// Alike reports whether times from two machines can be compared.
func Alike(a, b result.Machine) bool {
	a.Kernel, b.Kernel = "", ""
	return a == b
}

// DescribeMachine formats the fields that Alike compares.
func DescribeMachine(m result.Machine) string {
	return fmt.Sprintf("%s/%s, %s, %d cores", m.OS, m.Arch, m.CPU, m.Cores)
}

// Info converts limits for a report.
func (l Limits) Info() result.LimitsInfo {
	return result.LimitsInfo{
		TimeMS:      Milliseconds(l.Time),
		WallMS:      Milliseconds(l.Wall),
		MemoryKiB:   l.Memory / KB,
		OutputBytes: l.Output,
		SourceBytes: l.Source,
		Processes:   l.Processes,
	}
}

// MaxDetailed bounds a report's size: only so many of a solution's failed cases, the first in archive order, keep their Detail.
const MaxDetailed = 100

// RestoreEmptyLists repairs a result after gob has decoded it. gob turns an empty list into nil, which a JSON report
// would show as null.
func RestoreEmptyLists(c *result.CaseResult) {
	if c.Detail != nil && c.Detail.Input == nil {
		c.Detail.Input = []result.Field{}
	}
}

// A pass that uses this share of a limit is a near miss.
const NearTime, NearMemory = 0.8, 0.9

// NearestLimit names the limit that made a case a near miss.
func NearestLimit(c result.CaseResult, limits result.LimitsInfo) string {
	switch {
	case c.CPUMS >= NearTime*limits.TimeMS:
		return "time"
	case float64(c.MemoryKiB) >= NearMemory*float64(limits.MemoryKiB):
		return "memory"
	}
	return "wall"
}

// RunTimes lists a case's CPU time in each round.
func RunTimes(c result.CaseResult) []float64 {
	var times []float64
	for _, run := range c.Runs {
		if !run.Superseded {
			times = append(times, run.CPUMS)
		}
	}
	if times == nil {
		return []float64{c.CPUMS}
	}
	return times
}

// TypicalTime is the median of a case's CPU times.
func TypicalTime(c result.CaseResult) float64 {
	sorted := slices.Sorted(slices.Values(RunTimes(c)))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// StandingsOrder tells users how the standings are ordered.
const StandingsOrder = "problems solved, then points (at most 1 a problem), then the sum of places"
