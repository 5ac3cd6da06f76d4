package remote

import (
	"context"
	"encoding/hex"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/gavel/gavel/judge/internal/model"
)

// An outgoingFile is a file to upload, with the blob that the coordinator reads it from.
type outgoingFile struct {
	file
	blob model.Blob
}

func pack(blob model.Blob) (outgoingFile, error) {
	content, err := blob.Open()
	if err != nil {
		return outgoingFile{}, err
	}
	defer content.Close()
	p := outgoingFile{blob: blob}
	if p.Data, err = io.ReadAll(io.LimitReader(content, inlineSize+1)); err != nil {
		return p, err
	}
	if p.Stored = len(p.Data) > inlineSize; p.Stored {
		p.Data = nil
	}
	p.Digest, err = blob.Digest()
	return p, err
}

// uploads puts each file in the run's object store once.
type uploads struct {
	link   *link
	bucket string
	turns  chan struct{}
	sent   sync.Map // of model.Digest to the function that sends it, once
	// sent is emptied after every maxRemembered files. From then on overflowed is set, and the server is asked what it has.
	count      atomic.Int64
	overflowed atomic.Bool

	mu    sync.Mutex
	store jetstream.ObjectStore

	// Where the account demands that the store has a limit, that is raised as files are sent.
	sizing sync.Mutex
	config jetstream.StreamConfig
	used   int64
}

const maxRemembered = 1 << 14

// An unreadableError is the file's fault, so trying again is of no use.
type unreadableError struct{ error }

func (u *uploads) send(ctx context.Context, outgoing []outgoingFile) error {
	for _, p := range outgoing {
		if !p.Stored {
			continue
		}
		once, known := u.sent.LoadOrStore(p.Digest, sync.OnceValue(func() error { return u.put(ctx, p) }))
		if !known && u.count.Add(1)%maxRemembered == 0 {
			u.overflowed.Store(true)
			u.sent.Clear()
		}
		if err := once.(func() error)(); err != nil {
			u.forget(p.Digest)
			return err
		}
	}
	return nil
}

// forget is for a file that the server has lost, perhaps with its whole store.
func (u *uploads) forget(digest model.Digest) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.store = nil
	u.overflowed.Store(false) // the server may still list a file whose content it has lost
	u.sent.Delete(digest)
}

func (u *uploads) open(ctx context.Context) (store jetstream.ObjectStore, err error) {
	u.mu.Lock()
	store = u.store
	u.mu.Unlock()
	if store != nil {
		return store, nil
	}
	store, err = u.link.files.ObjectStore(ctx, u.bucket)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		u.sent.Clear()
		err = u.link.create(model.MB, func(replicas int, maxBytes int64) error {
			config := jetstream.ObjectStoreConfig{Bucket: u.bucket, Replicas: replicas, MaxBytes: maxBytes}
			// Not cut short by the run's end, or it could be made after the run has been removed.
			store, err = u.link.files.CreateObjectStore(context.WithoutCancel(ctx), config)
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	stream, err := u.link.js.Stream(ctx, bucketStream(u.bucket))
	if err != nil {
		return nil, err
	}
	u.sizing.Lock()
	u.config = stream.CachedInfo().Config
	u.sizing.Unlock()
	u.mu.Lock()
	defer u.mu.Unlock()
	u.store = store
	return store, nil
}

// reserve makes room for a chunk in a store that has a limit.
func (u *uploads) reserve(ctx context.Context, size int) error {
	const overhead = model.KB // the headers of a chunk, and the description of a file
	u.sizing.Lock()
	defer u.sizing.Unlock()
	u.used += int64(size) + overhead
	if u.config.MaxBytes <= 0 || u.used <= u.config.MaxBytes {
		return nil
	}
	larger := u.config
	larger.MaxBytes = u.used + max(model.MB, u.used/8)
	_, err := u.link.js.UpdateStream(ctx, larger)
	if err == nil {
		u.config = larger
	}
	return err
}

func (u *uploads) put(ctx context.Context, p outgoingFile) error {
	u.turns <- struct{}{}
	defer func() { <-u.turns }()
	store, err := u.open(ctx)
	if err != nil {
		return err
	}
	name := hex.EncodeToString(p.Digest[:])
	if u.overflowed.Load() {
		if _, err := store.GetInfo(ctx, name); err == nil {
			return nil
		}
	}
	content, err := p.blob.Open()
	if err != nil {
		return &unreadableError{err}
	}
	defer content.Close()
	source := &pacedReader{Reader: content, ctx: ctx, uploads: u}
	meta := jetstream.ObjectMeta{Name: name, Opts: &jetstream.ObjectMetaOptions{ChunkSize: chunkSize}}
	_, err = store.Put(ctx, meta, source)
	return err
}

// A pacedReader gives a chunk only when the server has the last one. The client
// would send them all at once, and on a slow link the later ones would time out.
type pacedReader struct {
	io.Reader
	ctx     context.Context
	uploads *uploads
	last    int
}

func (r *pacedReader) Read(p []byte) (int, error) {
	if r.last == chunkSize && r.uploads.link.FlushTimeout(chunkTimeout) != nil {
		return 0, errors.New("the server does not keep up")
	}
	n, err := io.ReadFull(r.Reader, p)
	r.last = n
	switch {
	case err == io.EOF:
		return 0, err
	case err != nil && err != io.ErrUnexpectedEOF:
		return 0, &unreadableError{err}
	}
	return n, r.uploads.reserve(r.ctx, n)
}
