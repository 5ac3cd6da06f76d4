// Package model holds the data that flows through the judge, and the pure
// rules that decide a solution's verdict. It does no I/O.
package model

import "strings"

// Expectable lists the verdicts that a manifest may expect of a solution.
var Expectable = []Verdict{AC, WA, TLE, MLE, OLE, RE, CE}

// Permissible lists the ways in which a case may be allowed to fail.
var Permissible = []Verdict{WA, TLE, MLE, OLE, RE}

// Failed reports whether v is the verdict of a run that did not pass.
func Failed(v Verdict) bool {
	return v != AC && v != SKIP && v != ""
}

// JoinVerdicts formats a list as "TLE or MLE".
func JoinVerdicts(verdicts []Verdict) string {
	words := make([]string, len(verdicts))
	for i, v := range verdicts {
		words[i] = string(v)
	}
	return strings.Join(words, " or ")
}
