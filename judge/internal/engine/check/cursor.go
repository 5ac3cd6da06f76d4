package check

import (
	"bytes"
	"io"
	"sync"
	"unicode/utf8"
)

const (
	bufferSize = 128 << 10
	// margin is how far a cursor can look back, and how far it looks ahead for
	// the end of a number or for the lines of a diff.
	margin = 4 << 10
	eof    = -1
)

var buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// A cursor is a position in a stream, with a buffered window of the bytes around it.
type cursor struct {
	source io.Reader
	window []byte
	pos    int
	ended  bool
	err    error
	// line and column are where the window begins in the stream, counted from 0.
	line, column int
}

func newCursor(source io.Reader) *cursor {
	return &cursor{source: source, window: buffers.Get().(*[bufferSize]byte)[:0]}
}

func (c *cursor) release() { buffers.Put((*[bufferSize]byte)(c.window[:bufferSize])) }

// ahead returns what follows the cursor: n bytes or more, if the stream has them.
func (c *cursor) ahead(n int) []byte {
	if len(c.window)-c.pos < n && !c.ended {
		c.fill(n)
	}
	return c.window[c.pos:]
}

func (c *cursor) fill(n int) {
	for len(c.window)-c.pos < n && !c.ended {
		if drop := c.pos - margin; drop > 0 && len(c.window) > bufferSize/2 {
			c.line, c.column = c.place(drop)
			c.window = c.window[:copy(c.window, c.window[drop:])]
			c.pos -= drop
		}
		got, err := c.source.Read(c.window[len(c.window):bufferSize])
		c.window = c.window[:len(c.window)+got]
		c.ended = err != nil
		if err != io.EOF {
			c.err = err
		}
	}
}

// place is the line and byte column, from 0, of a position in the window.
func (c *cursor) place(pos int) (line, column int) {
	before := c.window[:pos]
	lines := bytes.Count(before, []byte{'\n'})
	if lines == 0 {
		return c.line, c.column + pos
	}
	return c.line + lines, pos - 1 - bytes.LastIndexByte(before, '\n')
}

func (c *cursor) peek() int {
	if rest := c.ahead(1); len(rest) > 0 {
		return int(rest[0])
	}
	return eof
}

func isSpace(c int) bool { return c == ' ' || uint(c-'\t') <= '\r'-'\t' }

func (c *cursor) skipSpace() {
	for isSpace(c.peek()) {
		c.pos++
	}
}

// skipToLineEnd passes over white space up to a newline, and reports whether
// nothing else was left on the line.
func (c *cursor) skipToLineEnd() (skipped int, ends bool) {
	for ; ; skipped++ {
		next := c.peek()
		if next == '\n' || next == eof || !isSpace(next) {
			return skipped, next == '\n' || next == eof
		}
		c.pos++
	}
}

// intoToken is the number of bytes between the start of the current token and the cursor, up to margin.
func (c *cursor) intoToken() int {
	n := 0
	for n < c.pos && n < margin && !isSpace(int(c.window[c.pos-n-1])) {
		n++
	}
	return n
}

// token returns the token that starts back bytes before the cursor. It is cut off margin bytes after the cursor.
func (c *cursor) token(back int) []byte {
	rest := c.ahead(margin)
	n := 0
	for n < len(rest) && n < margin && !isSpace(int(rest[n])) {
		n++
	}
	return c.window[c.pos-back : c.pos+n]
}

// intoRune is the number of bytes between the start of the current UTF-8 character and the cursor.
func (c *cursor) intoRune() int {
	rest := c.ahead(utf8.UTFMax)
	if len(rest) == 0 || utf8.RuneStart(rest[0]) {
		return 0
	}
	for n := 1; n < utf8.UTFMax && n <= c.pos; n++ {
		if _, size := utf8.DecodeRune(c.window[c.pos-n:]); size > n {
			return n
		}
	}
	return 0
}
