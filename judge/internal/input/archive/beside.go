package archive

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

// CaseFolders are where cases are looked for when there is no manifest.
var CaseFolders = []string{"tests", "test", "samples", "sample"}

// packageFolders are where Kattis keeps them. Nothing is saved there.
var packageFolders = []string{"data/sample", "data/secret"}

// A Loose file holds the input of a case that no manifest lists.
type Loose struct {
	Path string
	// Name is the case's, inside the folder in which it was looked for.
	Name string
	// Answer is the file that holds the answer, or "" if there is none.
	Answer string
}

// Beside finds the cases in dir, and at any depth in its CaseFolders, in
// Kattis's, and in the others named.
func Beside(fsys fs.FS, dir string, others []string) []Loose {
	var found []Loose
	take := func(files []string, base string) {
		p := pairFiles(files, base, nil)
		for _, c := range p.pairs {
			// A program called 1234 looks like an input.
			if c.input != "" && !isELF(fsys, c.input) {
				found = append(found, Loose{c.input, p.name(c.key), cmp.Or(c.answer, c.output)})
			}
		}
	}
	own, folders := listFolder(fsys, dir)
	take(own, dir)
	for _, name := range packageFolders {
		// A solution called data has had the whole folder looked into.
		if info, err := fs.Stat(fsys, path.Join(dir, name)); err == nil && info.IsDir() && !slices.Contains(others, path.Dir(name)) {
			folders = append(folders, path.Join(dir, name))
		}
	}
	for _, folder := range folders {
		is := func(name string) bool { return strings.EqualFold(name, path.Base(folder)) }
		base := dir
		if slices.ContainsFunc(CaseFolders, is) || slices.Contains(packageFolders, inside(folder, dir)) {
			base = folder
		} else if !slices.ContainsFunc(others, is) {
			continue
		}
		files := new(loader).walk(nil, &origin{fsys: fsys}, folder, 0)
		take(files, base)
		for _, name := range bundlesAmong(files) {
			found = append(found, Loose{name, stem(inside(name, base)), name})
		}
	}
	return found
}

// Files lists what some sources' cases are read from, for a watcher.
func Files(fsys fs.FS, sources []Source, cases []model.Case) []string {
	var files []string
	for _, source := range sources {
		files = append(files, source.GivenIn...)
		for _, name := range source.Paths {
			if info, err := fs.Stat(fsys, name); err == nil && info.IsDir() {
				files = append(files, bundlesAmong(new(loader).walk(nil, &origin{fsys: fsys}, name, 0))...)
			} else {
				files = append(files, name)
			}
		}
	}
	for _, c := range cases {
		for _, blob := range []model.Blob{c.Input, c.Answer} {
			if file, ok := blob.(*fileBlob); ok && file.from.prefix == "" {
				files = append(files, file.path)
			}
		}
	}
	return files
}
