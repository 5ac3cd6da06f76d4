package sandbox

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// A scratch is a slot's working folder. It is emptied, never replaced, because
// Landlock knows it by its inode.
type scratch struct {
	path string
	fd   int
}

func newScratch(work *Workspace) (*scratch, error) {
	path, err := work.MakeDir("scratch")
	if err != nil {
		return nil, err
	}
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		os.Remove(path)
		return nil, err
	}
	return &scratch{path, fd}, nil
}

func (s *scratch) isEmpty() bool {
	var buffer [1024]byte
	if _, err := unix.Seek(s.fd, 0, io.SeekStart); err != nil {
		return false
	}
	// A signal cuts a listing short, perhaps after "." alone. So only a read that gives nothing is its end.
	for {
		n, err := unix.ReadDirent(s.fd, buffer[:])
		if err != nil || n == 0 {
			return err == nil
		}
		if _, found, _ := unix.ParseDirent(buffer[:n], 1, nil); found > 0 {
			return false
		}
	}
}

func (s *scratch) clear() error {
	entries, err := os.ReadDir(s.path)
	for _, entry := range entries {
		err = errors.Join(err, RemoveAll(filepath.Join(s.path, entry.Name())))
	}
	return err
}

func (s *scratch) remove() {
	unix.Close(s.fd)
	RemoveAll(s.path)
}

// leastFileSize is what even an empty file counts as, which bounds the number of files too.
const leastFileSize = 4096

// folderExceeds reports whether what lies in a folder takes more than limit bytes.
func folderExceeds(root string, limit int64) bool {
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENOTDIR) || path == root {
			return nil
		}
		if IsShortage(err) {
			return nil // the program did not cause this, and RLIMIT_FSIZE still bounds each file
		}
		if err != nil {
			return err // what cannot be measured could be of any size
		}
		if info.IsDir() && info.Mode()&0o500 != 0o500 {
			makeReadable(root, path)
		}
		limit -= max(info.Size(), leastFileSize)
		if limit < 0 {
			return fs.SkipAll
		}
		return nil
	})
	return err != nil || limit < 0
}

// makeReadable makes a program's folder readable. The program may be replacing it with a link meanwhile, which os.Root
// does not follow out of root.
func makeReadable(root, path string) {
	if dir, err := os.OpenRoot(root); err == nil {
		dir.Chmod("."+strings.TrimPrefix(path, root), 0o700)
		dir.Close()
	}
}
