package archive_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/archive"
)

func TestNoCaseIsDroppedOrTakenTwice(t *testing.T) {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	w.AddFS(fstest.MapFS{"2.in": {}, "2.ans": {}})
	w.Close()
	for _, c := range []struct {
		pattern string
		more    fstest.MapFS
		want    string
	}{
		{"c", fstest.MapFS{"c/more.zip": {Data: packed.Bytes()}}, "[1 2]"},
		{"c/**", fstest.MapFS{"c/sub/deep/2.in": {}, "c/sub/deep/2.ans": {}}, "[1 sub/deep/2]"},
		{"c/**/*", fstest.MapFS{"c/sub/deep/2.in": {}, "c/sub/deep/2.ans": {}}, "[deep/2 1]"},
		{"c", fstest.MapFS{"c/secret": {Mode: fs.ModeSymlink, Data: []byte("gone")}}, "c/secret: this link leads nowhere"},
		{"c", fstest.MapFS{"c/2.in.gz": {}}, "c/2.in.gz: a compressed file"},
		{"c", fstest.MapFS{"c/a.in": {}, "c/a.out": {Data: []byte("\x7fELF")}}, "c/a.out: this is a compiled program"},
		{"c", fstest.MapFS{"c/1.ans": {Data: []byte("\xff\xfe3")}}, "c/1.ans: it is marked as UTF-16"},
	} {
		fsys := fstest.MapFS{"c/1.in": {}, "c/1.ans": {}}
		for name, file := range c.more {
			fsys[name] = file
		}
		paths, err := disk.Expand(fsys, c.pattern)
		if err != nil {
			t.Fatal(err)
		}
		cases, err := archive.Load(fsys, nil, []archive.Source{{Paths: paths, Base: "c"}})
		var names []string
		for _, one := range cases {
			names = append(names, one.Name)
			if err == nil {
				_, err = one.Answer.Digest()
			}
		}
		got := fmt.Sprint(names)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%s with %v: got %s, want %s", c.pattern, c.more, got, c.want)
		}
	}
}
