package store

import (
	"bufio"
	"encoding/binary"
	"io"
	"os"
	"sync"
	"syscall"
)

// maxLogFrame keeps a damaged length from making a reader allocate gigabytes.
const maxLogFrame = 1 << 20

// A Log is an entry that stays open, for many small frames that are too many to hold in memory.
// Removing the entry does not disturb it. It is safe for concurrent use.
type Log struct {
	store *Store
	key   Key
	file  *os.File // nil if there is nowhere to write

	appending sync.Mutex
}

// OpenLog opens or makes an entry, and calls visit with each frame up to any damage. The frame is valid only during
// the call. If the cache cannot be written, the log is a temporary file that lasts until Close.
func (s *Store) OpenLog(kind Kind, key Key, visit func(offset int64, frame []byte)) *Log {
	l := &Log{store: s, key: key}
	if path := s.path(kind, key); s.makeDir(path) {
		if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
			os.RemoveAll(path)
		}
		var err error
		if l.file, err = os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE|syscall.O_NOFOLLOW, 0o600); err != nil {
			s.fail(err)
		}
	}
	if l.file == nil {
		l.file, _ = os.CreateTemp("", "gavel-log-")
		if l.file != nil {
			os.Remove(l.file.Name())
		}
		return l
	}
	var offset int64
	frames := bufio.NewReader(l.file)
	for frame := l.next(frames); frame != nil; frame = l.next(frames) {
		visit(offset, frame)
		offset += int64(frameHeader + len(frame))
	}
	// Frames that were appended after a damaged one could never be read.
	l.file.Truncate(offset)
	return l
}

// next returns nil at the end, or at damage.
func (l *Log) next(r io.Reader) []byte {
	var head [frameHeader]byte
	if _, err := io.ReadFull(r, head[:]); err != nil {
		return nil
	}
	size := binary.BigEndian.Uint32(head[:])
	if size > maxLogFrame {
		return nil
	}
	frame := make([]byte, size)
	if _, err := io.ReadFull(r, frame); err != nil || binary.BigEndian.Uint32(head[4:]) != checksum(l.key, frame) {
		return nil
	}
	return frame
}

// Append adds a frame of at most 1 MB, and returns where it begins. Once it returns, the frame outlives a kill of the process.
func (l *Log) Append(frame []byte) (offset int64, ok bool) {
	if l.file == nil || len(frame) > maxLogFrame {
		return 0, false
	}
	l.appending.Lock()
	defer l.appending.Unlock()
	size, err := l.file.Write(append(header(l.key, frame), frame...))
	if err != nil {
		l.store.fail(err)
		return 0, false
	}
	l.store.written.Add(int64(size))
	// Another process may be appending too, so only the file knows where the frame went.
	end, err := l.file.Seek(0, io.SeekCurrent)
	return end - int64(size), err == nil
}

// Frame returns the frame at an offset that OpenLog or Append gave, or nil if it is damaged.
func (l *Log) Frame(offset int64) []byte {
	return l.next(io.NewSectionReader(l.file, offset, frameHeader+maxLogFrame))
}

// Close leaves the entry in the cache.
func (l *Log) Close() { l.file.Close() }
