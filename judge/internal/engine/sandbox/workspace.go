package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/sys/unix"
)

const workspacePrefix = "gavel-work-"

// A Workspace is the private temporary folder of one run. It holds builds,
// artifacts and scratch folders, so nothing that happens to a shared cache can
// touch a running program. It is made when it is first needed.
type Workspace struct {
	parents []string

	mu   sync.Mutex
	path string
	lock *os.File // held while the run lives, so others can tell that it is not abandoned
}

// NewWorkspace will use the first of parents in which programs can be run.
func NewWorkspace(parents ...string) *Workspace {
	return &Workspace{parents: parents}
}

// MakeDir makes a new folder in the workspace.
func (w *Workspace) MakeDir(prefix string) (string, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.path == "" {
		if err := w.create(); err != nil {
			return "", err
		}
	}
	return os.MkdirTemp(w.path, prefix)
}

func (w *Workspace) create() error {
	var reasons []string
	for _, parent := range w.parents {
		err := w.createIn(parent)
		if err == nil {
			return nil
		}
		reasons = append(reasons, err.Error())
	}
	return fmt.Errorf("no temporary folder (%s); set TMPDIR to a writable one", strings.Join(reasons, "; "))
}

func (w *Workspace) createIn(parent string) error {
	parent, err := filepath.Abs(parent)
	if err == nil && parent != os.TempDir() {
		err = os.MkdirAll(parent, 0o700)
	}
	if err == nil {
		parent, err = filepath.EvalSymlinks(parent)
	}
	if err != nil {
		return err
	}
	// A JVM splits its paths at colons, Node refuses backslashes, and so on.
	if strings.ContainsFunc(parent, func(r rune) bool { return r < ' ' || r == utf8.RuneError || strings.ContainsRune(`:\`, r) }) {
		return fmt.Errorf("%q has a character that some toolchains cannot take", parent)
	}
	if forbidsExec(parent) {
		return fmt.Errorf("%s is mounted noexec", parent)
	}
	path, err := os.MkdirTemp(parent, workspacePrefix)
	if err != nil {
		return err
	}
	if w.lock, err = lockFolder(path); err != nil && !errors.Is(err, errNoLocks) {
		os.Remove(path)
		return err
	}
	w.path = path
	sweep(parent)
	return nil
}

// HasVanished reports whether something has removed the workspace, as a cleaner of temporary files may.
func (w *Workspace) HasVanished() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, err := os.Stat(w.path)
	return w.path != "" && err != nil
}

// Close removes the workspace.
func (w *Workspace) Close() {
	if w.path != "" {
		RemoveAll(w.path)
		w.lock.Close()
	}
}

var errNoLocks = errors.New("the file system has no locks")

func lockFolder(path string) (*os.File, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		f.Close()
		if err != unix.EWOULDBLOCK {
			return nil, errNoLocks
		}
		return nil, err
	}
	return f, nil
}

// Sweep removes abandoned workspaces. A long-lived process calls it, since its predecessor's was too recent to remove
// at start-up.
func (w *Workspace) Sweep() {
	for _, parent := range w.parents {
		sweep(parent)
	}
}

// sweep removes the workspaces of runs that were killed with all their launchers.
func sweep(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), workspacePrefix) {
			continue
		}
		// A recent workspace may be about to be locked by its owner.
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
			removeIfAbandoned(filepath.Join(parent, entry.Name()))
		}
	}
}

func removeIfAbandoned(path string) bool {
	lock, err := lockFolder(path)
	if err != nil {
		return !errors.Is(err, unix.EWOULDBLOCK)
	}
	defer lock.Close()
	return RemoveAll(path) == nil
}

// RemoveAll removes a folder, even if a program made parts of it unreadable.
func RemoveAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}
