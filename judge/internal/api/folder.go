package api

import (
	"encoding/base64"
	"io/fs"
	"path"
	"strings"
	"testing/fstest"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// maxFiles bounds each of files and fetch_files.
const maxFiles = 1000

// A folder is what a run_code request puts in the program's working folder, and what it takes from there.
type folder struct {
	given   fstest.MapFS
	wanted  []string
	fetched map[string][]byte
}

func newFolder(files map[string]*string, wanted []string) (*folder, error) {
	f := &folder{given: fstest.MapFS{}, wanted: wanted, fetched: map[string][]byte{}}
	if len(files) > maxFiles {
		return nil, model.FieldErrorf("files", "there are more than %d; send fewer", maxFiles)
	}
	if len(wanted) > maxFiles {
		return nil, model.FieldErrorf("fetch_files", "there are more than %d; ask for fewer", maxFiles)
	}
	for name, encoded := range files {
		if err := checkPath("files", name); err != nil {
			return nil, err
		}
		if encoded == nil {
			continue
		}
		content, err := base64.StdEncoding.DecodeString(*encoded)
		if err != nil {
			return nil, model.FieldErrorf("files", "the content of %q is not base64; encode it", name)
		}
		f.given[path.Clean(name)] = &fstest.MapFile{Data: content}
	}
	for _, name := range wanted {
		if err := checkPath("fetch_files", name); err != nil {
			return nil, err
		}
	}
	return f, nil
}

func checkPath(field, name string) error {
	clean := path.Clean(name)
	if !fs.ValidPath(clean) || clean == "." || len(name) > 255 || strings.ContainsRune(name, 0) {
		return model.FieldErrorf(field, "%q is not a short path inside the working folder; write one such as data.txt", text.Clip(name, 100))
	}
	return nil
}

// addTo puts the files beside the source, where it can import them, and those that are not sources in its working folder.
func (f *folder) addTo(_ *model.Problem, source *model.Source) error {
	if len(f.wanted) > 0 {
		return model.FieldErrorf("fetch_files", "this server returns no files; have the program print what you need")
	}
	beside := source.FS.(fstest.MapFS)
	for name, file := range f.given {
		isSource := path.Ext(name) == path.Ext(source.Path)
		switch {
		case name == source.Path:
			return model.FieldErrorf("files", "%s is what the code itself is called; give that file another name", name)
		case !isSource && !model.IsPlainName(name):
			return model.FieldErrorf("files", "%q is in a folder, as only a source can be; give it a plain name", name)
		case !isSource:
			source.Grader = append(source.Grader, model.File{FS: f.given, Path: name})
		}
		beside[name] = file
	}
	return nil
}
