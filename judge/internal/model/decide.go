package model

import "slices"

// stopAfterFailureOnly is StopAfterFailure without the stop for time-outs. It is never written to a report.
const stopAfterFailureOnly StopRule = "failure only"

// timeoutsBeforeStop keeps an endless loop from costing minutes.
const timeoutsBeforeStop = 3

// StopOn adapts a stop rule to a problem. A score needs every case, so time-outs alone do not stop a scored problem.
func StopOn(rule StopRule, scoring *Scoring) StopRule {
	switch {
	case scoring != nil && rule == StopAfterTimeouts:
		return StopNever
	case scoring != nil && rule == StopAfterFailure:
		return stopAfterFailureOnly
	}
	return rule
}

// Unexpected reports whether a case with verdict v fails the solution's expectation.
func Unexpected(r *Result, v Verdict) bool {
	return Failed(v) && !slices.Contains(r.Expect, v) && !slices.Contains(r.Permit, v)
}

func stopsAtFailure(rule StopRule, r *Result, v Verdict) bool {
	stops := rule == StopAfterFailure || rule == stopAfterFailureOnly
	return stops && Unexpected(r, v)
}

func countsAsTimeout(rule StopRule, v Verdict) bool {
	counts := rule == StopAfterTimeouts || rule == StopAfterFailure
	return counts && v == TLE
}

// MayStop reports whether a case with verdict v can cause r's later cases to be skipped.
func MayStop(rule StopRule, r *Result, v Verdict) bool {
	return stopsAtFailure(rule, r, v) || countsAsTimeout(rule, v)
}

// BeforeStop returns how many cases, in archive order, count before the rule skips the rest. Judging more cases can
// only lower the number. Skipping never fails a solution: it begins only once the solution has failed or got a verdict
// that it expects.
func BeforeStop(rule StopRule, r *Result) int {
	timeouts := 0
	settled := false
	for i := range r.Cases {
		v := r.Cases[i].Verdict
		if stopsAtFailure(rule, r, v) {
			return i + 1
		}
		settled = settled || Unexpected(r, v) || slices.Contains(r.Expect, v)
		if countsAsTimeout(rule, v) {
			timeouts++
			if timeouts >= timeoutsBeforeStop && settled {
				return i + 1
			}
		}
	}
	return len(r.Cases)
}

// Decide applies the stop rule to a built solution's cases, and sets its verdict and whether that was expected. The
// order in which the cases ran does not matter. A case without a verdict, as after an interrupt, becomes SKIP and
// never lets the solution pass. subset says that only some of the archive's cases were selected.
func Decide(r *Result, rule StopRule, subset bool) {
	end := BeforeStop(rule, r)
	r.Verdict = AC
	complete := true
	permitted := true
	shown := false
	unanswered := 0
	for i := range r.Cases {
		c := &r.Cases[i]
		if i >= end || c.Verdict == "" {
			complete = complete && i >= end
			*c = CaseResult{Name: c.Name, Verdict: SKIP}
			continue
		}
		if c.Unanswered && !c.Unstable {
			c.Verdict = SKIP
			unanswered++
			continue
		}
		if r.Verdict == AC {
			r.Verdict = c.Verdict
		}
		expected := slices.Contains(r.Expect, c.Verdict)
		shown = shown || expected
		isAllowed := expected || c.Verdict == AC || slices.Contains(r.Permit, c.Verdict)
		permitted = permitted && isAllowed && !c.Unstable
	}
	if !complete && r.Verdict == AC {
		r.Verdict = SKIP
	}
	// A source that was expected not to compile has missed its expectation, whichever cases were selected.
	mustNotCompile := slices.Equal(r.Expect, []Verdict{CE})
	isShown := shown || subset
	r.AsExpected = complete && permitted && isShown && !mustNotCompile
	if unanswered > 0 && unanswered == len(r.Cases) {
		r.Verdict = SKIP
		GiveReason(r, NoAnswers)
		r.AsExpected = true
	}
}

// HasUnanswered reports whether a solution ran on an input that has no answer.
func HasUnanswered(r Result) bool {
	return slices.ContainsFunc(r.Cases, func(c CaseResult) bool { return c.Unanswered })
}

// LacksOnlyAnswers reports whether nothing failed, but some output could not be checked, so that the run is no pass.
func LacksOnlyAnswers(report *Report) bool {
	fails := func(r Result) bool { return FailsRun(report, &r) }
	return slices.ContainsFunc(report.Results, HasUnanswered) && !slices.ContainsFunc(report.Results, fails) &&
		len(Regressions(report.Gate)) == 0
}

// Settle calls Decide, and then Score if the problem is scored. groupOf names the group of a case.
func Settle(r *Result, rule StopRule, scoring *Scoring, subset bool, groupOf func(index int) string) {
	Decide(r, StopOn(rule, scoring), subset)
	if scoring != nil && r.Reason != Interrupted {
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

// Status returns the exit status for a report.
func Status(report *Report) int {
	if report.Interrupted {
		return StatusInterrupted
	}
	status := StatusOK
	judged := false
	for i := range report.Results {
		r := &report.Results[i]
		if HasJudgeError(r) {
			return StatusError
		}
		judged = judged || r.Verdict != SKIP
		if FailsRun(report, r) {
			status = StatusFailed
		}
	}
	switch {
	case !judged || report.Error != "" || LacksOnlyAnswers(report) || IsUndecided(report.Gate):
		return StatusError
	case len(Regressions(report.Gate)) > 0:
		return StatusFailed
	}
	return status
}

// Conclude sets the report's OK field and returns its Status. Call it last, before the report is written or returned.
func Conclude(report *Report) int {
	status := Status(report)
	report.OK = status == StatusOK
	return status
}

// GiveReason sets a result's reason, and the message that says it.
func GiveReason(r *Result, reason Reason) {
	r.Reason = reason
	r.Message = map[Reason]string{
		Interrupted: "interrupted", NoAnswers: "no input has an answer", InOtherShards: "its cases are in other shards",
	}[reason]
}
