package harness

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// formatLimit is enough for a 50 by 50 grid, the largest that is usual.
const formatLimit = 3000

// Literal writes a Decoder's scalar as a TopCoder statement would.
func Literal(scalar any) string {
	switch v := scalar.(type) {
	case nil:
		return "null"
	case string:
		return strconv.Quote(text.Clip(v, formatLimit))
	case byte:
		if v > '~' {
			return fmt.Sprintf(`'\x%02x'`, v)
		}
		return strconv.QuoteRune(rune(v))
	case float64:
		if v == math.Trunc(v) && math.Abs(v) < 1e15 {
			return strconv.FormatFloat(v, 'f', 1, 64)
		}
	}
	return fmt.Sprint(scalar)
}

// Format reads a value and writes it, clipped, with a line for each row of a grid.
func Format(t model.Type, d *Decoder) string {
	var b strings.Builder
	format(&b, t, d, 0)
	return b.String()
}

func format(b *strings.Builder, t model.Type, d *Decoder, indent int) {
	// Values past the limit are still read, so that the decoder reaches the next argument.
	write := func(s string) {
		if b.Len() <= formatLimit {
			b.WriteString(s)
			if b.Len() > formatLimit {
				b.WriteString("…")
			}
		}
	}
	writeItems := func(opening, separator, closing string, writeItem func()) {
		write(opening)
		for i, n := int64(0), d.Int(); i < n && d.Err() == nil; i++ {
			if i > 0 {
				write(separator)
			}
			writeItem()
		}
		write(closing)
	}
	switch {
	case t.IsNode():
		writeItems("[", ",", "]", func() { write(Literal(d.Node())) })
	case t.Depth > 0:
		separator := ", "
		if t.Depth > 1 || t.Scalar == model.String {
			separator = ",\n" + strings.Repeat(" ", indent+1)
		}
		writeItems("{", separator, "}", func() { format(b, t.Elem(), d, indent+1) })
	default:
		if scalar := d.Scalar(t.Scalar); b.Len() <= formatLimit {
			write(Literal(scalar))
		}
	}
}

// DescribeInput reads a case's input, to be shown: a field for each argument.
func DescribeInput(sig *model.Signature, input io.Reader) ([]result.Field, error) {
	d := NewDecoder(input)
	fields := make([]result.Field, len(sig.Params))
	for i, p := range sig.Params {
		fields[i] = result.Field{Name: p.Name, Value: Format(p.Type, d)}
	}
	return fields, d.Err()
}
