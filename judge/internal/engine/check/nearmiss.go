package check

import (
	"bytes"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
)

// usualTolerances are those that statements ask for, strictest first. A larger error is not reported as a near miss.
var usualTolerances = [...]float64{1e-9, 1e-6, 1e-5, 1e-4}

// noteNearMiss continues comparing after a difference. It notes whether the output differs from the answer only in
// letter case, or only within a usual tolerance.
func (c *comparison) noteNearMiss(d *Difference) {
	if c.Compare != result.Tokens {
		return
	}
	if !c.IgnoreCase && c.skipLetterCase() {
		c.IgnoreCase = true
		if c.agree() {
			d.Message += "; only the letter case differs"
			d.PassesWith = result.Checker{Compare: result.Tokens, IgnoreCase: true}
		}
		return
	}
	if c.tolerance != (tolerance{}) {
		return
	}
	for _, allowed := range usualTolerances {
		for c.skipLateDecimals(allowed) {
			if c.agree() {
				d.Message += "; all numbers agree to within " + model.FormatTolerance(allowed)
				d.PassesWith = result.Checker{Compare: result.Tokens, Tolerance: allowed}
				return
			}
		}
	}
}

// skipLateDecimals moves past two numbers that are close, if the answer is not a whole number.
func (c *comparison) skipLateDecimals(allowed float64) bool {
	c.tolerance = tolerance{allowed, allowed}
	defer func() { c.tolerance = tolerance{} }()
	return bytes.ContainsRune(c.want.token(c.intoTokens()), '.') && c.skipCloseNumbers()
}
