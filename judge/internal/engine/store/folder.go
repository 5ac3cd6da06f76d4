package store

import (
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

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
