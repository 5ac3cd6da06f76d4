package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/archive"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A place is a file or a folder, on disk or in a zip.
type place struct {
	fsys   fs.FS
	path   string
	name   string // what reports call it
	given  string // its path from the current folder, or "" in a zip
	isLink bool
}

func (p place) shown() string { return cmp.Or(p.given, p.name) }

// IsZip goes by the name.
func IsZip(name string) bool { return strings.EqualFold(path.Ext(name), ".zip") }

// entries leaves out what no person wrote.
func (p place) entries() (places []place, _ error) {
	entries, err := fs.ReadDir(p.fsys, p.path)
	for _, entry := range entries {
		name := entry.Name()
		inner := place{fsys: p.fsys, path: path.Join(p.path, name), name: path.Join(p.name, name), isLink: entry.Type()&fs.ModeSymlink != 0}
		if p.given != "" {
			inner.given = filepath.Join(p.given, name)
		}
		if !disk.IsJunkFile(name) && name != "__MACOSX" && name != "__pycache__" {
			places = append(places, inner)
		}
	}
	return places, err
}

func (p place) isFolder() bool {
	info, err := fs.Stat(p.fsys, p.path)
	return err == nil && info.IsDir()
}

func (p place) unzip() (place, error) {
	inner, err := archive.OpenZip(p.fsys, p.path)
	return place{fsys: inner, path: ".", name: p.name}, err
}

// stem is a folder's name, or that of a file without its extension.
func (p place) stem() string {
	if p.isFolder() && !IsZip(p.name) {
		return path.Base(p.name)
	}
	return strings.TrimSuffix(stemOf(p.name), ".tar")
}

func (p place) holdsFiles() bool { return p.isFolder() || IsZip(p.name) }

// platformNames match what Moodle, Canvas and Blackboard call the files of a download. The first two groups are the
// sender's name and number, and the rest are the file's own name.
var platformNames = []string{
	`^(.+)(_\d+)_assignsubmission_[a-z]+_?(.*)$`,
	`^([^_]+)(?:_(?i:late))?(_\d{3,})_(?:\d{3,}_(.*?)(?:-\d+)?(\.\w+)?|(text\.html|link\.html))$`,
	`^[^_]+_(.+)()_attempt_\d{4}(?:-\d\d){5}_?(.*)$`,
}

// platformOf returns a function that splits a name into its sender and the file's own name. It finds no sender unless
// one learning platform has named most of a folder's entries.
func platformOf(entries []place) func(name string) (sender, original string) {
	for _, expression := range platformNames {
		pattern := text.Pattern(expression)
		others := slices.DeleteFunc(slices.Clone(entries), func(entry place) bool { return pattern.MatchString(path.Base(entry.name)) })
		if 2*len(others) >= len(entries) {
			continue
		}
		return func(name string) (sender, original string) {
			groups := pattern.FindStringSubmatch(name)
			if groups == nil {
				return "", ""
			}
			return groups[1] + groups[2], strings.Join(groups[3:], "")
		}
	}
	return func(string) (sender, original string) { return "", "" }
}

// A part is a file, a folder or a zip of an entrant's, and the name that it has among the entrant's files.
type part struct {
	place
	as string
}

// An entrant is one person's files.
type entrant struct {
	name   string // "" among lone files only, whose paths tell their solvers
	isLone bool   // it is one file, in a folder that is not its own
	// The files are under root in fsys. That is the disk if they lie there as they are, and otherwise holds only them.
	fsys  fs.FS
	root  string
	files map[string]place // by their paths from root
	notes []string
	shown string // what reports call root
}

// The limits on one entrant. A larger file is left out unless it is on disk.
const mostEntrantFiles, mostZipDepth, mostEntrantBytes, mostPackedFileBytes = 5000, 3, 64 * model.MB, 4 * model.MB

func (e *entrant) note(format string, args ...any) {
	if note := text.Valid(fmt.Sprintf(format, args...)); !slices.Contains(e.notes, note) {
		e.notes = append(e.notes, note)
	}
}

// lone is the entrant of one file, which stays where it is so that it can include what lies beside it.
func lone(file place) *entrant {
	e := &entrant{isLone: true, fsys: file.fsys, root: path.Dir(file.path), shown: path.Dir(file.name)}
	e.files = map[string]place{path.Base(file.name): file}
	if file.given == "" {
		e.load()
	}
	return e
}

func gather(parts []part, shown string) *entrant {
	e := &entrant{files: map[string]place{}, shown: shown, fsys: parts[0].fsys, root: parts[0].path}
	for _, p := range parts {
		e.add(p.place, path.Clean(p.as), 0)
	}
	isAsItLies := len(parts) == 1 && parts[0].given != "" && parts[0].isFolder()
	for _, file := range e.files {
		isAsItLies = isAsItLies && file.given != ""
	}
	if isAsItLies {
		e.shown = parts[0].name
	} else {
		e.load()
	}
	return e
}

func (e *entrant) add(p place, as string, depth int) {
	var err error
	_, isTaken := e.files[as]
	switch {
	case len(e.files) >= mostEntrantFiles:
		e.note("only its first %d files were read", mostEntrantFiles)
	case p.isLink && as != ".":
		// It could lead to an answer, or to a rival's solution.
		e.note("%s is a link, which is not followed", as)
	case p.isFolder():
		var entries []place
		entries, err = p.entries()
		for _, entry := range entries {
			if name := path.Base(entry.name); !slices.Contains(disk.BuildFolders, name) {
				e.add(entry, path.Join(as, name), depth)
			}
		}
	case IsZip(as) && depth < mostZipDepth:
		if p, err = p.unzip(); err == nil {
			e.add(p, as, depth+1)
		}
	case isTaken, as == ".":
		e.add(p, path.Join(path.Base(p.name), as), depth)
	default:
		e.files[as] = p
	}
	if err != nil {
		e.note("%s %s", path.Base(p.name), cannotRead(err))
	}
}

// load copies the files into memory.
func (e *entrant) load() {
	loaded := fstest.MapFS{}
	room := int64(mostEntrantBytes)
	for _, name := range slices.Sorted(maps.Keys(e.files)) {
		file := e.files[name]
		info, err := fs.Stat(file.fsys, file.path)
		var content []byte
		if err == nil && info.Size() > min(room, mostPackedFileBytes) {
			err = errors.New("it is too large")
		}
		if err == nil {
			content, err = fs.ReadFile(file.fsys, file.path)
		}
		if err != nil {
			e.note("%s %s", name, cannotRead(err))
			delete(e.files, name)
			continue
		}
		room -= info.Size()
		loaded[name] = &fstest.MapFile{Data: content}
	}
	e.fsys = loaded
	e.root = "."
}
