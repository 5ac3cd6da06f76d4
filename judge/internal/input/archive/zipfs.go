package archive

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"errors"
	"io"
	"io/fs"
	"sync"

	"github.com/gavel/gavel/judge/internal/disk"
)

// A zipFile is the bytes of a zip. It is open only while somebody uses it.
type zipFile struct {
	fsys fs.FS
	name string

	mu      sync.Mutex
	users   int
	seen    *version
	content io.ReaderAt
	open    fs.File // nil once the content is in memory
}

// maxZipInMemory bounds a zip that can only be read in order, such as one in another.
const maxZipInMemory = 1 << 30

func (z *zipFile) acquire() error {
	z.mu.Lock()
	defer z.mu.Unlock()
	if z.content == nil {
		f, err := z.fsys.Open(z.name)
		if err != nil {
			return err
		}
		err = z.adopt(f)
		if z.open == nil {
			f.Close()
		}
		if err != nil {
			return err
		}
	}
	z.users++
	return nil
}

func (z *zipFile) adopt(f fs.File) error {
	now, err := versionOf(f)
	switch {
	case err != nil:
		return err
	case z.seen == nil:
		z.seen = &now
	case *z.seen != now:
		return errChanged
	}
	if content, ok := f.(io.ReaderAt); ok {
		z.content = content
		z.open = f
		return nil
	}
	if now.size > maxZipInMemory {
		return errors.New("it is a zip of more than 1 GB inside another; unpack the outer one")
	}
	data, err := io.ReadAll(io.LimitReader(f, now.size))
	if err == nil {
		z.content = bytes.NewReader(data)
	}
	return err
}

func (z *zipFile) release() {
	z.mu.Lock()
	defer z.mu.Unlock()
	z.users--
	if z.users == 0 && z.open != nil {
		z.open.Close()
		z.content = nil
		z.open = nil
	}
}

// An indexReader reads an acquired zipFile. Until it is done with the list of
// entries it counts, so that an endless list is refused before it fills memory.
type indexReader struct {
	file *zipFile
	read int
	done bool
}

func (r *indexReader) ReadAt(p []byte, offset int64) (int, error) {
	if !r.done {
		r.read += len(p)
		if r.read > maxZipIndex {
			return 0, errManyEntries
		}
	}
	return r.file.content.ReadAt(p, offset)
}

type zipFS struct {
	entries *zip.Reader
	file    *zipFile
}

func (z *zipFS) Open(name string) (fs.File, error) {
	if err := z.file.acquire(); err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: disk.Reason(err)}
	}
	f, err := z.entries.Open(name)
	if err != nil {
		z.file.release()
		return nil, &fs.PathError{Op: "open", Path: name, Err: explainDamage(disk.Reason(err))}
	}
	info, err := f.Stat()
	if err != nil || info.IsDir() {
		z.file.release()
		return f, err
	}
	return &zipEntry{File: f, zip: z.file, left: info.Size()}, nil
}

// A zipEntry is an open file in a zip.
type zipEntry struct {
	fs.File
	zip  *zipFile // nil once closed
	left int64
}

// Read checks the size and checksum with the last byte, since a caller that
// knows the size never asks for the end.
func (e *zipEntry) Read(p []byte) (int, error) {
	if e.zip == nil {
		return 0, fs.ErrClosed
	}
	n, err := e.File.Read(p)
	// A comparison may stop before the checksum at the entry's end is reached.
	if e.zip.open != nil {
		if now, statErr := versionOf(e.zip.open); statErr == nil && now != *e.zip.seen {
			return 0, errChanged
		}
	}
	e.left -= int64(n)
	if e.left <= 0 && err == nil {
		_, err = io.ReadFull(e.File, make([]byte, 1))
	}
	if err != nil && err != io.EOF {
		return 0, explainDamage(err)
	}
	return n, err
}

func (e *zipEntry) Close() error {
	if e.zip == nil {
		return fs.ErrClosed
	}
	err := e.File.Close()
	e.zip.release()
	e.zip = nil
	return err
}

var errDamaged = errors.New("it does not unpack to the size and checksum that the zip declares; fetch or pack the zip again")

func explainDamage(err error) error {
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	if corrupt || err == zip.ErrFormat || err == zip.ErrChecksum || err == io.ErrUnexpectedEOF {
		return errDamaged
	}
	return err
}
