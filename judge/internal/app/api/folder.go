package api

import (
	"encoding/base64"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"strings"
	"syscall"
	"testing/fstest"

	"github.com/gavel/gavel/judge/internal/app/web"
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

// addTo has the files put in the working folder, and beside the source, where it can import them.
func (f *folder) addTo(problem *model.Problem, source *model.Source) error {
	if f.given[source.Path] != nil {
		return model.FieldErrorf("files", "%s is what the code itself is called; give that file another name", source.Path)
	}
	// The limit on output bounds the working folder too, where even an empty file or folder counts as a block.
	const block = 4 * model.KB
	for name, file := range f.given {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if f.given[dir] != nil {
				return model.FieldErrorf("files", "%q is both a file and a folder; rename one", dir)
			}
		}
		problem.Limits.Output += int64(len(file.Data)) + block
	}
	maps.Copy(source.FS.(fstest.MapFS), f.given)
	if len(f.given)+len(f.wanted) > 0 {
		problem.Folder = f
	}
	return nil
}

// Fill implements model.Folder.
func (f *folder) Fill(dir string) error { return os.CopyFS(dir, f.given) }

// Collect implements model.Folder. It leaves out whatever is not a regular file inside dir.
func (f *folder) Collect(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	clear(f.fetched)
	room := int64(web.MaxBody)
	for _, name := range f.wanted {
		content, err := readRegular(root, name, room+1)
		if err != nil {
			continue
		}
		room -= int64(len(content))
		if room < 0 {
			return fmt.Errorf("the files to fetch are over %s in all; ask for fewer", model.FormatSize(web.MaxBody))
		}
		f.fetched[name] = content
	}
	return nil
}

func readRegular(root *os.Root, name string, most int64) ([]byte, error) {
	// Without O_NONBLOCK, a named pipe would hang the server here.
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, fs.ErrInvalid
	}
	return io.ReadAll(io.LimitReader(file, most))
}
