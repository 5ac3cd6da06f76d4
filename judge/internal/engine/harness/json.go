package harness

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/model"
)

// ErrNotJSON describes the values that a checker cannot be given.
var ErrNotJSON = errors.New("a number that is not finite, or text that is not UTF-8")

// WriteJSON reads a value, and writes it as a line of JSON for a custom checker.
func WriteJSON(w io.Writer, t model.Type, d *Decoder) error {
	out := bufio.NewWriter(w)
	if err := writeJSON(out, t, d); err != nil {
		return err
	}
	out.WriteByte('\n')
	return out.Flush()
}

// WriteArgsJSON is WriteJSON for the list of a case's arguments.
func WriteArgsJSON(w io.Writer, sig *model.Signature, d *Decoder) error {
	out := bufio.NewWriter(w)
	if err := writeList(out, int64(len(sig.Params)), func(i int64) error { return writeJSON(out, sig.Params[i].Type, d) }); err != nil {
		return err
	}
	out.WriteByte('\n')
	return out.Flush()
}

func writeList(out *bufio.Writer, n int64, item func(i int64) error) error {
	out.WriteByte('[')
	for i := range n {
		if i > 0 {
			out.WriteString(", ")
		}
		if err := item(i); err != nil {
			return err
		}
	}
	return out.WriteByte(']')
}

func writeJSON(out *bufio.Writer, t model.Type, d *Decoder) error {
	if d.Err() != nil {
		return d.Err()
	}
	if t.Depth > 0 {
		return writeList(out, d.Int(), func(int64) error { return writeJSON(out, t.Elem(), d) })
	}
	if t.IsNode() {
		return writeList(out, d.Int(), func(int64) error {
			out.WriteString(Literal(d.Node()))
			return d.Err()
		})
	}
	value := d.Scalar(t.Scalar)
	if c, isChar := value.(byte); isChar {
		value = string([]byte{c})
	}
	if n, isInt := value.(int64); isInt {
		out.WriteString(strconv.FormatInt(n, 10))
		return nil
	}
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false) // A checker's JSON parser may not know \u escapes.
	if s, _ := value.(string); !utf8.ValidString(s) || encoder.Encode(value) != nil {
		return ErrNotJSON
	}
	out.Write(bytes.TrimSuffix(encoded.Bytes(), []byte("\n")))
	return nil
}
