package model

import "slices"

// A StopRule says when a solution's remaining cases are not worth running.
type StopRule string

// The stop rules.
const (
	StopAfterTimeouts StopRule = "timeouts"
	StopAfterFailure  StopRule = "failure"
	StopNever         StopRule = "never"
)

// timeoutsBeforeStop keeps an endless loop from costing minutes.
const timeoutsBeforeStop = 3

// StopOn gives the rule on a problem. A score needs every case.
func StopOn(r StopRule, scoring *Scoring) StopRule {
	if scoring != nil && r == StopAfterTimeouts {
		return StopNever
	}
	return r
}

// NearsStop reports whether a case with verdict v brings the stop nearer.
func NearsStop(r StopRule, v Verdict) bool {
	return r == StopAfterTimeouts && v == TLE || r == StopAfterFailure && Failed(v)
}

// BeforeStop is how many of the cases, in archive order, come before the stop.
// Judging more of them can only lower it.
func BeforeStop(r StopRule, cases []CaseResult) int {
	left := 1
	if r == StopAfterTimeouts {
		left = timeoutsBeforeStop
	}
	for i := range cases {
		if NearsStop(r, cases[i].Verdict) {
			if left--; left == 0 {
				return i + 1
			}
		}
	}
	return len(cases)
}

// Decide applies the stop to a built solution's cases, and sets its verdict
// and whether that was expected. The order in which cases ran plays no part.
// A case without a verdict, as after an interrupt, becomes SKIP and never
// lets the solution pass. subset says that the archive has further cases.
func Decide(r *Result, rule StopRule, subset bool) {
	end := BeforeStop(rule, r.Cases)
	r.Verdict = AC
	complete, permitted, shown := true, true, false
	for i := range r.Cases {
		c := &r.Cases[i]
		if i >= end || c.Verdict == "" {
			complete = complete && i >= end
			*c = CaseResult{Name: c.Name, Verdict: SKIP}
			continue
		}
		if r.Verdict == AC {
			r.Verdict = c.Verdict
		}
		expected := slices.Contains(r.Expect, c.Verdict)
		shown = shown || expected
		permitted = permitted && (expected || c.Verdict == AC || slices.Contains(r.Permit, c.Verdict)) && !c.Unstable
	}
	if !complete && r.Verdict == AC {
		r.Verdict = SKIP
	}
	// No choice of cases excuses a source that should not have compiled.
	mustNotCompile := slices.Equal(r.Expect, []Verdict{CE})
	r.AsExpected = complete && permitted && (shown || subset) && !mustNotCompile
}

// Settle is Decide, and then Score if the problem has one. groupOf names the group of a case.
func Settle(r *Result, rule StopRule, scoring *Scoring, subset bool, groupOf func(index int) string) {
	Decide(r, StopOn(rule, scoring), subset)
	if scoring != nil && r.Message != Interrupted {
		Score(r, scoring, subset, groupOf)
	}
}

// HasJudgeError reports whether the judge failed anywhere in r.
func HasJudgeError(r *Result) bool {
	return r.Verdict == JE || slices.ContainsFunc(r.Cases, func(c CaseResult) bool { return c.Verdict == JE })
}

// The exit statuses of a run.
const (
	StatusOK          = 0
	StatusFailed      = 1
	StatusError       = 2
	StatusInterrupted = 130
)

// Status is the exit status that a report calls for.
func Status(report *Report) int {
	if report.Interrupted {
		return StatusInterrupted
	}
	status, judged := StatusOK, false
	for i := range report.Results {
		r := &report.Results[i]
		if HasJudgeError(r) {
			return StatusError
		}
		judged = judged || r.Verdict != SKIP
		if Blames(report, r) {
			status = StatusFailed
		}
	}
	switch {
	case !judged || report.Error != "":
		return StatusError
	case len(Regressions(report.Gate)) > 0:
		return StatusFailed
	}
	return status
}

// Conclude sets OK, as the last step before a report leaves Gavel, and returns its Status.
func Conclude(report *Report) int {
	status := Status(report)
	report.OK = status == StatusOK
	return status
}

// Interrupted is the message of a Result that the run ended before finishing.
const Interrupted = "interrupted"

// DoesNotCompile is the message of a CE that the compiler's output explains.
const DoesNotCompile = "it does not compile"
