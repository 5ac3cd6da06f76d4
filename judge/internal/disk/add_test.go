package disk

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"testing/fstest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func assertFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(os.DirFS(dir), name)
		got[name] = string(content)
		return err
	}))
	if !maps.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func lock(t *testing.T, dir string) *Folder {
	t.Helper()
	folder, err := Lock(t.Context(), dir, nil)
	must(t, err)
	t.Cleanup(folder.Unlock)
	return folder
}

func TestALockMakesTheNextWait(t *testing.T) {
	dir := t.TempDir()
	first := lock(t, dir)
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Lock(ctx, dir, cancel); !errors.Is(err, context.Canceled) {
		t.Fatalf("a second lock gave %v, want it to wait until it is cancelled", err)
	}
	first.Unlock()
	lock(t, dir)
}

// The test runs itself as the process that is killed in the middle of a file.
func TestAKillLeavesNoPartOfAFile(t *testing.T) {
	const variable = "GAVEL_TEST_KILLED_IN"
	if dir := os.Getenv(variable); dir != "" {
		die := func(w io.Writer) error {
			io.WriteString(w, "half")
			return syscall.Kill(os.Getpid(), syscall.SIGKILL)
		}
		t.Fatal(lock(t, dir).Add(t.Context(), []File{{"cases/1.ans", Bytes([]byte("a"))}, {"cases/1.in", die}}, nil))
	}
	dir := t.TempDir()
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), variable+"="+dir)
	if err := child.Run(); err == nil || err.Error() != "signal: killed" {
		t.Fatalf("the child ended with %v", err)
	}
	assertFiles(t, dir, map[string]string{stagingFolder + "/cases/1.ans": "a", stagingFolder + "/cases/1.in": "half"})
	lock(t, dir)
	assertFiles(t, dir, map[string]string{})
}

func TestReadyFilesAreFinishedWithoutOverwriting(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, fstest.MapFS{
		readyFolder + "/cases/1.ans": {Data: []byte("a")},
		readyFolder + "/cases/1.in":  {Data: []byte("i")},
		"cases/1.ans":                {Data: []byte("edited")},
	}))
	lock(t, dir)
	assertFiles(t, dir, map[string]string{"cases/1.ans": "edited", "cases/1.in": "i"})
}

func TestAFailedAddRemovesOnlyItsOwnFiles(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, fstest.MapFS{"mine": {Data: []byte("kept")}}))
	folder := lock(t, dir)
	files := []File{{"a/b", Bytes(nil)}, {"mine", Bytes(nil)}}
	if err := folder.Add(t.Context(), files, nil); !errors.Is(err, fs.ErrExist) {
		t.Errorf("adding a file that exists gave %v", err)
	}
	if err := folder.Add(t.Context(), files[:1], func() error { return io.EOF }); !errors.Is(err, io.EOF) {
		t.Errorf("a failed last step gave %v", err)
	}
	assertFiles(t, dir, map[string]string{"mine": "kept"})
}
