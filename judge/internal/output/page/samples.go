package page

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"

	"github.com/gavel/gavel/judge/internal/text"
	"github.com/gavel/gavel/judge/result"
)

// A Sample is what the page of gavel score shows of one.
type Sample struct {
	File    int // its index among the scores
	Task    string
	Passed  bool
	Verdict result.Verdict
	Cause   string
	// These are packed, and are unpacked only when the reader asks for them.
	Place, Code, Message string
}

// Samples writes the page of gavel score as the samples come. samples/data.js reads it.
type Samples struct {
	out    *bufio.Writer
	finish func() error
	table  textTable
	index  [][5]int32
	chunk  [][3]string
}

const (
	samplesInChunk = 200
	longestCode    = 50_000
)

// NewSamples begins a page.
func NewSamples(w io.Writer) *Samples {
	s := &Samples{table: textTable{numbers: map[string]int{}}}
	s.out, s.finish = begin(w, "samples")
	return s
}

// Add adds a sample. A failure to write is left for Finish to report.
func (s *Samples) Add(sample Sample) {
	number := func(written string) int32 { return int32(s.table.number(written)) }
	s.index = append(s.index, [5]int32{
		int32(sample.File), number(sample.Task), int32(bits(sample.Passed)), number(string(sample.Verdict)), number(sample.Cause),
	})
	s.chunk = append(s.chunk, [3]string{text.Valid(sample.Place), text.Valid(text.Clip(sample.Code, longestCode)), sample.Message})
	if len(s.chunk) == samplesInChunk {
		s.writeChunk()
	}
}

func (s *Samples) writeChunk() {
	fmt.Fprint(s.out, `<script type="text/plain" class="chunk">`)
	encoded := base64.NewEncoder(base64.StdEncoding, s.out)
	packed := gzip.NewWriter(encoded)
	json.NewEncoder(packed).Encode(s.chunk)
	packed.Close()
	encoded.Close()
	fmt.Fprintln(s.out, "</script>")
	s.chunk = s.chunk[:0]
}

// Finish ends the page with the run's summary.
func (s *Samples) Finish(summary any) error {
	s.writeChunk()
	data := map[string]any{"summary": summary, "texts": s.table.texts, "index": s.index, "chunk_size": samplesInChunk}
	return cmp.Or(writeBlock(s.out, "samples", 1, func(int) any { return data }), s.finish())
}
