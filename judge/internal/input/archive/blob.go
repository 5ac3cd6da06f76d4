package archive

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A fileBlob is a file's text. It remembers the file as it first saw it, so that
// a result is never filed under the digest of other content.
type fileBlob struct {
	from *origin
	path string

	hashOnce sync.Once
	digest   model.Digest
	hashErr  error

	seeOnce sync.Once
	seen    version
}

// File is the text of a file, which is read when it is needed.
func File(fsys fs.FS, name string) model.Blob {
	return &fileBlob{from: &origin{fsys: fsys}, path: name}
}

// A file up to this size is read in one go, and hashed from the same bytes.
const smallFile = 32 << 10

// An origin is a file system, with the prefix that its paths get in messages.
type origin struct {
	fsys   fs.FS
	prefix string
}

// A version tells one state of a file from another, without reading it.
type version struct{ size, modified, statusChanged int64 }

var errChanged = errors.New("it changed during the run; run again")

func (b *fileBlob) fault(err error) error {
	return fmt.Errorf("%s%s: %w", b.from.prefix, b.path, disk.Reason(err))
}

func versionOf(f fs.File) (version, error) {
	info, err := f.Stat()
	if err != nil {
		return version{}, err
	}
	if !info.Mode().IsRegular() {
		return version{}, errors.New("it is not a regular file")
	}
	v := version{size: info.Size(), modified: info.ModTime().UnixNano()}
	// A copy may keep both the size and the time of modification. A small file is
	// compared by its digest, which a mere change of mode or of links leaves alone.
	if onDisk, ok := f.(*os.File); ok && v.size > smallFile {
		var stat unix.Stat_t
		if err := unix.Fstat(int(onDisk.Fd()), &stat); err != nil {
			return version{}, err
		}
		v.statusChanged = stat.Ctim.Nano()
	}
	return v, nil
}

func (b *fileBlob) checkVersion(f fs.File) error {
	now, err := versionOf(f)
	if err != nil {
		return err
	}
	b.seeOnce.Do(func() { b.seen = now })
	if now != b.seen {
		return errChanged
	}
	return nil
}

// read returns the text of a small file, or else a reader of it.
func (b *fileBlob) read() (small []byte, large io.ReadCloser, err error) {
	f, err := b.from.fsys.Open(b.path)
	if err != nil {
		return nil, nil, b.fault(err)
	}
	err = b.checkVersion(f)
	if err == nil && b.seen.size > smallFile {
		r := &fileReader{blob: b, file: f}
		if r.text, err = text.NewReader(f); err == nil {
			return nil, r, nil
		}
	}
	defer f.Close()
	if err == nil {
		small = make([]byte, b.seen.size)
		if _, err = io.ReadFull(f, small); err == io.EOF || err == io.ErrUnexpectedEOF {
			err = errChanged
		}
	}
	if err == nil {
		small, err = text.Decode(small)
	}
	if err != nil {
		return nil, nil, b.fault(err)
	}
	return small, nil, nil
}

// Open also computes the digest, since the caller that judges the case needs it next.
func (b *fileBlob) Open() (io.ReadCloser, error) {
	small, large, err := b.read()
	if err != nil {
		return nil, err
	}
	if large != nil {
		go b.Digest()
		return large, nil
	}
	digest := model.Digest(sha256.Sum256(small))
	b.hashOnce.Do(func() { b.digest = digest })
	if digest != b.digest {
		return nil, b.fault(errChanged)
	}
	return model.Bytes(small).Open()
}

func (b *fileBlob) Digest() (model.Digest, error) {
	b.hashOnce.Do(func() {
		small, large, err := b.read()
		b.digest = sha256.Sum256(small)
		b.hashErr = err
		if large != nil {
			defer large.Close()
			hash := sha256.New()
			_, b.hashErr = io.Copy(hash, large)
			hash.Sum(b.digest[:0])
		}
	})
	return b.digest, b.hashErr
}

type fileReader struct {
	blob *fileBlob
	file fs.File
	text io.Reader
}

// Read checks the file every time, since a comparison stops at the first difference.
func (r *fileReader) Read(p []byte) (int, error) {
	n, err := r.text.Read(p)
	if changed := r.blob.checkVersion(r.file); changed != nil {
		return 0, r.blob.fault(changed)
	}
	if err != nil && err != io.EOF {
		err = r.blob.fault(err)
	}
	return n, err
}

func (r *fileReader) Close() error { return r.file.Close() }
