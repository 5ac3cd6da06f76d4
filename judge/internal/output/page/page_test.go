package page

import (
	"errors"
	"io"
	"strings"
	"testing"
)

func TestPageNamesItsGenerator(t *testing.T) {
	var page strings.Builder
	if err := Write(&page, smallRun()); err != nil {
		t.Fatal(err)
	}
	if !strings.HasPrefix(page.String(), "<!doctype html>\n<meta name=\"generator\" content=\"gavel\">") {
		t.Errorf("the page begins %.200q", page.String())
	}
}

type meter struct{ total, largest int }

func (m *meter) Write(p []byte) (int, error) {
	m.total += len(p)
	m.largest = max(m.largest, len(p))
	return len(p), nil
}

func TestLargePageIsCompactAndStreamed(t *testing.T) {
	var written meter
	if err := Write(&written, largeRanking()); err != nil {
		t.Fatal(err)
	}
	if written.total > 8<<20 {
		t.Errorf("the page has %d bytes; its 40 MB of inputs are 500 different ones", written.total)
	}
	if written.largest > 256<<10 {
		t.Errorf("%d bytes came in one write", written.largest)
	}
}

func TestWriteErrorIsReturned(t *testing.T) {
	reader, writer := io.Pipe()
	reader.Close()
	if err := Write(writer, smallRun()); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}
