// Package model holds the data that flows through the judge, and the pure
// rules that decide a solution's verdict. It does no I/O.
package model

import "strings"

// A Verdict is the judgement of one case, or of a whole solution.
type Verdict string

// The verdicts. The zero Verdict means "not judged yet".
const (
	AC   Verdict = "AC"   // accepted
	WA   Verdict = "WA"   // wrong answer
	TLE  Verdict = "TLE"  // time limit exceeded
	MLE  Verdict = "MLE"  // memory limit exceeded
	OLE  Verdict = "OLE"  // output limit exceeded
	RE   Verdict = "RE"   // runtime error
	CE   Verdict = "CE"   // compile error
	JE   Verdict = "JE"   // the judge or the data is at fault
	SKIP Verdict = "SKIP" // not run
)

// Expectable lists the verdicts that a manifest may expect of a solution.
var Expectable = []Verdict{AC, WA, TLE, MLE, OLE, RE, CE}

// Permissible lists the ways in which a case may be allowed to fail.
var Permissible = []Verdict{WA, TLE, MLE, OLE, RE}

// Failed reports whether v is the verdict of a run that did not pass.
func Failed(v Verdict) bool {
	return v != AC && v != SKIP && v != ""
}

// JoinVerdicts words a set as "TLE or MLE".
func JoinVerdicts(verdicts []Verdict) string {
	words := make([]string, len(verdicts))
	for i, v := range verdicts {
		words[i] = string(v)
	}
	return strings.Join(words, " or ")
}
