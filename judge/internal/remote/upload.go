package remote

import (
	"context"
	"encoding/hex"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/gavel/gavel/judge/internal/model"
)

// A parcel is a file, and where the coordinator reads it.
type parcel struct {
	file
	blob model.Blob
}

func pack(blob model.Blob) (parcel, error) {
	content, err := blob.Open()
	if err != nil {
		return parcel{}, err
	}
	defer content.Close()
	p := parcel{blob: blob}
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

	mu    sync.Mutex
	store jetstream.ObjectStore
}

// An unreadableError is the file's fault, so trying again is of no use.
type unreadableError struct{ error }

func (u *uploads) send(ctx context.Context, parcels []parcel) error {
	for _, p := range parcels {
		if !p.Stored {
			continue
		}
		once, _ := u.sent.LoadOrStore(p.Digest, sync.OnceValue(func() error { return u.put(ctx, p) }))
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
	u.sent.Delete(digest)
}

func (u *uploads) open(ctx context.Context) (store jetstream.ObjectStore, err error) {
	u.mu.Lock()
	store = u.store
	u.mu.Unlock()
	if store != nil {
		return store, nil
	}
	// Not cut short by the run's end, or it could be made after the run has been removed.
	if store, err = u.link.js.ObjectStore(ctx, u.bucket); errors.Is(err, jetstream.ErrBucketNotFound) {
		u.sent.Clear()
		store, err = u.link.js.CreateObjectStore(context.WithoutCancel(ctx), jetstream.ObjectStoreConfig{Bucket: u.bucket})
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.store = store
	return store, err
}

func (u *uploads) put(ctx context.Context, p parcel) error {
	u.turns <- struct{}{}
	defer func() { <-u.turns }()
	store, err := u.open(ctx)
	if err != nil {
		return err
	}
	content, err := p.blob.Open()
	if err != nil {
		return &unreadableError{err}
	}
	defer content.Close()
	source := &pacedReader{Reader: content, link: u.link}
	if _, err = store.Put(ctx, jetstream.ObjectMeta{Name: hex.EncodeToString(p.Digest[:])}, source); source.err != nil {
		return &unreadableError{source.err}
	}
	return err
}

// A pacedReader lets the server catch up now and then, since the client would
// hold all the chunks that are not yet acknowledged. It keeps the file's own error.
type pacedReader struct {
	io.Reader
	link  *link
	ahead int
	err   error
}

func (r *pacedReader) Read(p []byte) (int, error) {
	if r.ahead > 8*model.MB {
		if r.ahead = 0; r.link.FlushTimeout(time.Minute) != nil {
			return 0, errors.New("the server does not keep up")
		}
	}
	n, err := io.ReadFull(r.Reader, p)
	if r.ahead += n; err == io.ErrUnexpectedEOF {
		err = nil
	} else if err != nil && err != io.EOF {
		r.err = err
	}
	return n, err
}
