package importer

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
)

// An overlay is the project as it would be after the import.
type overlay struct {
	below   fs.FS
	files   map[string]draft.File
	folders map[string]map[string]bool // for each folder, the names that the import adds to it
}

func newOverlay(below fs.FS) *overlay {
	return &overlay{below, map[string]draft.File{}, map[string]map[string]bool{}}
}

func (o *overlay) add(f draft.File) {
	o.files[f.Path] = f
	for name := f.Path; name != "."; name = path.Dir(name) {
		if o.folders[path.Dir(name)] == nil {
			o.folders[path.Dir(name)] = map[string]bool{}
		}
		o.folders[path.Dir(name)][path.Base(name)] = true
	}
}

func open(f draft.File) (fs.File, error) {
	if f.FS != nil {
		return f.FS.Open(f.From)
	}
	return memoryFile{bytes.NewReader(f.Data), info{path.Base(f.Path), int64(len(f.Data)), 0}}, nil
}

func (o *overlay) Open(name string) (fs.File, error) {
	name = path.Clean(name)
	if f, ok := o.files[name]; ok {
		return open(f)
	}
	if o.folders[name] == nil {
		return o.below.Open(name)
	}
	return &folder{info: info{path.Base(name), 0, fs.ModeDir}, in: o, path: name}, nil
}

func (o *overlay) list(dir string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(o.below, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return o.folders[dir][e.Name()] })
	for _, name := range slices.Sorted(maps.Keys(o.folders[dir])) {
		found, err := fs.Stat(o, path.Join(dir, name))
		if err != nil {
			return nil, err
		}
		entries = append(entries, fs.FileInfoToDirEntry(info{name, found.Size(), found.Mode().Type()}))
	}
	return entries, nil
}

type info struct {
	name string
	size int64
	mode fs.FileMode
}

func (i info) Name() string               { return i.name }
func (i info) Size() int64                { return i.size }
func (i info) Mode() fs.FileMode          { return i.mode }
func (i info) ModTime() time.Time         { return time.Time{} }
func (i info) IsDir() bool                { return i.mode.IsDir() }
func (i info) Sys() any                   { return nil }
func (i info) Stat() (fs.FileInfo, error) { return i, nil }
func (i info) Close() error               { return nil }

type memoryFile struct {
	io.Reader
	info
}

type folder struct {
	info
	in     *overlay
	path   string
	listed bool
	unread []fs.DirEntry
}

func (f *folder) Read([]byte) (int, error) { return 0, errors.New("it is a folder") }

func (f *folder) ReadDir(n int) (entries []fs.DirEntry, err error) {
	if !f.listed {
		f.listed = true
		f.unread, err = f.in.list(f.path)
	}
	if n > 0 && len(f.unread) == 0 && err == nil {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.unread) {
		n = len(f.unread)
	}
	entries, f.unread = f.unread[:n], f.unread[n:]
	return entries, err
}
