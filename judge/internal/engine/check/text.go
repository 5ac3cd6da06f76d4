// Package check compares a solution's output with the answer, as it streams,
// in constant memory.
package check

import (
	"bytes"
	"encoding/binary"
	"io"
	"math/bits"
	"unicode"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/result"
)

// A Difference says how an output is wrong.
type Difference struct {
	Message string
	Detail  result.Detail
	// PassesWith, unless zero, is a more lenient rule that would find no difference.
	PassesWith result.Checker
	// Objections, unless nil, take the place of the Message: tests have passed, but in a way that proves nothing.
	Objections []Objection
}

// An Objection says why a line of some tests has checked nothing.
type Objection struct {
	Line  int
	Cause string
	// Excuses are names for it, such as its line. It does not count if the reference gets an objection with one of these names.
	Excuses []string
	// IsDoubt says that a right solution may get this objection though the reference does not.
	IsDoubt bool
}

// Text compares a program's output with the answer. It returns nil if they
// agree, and may leave the rest of a wrong output unread.
func Text(rule result.Checker, output, answer io.Reader) (*Difference, error) {
	c := comparison{rule, toleranceOf(rule), newCursor(tidied(rule, output)), newCursor(tidied(rule, answer))}
	defer c.release()
	var difference *Difference
	if !c.agree() {
		difference = &Difference{Message: c.explain(), Detail: result.Detail{Diff: c.diff()}}
		c.noteNearMiss(difference)
	}
	if c.want.err != nil {
		return nil, c.want.err
	}
	return difference, c.got.err
}

type comparison struct {
	result.Checker
	tolerance tolerance
	got, want *cursor
}

func (c *comparison) release() {
	c.got.release()
	c.want.release()
}

// agree reports whether the streams match. It compares bytes, and applies the checker's rules only where they differ.
// If it returns false, both cursors are at the difference.
func (c *comparison) agree() bool {
	if c.Compare == result.Lines && c.Numeric {
		return c.agreeAsNumericLines()
	}
	for {
		got, want := c.got.ahead(1), c.want.ahead(1)
		if len(got) == 0 && len(want) == 0 {
			return true
		}
		if c.Compare == result.Tokens {
			i, j := skipSpacing(got, want)
			got, want, c.got.pos, c.want.pos = got[i:], want[j:], c.got.pos+i, c.want.pos+j
		}
		same := commonPrefix(got, want)
		c.got.pos += same
		c.want.pos += same
		windowEnded := same == len(got) || same == len(want)
		if same > 0 && windowEnded {
			continue
		}
		if !c.excuse() {
			return false
		}
	}
}

// excuse moves past the difference at the cursors if the checker allows it, and reports whether it did.
func (c *comparison) excuse() bool {
	got, want := c.got.peek(), c.want.peek()
	gotGap, wantGap := got == eof || isSpace(got), want == eof || isSpace(want)
	bothGaps := gotGap && wantGap
	oneGap := gotGap != wantGap
	comparesNumbers := c.Numeric || c.tolerance != tolerance{}
	switch {
	case c.Compare == result.Tokens && bothGaps, c.Compare == result.Tokens && oneGap && c.got.intoToken() == 0:
		return c.skipSpace()
	case c.Compare == result.Lines && bothGaps:
		return c.skipLineEnds()
	case comparesNumbers && c.skipCloseNumbers():
		return true
	}
	return c.IgnoreCase && c.skipLetterCase()
}

func (c *comparison) skipSpace() bool {
	c.got.skipSpace()
	c.want.skipSpace()
	return (c.got.peek() == eof) == (c.want.peek() == eof)
}

func (c *comparison) skipLineEnds() bool {
	c.got.ahead(margin)
	c.want.ahead(margin)
	gotSkipped, gotEnds := c.got.skipToLineEnd()
	wantSkipped, wantEnds := c.want.skipToLineEnd()
	if !gotEnds || !wantEnds {
		// The cursors return to the first difference, if that is sure to be still in both windows.
		if max(gotSkipped, wantSkipped) < margin {
			c.got.pos -= gotSkipped
			c.want.pos -= wantSkipped
		}
		return false
	}
	if c.got.peek() == eof || c.want.peek() == eof {
		return c.skipSpace()
	}
	return true
}

func (c *comparison) skipCloseNumbers() bool {
	back := c.got.intoToken()
	if back >= margin || back > c.want.pos {
		return false
	}
	gotText, wantText := c.got.token(back), c.want.token(back)
	if max(len(gotText), len(wantText))-back >= margin {
		return false
	}
	if !c.tolerance.admitsText(gotText, wantText) {
		return false
	}
	c.got.pos += len(gotText) - back
	c.want.pos += len(wantText) - back
	return true
}

func (c *comparison) skipLetterCase() bool {
	back := min(c.got.intoRune(), c.want.intoRune())
	got, gotSize := utf8.DecodeRune(c.got.window[c.got.pos-back:])
	want, wantSize := utf8.DecodeRune(c.want.window[c.want.pos-back:])
	// Equal sizes keep the Kelvin sign from passing for a K.
	if got == utf8.RuneError || gotSize != wantSize || unicode.ToLower(got) != unicode.ToLower(want) {
		return false
	}
	if c.ASCIICase && gotSize > 1 {
		return false
	}
	c.got.pos += gotSize - back
	c.want.pos += wantSize - back
	return true
}

// skipSpacing is the fast path for output that differs only in white space. It returns how far it got in a and b. It
// stops before the end of either, and at any other difference, which it leaves to agree.
func skipSpacing(a, b []byte) (i, j int) {
	const word = 8
	for matched := 0; i+word < len(a) && j+word < len(b) && matched < 8; {
		x := binary.LittleEndian.Uint64(a[i:]) ^ binary.LittleEndian.Uint64(b[j:])
		if x == 0 {
			i, j, matched = i+word, j+word, matched+1
			continue
		}
		same := bits.TrailingZeros64(x) / 8
		i, j, matched = i+same, j+same, 0
		p, q := i, j
		for p < len(a) && isSpace(int(a[p])) {
			p++
		}
		for q < len(b) && isSpace(int(b[q])) {
			q++
		}
		if p == i || q == j || p == len(a) || q == len(b) {
			break
		}
		i, j = p, q
	}
	return i, j
}

// commonPrefix returns the length of the common prefix of a and b. It compares 8 bytes at a time, and whole blocks
// once a long match seems likely.
func commonPrefix(a, b []byte) int {
	const word, block = 8, 4096
	size := min(len(a), len(b))
	n := 0
	for n+word <= size {
		if x := binary.LittleEndian.Uint64(a[n:]) ^ binary.LittleEndian.Uint64(b[n:]); x != 0 {
			return n + bits.TrailingZeros64(x)/8
		}
		if n += word; n == 32*word {
			for n+block <= size && bytes.Equal(a[n:n+block], b[n:n+block]) {
				n += block
			}
		}
	}
	for n < size && a[n] == b[n] {
		n++
	}
	return n
}
