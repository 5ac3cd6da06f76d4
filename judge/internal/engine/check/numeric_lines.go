package check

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
