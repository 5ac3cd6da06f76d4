package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gavel/gavel/judge/internal/text"
)

// A Dir is a folder on disk, as a file system. Unlike os.DirFS it takes every
// path that a manifest may hold: absolute, through "..", or not in UTF-8.
type Dir string

// Path is the name of a file for the operating system.
func (d Dir) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	// Not Join, whose cleaning of ".." is wrong behind a symbolic link.
	return strings.TrimSuffix(string(d), "/") + "/" + name
}

// Open implements fs.FS.
func (d Dir) Open(name string) (fs.File, error) {
	// Without O_NONBLOCK, a named pipe would hang the judge here.
	f, err := os.OpenFile(d.Path(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	return f, nil
}

// Stat implements fs.StatFS.
func (d Dir) Stat(name string) (fs.FileInfo, error) { return os.Stat(d.Path(name)) }

// Expand returns what a path or a glob names, in natural order. A name that
// exists is never read as a glob.
func Expand(fsys fs.FS, pattern string) ([]string, error) {
	pattern = path.Clean(pattern)
	_, err := fs.Stat(fsys, pattern)
	if err == nil {
		return []string{pattern}, nil
	}
	if !IsGlob(pattern) {
		return nil, err
	}
	base, rest := doublestar.SplitPattern(pattern)
	found, err := doublestar.Glob(subFS{fsys, base}, rest, doublestar.WithFailOnIOErrors())
	var names []string
	for _, name := range found {
		if !slices.ContainsFunc(strings.Split(name, "/"), IsJunkFile) {
			names = append(names, path.Join(base, name))
		}
	}
	slices.SortFunc(names, text.CompareNaturally)
	return names, err
}

// IsGlob reports whether a path has wildcards.
func IsGlob(pattern string) bool { return strings.ContainsAny(pattern, "*?[{") }

// subFS is fs.Sub without its demand for valid paths.
type subFS struct {
	fsys fs.FS
	dir  string
}

func (s subFS) Open(name string) (fs.File, error) { return s.fsys.Open(path.Join(s.dir, name)) }

// IsJunkFile recognises what editors and archivers leave beside real files.
func IsJunkFile(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".bak", ".orig", ".swp":
		return true
	}
	isHidden := name != "." && strings.HasPrefix(name, ".")
	isAutosave := strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#")
	isOfWindows := strings.EqualFold(name, "Thumbs.db") || strings.EqualFold(name, "desktop.ini") ||
		strings.HasSuffix(name, ":Zone.Identifier")
	return isHidden || isAutosave || isOfWindows || strings.HasSuffix(name, "~") || name == "__MACOSX" || name == "__pycache__"
}

// Head returns the first bytes of a file, or nothing if it cannot be read.
func Head(fsys fs.FS, name string, most int64) []byte {
	f, err := fsys.Open(name)
	if err != nil {
		return nil
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, most))
	return head
}

// Reason is an error without the operation and path, which the caller words itself.
func Reason(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// ReadText reads a whole file as people save text.
func ReadText(fsys fs.FS, name string) ([]byte, error) {
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return nil, Reason(err)
	}
	return text.Decode(data)
}

// IsFolder reports whether a path leads to a folder.
func IsFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// RealPaths resolves the links in absolute paths, those of each folder only once. A file need not exist yet.
func RealPaths(names []string) []string {
	folders := map[string]string{}
	paths := make([]string, len(names))
	for i, name := range names {
		folder, base := filepath.Split(name)
		if folders[folder] == "" {
			folders[folder] = RealPath(folder)
		}
		paths[i] = filepath.Join(folders[folder], base)
		if info, err := os.Lstat(paths[i]); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			paths[i] = RealPath(paths[i])
		}
	}
	return paths
}

// RealPath resolves the links in a path, if it exists.
func RealPath(name string) string {
	if real, err := filepath.EvalSymlinks(name); err == nil {
		return real
	}
	return filepath.Clean(name)
}

// Contains reports whether a clean path is dir, or lies under it.
func Contains(dir, name string) bool {
	rest, hasPrefix := strings.CutPrefix(name, dir)
	endsAtName := rest == "" || dir == "/" || rest[0] == '/'
	return hasPrefix && endsAtName
}

// BuildFolders hold what tools made or fetched.
var BuildFolders = []string{"target", "node_modules", "venv", "CMakeFiles"}
