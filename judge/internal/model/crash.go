package model

import (
	"cmp"
	"fmt"

	"github.com/gavel/gavel/judge/result"
)

// LineOf is a crash's innermost frame, or the zero Frame if none is known.
func LineOf(c *result.Crash) result.Frame {
	if c == nil || len(c.Frames) == 0 {
		return result.Frame{}
	}
	return c.Frames[0]
}

// DescribeCrash formats a crash like a compiler's error: "file:line: cause".
func DescribeCrash(c *result.Crash) string {
	if len(c.Frames) == 0 {
		return c.Cause
	}
	return Place(c.Frames[0].File, c.Frames[0].Line) + ": " + c.Cause
}

// TraceCrash returns DescribeCrash followed by a line for each frame, or "" if c is nil.
func TraceCrash(c *result.Crash) string {
	if c == nil {
		return ""
	}
	trace := DescribeCrash(c)
	for _, f := range c.Frames {
		trace += fmt.Sprintf("\n  %s  %s", Place(f.File, f.Line), f.Source)
	}
	for _, fault := range c.Earlier {
		trace += "\nearlier: " + fault
	}
	return trace
}

// CrashOf returns the crash that the diagnosis found on a case, or else the one in the case's detail, or nil.
func CrashOf(r *result.Result, c *result.CaseResult) *result.Crash {
	if d := r.Diagnosis; d != nil && d.Case == c.Name && d.Crash != nil {
		return d.Crash
	}
	return cmp.Or(c.Detail, &result.Detail{}).Crash
}
