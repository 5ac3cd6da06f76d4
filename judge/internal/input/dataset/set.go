// Package dataset reads public data sets of problems, and files of samples, as they are published.
//
// A file is a run of records (records.go, parquet.go). A format (task.go, rows.go) turns one record into a Task.
// A Set keeps only the place of each record, and reads it again when its task is wanted.
package dataset

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"iter"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/gavel/gavel/judge/internal/memo"
	"github.com/gavel/gavel/judge/internal/model"
)

const (
	// maxProblemBytes bounds a record of a problem, which is in memory while it is read.
	maxProblemBytes = 256 * model.MB
	// cacheBytes bounds the tasks that a Set keeps.
	cacheBytes = 16 * model.MB
)

// A Set is an index of a file of problems. It is safe for concurrent use.
type Set struct {
	path          string
	file          *os.File
	spool         *spool
	records       io.ReaderAt // file, or spool if the file cannot be read at an offset
	seed          maphash.Seed
	entries       map[string]*entry
	faults        []error
	listsPackages bool
	hasIDs        bool

	// mutex guards the cache. It is held while a task is read, so that only one record is in memory at a time.
	mutex sync.Mutex
	tasks memo.LRU[*entry, *Task]
	// releaseLast lets go of the last task. That is held until the next is asked for, so that it stays however large it is.
	releaseLast func()
}

// An entry is the place of one problem's record.
type entry struct {
	id             string
	format         *format
	line           int
	offset, length int64
	hash           uint64

	packages []string // that the record says it imports
	fault    error
	casesAt  int64 // where the spool has the task's cases, or -1
}

// Open indexes a file of problems. What cannot be read at an offset is copied to a nameless file in spoolDir.
func Open(ctx context.Context, path, spoolDir string) (*Set, error) {
	if path == "-" {
		return nil, errors.New("problems cannot come from stdin; name a file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	s := &Set{path: path, file: file, spool: &spool{dir: spoolDir}, seed: maphash.MakeSeed(), entries: map[string]*entry{}}
	s.tasks.Capacity = cacheBytes
	s.releaseLast = func() {}
	if err := s.index(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// readRecords chooses a reader by the file's first bytes. inPlace says that the records' offsets are offsets in the file.
func (s *Set) readRecords() (records iter.Seq[record], inPlace bool, err error) {
	info, err := s.file.Stat()
	if err != nil {
		return nil, false, err
	}
	if info.IsDir() {
		return nil, false, errors.New("it is a folder; name a file of problems")
	}
	input := buffered(s.file)
	if info.Mode().IsRegular() && beginsWith(input, parquetMagic) {
		return parquetRecords(s.file, info.Size()), false, nil
	}
	decoded, err := decode(input)
	if err != nil {
		return nil, false, err
	}
	return jsonRecords(decoded, maxProblemBytes), decoded == input && info.Mode().IsRegular(), nil
}

func (s *Set) index(ctx context.Context) error {
	records, inPlace, err := s.readRecords()
	if err != nil {
		return s.faultAt(0, err)
	}
	s.records = s.spool
	if inPlace {
		s.records = s.file
	}
	number := -1
	for r := range records {
		// A stray line is no row, and must not shift the numbers of those after it.
		if bytes.HasPrefix(r.data, []byte("{")) || r.data == nil {
			number++
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		e, err := s.add(r, number)
		if err != nil {
			s.faults = append(s.faults, s.faultAt(r.line, err))
		}
		if e != nil && !inPlace {
			e.offset = s.spool.size
			if err := s.spool.writeAt(r.data, e.offset); err != nil {
				return err
			}
		}
	}
	switch {
	case len(s.entries) > 0:
		return nil
	case len(s.faults) > 0:
		return s.faults[0]
	}
	return model.Faultf(s.path, 0, "it has no problems; name a file with a record for each")
}

// add returns the entry that it made for a record, or nil if the record is bad or is a copy of an earlier one.
func (s *Set) add(r record, number int) (*entry, error) {
	if r.err != nil {
		return nil, r.err
	}
	fields, err := parseObject(r.data)
	if err != nil {
		return nil, err
	}
	format, err := formatOf(fields)
	if err != nil {
		return nil, err
	}
	id := fields.id(format.ids...)
	if id == "" && s.hasIDs {
		fields.fail("the field %s is missing, though earlier records have ids; add it", format.ids[0])
	}
	s.hasIDs = s.hasIDs || id != ""
	id = cmp.Or(id, strconv.Itoa(number))
	if fields.err != nil {
		return nil, fields.err
	}
	hash := maphash.Bytes(s.seed, r.data)
	earlier := s.entries[keyOf(id)]
	switch {
	case earlier == nil:
		e := &entry{id: id, format: format, line: r.line, offset: r.offset, length: int64(len(r.data)), hash: hash, casesAt: -1}
		e.packages = packagesOf(fields)
		s.entries[keyOf(id)] = e
		s.listsPackages = s.listsPackages || e.packages != nil
		return e, nil
	case earlier.hash == hash:
		return nil, nil
	}
	// Nothing says which of the two a sample means, so neither is used.
	err = fmt.Errorf("line %d has another problem called %q; remove or rename one", earlier.line, id)
	earlier.fault = s.faultAt(r.line, err)
	return nil, err
}

// keyOf makes "Mbpp/11", which is how EvalPlus and its users write MBPP's ids, the same as "11".
func keyOf(id string) string {
	set, number, found := strings.Cut(id, "/")
	if found && strings.EqualFold(set, "mbpp") {
		return number
	}
	return id
}

func (s *Set) faultAt(line int, err error) error { return model.Faultf(s.path, line, "%v", err) }

// Faults lists the records that could not be indexed, each as a *model.Fault. A mistake inside a record's tests is found by Task.
func (s *Set) Faults() []error { return s.faults }

// Len is the number of problems.
func (s *Set) Len() int { return len(s.entries) }

// HasIDs reports whether the records have ids. Otherwise they go by their numbers, from 0.
func (s *Set) HasIDs() bool { return s.hasIDs }

// Has reports whether a problem has this id.
func (s *Set) Has(id string) bool { return s.entries[keyOf(id)] != nil }

// Task reads a problem, or finds it in the cache. Its cases can be read until the Set is closed.
func (s *Set) Task(id string) (*Task, error) {
	e := s.entries[keyOf(id)]
	if e == nil {
		return nil, model.Faultf(s.path, 0, "no problem is called %q", id)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if e.fault != nil {
		return nil, e.fault
	}
	task, release, err := s.tasks.Take(e, func() (*Task, int64, error) {
		task, err := s.read(e)
		if err != nil {
			return nil, 0, err
		}
		return task, task.size(), nil
	})
	if err != nil {
		e.fault = s.faultAt(e.line, err)
		return nil, e.fault
	}
	s.releaseLast()
	s.releaseLast = release
	return task, nil
}

func (s *Set) read(e *entry) (*Task, error) {
	data := make([]byte, e.length)
	_, err := s.records.ReadAt(data, e.offset)
	if err != nil && err != io.EOF {
		return nil, err
	}
	if maphash.Bytes(s.seed, data) != e.hash {
		return nil, errors.New("the file changed while it was in use; run again")
	}
	// A task that is read again writes the same bytes to the same place, so the spool does not grow.
	if e.casesAt < 0 {
		e.casesAt = s.spool.size
	}
	return e.format.readTask(e.id, data, &caseWriter{spool: s.spool, offset: e.casesAt})
}

// Close releases the file and the spool.
func (s *Set) Close() {
	s.file.Close()
	s.spool.close()
}

// Spelling returns an id as the data set spells it, without reading the task. An unknown id is returned as it is.
func (s *Set) Spelling(id string) string {
	if e := s.entries[keyOf(id)]; e != nil {
		return e.id
	}
	return id
}

// ListsPackages reports whether any problem says which packages it imports.
func (s *Set) ListsPackages() bool { return s.listsPackages }

// Packages lists the Python packages that a problem says it imports.
func (s *Set) Packages(id string) []string { return cmp.Or(s.entries[keyOf(id)], &entry{}).packages }
