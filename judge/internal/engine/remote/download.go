package remote

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/gavel/gavel/judge/internal/model"
)

// A lackError asks the coordinator to send a file again.
type lackError struct {
	digest model.Digest
	cause  error
}

func (e *lackError) Error() string {
	return fmt.Sprintf("cannot fetch the file %x: %v", e.digest[:6], e.cause)
}

var errDamaged = errors.New("it does not have the content that its name says")

// A diskBlob is a file that was verified as it arrived.
type diskBlob struct {
	path   string
	digest model.Digest
}

func (b diskBlob) Open() (io.ReadCloser, error)  { return os.Open(b.path) }
func (b diskBlob) Digest() (model.Digest, error) { return b.digest, nil }

// blob fetches a file, unless the worker has it from any run.
func (w *worker) blob(ctx context.Context, run string, f file) (model.Blob, func(), error) {
	if !f.Stored {
		if sha256.Sum256(f.Data) != f.Digest {
			return nil, nil, &lackError{f.Digest, errDamaged}
		}
		return model.Bytes(f.Data), func() {}, nil
	}
	path, release, err := w.files.Take(f.Digest, func() (string, int64, error) {
		name := hex.EncodeToString(f.Digest[:])
		path := filepath.Join(w.dir, name)
		size, err := w.download(ctx, run, name, f.Digest, path)
		if err != nil {
			os.Remove(path)
			// The worker's own disk is no reason to send the file again.
			if _, ofDisk := errors.AsType[*fs.PathError](err); ofDisk {
				return "", 0, err
			}
			return "", 0, &lackError{f.Digest, err}
		}
		return path, size, nil
	})
	return diskBlob{path, f.Digest}, release, err
}

func (w *worker) download(ctx context.Context, run, name string, digest model.Digest, path string) (int64, error) {
	ctx, done := w.link.whileConnected(ctx)
	defer done()
	store, err := w.link.js.ObjectStore(ctx, bucketPrefix+run)
	if err != nil {
		return 0, err
	}
	object, err := store.GetInfo(ctx, name)
	if err != nil {
		return 0, err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return 0, err
	}
	hash := sha256.New()
	size, err := w.link.copyChunks(ctx, io.MultiWriter(f, hash), object)
	if err = errors.Join(err, f.Close()); err == nil && model.Digest(hash.Sum(nil)) != digest {
		err = errDamaged
	}
	return size, err
}

// copyChunks asks for an object's chunks one by one. The library's Get has one deadline for
// the whole object, and lets the server send so far ahead that a slow link's pings time out.
func (l *link) copyChunks(ctx context.Context, to io.Writer, object *jetstream.ObjectInfo) (size int64, err error) {
	stream, err := l.files.Stream(ctx, bucketStream(object.Bucket))
	if err != nil {
		return 0, err
	}
	next := uint64(1)
	for range object.Chunks {
		chunk, err := stream.GetMsg(ctx, next, jetstream.WithGetMsgSubject(chunkSubject(object.Bucket, object.NUID)))
		if err != nil {
			return size, err
		}
		if _, err := to.Write(chunk.Data); err != nil {
			return size, err
		}
		size += int64(len(chunk.Data))
		next = chunk.Sequence + 1
	}
	return size, nil
}

func (w *worker) read(ctx context.Context, run string, f file) ([]byte, error) {
	blob, release, err := w.blob(ctx, run, f)
	if err != nil {
		return nil, err
	}
	defer release()
	content, err := blob.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(content)
}
