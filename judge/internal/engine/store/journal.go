package store

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"os"
	"sync"
	"syscall"
)

// maxJournalFrame keeps a damaged length from making a reader allocate gigabytes.
const maxJournalFrame = 64 << 20

// A Journal holds the results of a run until it is complete, so that a killed run can resume. It is an entry that stays
// open, since its results are too many to hold in memory. A frame is a result's key, and then the result in JSON.
// Removing the entry does not disturb it. It is safe for concurrent use.
type Journal struct {
	store *Store
	key   Key
	file  *os.File // nil if there is nowhere to write
	// The frames before earlierEnd were left by an earlier run.
	earlierEnd int64

	mu sync.Mutex
	// offsets goes by the head of a key, to save memory. The frame has the whole key.
	offsets map[uint64]int64
	resumed int
}

// OpenJournal finds what an earlier run with this key left, unless afresh. If the cache cannot be written, the journal is
// a temporary file that lasts until Close.
func (s *Store) OpenJournal(key Key, afresh bool) *Journal {
	if afresh {
		s.Remove(Results, key)
	}
	j := &Journal{store: s, key: key, file: s.openToAppend(s.path(Results, key)), offsets: map[uint64]int64{}}
	frames := bufio.NewReader(j.file)
	for frame := j.next(frames); len(frame) > len(key); frame = j.next(frames) {
		j.offsets[Key(frame).head()] = j.earlierEnd
		j.earlierEnd += int64(frameHeader + len(frame))
	}
	// Frames that were appended after a damaged one could never be read.
	j.file.Truncate(j.earlierEnd)
	return j
}

func (k Key) head() uint64 { return binary.BigEndian.Uint64(k[:]) }

// openToAppend falls back on a nameless file. It returns nil if it cannot make even that.
func (s *Store) openToAppend(path string) *os.File {
	if s.makeDir(path) {
		if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
			os.RemoveAll(path)
		}
		file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE|syscall.O_NOFOLLOW, 0o600)
		if err == nil {
			return file
		}
		s.fail(err)
	}
	file, err := os.CreateTemp("", "gavel-journal-")
	if err == nil {
		os.Remove(file.Name())
	}
	return file
}

// next returns nil at the end, or at damage.
func (j *Journal) next(r io.Reader) []byte {
	var head [frameHeader]byte
	if _, err := io.ReadFull(r, head[:]); err != nil {
		return nil
	}
	size := binary.BigEndian.Uint32(head[:])
	if size > maxJournalFrame {
		return nil
	}
	frame := make([]byte, size)
	if _, err := io.ReadFull(r, frame); err != nil || binary.BigEndian.Uint32(head[4:]) != checksum(j.key, frame) {
		return nil
	}
	return frame
}

// Resumes reports whether an earlier run left anything.
func (j *Journal) Resumes() bool { return j.earlierEnd > 0 }

// Add stores a result, if it can. Once it returns, the result outlives a kill of the process.
func (j *Journal) Add(key Key, result any) {
	encoded, err := json.Marshal(result)
	frame := append(key[:], encoded...)
	if err != nil || j.file == nil || len(frame) > maxJournalFrame {
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	size, err := j.file.Write(append(header(j.key, frame), frame...))
	if err != nil {
		j.store.fail(err)
		return
	}
	j.store.written.Add(int64(size))
	// Another process may be appending too, so only the file knows where the frame went.
	if end, err := j.file.Seek(0, io.SeekCurrent); err == nil {
		j.offsets[key.head()] = end - int64(size)
	}
}

// Find decodes the result that this run or an earlier one stored, and reports whether there is one.
func (j *Journal) Find(key Key, result any) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	offset, found := j.offsets[key.head()]
	return found && j.read(offset, key, result)
}

// Take is Find for a measurement, which must not count twice. It gives only what an earlier run left, and only once.
func (j *Journal) Take(key Key, result any) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	offset, found := j.offsets[key.head()]
	delete(j.offsets, key.head())
	return found && offset < j.earlierEnd && j.read(offset, key, result)
}

func (j *Journal) read(offset int64, key Key, result any) bool {
	frame := j.next(io.NewSectionReader(j.file, offset, frameHeader+maxJournalFrame))
	encoded, found := bytes.CutPrefix(frame, key[:])
	if !found || json.Unmarshal(encoded, result) != nil {
		return false
	}
	if offset < j.earlierEnd {
		j.resumed++
	}
	return true
}

// Close deletes the journal if the run is complete. It returns how often a result of an earlier run was used.
func (j *Journal) Close(complete bool) (resumed int) {
	j.file.Close()
	if complete {
		j.store.Remove(Results, j.key)
	}
	return j.resumed
}
