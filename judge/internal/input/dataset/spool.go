package dataset

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"

	"github.com/gavel/gavel/judge/internal/model"
)

// A spool is a temporary file that is made when it is first written. It has no name, so a killed run leaves nothing behind.
type spool struct {
	dir  string
	file *os.File
	size int64
}

func (s *spool) writeAt(data []byte, offset int64) error {
	if s.file == nil {
		file, err := os.CreateTemp(s.dir, "gavel-problems-")
		if err != nil {
			return spoolError(err)
		}
		os.Remove(file.Name())
		s.file = file
	}
	if _, err := s.file.WriteAt(data, offset); err != nil {
		return spoolError(err)
	}
	s.size = max(s.size, offset+int64(len(data)))
	return nil
}

func spoolError(err error) error {
	return fmt.Errorf("cannot unpack problems: %w; make room in that folder", err)
}

// ReadAt implements io.ReaderAt.
func (s *spool) ReadAt(p []byte, offset int64) (int, error) { return s.file.ReadAt(p, offset) }

func (s *spool) close() {
	if s.file != nil {
		s.file.Close()
	}
}

// heldBytes bounds the cases that one task keeps in memory. Every sample that waits to be judged keeps its task alive.
const heldBytes = 32 * model.KB

// A caseWriter keeps the first inputs and answers of a task in memory, and writes the others to the spool, if it has one.
type caseWriter struct {
	spool  *spool
	offset int64
	held   int64
	err    error
}

func (w *caseWriter) blob(content string) model.Blob {
	size := int64(len(content))
	if w.spool == nil || w.held+size <= heldBytes {
		w.held += size
		return model.Text(content)
	}
	data := []byte(content)
	blob := &spooledBlob{spool: w.spool, offset: w.offset, size: size, digest: sha256.Sum256(data)}
	if w.err == nil {
		w.err = w.spool.writeAt(data, w.offset)
	}
	w.offset += size
	return blob
}

// A spooledBlob is a model.Blob in a spool.
type spooledBlob struct {
	spool        *spool
	offset, size int64
	digest       model.Digest
}

func (b *spooledBlob) Open() (io.ReadCloser, error) {
	return io.NopCloser(io.NewSectionReader(b.spool, b.offset, b.size)), nil
}

func (b *spooledBlob) Digest() (model.Digest, error) { return b.digest, nil }
