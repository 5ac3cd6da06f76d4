package check

import (
	"bytes"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/model"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/text"
)

// explain describes the difference at the cursors.
func (c *comparison) explain() string {
	bothVisible := visible(c.got.peek()) && visible(c.want.peek())
	if c.Compare != result.Tokens && !bothVisible {
		return fmt.Sprintf("%s: expected %s, got %s", c.got.where(0), c.want.nameNext(), c.got.nameNext())
	}
	back := c.intoTokens()
	if c.got.peek() == eof && back == 0 {
		line, _ := c.want.place(c.want.pos)
		return fmt.Sprintf("the output ends early: line %d of the answer goes on with %s", line+1, c.want.quoteToken(back))
	}
	if c.want.peek() == eof && back == 0 {
		return fmt.Sprintf("%s: expected the end of the output, got %s", c.got.where(back), c.got.quoteToken(back))
	}
	where := c.got.where(back)
	if back > shownBefore {
		where = c.got.where(0) // in a long token, its start would not help to find the place
	}
	message := fmt.Sprintf("%s: expected %s, got %s", where, c.want.quoteToken(back), c.got.quoteToken(back))
	got, gotNumber := parseNumber(c.got.token(back))
	want, wantNumber := parseNumber(c.want.token(back))
	if c.tolerance != (tolerance{}) && gotNumber && wantNumber {
		message += c.tolerance.miss(got, want)
	}
	return message
}

// intoTokens is the length of the common prefix of the two tokens that differ. It takes the smaller offset, because a
// stream that ends without a newline has its cursor just after its last token, which would count as inside it.
func (c *comparison) intoTokens() int { return min(c.got.intoToken(), c.want.intoToken()) }

func visible(c int) bool { return c > ' ' }

func (c *cursor) where(back int) string {
	line, column := c.place(c.pos - back)
	return fmt.Sprintf("line %d, column %d", line+1, column+1)
}

const shownBefore, shownAfter = 24, 24

func (c *cursor) quoteToken(back int) string {
	return strconv.Quote(around(c.token(back), back, shownBefore, shownAfter))
}

// around clips s to some bytes before and after a position in it.
func around(s []byte, pos, before, after int) string {
	if pos <= before {
		return text.Clip(string(s), pos+after)
	}
	start := pos - before
	for start < pos && !utf8.RuneStart(s[start]) {
		start++
	}
	return "…" + text.Clip(string(s[start:]), pos-start+after)
}

func (c *cursor) nameNext() string {
	switch next := c.peek(); {
	case next == eof:
		return "the end of the output"
	case next == '\n':
		return `a newline (\n)`
	case next == '\r':
		return `a carriage return (\r)`
	case next == '\t':
		return `a tab (\t)`
	case next == ' ':
		return "a space"
	case !visible(next):
		return fmt.Sprintf(`the byte \x%02x`, next)
	}
	return c.quoteToken(0)
}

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
