// Package watch tells when the files that a run depends on have changed.
//
// It listens to folders, since editors save by renaming. An event is only a
// reason to look: what counts is whether the list of files, or the stamp of one,
// is not what it was. So swap files and reports that the run writes are ignored.
package watch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/unix"
)

// debounce is how long events must pause, so that a save of several steps, or a checkout of many files, can finish.
const debounce = 50 * time.Millisecond

// mostFolders bounds how much of a project is watched for files that are not
// there yet. The folders of those that are there are always watched.
const mostFolders = 200

// A Watcher follows one project.
type Watcher struct {
	events *fsnotify.Watcher
	root   string
	list   func() ([]string, error)
	state  [sha256.Size]byte
}

// New notes the present state of the files that list names. If list fails, its
// error is part of that state.
func New(root string, list func() ([]string, error)) (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch files: %w", err)
	}
	w := &Watcher{events: events, root: root, list: list}
	if _, err := w.rescan(); err != nil {
		events.Close()
		return nil, err
	}
	return w, nil
}

// Close ends the watching.
func (w *Watcher) Close() { w.events.Close() }

// Wait returns nil at the next change, or else why it cannot go on.
func (w *Watcher) Wait(ctx context.Context) error {
	for {
		w.awaitEvent(ctx, nil)
		// A log, say, is written without a pause, so the wait for quiet has a bound.
		for overdue := time.Now().Add(10 * debounce); time.Now().Before(overdue) && w.awaitEvent(ctx, time.After(debounce)); {
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if changed, err := w.rescan(); changed || err != nil {
			return err
		}
	}
}

// awaitEvent reports whether an event comes before the timeout. A nil timeout never expires.
func (w *Watcher) awaitEvent(ctx context.Context, timeout <-chan time.Time) bool {
	select {
	case <-w.events.Events:
		return true
	case <-w.events.Errors: // events were lost
		return true
	case <-timeout:
	case <-ctx.Done():
	}
	return false
}

func (w *Watcher) rescan() (changed bool, err error) {
	for _, dir := range foldersIn(w.root) {
		w.events.Add(dir) // none of these is needed yet
	}
	files, listErr := w.list()
	hash := sha256.New()
	watched := map[string]bool{}
	fmt.Fprintln(hash, listErr)
	for _, file := range files {
		real, _ := filepath.EvalSymlinks(file)
		for _, dir := range []string{filepath.Dir(file), filepath.Dir(cmp.Or(real, file))} {
			if watched[dir] {
				continue
			}
			watched[dir] = true
			if err := w.events.Add(dir); errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EMFILE) {
				return false, fmt.Errorf("cannot watch %s, since the system allows no more watches; raise fs.inotify.max_user_watches, or `ulimit -n`",
					dir)
			}
		}
		var stat unix.Stat_t
		unix.Stat(file, &stat)
		fmt.Fprintln(hash, file, stat.Ino, stat.Size, stat.Mtim, stat.Ctim)
	}
	before := w.state
	hash.Sum(w.state[:0])
	return w.state != before, nil
}

func foldersIn(root string) []string {
	folders := []string{root}
	for i := 0; i < len(folders); i++ {
		entries, _ := os.ReadDir(folders[i])
		for _, entry := range entries {
			if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && len(folders) < mostFolders {
				folders = append(folders, filepath.Join(folders[i], entry.Name()))
			}
		}
	}
	return folders
}
