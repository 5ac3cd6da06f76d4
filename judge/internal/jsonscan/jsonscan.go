// Package jsonscan finds where JSON values end, without decoding or checking them.
package jsonscan

import (
	"bytes"
	"unsafe"
)

// Space is the white space of JSON.
const Space = " \t\r\n"

// A Scanner finds the end of one JSON value, in text that may come in pieces. It follows only quotes and brackets,
// which makes it many times faster than package json on the long strings that fill a data set.
type Scanner struct {
	// Deepest is the most brackets that have been open at once.
	Deepest int

	depth    int
	inString bool
	escaped  bool // the last byte was a backslash that escapes the next
}

// Scan returns how many bytes of the piece belong to the value, and whether the value ends there.
func (s *Scanner) Scan(piece []byte) (length int, ended bool) {
	for i := 0; i < len(piece); i++ {
		if s.inString {
			i += s.skipString(piece[i:])
			if !s.inString && s.depth == 0 {
				return i + 1, true
			}
			continue
		}
		switch piece[i] {
		case '"':
			s.inString = true
		case '{', '[':
			s.depth++
			s.Deepest = max(s.Deepest, s.depth)
		case '}', ']':
			if s.depth <= 1 {
				return i + s.depth, true
			}
			s.depth--
		case ',', ':', ' ', '\t', '\r', '\n':
			if s.depth == 0 {
				return i, true
			}
		}
	}
	return len(piece), false
}

// skipString returns the index of the last byte that it has dealt with: the next quote, an escaped byte, or the piece's last.
func (s *Scanner) skipString(piece []byte) int {
	if s.escaped {
		s.escaped = false
		return 0
	}
	before, _, found := bytes.Cut(piece, []byte{'"'})
	escapes := (len(before)-len(bytes.TrimRight(before, `\`)))%2 == 1
	if !found {
		s.escaped = escapes
		return len(piece) - 1
	}
	s.inString = escapes
	return len(before)
}

// Length returns the length of the value with which a whole text begins.
func Length(text string) int {
	// A copy would cost the whole text for each value in it, and the scanner only reads.
	length, _ := new(Scanner).Scan(unsafe.Slice(unsafe.StringData(text), len(text)))
	return length
}
