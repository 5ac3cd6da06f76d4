// Package model holds the data that flows through the judge, and the pure
// rules that decide a solution's verdict. It does no I/O.
package model

import (
	"strings"

	"github.com/gavel/gavel/judge/result"
)

// Expectable lists the verdicts that a manifest may expect of a solution.
var Expectable = []result.Verdict{result.AC, result.WA, result.TLE, result.MLE, result.OLE, result.RE, result.CE}

// Permissible lists the ways in which a case may be allowed to fail.
var Permissible = []result.Verdict{result.WA, result.TLE, result.MLE, result.OLE, result.RE}

// Failed reports whether v is the verdict of a run that did not pass.
func Failed(v result.Verdict) bool {
	return v != result.AC && v != result.SKIP && v != ""
}

// JoinVerdicts formats a list as "TLE or MLE".
func JoinVerdicts(verdicts []result.Verdict) string {
	words := make([]string, len(verdicts))
	for i, v := range verdicts {
		words[i] = string(v)
	}
	return strings.Join(words, " or ")
}

// The values of CaseResult.SandboxDenied.
const (
	DeniedProcess = "process"
	DeniedRead    = "read"
	DeniedWrite   = "write"
	DeniedSocket  = "socket"
)
