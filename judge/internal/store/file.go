package store

import (
	"bytes"
	"hash/crc32"
	"io"
	"os"
)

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
