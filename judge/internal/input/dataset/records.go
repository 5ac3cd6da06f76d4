package dataset

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/jsonscan"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

const (
	bufferBytes   = 64 << 10
	byteOrderMark = "\ufeff"
	parquetMagic  = "PAR1"
)

// A record is the JSON text of one problem or sample, or a mistake in its place.
type record struct {
	data   []byte // valid only until the next record is read
	line   int    // where it begins; in Parquet, its row
	offset int64
	err    error
	// losesRest says that the mistake keeps the rest of the file from being read.
	losesRest bool
}

// buffered returns a reader whose first error lasts. A plain bufio.Reader would forget an error that Peek has met.
func buffered(r io.Reader) *bufio.Reader {
	return bufio.NewReaderSize(&lastingError{Reader: r}, bufferBytes)
}

type lastingError struct {
	io.Reader
	err error
}

func (r *lastingError) Read(p []byte) (n int, err error) {
	if r.err == nil {
		n, r.err = r.Reader.Read(p)
	}
	return n, r.err
}

// beginsWith reports whether a prefix comes next. It waits for a byte only if those before it match, so it never stalls a pipe.
func beginsWith(input *bufio.Reader, prefix string) bool {
	for n := 1; n <= len(prefix); n++ {
		head, _ := input.Peek(n)
		if string(head) != prefix[:n] {
			return false
		}
	}
	return true
}

// decode undoes gzip and UTF-16. It returns input itself if there is neither.
func decode(input *bufio.Reader) (*bufio.Reader, error) {
	if beginsWith(input, "\x1f\x8b") {
		unpacked, err := gzip.NewReader(input)
		if err != nil {
			return nil, readError(err)
		}
		input = buffered(unpacked)
	}
	others := map[string]string{
		"PK\x03\x04": "a zip archive", "\x28\xb5\x2f\xfd": "packed with zstd", "\xfd7zXZ": "packed with xz", "BZh": "packed with bzip2",
		"\x1f\x8b": "packed with gzip twice", parquetMagic: "Parquet, which is read only as a plain file of problems",
	}
	for magic, what := range others {
		if beginsWith(input, magic) {
			return nil, fmt.Errorf("it is %s; give JSON Lines, plain or packed with gzip", what)
		}
	}
	head, err := input.Peek(2)
	if err != nil && err != io.EOF {
		return nil, readError(err)
	}
	if len(head) < 2 || !mayBeUTF16(head) {
		return input, nil
	}
	decoded, err := text.NewReader(input)
	if err != nil {
		return nil, err
	}
	return buffered(decoded), nil
}

// mayBeUTF16 looks for a byte-order mark, or for the zero half of an ASCII character.
func mayBeUTF16(head []byte) bool { return head[0] >= 0xfe || slices.Contains(head, 0) }

func readError(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, gzip.ErrHeader) {
		return fmt.Errorf("the file is cut short or damaged (%v); get it again", err)
	}
	return err
}

func tooLong(limit int) error {
	return fmt.Errorf("the record is over %d MB; shorten it or leave it out", limit/model.MB)
}

// jsonRecords reads JSON Lines, one array, or indented objects. It gives each record as soon as its end has arrived.
// A record of more than limit bytes is passed over, and given as a mistake.
func jsonRecords(input *bufio.Reader, limit int) iter.Seq[record] {
	return func(yield func(record) bool) {
		r := &recordReader{input: input, limit: limit, line: 1}
		r.skipSpace()
		next := r.readLine
		switch string(r.firstBytes()) {
		case "[{", "[]":
			if !r.readArray(yield) {
				return
			}
		case `{"`:
			if beginsWith(input, "{\n") || beginsWith(input, "{\r\n") {
				next = r.readValue
			}
		}
		for r.skipSpace() {
			if !yield(next()) {
				return
			}
		}
		r.yieldError(yield)
	}
}

type recordReader struct {
	input  *bufio.Reader
	limit  int
	line   int
	offset int64
	buffer []byte
	err    error // of the input, io.EOF included
}

// available waits for at least one byte, and returns all that have arrived. It returns none at the end of the input.
func (r *recordReader) available() []byte {
	if r.err == nil {
		_, r.err = r.input.Peek(1)
	}
	piece, _ := r.input.Peek(r.input.Buffered())
	return piece
}

func (r *recordReader) advance(n int) {
	piece, _ := r.input.Peek(n)
	r.line += bytes.Count(piece, []byte{'\n'})
	r.offset += int64(n)
	r.input.Discard(n)
}

// skipSpace reports whether anything follows. It skips byte-order marks too, which files that were joined have inside them.
func (r *recordReader) skipSpace() bool {
	for {
		piece := r.available()
		switch {
		case len(piece) == 0:
			return false
		case strings.IndexByte(jsonscan.Space, piece[0]) >= 0:
			r.advance(1)
		case beginsWith(r.input, byteOrderMark):
			r.advance(len(byteOrderMark))
		default:
			return true
		}
	}
}

// firstBytes returns the bracket that comes next, if one does, and the first byte after it that is not white space.
func (r *recordReader) firstBytes() []byte {
	if !beginsWith(r.input, "[") && !beginsWith(r.input, "{") {
		return nil
	}
	for n := 2; ; n++ {
		head, err := r.input.Peek(n)
		if err != nil {
			return nil
		}
		if strings.IndexByte(jsonscan.Space, head[n-1]) < 0 {
			return []byte{head[0], head[n-1]}
		}
	}
}

// accept skips white space, and then one byte if it is the given one.
func (r *recordReader) accept(want byte) bool {
	if !r.skipSpace() || r.available()[0] != want {
		return false
	}
	r.advance(1)
	return true
}

// read gathers a record. scan says how much of each piece belongs to it, and whether it ends there.
func (r *recordReader) read(scan func(piece []byte) (int, bool)) record {
	result := record{line: r.line, offset: r.offset}
	r.buffer = r.buffer[:0]
	for piece := r.available(); len(piece) > 0; piece = r.available() {
		length, ended := scan(piece)
		if r.offset-result.offset+int64(length) > int64(r.limit) {
			result.err = tooLong(r.limit)
		} else {
			r.buffer = append(r.buffer, piece[:length]...)
		}
		r.advance(length)
		if ended {
			break
		}
	}
	if r.err != nil && r.err != io.EOF {
		result.err = readError(r.err)
		result.losesRest = true
		r.err = io.EOF
	}
	result.data = bytes.TrimRight(r.buffer, jsonscan.Space)
	return result
}

func (r *recordReader) readLine() record {
	return r.read(func(piece []byte) (int, bool) {
		line, _, ended := bytes.Cut(piece, []byte{'\n'})
		return len(line), ended
	})
}

// readValue reads an object, however many lines it has. Anything else is a mistake, which ends with its line.
func (r *recordReader) readValue() record {
	if !beginsWith(r.input, "{") {
		return r.readLine()
	}
	return r.read(new(jsonscan.Scanner).Scan)
}

// readArray gives the items of an array, and reports whether reading can go on after it.
func (r *recordReader) readArray(yield func(record) bool) bool {
	r.accept('[')
	for !r.accept(']') {
		if !r.skipSpace() {
			return r.failArray(yield)
		}
		item := r.read(new(jsonscan.Scanner).Scan)
		endsInput := item.err != nil && r.err != nil
		if !yield(item) || endsInput {
			return false
		}
		if !r.accept(',') && !beginsWith(r.input, "]") {
			return r.failArray(yield)
		}
	}
	return true
}

func (r *recordReader) failArray(yield func(record) bool) bool {
	if !r.yieldError(yield) {
		err := errors.New("the array lacks a comma or its closing bracket here, so no more is read; mend it")
		yield(record{line: r.line, err: err, losesRest: true})
	}
	return false
}

// yieldError gives the error that ended the input, and reports whether there was one.
func (r *recordReader) yieldError(yield func(record) bool) bool {
	if r.err == nil || r.err == io.EOF {
		return false
	}
	yield(record{line: r.line, err: readError(r.err), losesRest: true})
	return true
}

// split returns the values between two brackets, which the separators must part in turn. No value is empty.
func split(data []byte, opening, closing byte, separators string) (parts [][]byte, ok bool) {
	if len(data) < 2 || data[0] != opening || data[len(data)-1] != closing {
		return nil, false
	}
	rest := bytes.TrimLeft(data[1:], jsonscan.Space)
	if len(rest) == 1 {
		return nil, true
	}
	for {
		length, ended := new(jsonscan.Scanner).Scan(rest)
		if !ended || length == 0 || length == len(rest) {
			return nil, false
		}
		separator := separators[len(parts)%len(separators)]
		parts = append(parts, rest[:length])
		rest = bytes.TrimLeft(rest[length:], jsonscan.Space)
		if len(rest) == 1 && len(parts)%len(separators) == 0 {
			return parts, true
		}
		if rest[0] != separator {
			return nil, false
		}
		rest = bytes.TrimLeft(rest[1:], jsonscan.Space)
	}
}

// withoutSpace copies valid JSON without the white space between its values.
func withoutSpace(data []byte) []byte {
	compact := make([]byte, 0, len(data))
	for len(data) > 0 {
		length := 1
		if data[0] == '"' {
			length, _ = new(jsonscan.Scanner).Scan(data)
		}
		if strings.IndexByte(jsonscan.Space, data[0]) < 0 {
			compact = append(compact, data[:length]...)
		}
		data = data[length:]
	}
	return compact
}
