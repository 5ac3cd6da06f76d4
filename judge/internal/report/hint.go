package report

import (
	"github.com/gavel/gavel/judge/internal/model"
)

// withHint is a case's message, with the flag that would accept its output if there is one.
func withHint(c model.CaseResult) string {
	switch {
	case c.PassesWith.IgnoreCase:
		return c.Message + "; if any case is allowed, add --checker ignore_case"
	case c.PassesWith.Tolerance > 0:
		return c.Message + "; if that is close enough, add --tolerance " + model.FormatTolerance(c.PassesWith.Tolerance)
	}
	return c.Message
}
