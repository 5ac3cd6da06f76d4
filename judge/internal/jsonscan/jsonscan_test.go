package jsonscan

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

// FuzzScanner holds the scanner to package json, however the text is cut into pieces.
func FuzzScanner(f *testing.F) {
	for _, text := range []string{``, `1,2`, `"a\\" b`, `"\\\"]"`, `[[],{"]":"\""}] 1`, `null]`, `{"a":[1`, `-1e5 `, `]`, `"\`} {
		f.Add(text, uint8(0))
		f.Add(text, uint8(2))
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		var whole, cut Scanner
		length, ended := whole.Scan([]byte(text))
		if length > len(text) || length != Length(text) {
			t.Fatalf("Scan gives %d and Length %d, of %d bytes", length, Length(text), len(text))
		}
		sum, cutEnded := 0, false
		for piece := range slices.Chunk([]byte(text), int(size)+1) {
			n, last := cut.Scan(piece)
			sum += n
			if cutEnded = last; cutEnded {
				break
			}
		}
		if sum != length || cutEnded != ended || cut.Deepest != whole.Deepest {
			t.Fatalf("whole: %d, %v, depth %d; in pieces: %d, %v, depth %d", length, ended, whole.Deepest, sum, cutEnded, cut.Deepest)
		}

		var value json.RawMessage
		if json.NewDecoder(strings.NewReader(text)).Decode(&value) != nil {
			return
		}
		for _, after := range []string{",1", "]", "}", ":", "\n" + text} {
			var s Scanner
			length, ended := s.Scan([]byte(string(value) + after))
			if !ended || length != len(value) || s.Deepest != depthOf(string(value)) {
				t.Fatalf("%s before %q: got %d, %v, depth %d", value, after, length, ended, s.Deepest)
			}
		}
	})
}

func depthOf(value string) (deepest int) {
	tokens := json.NewDecoder(strings.NewReader(value))
	tokens.UseNumber()
	for depth := 0; ; deepest = max(deepest, depth) {
		switch token, err := tokens.Token(); {
		case err != nil:
			return deepest
		case token == json.Delim('['), token == json.Delim('{'):
			depth++
		case token == json.Delim(']'), token == json.Delim('}'):
			depth--
		}
	}
}
