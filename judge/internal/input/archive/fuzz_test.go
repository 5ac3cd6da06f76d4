package archive

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/disk"
)

// FuzzRecord holds the parser to encoding/json, which it may only be stricter than.
func FuzzRecord(f *testing.F) {
	for _, line := range []string{
		`{"input": "1 2\n", "output": 1.50}`, `{"name": "a", "args": [[1], {"b": null}], "expected": true}` + "\r\n",
		`{"input": "\ud83d\ude00\\ud83d[["}`, `{"input": "\ud83d"}`, `{"input": 1, "input": 2}`, `{"input": 1,}`, `{} {}`, `[]`,
	} {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		record, err := parseRecord(line)
		if err != nil {
			return
		}
		var want Record
		d := json.NewDecoder(bytes.NewReader(line))
		d.UseNumber()
		if err := d.Decode(&want); err != nil || !json.Valid(line) || !reflect.DeepEqual(record, want) {
			t.Fatalf("got %v; encoding/json gives %v, %v", record, want, err)
		}
		written, _ := json.Marshal(record)
		if again, err := parseRecord(written); err != nil || !reflect.DeepEqual(again, record) {
			t.Fatalf("%s reads back as %v, %v", written, again, err)
		}
	})
}

// FuzzLayout adds two files to a folder. They must not quietly alter its case,
// serve twice, or be dropped when their extension says what they are.
func FuzzLayout(f *testing.F) {
	for _, names := range [][2]string{
		{"1.in", "1.OUT"},
		{"01", "01.a"},
		{"in/1.txt", "out/1.txt"},
		{"x/input.txt", "x/expected_output.txt"},
		{"in_.1", "a.in.txt"},
	} {
		f.Add(names[0], names[1])
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		for _, name := range []string{a, b} {
			if !fs.ValidPath(name) || name == "." || slices.ContainsFunc(strings.Split(name, "/"), disk.IsJunkFile) ||
				strings.Contains(name, ".files/") ||
				strings.HasPrefix(a+"/", b+"/") || strings.HasPrefix(b, a+"/") || strings.HasPrefix(name, "kept.") {
				return
			}
		}
		project := files{"c/kept.in": "kept.in", "c/kept.ans": "kept.ans", "c/" + a: a, "c/" + b: b}
		cases, err := loadPaths(project.fs(), nil, "c")
		if err != nil {
			return
		}
		uses := map[string]int{}
		for _, c := range cases {
			if input, ok := c.Input.(*fileBlob); ok {
				uses[project[input.path]]++
				uses[project[c.Answer.(*fileBlob).path]]++
			}
			if c.Name == "" {
				t.Fatal("a case has no name")
			}
		}
		for _, name := range project {
			isLostInput := uses[name] == 0 && path.Ext(name) == ".in"
			if uses[name] > 1 || isLostInput {
				t.Fatalf("%q is used %d times", name, uses[name])
			}
		}
		if uses["kept.ans"] != 1 {
			t.Fatal("the folder's own case has lost its answer")
		}
	})
}

// FuzzZipNames checks that a zip which opens shows each file once, inside itself.
func FuzzZipNames(f *testing.F) {
	for _, names := range [][2]string{{"a/1", `a\2`}, {"a", "./a"}, {"../a", "/b"}, {"a", "a/b"}, {"\x82", "c:/a"}} {
		f.Add(names[0], names[1])
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		if strings.TrimRight(a, `/\`) != a || strings.TrimRight(b, `/\`) != b || len(a+b) > 2*maxZipName {
			return
		}
		fsys, err := OpenZip(zipOf(t, stored(a), stored(b)).fs(), "z.zip")
		if err != nil {
			return
		}
		count := 0
		err = fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			count++
			if content, err := fs.ReadFile(fsys, name); string(content) != entryText || !fs.ValidPath(name) {
				return errors.Join(err, fmt.Errorf("%q holds %q", name, content))
			}
			return nil
		})
		if err != nil || count != 2 {
			t.Fatalf("found %d files, %v", count, err)
		}
	})
}
