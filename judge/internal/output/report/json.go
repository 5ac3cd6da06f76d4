package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/text"
)

// WriteJSON writes a report with a line for each case: easy to read and to
// compare, and never held in memory whole.
func WriteJSON(w io.Writer, report *result.Report) error {
	j := &jsonWriter{out: bufio.NewWriterSize(w, 64<<10)}
	head := *report
	head.Problems, head.Results = nil, nil
	j.open(head, "problems", "results")
	writeList(j, "problems", "\n ", report.Problems, func(p result.ProblemInfo) {
		cases := p.Cases
		p.Cases = nil
		writeWithCases(j, p, cases)
	})
	writeList(j, "results", "\n ", report.Results, func(r result.Result) {
		cases := r.Cases
		r.Cases = nil
		writeWithCases(j, r, cases)
	})
	j.out.WriteString("}\n")
	if j.err != nil {
		return j.err
	}
	return j.out.Flush()
}

type jsonWriter struct {
	out *bufio.Writer
	err error
}

// open writes a struct without its closing brace, and without some fields that
// are nil. Inside a string, their quotes would have been escaped.
func (j *jsonWriter) open(value any, without ...string) {
	data, err := json.Marshal(value)
	if err != nil {
		j.err = err
		return
	}
	data = data[:len(data)-1]
	for _, key := range without {
		data = bytes.Replace(data, []byte(`,"`+key+`":null`), nil, 1)
	}
	j.out.Write(inertJSON(data))
}

// inertJSON escapes what encoding/json leaves for a terminal or a CI log to act
// on. None of it can occur outside a string.
func inertJSON(data []byte) []byte {
	if !bytes.ContainsFunc(data, func(r rune) bool { return r == '#' || r > '~' }) {
		return data
	}
	var b bytes.Buffer
	for s := string(data); s != ""; {
		r, size := utf8.DecodeRuneInString(s)
		isCommand := r == '#' && text.BeginsLogCommand(s)
		isHidden := r > '~' && r <= 0xffff && !unicode.IsPrint(r)
		if isCommand || isHidden {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteString(s[:size])
		}
		s = s[size:]
	}
	return b.Bytes()
}

func writeWithCases[C any](j *jsonWriter, holder any, cases []C) {
	j.open(holder, "cases")
	writeList(j, "cases", "\n   ", cases, func(c C) {
		j.open(c)
		j.out.WriteByte('}')
	})
	j.out.WriteByte('}')
}

func writeList[T any](j *jsonWriter, key, indent string, items []T, write func(T)) {
	fmt.Fprintf(j.out, ",%s%q:[", indent, key)
	for i, item := range items {
		if i > 0 {
			j.out.WriteByte(',')
		}
		j.out.WriteString(indent + " ")
		write(item)
	}
	j.out.WriteByte(']')
}
