package check

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/result"
)

// A tolerance is how far a number may be from the answer, either way.
type tolerance struct{ absolute, relative float64 }

func toleranceOf(c result.Checker) tolerance {
	return tolerance{max(c.Tolerance, c.AbsoluteTolerance), max(c.Tolerance, c.RelativeTolerance)}
}

// admits reports whether got is within the tolerance of want. An infinity or a NaN never is.
func (t tolerance) admits(got, want float64) bool {
	// Without the slack, 1.000001 would not be within 1e-6 of 1 in binary.
	const slack = 1e-15
	distance, size := math.Abs(got-want), math.Abs(want)
	return distance <= max(t.absolute, t.relative*size)+slack*max(size, t.absolute) && distance <= math.MaxFloat64
}

// admitsText reports whether both tokens are numbers within the tolerance. Where only equal numbers would pass, it
// compares their digits, since different numbers may round to the same float.
func (t tolerance) admitsText(gotText, wantText []byte) bool {
	got, gotNumber := parseNumber(gotText)
	want, wantNumber := parseNumber(wantText)
	if !gotNumber || !wantNumber {
		return false
	}
	// Below 1e14, admits tells integers apart by itself.
	belowOne := max(t.absolute, t.relative*math.Abs(want)) < 1
	areHugeIntegers := belowOne && math.Abs(want) > 1e14 && isInteger(gotText) && isInteger(wantText)
	if t == (tolerance{}) || areHugeIntegers {
		return exactValue(gotText) == exactValue(wantText)
	}
	return t.admits(got, want)
}

// isInteger reports whether a token that parseNumber has accepted has neither a point nor an exponent.
func isInteger(token []byte) bool { return !bytes.ContainsAny(token, ".eE") }

// An exactNumber is a number as 0.digits times a power of ten. Equal numbers have equal fields.
type exactNumber struct {
	negative bool
	digits   string
	exponent int64
}

// exactValue converts a token that parseNumber has accepted, without rounding.
func exactValue(token []byte) exactNumber {
	mantissa, power, _ := strings.Cut(strings.ToLower(string(token)), "e")
	whole, fraction, _ := strings.Cut(strings.TrimLeft(mantissa, "+-"), ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	if digits == "" {
		return exactNumber{}
	}
	// A missing exponent gives 0, and one out of range gives the nearest that fits.
	exponent, _ := strconv.ParseInt(power, 10, 32)
	return exactNumber{mantissa[0] == '-', strings.TrimRight(digits, "0"), exponent + int64(len(digits)-len(fraction))}
}

// miss describes how far got is from want, as the end of a message. It is "" if the distance is not finite.
func (t tolerance) miss(got, want float64) string {
	distance, size := math.Abs(got-want), math.Abs(want)
	switch {
	case !(distance <= math.MaxFloat64):
		return ""
	case t.absolute == t.relative:
		return fmt.Sprintf(" (off by %.3g; the tolerance is %g)", distance/max(1, size), t.absolute)
	}
	return fmt.Sprintf(" (off by %.3g; at most %.3g is allowed)", distance, max(t.absolute, t.relative*size))
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}

func isSign(c byte) bool { return c == '-' || c == '+' }

// parseNumber reads a decimal number. Unlike strconv, it takes no hexadecimal,
// underscores, infinity or NaN.
func parseNumber(token []byte) (float64, bool) {
	rest := token
	sign := 1.0
	if len(rest) > 0 && isSign(rest[0]) {
		if rest[0] == '-' {
			sign = -1
		}
		rest = rest[1:]
	}
	var mantissa uint64
	digits := 0
	point := -1
	end := 0
	for ; end < len(rest); end++ {
		if digit := rest[end] - '0'; digit <= 9 {
			mantissa = mantissa*10 + uint64(digit)
			digits++
		} else if rest[end] == '.' && point < 0 {
			point = digits
		} else {
			break
		}
	}
	if digits == 0 {
		return 0, false
	}
	if end == len(rest) && digits < len(powersOfTen) {
		// This rounds at most twice, which the slack in admits covers.
		if point < 0 {
			point = digits
		}
		return sign * float64(mantissa) / powersOfTen[digits-point], true
	}
	for _, c := range rest[end:] {
		if c-'0' > 9 && c != 'e' && c != 'E' && !isSign(c) {
			return 0, false
		}
	}
	number, err := strconv.ParseFloat(string(token), 64)
	return number, err == nil
}

// agreeAsNumericLines is agree for Lines with Numeric. Space around the whole and around each line does not
// count. Two lines agree if they are the same text, or if both hold only numbers and those are equal.
func (c *comparison) agreeAsNumericLines() bool {
	c.got.skipSpace()
	c.want.skipSpace()
	for c.got.peek() != eof && c.want.peek() != eof {
		if !c.agreeOnLine() {
			return false
		}
		if c.got.peek() == '\n' && c.want.peek() == '\n' {
			c.got.pos++
			c.want.pos++
		}
	}
	return c.skipSpace()
}

// agreeOnLine leaves both cursors at the ends of their lines, or at the difference.
func (c *comparison) agreeOnLine() bool {
	_, gotEnds := c.got.skipToLineEnd()
	_, wantEnds := c.want.skipToLineEnd()
	sameText := true
	onlyNumbers := true
	for !gotEnds && !wantEnds {
		got := c.got.token(0)
		want := c.want.token(0)
		// A token of margin bytes or more is compared in pieces, and only as text.
		_, isNumber := parseNumber(want)
		onlyNumbers = onlyNumbers && isNumber && max(len(got), len(want)) < margin
		if string(got) != string(want) {
			sameText = false
			onlyNumbers = onlyNumbers && c.tolerance.admitsText(got, want)
		}
		if !sameText && !onlyNumbers {
			return false
		}
		c.got.pos += len(got)
		c.want.pos += len(want)
		for next := c.got.peek(); next != '\n' && isSpace(next) && next == c.want.peek(); next = c.got.peek() {
			c.got.pos++
			c.want.pos++
		}
		var gotSkipped, wantSkipped int
		gotSkipped, gotEnds = c.got.skipToLineEnd()
		wantSkipped, wantEnds = c.want.skipToLineEnd()
		sameText = sameText && gotSkipped+wantSkipped == 0
	}
	return gotEnds && wantEnds
}
