package importer

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/archive"
)

// answersBeside names the folders such as out/ that hold the answers for dir,
// if that is a folder such as in/ which lacks its own.
func answersBeside(dir string) (names []string) {
	parent := disk.Dir(filepath.Dir(dir))
	folders := archive.AnswerFolders(parent, filepath.Base(dir))
	if len(folders) == 0 {
		return nil
	}
	if _, faults := countCases(place{fsys: parent, name: filepath.Base(dir)}); faults == nil {
		return nil
	}
	return folders
}

// restrictedFS shows a folder as if it held only the named ones. No link leads out of any of those.
type restrictedFS struct {
	parent *os.Root
	names  []string
}

// enter opens the folder that a path starts with, and returns the rest of the path.
func (s restrictedFS) enter(name string) (*os.Root, string, error) {
	first, rest, _ := strings.Cut(name, "/")
	if first != "." && !slices.Contains(s.names, first) {
		return nil, "", &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	root, err := s.parent.OpenRoot(first)
	return root, path.Clean(rest), err
}

func (s restrictedFS) Stat(name string) (fs.FileInfo, error) {
	root, rest, err := s.enter(name)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.Stat(rest)
}

func (s restrictedFS) Open(name string) (fs.File, error) {
	root, rest, err := s.enter(name)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	f, err := root.Open(rest)
	if err != nil {
		return nil, err
	}
	if name == "." {
		return filteredFolder{f, s.names}, nil
	}
	return f, nil
}

type filteredFolder struct {
	fs.ReadDirFile
	names []string
}

func (f filteredFolder) ReadDir(n int) ([]fs.DirEntry, error) {
	entries, err := f.ReadDirFile.ReadDir(n)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return !slices.Contains(f.names, entry.Name()) }), err
}
