// Package text reads files as people save them, and makes untrusted text safe
// to show.
package text

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// errUnmarkedUTF16 is returned for content that is probably UTF-16, but does
// not say so.
var errUnmarkedUTF16 = errors.New("it looks like UTF-16 without a byte-order mark; save it as UTF-8")

// errUTF32 is returned for UTF-32, whose mark begins like that of UTF-16.
var errUTF32 = errors.New("it is in UTF-32; save it as UTF-8")

var errHalfUTF16 = errors.New("it is marked as UTF-16, but ends in half a character; save it again as UTF-8")

// NewReader drops a byte-order mark, and decodes UTF-16 that has one. All
// other content passes unchanged.
func NewReader(r io.Reader) (io.Reader, error) {
	head := make([]byte, 64)
	n, err := io.ReadFull(r, head)
	if err != nil && err != io.EOF && err != io.ErrUnexpectedEOF {
		return nil, err
	}
	head = head[:n]
	whole := io.Reader(bytes.NewReader(bytes.TrimPrefix(head, []byte("\ufeff"))))
	if err == nil {
		whole = io.MultiReader(whole, r)
	}
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe\x00\x00")), bytes.HasPrefix(head, []byte("\x00\x00\xfe\xff")):
		return nil, errUTF32
	case bytes.HasPrefix(head, []byte("\xff\xfe")), bytes.HasPrefix(head, []byte("\xfe\xff")):
		return transform.NewReader(&evenReader{Reader: whole}, unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder()), nil
	case looksLikeUTF16(head):
		return nil, errUnmarkedUTF16
	}
	return whole, nil
}

// An evenReader fails on UTF-16 that was cut short, or added to in another encoding.
type evenReader struct {
	io.Reader
	odd bool
}

func (r *evenReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.odd = r.odd != (n%2 == 1)
	if r.odd && err == io.EOF {
		err = errHalfUTF16
	}
	return n, err
}

// looksLikeUTF16 recognises ASCII text with a NUL beside every character.
func looksLikeUTF16(head []byte) bool {
	if len(head) < 4 || len(head)%2 != 0 {
		return false
	}
	nul := 1
	if head[0] == 0 {
		nul = 0
	}
	for i := 0; i < len(head); i += 2 {
		c := head[i+1-nul]
		isControl := c < ' ' && c != '\n' && c != '\r' && c != '\t'
		if head[i+nul] != 0 || c > '~' || isControl {
			return false
		}
	}
	return true
}

// Decode is NewReader for content that is already in memory.
func Decode(data []byte) ([]byte, error) {
	r, err := NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}
