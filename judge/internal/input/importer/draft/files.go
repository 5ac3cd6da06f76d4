package draft

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/gavel/gavel/judge/internal/input/statement"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// These limits stop a walk that has entered a loop of symbolic links.
const (
	maxDepth   = 16
	maxEntries = 1_000_000
)

// SafeName makes a name fit to be a problem's, and a folder's: it holds no
// separator, wildcard or control character, and is not hidden.
func SafeName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || strings.ContainsRune("._-+ ", r) {
			return r
		}
		return '_'
	}, name)
	return cmp.Or(strings.Trim(name, ".- "), "problem")
}

// IsDir reports whether name is a folder, or a link to one.
func IsDir(fsys fs.FS, name string) bool {
	info, err := fs.Stat(fsys, name)
	return err == nil && info.IsDir()
}

// List returns the names in a folder, without those that disk.IsJunkFile ignores. A missing folder is empty.
func List(fsys fs.FS, dir string) ([]string, error) {
	info, err := fs.Stat(fsys, dir)
	isFile := err == nil && !info.IsDir()
	if errors.Is(err, fs.ErrNotExist) || isFile {
		return nil, nil
	}
	entries, err := fs.ReadDir(fsys, dir)
	var names []string
	for _, entry := range entries {
		if !disk.IsJunkFile(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// Walk lists the files under dir, by their paths from it. It follows links; one
// that leads nowhere counts as a file, and fails whoever opens it.
func Walk(fsys fs.FS, dir string) ([]string, error) {
	var files []string
	var walk func(inner string, depth int) error
	seen := 0
	walk = func(inner string, depth int) error {
		names, err := List(fsys, path.Join(dir, inner))
		seen += len(names)
		if depth > maxDepth || seen > maxEntries {
			return fmt.Errorf("%s nests more than %d deep, or holds more than %d files; look for a link that leads back up",
				dir, maxDepth, maxEntries)
		}
		for _, name := range names {
			name = path.Join(inner, name)
			if !IsDir(fsys, path.Join(dir, name)) {
				files = append(files, name)
			} else if err := walk(name, depth+1); err != nil {
				return err
			}
		}
		return err
	}
	err := walk("", 0)
	return files, err
}

// ReadText decodes a file of at most limit bytes. cure says what to do about a larger one.
func ReadText(fsys fs.FS, name string, limit int64, cure string) ([]byte, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, limit+1))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) > limit {
		return nil, model.Faultf(name, 0, "it is larger than %s; %s", model.FormatSize(limit), cure)
	}
	data, err = text.Decode(data)
	if err != nil {
		return nil, model.Faultf(name, 0, "%v", err)
	}
	return data, nil
}

// CopyAttachments copies the pictures and other files that a statement's source uses, to lie beside the problem's Statement.
func (p *Problem) CopyAttachments(fsys fs.FS, source string) {
	document, err := statement.Read(fsys, source)
	if err != nil {
		return // Showing the statement reports that.
	}
	for _, name := range append(slices.Sorted(maps.Keys(document.Attachments)), document.Included...) {
		file := File{Path: path.Join(path.Dir(p.Statement), name), FS: fsys, From: path.Join(path.Dir(source), name)}
		if file.From != source && !slices.ContainsFunc(p.Files, func(f File) bool { return f.Path == file.Path }) {
			p.Files = append(p.Files, file)
		}
	}
}
