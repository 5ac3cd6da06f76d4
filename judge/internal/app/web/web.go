// Package web is the plumbing that the arena and the HTTP API share.
package web

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/model"
)

// MaxBody is room for a source and an input of several megabytes.
const MaxBody = 16 * model.MB

// ReadBody reads a request's body. The error for one over MaxBody is an *http.MaxBytesError.
func ReadBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	return ReadAtMost(w, r.Body, MaxBody)
}

// ReadAtMost is ReadBody with another limit.
func ReadAtMost(w http.ResponseWriter, from io.ReadCloser, most int64) ([]byte, error) {
	control := http.NewResponseController(w)
	control.SetReadDeadline(time.Now().Add(time.Minute))
	body, err := io.ReadAll(http.MaxBytesReader(w, from, most))
	if err == nil {
		control.SetReadDeadline(time.Time{})
	}
	return body, err
}

// Bearer is the token in a request's header.
func Bearer(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

// SameToken compares digests, so its time reveals neither the token's content nor its length.
func SameToken(given, token string) bool {
	a := sha256.Sum256([]byte(given))
	b := sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1
}

// An Ending says what becomes of the requests under way when a server stops.
type Ending int

// The endings.
const (
	Cancel Ending = iota
	Drain
)

// Serve answers on a listener until ctx ends, and returns when its requests have.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler, ending Ending) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	if ending == Cancel {
		server.BaseContext = func(net.Listener) context.Context { return ctx }
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	if ending == Drain {
		return server.Shutdown(context.Background())
	}
	// A browser may hold a connection on which it has asked nothing yet.
	patience, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	server.Shutdown(patience)
	return nil
}
