package store

import (
	"encoding/binary"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// blockSize is the least that a file takes on disk.
const blockSize = 4096

// Trim trims the cache if it may have outgrown its limit. Listing a large cache
// is slow, so runs add what they wrote to a tally, and it is trimmed to nine
// tenths of the limit whenever that reaches one tenth.
func (s *Store) Trim() {
	written := s.written.Swap(0)
	if written == 0 {
		return
	}
	tally := NewKey("tally", s.limit)
	s.Append(Notes, tally, binary.AppendVarint(nil, written))
	frames, whole := s.Frames(Notes, tally)
	var total int64
	for _, frame := range frames {
		n, _ := binary.Varint(frame)
		total += n
	}
	// A tally with a single frame is new, so the size of the cache is unknown, and it is trimmed.
	if whole && total < s.limit/10 && len(frames) > 1 && len(frames) < 1000 {
		return
	}
	s.trim(s.limit / 10 * 9)
	s.Put(Notes, tally, binary.AppendVarint(nil, 0))
}

// TrimIfGrown is Trim for a process that lives long. It costs nothing until much has been written.
func (s *Store) TrimIfGrown() {
	if s.written.Load() >= s.limit/10 {
		s.Trim()
	}
}

type entry struct {
	fs.FileInfo
	path string
	size int64 // of a folder, all that it holds
}

func (s *Store) entries(kind Kind) []entry {
	dir := filepath.Join(s.root, string(kind))
	found, _ := os.ReadDir(dir)
	var entries []entry
	for _, e := range found {
		if info, err := e.Info(); err == nil {
			found := entry{info, filepath.Join(dir, e.Name()), info.Size()}
			if info.IsDir() {
				found.size = folderSize(found.path)
			}
			entries = append(entries, found)
		}
	}
	return entries
}

// trim removes what was used longest ago, and what killed runs left half written.
func (s *Store) trim(target int64) {
	var all []entry
	for _, kind := range Kinds {
		all = append(all, s.entries(kind)...)
	}
	slices.SortFunc(all, func(a, b entry) int { return b.ModTime().Compare(a.ModTime()) })
	for _, e := range all {
		size := max(e.size, blockSize)
		if strings.HasPrefix(e.Name(), temporaryPrefix) {
			if time.Since(e.ModTime()) > 10*time.Minute {
				os.RemoveAll(e.path)
			}
		} else if size > target {
			os.RemoveAll(e.path)
		} else {
			target -= size
		}
	}
}

// Limit is the size to which the cache keeps itself.
func (s *Store) Limit() int64 { return s.limit }

// Usage counts the entries of a kind, and their bytes.
func (s *Store) Usage(kind Kind) (count int, size int64) {
	if s.root == "" {
		return 0, 0
	}
	for _, e := range s.entries(kind) {
		count++
		size += e.size
	}
	return count, size
}

// Clear removes every entry. Runs that are using the cache are not disturbed.
func (s *Store) Clear() error {
	if s.root == "" {
		return s.failure
	}
	for _, kind := range Kinds {
		for _, e := range s.entries(kind) {
			if err := os.RemoveAll(e.path); err != nil {
				return err
			}
		}
	}
	return nil
}
