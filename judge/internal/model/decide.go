package model

import (
	"slices"

	"github.com/gavel/gavel/judge/result"
)

// stopAfterFailureOnly is StopAfterFailure without the stop for time-outs. It is never written to a report.
const stopAfterFailureOnly result.StopRule = "failure only"

// timeoutsBeforeStop keeps an endless loop from costing minutes.
const timeoutsBeforeStop = 3

// StopOn adapts a stop rule to a problem. A score needs every case, so time-outs alone do not stop a scored problem.
func StopOn(rule result.StopRule, scoring *result.Scoring) result.StopRule {
	switch {
	case scoring != nil && rule == result.StopAfterTimeouts:
		return result.StopNever
	case scoring != nil && rule == result.StopAfterFailure:
		return stopAfterFailureOnly
	}
	return rule
}

// Unexpected reports whether a case with verdict v fails the solution's expectation.
func Unexpected(r *result.Result, v result.Verdict) bool {
	return Failed(v) && !slices.Contains(r.Expect, v) && !slices.Contains(r.Permit, v)
}

func stopsAtFailure(rule result.StopRule, r *result.Result, v result.Verdict) bool {
	stops := rule == result.StopAfterFailure || rule == stopAfterFailureOnly
	return stops && Unexpected(r, v)
}

func countsAsTimeout(rule result.StopRule, v result.Verdict) bool {
	counts := rule == result.StopAfterTimeouts || rule == result.StopAfterFailure
	return counts && v == result.TLE
}

// MayStop reports whether a case with verdict v can cause r's later cases to be skipped.
func MayStop(rule result.StopRule, r *result.Result, v result.Verdict) bool {
	return stopsAtFailure(rule, r, v) || countsAsTimeout(rule, v)
}

// BeforeStop returns how many cases, in archive order, count before the rule skips the rest. Judging more cases can
// only lower the number. Skipping never fails a solution: it begins only once the solution has failed or got a verdict
// that it expects.
func BeforeStop(rule result.StopRule, r *result.Result) int {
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
func Decide(r *result.Result, rule result.StopRule, subset bool) {
	end := BeforeStop(rule, r)
	r.Verdict = result.AC
	complete := true
	permitted := true
	shown := false
	unanswered := 0
	for i := range r.Cases {
		c := &r.Cases[i]
		if i >= end || c.Verdict == "" {
			complete = complete && i >= end
			*c = result.CaseResult{Name: c.Name, Verdict: result.SKIP}
			continue
		}
		if c.Unanswered && !c.Unstable {
			c.Verdict = result.SKIP
			unanswered++
			continue
		}
		if r.Verdict == result.AC {
			r.Verdict = c.Verdict
		}
		expected := slices.Contains(r.Expect, c.Verdict)
		shown = shown || expected
		isAllowed := expected || c.Verdict == result.AC || slices.Contains(r.Permit, c.Verdict)
		permitted = permitted && isAllowed && !c.Unstable
	}
	if !complete && r.Verdict == result.AC {
		r.Verdict = result.SKIP
	}
	// A source that was expected not to compile has missed its expectation, whichever cases were selected.
	mustNotCompile := slices.Equal(r.Expect, []result.Verdict{result.CE})
	isShown := shown || subset
	r.AsExpected = complete && permitted && isShown && !mustNotCompile
	if unanswered > 0 && unanswered == len(r.Cases) {
		r.Verdict = result.SKIP
		GiveReason(r, result.NoAnswers)
		r.AsExpected = true
	}
}

// HasUnanswered reports whether a solution ran on an input that has no answer.
func HasUnanswered(r result.Result) bool {
	return slices.ContainsFunc(r.Cases, func(c result.CaseResult) bool { return c.Unanswered })
}

// LacksOnlyAnswers reports whether nothing failed, but some output could not be checked, so that the run is no pass.
func LacksOnlyAnswers(report *result.Report) bool {
	fails := func(r result.Result) bool { return FailsRun(report, &r) }
	return slices.ContainsFunc(report.Results, HasUnanswered) && !slices.ContainsFunc(report.Results, fails) &&
		len(Regressions(report.Gate)) == 0
}

// Settle calls Decide, and then Score if the problem is scored. groupOf names the group of a case.
func Settle(r *result.Result, rule result.StopRule, scoring *result.Scoring, subset bool, groupOf func(index int) string) {
	Decide(r, StopOn(rule, scoring), subset)
	if scoring != nil && r.Reason != result.Interrupted {
		Score(r, scoring, subset, groupOf)
	}
}

// HasJudgeError reports whether the judge failed anywhere in r.
func HasJudgeError(r *result.Result) bool {
	return r.Verdict == result.JE || slices.ContainsFunc(r.Cases, func(c result.CaseResult) bool { return c.Verdict == result.JE })
}

// The exit statuses of a run.
const (
	StatusOK          = 0
	StatusFailed      = 1
	StatusError       = 2
	StatusInterrupted = 130
)

// Status returns the exit status for a report.
func Status(report *result.Report) int {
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
		judged = judged || r.Verdict != result.SKIP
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
func Conclude(report *result.Report) int {
	status := Status(report)
	report.OK = status == StatusOK
	return status
}

// GiveReason sets a result's reason, and the message that says it.
func GiveReason(r *result.Result, reason result.Reason) {
	r.Reason = reason
	r.Message = map[result.Reason]string{
		result.Interrupted: "interrupted", result.NoAnswers: "no input has an answer", result.InOtherShards: "its cases are in other shards",
	}[reason]
}

// Withdraw replaces all that was judged by a JE.
func Withdraw(r *result.Result, message string) {
	r.Verdict = result.JE
	r.Message = message
	r.AsExpected = false
	r.Score = nil
	r.Groups = nil
	r.Cases = []result.CaseResult{}
}
