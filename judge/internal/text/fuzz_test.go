package text

import (
	"bytes"
	"encoding/binary"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"
	"unicode/utf8"
)

// FuzzDecode checks that unmarked content is never altered, however it is read.
func FuzzDecode(f *testing.F) {
	for _, content := range []string{
		"", "1 2\r\n", "\ufeffa", "\xff\xfea\x00", "\xfe\xff\xd8", "a\x00b\x00", "\xff\xfe\x00\x00", strings.Repeat("\xe9", 70),
	} {
		f.Add([]byte(content))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		whole, err := Decode(content)
		var streamed []byte
		r, streamErr := NewReader(iotest.OneByteReader(bytes.NewReader(content)))
		if streamErr == nil {
			streamed, streamErr = io.ReadAll(r)
		}
		switch {
		case err != streamErr || !bytes.Equal(whole, streamed):
			t.Fatalf("whole: %q, %v; byte by byte: %q, %v", whole, err, streamed, streamErr)
		case bytes.HasPrefix(content, []byte("\xff\xfe")) || bytes.HasPrefix(content, []byte("\xfe\xff")):
			if !utf8.Valid(whole) {
				t.Fatalf("%q is not UTF-8", whole)
			}
		case err != nil && bytes.IndexByte(content, 0) < 0:
			t.Fatalf("content without a NUL is refused: %v", err)
		case err == nil && !bytes.Equal(whole, bytes.TrimPrefix(content, []byte("\ufeff"))):
			t.Fatalf("got %q", whole)
		}
	})
}

// FuzzEncodings checks that text is the same in every marked encoding.
func FuzzEncodings(f *testing.F) {
	for _, s := range []string{"", "1 2\r\n", "é\ufeff", strings.Repeat("a😀", 30)} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if !utf8.ValidString(s) || strings.HasPrefix(s, "\x00") { // a mark and a NUL are UTF-32's mark
			return
		}
		var little, big []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + s)) {
			little = binary.LittleEndian.AppendUint16(little, unit)
			big = binary.BigEndian.AppendUint16(big, unit)
		}
		for _, saved := range [][]byte{[]byte("\ufeff" + s), little, big} {
			if got, err := Decode(saved); err != nil || string(got) != s {
				t.Fatalf("%q gives %q, %v", saved, got, err)
			}
		}
	})
}
