package store

import (
	"cmp"
	"crypto/sha256"
	"io"
	"os"
	"path/filepath"
)

// A generated input or answer may be too large for memory. It is a plain file, whose name is its digest.

// NewContent makes an empty file for AddContent. The caller removes it if it does not get that far.
func (s *Store) NewContent() (path string, err error) {
	folder := filepath.Join(s.root, string(Inputs))
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	f, err := os.CreateTemp(folder, temporaryPrefix)
	if err != nil {
		return "", err
	}
	return f.Name(), f.Close()
}

// AddContent moves a file of NewContent's into the cache, and returns its digest.
func (s *Store) AddContent(path string) (Key, error) {
	f, err := os.Open(path)
	if err != nil {
		return Key{}, err
	}
	defer f.Close()
	digest, size, err := digestOf(f)
	s.written.Add(size + blockSize)
	return digest, cmp.Or(err, os.Rename(path, s.path(Inputs, digest)))
}

// OpenContent returns nil if there is no such file. It does not check the content.
func (s *Store) OpenContent(digest Key) *os.File {
	f, _ := s.open(Inputs, digest)
	return f
}

// HasContent reads the whole file, and reports whether it is intact.
func (s *Store) HasContent(digest Key) bool {
	f := s.OpenContent(digest)
	if f == nil {
		return false
	}
	defer f.Close()
	found, _, err := digestOf(f)
	return err == nil && found == digest
}

func digestOf(r io.Reader) (digest Key, size int64, err error) {
	hash := sha256.New()
	size, err = io.Copy(hash, r)
	return Key(hash.Sum(nil)), size, err
}

// SizeOfContent is 0 for content that is not there.
func (s *Store) SizeOfContent(digest Key) int64 {
	f := s.OpenContent(digest)
	defer f.Close()
	size, _ := f.Seek(0, io.SeekEnd)
	return size
}
