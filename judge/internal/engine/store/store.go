// Package store is the cache: files named by the hash of what they were made
// from. It can only be slow, never wrong. Whatever is missing, damaged or
// unwritable is a miss, and it needs no locks, since every change is one rename
// or one append of a checksummed frame.
package store

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// A Kind is a folder of the cache.
type Kind string

// The kinds.
const (
	Builds      Kind = "builds"
	Precompiled Kind = "precompiled"
	Results     Kind = "results"
	Inputs      Kind = "inputs"  // generated inputs and answers, each named by its digest
	Crashes     Kind = "crashes" // folders for people to debug in
	Notes       Kind = "notes"   // hints that change only speed and order
)

// Kinds lists every Kind.
var Kinds = []Kind{Builds, Precompiled, Results, Inputs, Crashes, Notes}

// A Key names an entry.
type Key [32]byte

// NewKey hashes plain values: strings, numbers, and slices and structs of them.
func NewKey(parts ...any) Key {
	hash := sha256.New()
	for _, part := range parts {
		if data, ok := part.([]byte); ok {
			part = sha256.Sum256(data)
		}
		fmt.Fprintf(hash, "%#v\x00", part)
	}
	return Key(hash.Sum(nil))
}

// A Store is a cache folder. The zero Store keeps nothing.
type Store struct {
	root    string // "" if there is nowhere to keep one
	limit   int64
	written atomic.Int64

	mu      sync.Mutex
	failure error
}

// layout names the one folder that Gavel owns, so clearing the cache never
// touches the rest of a folder that the user pointed it at.
const layout = "gavel-v1"

// DefaultLimit bounds a cache unless the user says otherwise.
const DefaultLimit = 2 << 30

// Open uses dir; or, if that is empty, $GAVEL_CACHE or the user's cache folder.
func Open(dir string, limit int64) *Store {
	dir = cmp.Or(dir, os.Getenv("GAVEL_CACHE"))
	var err error
	if dir == "" {
		dir, err = os.UserCacheDir()
		dir = filepath.Join(dir, "gavel")
	}
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err != nil {
		return &Store{failure: err}
	}
	return &Store{root: filepath.Join(dir, layout), limit: limit}
}

// Dir is where the entries are.
func (s *Store) Dir() string { return s.root }

// Failure is the first reason for which something could not be stored.
func (s *Store) Failure() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.failure
}

// Writable reports whether the cache can be written. Call it before making something expensive whose only use is to be
// stored.
func (s *Store) Writable() bool {
	s.Put(Notes, NewKey("writable"), nil)
	return s.root != "" && s.Failure() == nil
}

func (s *Store) fail(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failure = cmp.Or(s.failure, err)
}

func (s *Store) path(kind Kind, key Key) string {
	if s.root == "" {
		return ""
	}
	return filepath.Join(s.root, string(kind), hex.EncodeToString(key[:]))
}

var castagnoli = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })

// checksum covers the key too, so an entry that is found under another name is refused.
func checksum(key Key, data []byte) uint32 {
	return crc32.Update(crc32.Checksum(key[:], castagnoli()), castagnoli(), data)
}

const frameHeader = 8

func header(key Key, data []byte) []byte {
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(len(data))), checksum(key, data))
}

// Frames returns an entry's frames, up to any damage, and whether that was all.
func (s *Store) Frames(kind Kind, key Key) (frames [][]byte, whole bool) {
	f, size := s.open(kind, key)
	if f == nil {
		return nil, true
	}
	defer f.Close()
	if size > DefaultLimit {
		return nil, false
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(f, data); err != nil {
		return nil, false
	}
	for len(data) >= frameHeader {
		end := frameHeader + int64(binary.BigEndian.Uint32(data))
		if end > int64(len(data)) || binary.BigEndian.Uint32(data[4:]) != checksum(key, data[frameHeader:end]) {
			break
		}
		frames = append(frames, data[frameHeader:end])
		data = data[end:]
	}
	return frames, len(data) == 0
}

// open also marks the entry as used, for trimming.
func (s *Store) open(kind Kind, key Key) (*os.File, int64) {
	path := s.path(kind, key)
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, 0
	}
	if now := time.Now(); now.Sub(info.ModTime()) > 10*time.Minute {
		os.Chtimes(path, now, now)
	}
	f, err := os.Open(path)
	if err == nil {
		if info, err = f.Stat(); err == nil {
			return f, info.Size()
		}
		f.Close()
	}
	return nil, 0
}

// Get returns what Put stored.
func (s *Store) Get(kind Kind, key Key) ([]byte, bool) {
	frames, whole := s.Frames(kind, key)
	if !whole || len(frames) != 1 {
		return nil, false
	}
	return frames[0], true
}

// Put replaces an entry with a single frame.
func (s *Store) Put(kind Kind, key Key, data []byte) {
	s.replace(kind, key, func(w io.Writer) (int64, error) {
		_, headerErr := w.Write(header(key, data))
		_, err := w.Write(data)
		return int64(len(data)), errors.Join(headerErr, err)
	})
}

// Remove forgets an entry.
func (s *Store) Remove(kind Kind, key Key) { os.Remove(s.path(kind, key)) }

const temporaryPrefix = "partial-"

func (s *Store) replace(kind Kind, key Key, fill func(io.Writer) (int64, error)) bool {
	path := s.path(kind, key)
	if !s.makeDir(path) {
		return false
	}
	f, err := os.CreateTemp(filepath.Dir(path), temporaryPrefix)
	if err != nil {
		s.fail(err)
		return false
	}
	size, err := fill(f)
	err = errors.Join(err, f.Close())
	if err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		os.Remove(f.Name())
		s.fail(err)
		return false
	}
	s.written.Add(size + blockSize)
	return true
}

func (s *Store) makeDir(path string) bool {
	if path == "" {
		return false
	}
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err != nil {
		s.fail(err)
	}
	return err == nil
}

// Append adds a frame to an entry.
func (s *Store) Append(kind Kind, key Key, data []byte) {
	path := s.path(kind, key)
	if !s.makeDir(path) {
		return
	}
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		s.Put(kind, key, data)
		return
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		_, err = f.Write(append(header(key, data), data...))
		err = errors.Join(err, f.Close())
	}
	if err != nil {
		s.fail(err)
	}
	s.written.Add(int64(len(data)))
}

// A file that another program reads in place cannot be framed, so its checksum
// is a note beside it.

// PutFile copies a file into the cache.
func (s *Store) PutFile(kind Kind, key Key, source string) {
	sum := crc32.New(castagnoli())
	stored := s.replace(kind, key, func(w io.Writer) (int64, error) {
		f, err := os.Open(source)
		if err != nil {
			return 0, err
		}
		defer f.Close()
		return io.Copy(io.MultiWriter(w, sum), f)
	})
	if stored {
		s.Put(Notes, NewKey("checksum", kind, key), sum.Sum(nil))
	}
}

// File returns the path of what PutFile stored, if it is intact, or else "".
func (s *Store) File(kind Kind, key Key) string {
	want, ok := s.Get(Notes, NewKey("checksum", kind, key))
	if !ok {
		return ""
	}
	f, size := s.open(kind, key)
	if f == nil {
		return ""
	}
	defer f.Close()
	sum := crc32.New(castagnoli())
	if _, err := io.CopyBuffer(sum, io.LimitReader(f, size), make([]byte, 256<<10)); err != nil || !bytes.Equal(sum.Sum(nil), want) {
		return ""
	}
	return f.Name()
}

// FilesKey hashes some files, by their names.
func FilesKey(files map[string][]byte) Key {
	var parts []any
	for _, name := range slices.Sorted(maps.Keys(files)) {
		parts = append(parts, name, files[name])
	}
	return NewKey(parts...)
}
