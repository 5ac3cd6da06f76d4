package store

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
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

// An entry is small, since trimming holds one for each of up to half a million files.
type entry struct {
	kind Kind
	name string
	used int64 // in nanoseconds of Unix time
	size int64 // of a folder, all that it holds
}

func (s *Store) pathOf(e *entry) string { return filepath.Join(s.root, string(e.kind), e.name) }

func (s *Store) entries(kind Kind) []*entry {
	dir, err := os.Open(filepath.Join(s.root, string(kind)))
	if err != nil {
		return nil
	}
	defer dir.Close()
	var entries []*entry
	for err == nil {
		var found []fs.FileInfo
		found, err = dir.Readdir(1024)
		for _, info := range found {
			e := &entry{kind, info.Name(), info.ModTime().UnixNano(), info.Size()}
			// Large cases go first: while the results on them are kept, they are not needed.
			if kind == Inputs && e.size > blockSize && !strings.HasPrefix(e.name, temporaryPrefix) {
				e.used -= int64(24 * time.Hour)
			}
			if info.IsDir() {
				e.size = folderSize(s.pathOf(e))
			}
			entries = append(entries, e)
		}
	}
	return entries
}

// trim removes what was used longest ago, and what killed runs left half written.
func (s *Store) trim(target int64) {
	var all []*entry
	for _, kind := range Kinds {
		all = append(all, s.entries(kind)...)
	}
	slices.SortFunc(all, func(a, b *entry) int { return cmp.Compare(b.used, a.used) })
	for _, e := range all {
		size := max(e.size, blockSize)
		if strings.HasPrefix(e.name, temporaryPrefix) {
			if time.Since(time.Unix(0, e.used)) > 10*time.Minute {
				os.RemoveAll(s.pathOf(e))
			}
		} else if size > target {
			os.RemoveAll(s.pathOf(e))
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
			if err := os.RemoveAll(s.pathOf(e)); err != nil {
				return err
			}
		}
	}
	return nil
}

// PutFolder makes an entry that is a folder, which fill populates. It returns the folder's path, or "" on failure. The
// content has no checksum, so the judge must never read it back.
func (s *Store) PutFolder(kind Kind, key Key, fill func(dir string) error) string {
	if !s.Writable() {
		return ""
	}
	parent := filepath.Join(s.root, string(kind))
	os.MkdirAll(parent, 0o700)
	partial, err := os.MkdirTemp(parent, temporaryPrefix)
	if err != nil {
		return ""
	}
	defer os.RemoveAll(partial)
	dir := filepath.Join(parent, hex.EncodeToString(key[:6]))
	// An existing folder has the same content, and someone may be working in it, so it is kept.
	if now := time.Now(); os.Chtimes(dir, now, now) == nil {
		return dir
	}
	if fill(partial) != nil || os.Rename(partial, dir) != nil {
		return ""
	}
	s.written.Add(folderSize(dir))
	return dir
}

func folderSize(dir string) (size int64) {
	filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			if info, err := entry.Info(); err == nil {
				size += max(info.Size(), blockSize)
			}
		}
		return nil
	})
	return size
}
