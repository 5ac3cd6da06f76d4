package build

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
)

// Compilers, runtimes and granted files are read in place, so they can change after a cache key is computed and before
// the result is stored. A snapshot is therefore taken before the key, and checked after the work. It uses each file's
// ctime, so it also detects an edit that has been undone.

// A snapshot holds the state of some files and folders, without their content.
type snapshot []pathState

type pathState struct {
	path  string
	tree  bool // the state covers all that lies under the path
	state store.Key
}

// add notes the present state of a path.
func (s *snapshot) add(path string, tree bool) {
	*s = append(*s, pathState{path, tree, stateOf(path, tree)})
}

// changed returns a path that is no longer as it was, or "".
func (s snapshot) changed() string {
	for _, was := range s {
		if stateOf(was.path, was.tree) != was.state {
			return was.path
		}
	}
	return ""
}

func stateOf(root string, tree bool) store.Key {
	hash := sha256.New()
	var link unix.Stat_t
	if unix.Lstat(root, &link) == nil && link.Mode&unix.S_IFMT == unix.S_IFLNK {
		fmt.Fprintln(hash, link.Ctim)
	}
	if !tree {
		fmt.Fprintln(hash, stamp(root))
		return store.Key(hash.Sum(nil))
	}
	filepath.WalkDir(disk.RealPath(root), func(path string, entry fs.DirEntry, err error) error {
		// The times of a device or a pipe move whenever it is used.
		if err == nil && entry.Type()&(fs.ModeDevice|fs.ModeNamedPipe|fs.ModeSocket) == 0 {
			fmt.Fprintln(hash, stamp(path))
		}
		return nil
	})
	return store.Key(hash.Sum(nil))
}

// stamp returns a string that changes whenever a file or a folder's listing does. It includes the ctime, which unlike
// the mtime cannot be set back.
func stamp(path string) string {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return ""
	}
	return fmt.Sprint(path, stat.Size, stat.Mtim, stat.Ctim)
}

// fingerprint hashes every file under some granted paths, since a build or a run may depend on any of them. A file that
// exceeds the remaining budget for reading is hashed by its stamp instead of its content.
func fingerprint(roots []string) string {
	hash := sha256.New()
	budget := int64(32 * model.MB)
	add := func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil
		}
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			return nil
		}
		if cost := max(info.Size(), 16*model.KB); cost <= budget {
			budget -= cost
			content, _ := os.ReadFile(path)
			fmt.Fprintf(hash, "%q %x\n", path, sha256.Sum256(content))
		} else {
			fmt.Fprintln(hash, stamp(path))
		}
		return nil
	}
	for _, root := range roots {
		filepath.WalkDir(disk.RealPath(root), add)
	}
	return fmt.Sprintf("%q %x", roots, hash.Sum(nil))
}
