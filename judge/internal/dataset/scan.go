package dataset

import (
	"bytes"
	"strings"
)

// jsonSpace is the white space of JSON.
const jsonSpace = " \t\r\n"

// A valueScanner finds the end of one JSON value, in text that may come in pieces. It follows only quotes and brackets,
// which makes it many times faster than package json on the long strings that fill a data set.
type valueScanner struct {
	depth    int
	inString bool
	escaped  bool // the last byte was a backslash that escapes the next
}

// scan returns how many bytes of the piece belong to the value, and whether the value ends there.
func (s *valueScanner) scan(piece []byte) (length int, ended bool) {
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
func (s *valueScanner) skipString(piece []byte) int {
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

// split returns the values between two brackets, which the separators must part in turn. No value is empty.
func split(data []byte, opening, closing byte, separators string) (parts [][]byte, ok bool) {
	if len(data) < 2 || data[0] != opening || data[len(data)-1] != closing {
		return nil, false
	}
	rest := bytes.TrimLeft(data[1:], jsonSpace)
	if len(rest) == 1 {
		return nil, true
	}
	for {
		length, ended := new(valueScanner).scan(rest)
		if !ended || length == 0 || length == len(rest) {
			return nil, false
		}
		separator := separators[len(parts)%len(separators)]
		parts = append(parts, rest[:length])
		rest = bytes.TrimLeft(rest[length:], jsonSpace)
		if len(rest) == 1 && len(parts)%len(separators) == 0 {
			return parts, true
		}
		if rest[0] != separator {
			return nil, false
		}
		rest = bytes.TrimLeft(rest[1:], jsonSpace)
	}
}

// withoutSpace copies valid JSON without the white space between its values.
func withoutSpace(data []byte) []byte {
	compact := make([]byte, 0, len(data))
	for len(data) > 0 {
		length := 1
		if data[0] == '"' {
			length, _ = new(valueScanner).scan(data)
		}
		if strings.IndexByte(jsonSpace, data[0]) < 0 {
			compact = append(compact, data[:length]...)
		}
		data = data[length:]
	}
	return compact
}
