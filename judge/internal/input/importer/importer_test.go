package importer

import (
	"archive/zip"
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/importer/draft"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// zipOf makes a zip from alternating file names and contents.
func zipOf(t *testing.T, entries ...string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for i := 0; i < len(entries); i += 2 {
		f, err := w.Create(entries[i])
		must(t, err)
		_, err = f.Write([]byte(entries[i+1]))
		must(t, err)
	}
	must(t, w.Close())
	return b.String()
}

func assertEmpty(t *testing.T, dir string) {
	t.Helper()
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Errorf("%s is left behind", entries[0].Name())
	}
}

func TestZips(t *testing.T) {
	kattis := zipOf(t, "problem.yaml", "", "data/secret/1.in", "", "data/secret/1.ans", "")
	plain := zipOf(t, "1.in", "", "1.out", "")
	for _, c := range []struct{ file, content, want string }{
		{"a.kpp", kattis, "a"},
		{"A.ZIP", plain, "A"},
		{"a[1].zip", plain, "a_1_"},
		{"a.zip", zipOf(t, "b/problem.yaml", "", "b/data/secret/1.in", "", "b/data/secret/1.ans", "", "__MACOSX/b/._x", ""), "b"},
		{"a.zip", zipOf(t, "b/in/1.txt", "", "b/out/1.txt", ""), "b"},
		{"a.zip", zipOf(t, "tests/01", "", "tests/01.a", ""), "a"},
		{"contest.zip", zipOf(t, "x/a.zip", kattis, "x/b.zip", plain, "x/README", "hello"), "a b"},
		{"contest.zip", zipOf(t, "a.zip", plain, "b.zip", plain), "a b"},
		{"oj.zip", zipOf(t, "a/test/sample-1.in", "", "a/test/sample-1.out", "", "b/test/sample-1.in", "", "b/test/sample-1.out", ""), "a b"},
		{"a.zip", zipOf(t, "../1.in", "", "../1.ans", ""), ""},
	} {
		file := filepath.Join(t.TempDir(), c.file)
		project := t.TempDir()
		must(t, os.WriteFile(file, []byte(c.content), 0o666))
		result, err := Import(t.Context(), project, []string{file}, Options{})
		if c.want == "" && err != nil {
			assertEmpty(t, project)
			continue
		}
		must(t, err)
		var names []string
		for _, o := range result.Outcomes {
			names = append(names, o.Name)
			if o.Cases != 1 {
				t.Errorf("%s: %+v", c.file, o)
			}
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%s gave %q, want %q", c.file, got, c.want)
		}
	}
}

func TestAFailedWriteIsRolledBack(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, ctx := range []context.Context{t.Context(), cancelled} {
		project := t.TempDir()
		im, err := openProject(project, Options{})
		must(t, err)
		defer im.root.Close()
		im.pending = []draft.File{{Path: "cases/A/deep/1.in"}, {Path: "cases/A/gone", FS: fstest.MapFS{}, From: "gone"}}
		folder, err := disk.Lock(t.Context(), project, nil)
		must(t, err)
		defer folder.Unlock()
		if im.commit(ctx, folder, []byte("x")) == nil {
			t.Error("no error")
		}
		assertEmpty(t, project)
	}
}

func TestNoPathLeavesItsFolder(t *testing.T) {
	for _, name := range []string{"cases/../../x", "/x", "judge.yaml", "cases", ".git/config"} {
		if checkPaths(&draft.Problem{Files: []draft.File{{Path: name}}}) == nil {
			t.Errorf("%s is allowed", name)
		}
	}
}

func TestOverlayMergesFolders(t *testing.T) {
	o := newOverlay(fstest.MapFS{"cases/old": {}})
	o.add(draft.File{Path: "cases/new/1", Data: []byte("x")})
	files, err := draft.Walk(o, ".")
	data, _ := fs.ReadFile(o, "cases/new/1")
	if got := strings.Join(files, " "); err != nil || got != "cases/new/1 cases/old" || string(data) != "x" {
		t.Errorf("got %q, %q, %v", got, data, err)
	}
}
