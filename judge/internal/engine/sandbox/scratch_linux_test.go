package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"testing"

	"golang.org/x/sys/unix"
)

// Linux cuts a listing short when a signal arrives, and Go's runtime sends its threads many.
func TestASignalDoesNotHideTheFilesInAScratchFolder(t *testing.T) {
	work := NewWorkspace(t.TempDir())
	defer work.Close()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var done atomic.Bool
	defer done.Store(true)
	thread := unix.Gettid()
	go func() {
		for !done.Load() {
			unix.Tgkill(os.Getpid(), thread, unix.SIGURG)
		}
	}()
	// The order of a listing may depend on the names in it.
	for name := range 20 {
		s, err := newScratch(work)
		if err != nil {
			t.Fatal(err)
		}
		defer s.remove()
		if !s.isEmpty() {
			t.Fatal("a new folder is not empty")
		}
		if err := os.WriteFile(filepath.Join(s.path, fmt.Sprint(name)), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		for range 200 {
			if s.isEmpty() {
				t.Fatal("a folder with a file was taken for empty")
			}
		}
	}
}
