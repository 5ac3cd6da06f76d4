package model

import "slices"

// RunTimes lists a case's CPU time in each round.
func RunTimes(c CaseResult) []float64 {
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
func TypicalTime(c CaseResult) float64 {
	sorted := slices.Sorted(slices.Values(RunTimes(c)))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
