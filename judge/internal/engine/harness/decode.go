package harness

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A Decoder reads the wire format. After its first error it returns zeros.
type Decoder struct {
	source *bufio.Reader
	err    error
}

// NewDecoder reads from r.
func NewDecoder(r io.Reader) *Decoder { return &Decoder{source: bufio.NewReader(r)} }

// Err is the first error, an early end of the stream included.
func (d *Decoder) Err() error { return d.err }

// AtEnd reports whether nothing is left to read.
func (d *Decoder) AtEnd() bool {
	_, err := d.source.Peek(1)
	return err == io.EOF
}

// Discard passes over n bytes, or as many as there are.
func (d *Decoder) Discard(n int) { d.source.Discard(n) }

// Read gives the rest of the stream as it is.
func (d *Decoder) Read(p []byte) (int, error) { return d.source.Read(p) }

// Int reads a 64-bit word: a number, or the length of an array.
func (d *Decoder) Int() int64 {
	if d.err != nil {
		return 0
	}
	var word []byte
	if word, d.err = d.source.Peek(8); d.err != nil {
		return 0
	}
	defer d.Discard(8)
	return int64(binary.BigEndian.Uint64(word))
}

func (d *Decoder) text() string {
	// The length comes from the solution and may be false, so no buffer of that size is allocated in advance.
	var b strings.Builder
	if n := d.Int(); d.err == nil {
		_, d.err = io.CopyN(&b, d.source, n)
	}
	return b.String()
}

// Scalar reads an int64, float64, bool, byte or string.
func (d *Decoder) Scalar(scalar model.Scalar) any {
	switch scalar {
	case model.Double:
		return math.Float64frombits(uint64(d.Int()))
	case model.Bool:
		return d.Int() != 0
	case model.Char:
		return byte(d.Int())
	case model.String:
		return d.text()
	}
	return d.Int()
}

// Reply reads the start of a driver's reply. Either a value follows, or unfit
// describes what the method returned instead.
func (d *Decoder) Reply() (unfit string, isValue bool) {
	if d.Int() == 0 {
		return "", d.err == nil
	}
	return text.Valid(text.Clip(d.text(), 200)), false
}

// ValueOfReply returns the encoded value in a driver's reply, or nil if the reply has no complete value.
func ValueOfReply(t model.Type, reply []byte) []byte {
	d := NewDecoder(bytes.NewReader(reply))
	if _, isValue := d.Reply(); isValue {
		if value := d.Value(t); d.Err() == nil {
			return AppendValue(nil, value)
		}
	}
	return nil
}

// Value reads a scalar, or an array, a list or a tree as a []any.
func (d *Decoder) Value(t model.Type) any {
	if !t.IsSequence() {
		return d.Scalar(t.Scalar)
	}
	list := []any{}
	for n := d.Int(); int64(len(list)) < n && d.err == nil; {
		list = append(list, d.item(t))
	}
	return list
}

func (d *Decoder) item(sequence model.Type) any {
	if sequence.IsNode() {
		return d.Node()
	}
	return d.Value(sequence.Elem())
}
