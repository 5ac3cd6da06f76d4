package archive

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"

	"github.com/gavel/gavel/judge/internal/disk"
)

// Places lists real paths of folders and files that between them hold all the cases of some sources, and perhaps
// more. It reads folders but no files, so it is much quicker than Load.
func Places(dir disk.Dir, sources []Source, known Listings) []string {
	s := &survey{dir: dir, walked: map[string]bool{}, listed: map[string]listing{}, known: known}
	for _, source := range sources {
		for _, name := range append(Files(dir, nil, source.Given), source.GivenIn...) {
			s.add(dir.Path(name))
		}
		for _, name := range source.Paths {
			s.addNamed(name, source.Base)
		}
	}
	return s.places
}

type survey struct {
	dir    disk.Dir
	places []string
	walked map[string]bool    // real folders
	listed map[string]listing // the folders of loose files
	known  Listings
}

// Listings remembers folders by their real paths, since thousands of problems may share one.
type Listings map[string]listing

type listing struct {
	plain map[string]bool // the regular files, which need no look of their own
	links []string        // to files
}

// addNamed adds a path of a source, and the places in which its answers are looked for.
func (s *survey) addNamed(name, base string) {
	parent, file := path.Split(name)
	siblings, isListed := s.listed[parent]
	if siblings.plain[file] {
		return
	}
	info, err := s.dir.Stat(name)
	if err != nil {
		return
	}
	s.add(s.dir.Path(name))
	inputs := name
	if !info.IsDir() {
		if isBundle(name) || isListed {
			return
		}
		s.addNeighbours(parent)
		f := newFolder(parent, path.Dir(base))
		inputs = f.above + f.word
	}
	for _, answers := range AnswerFolders(s.dir, inputs) {
		s.add(s.dir.Path(answers))
	}
}

// addNeighbours adds the folder of a loose file. It does not descend, since that folder may be as large as a home folder.
func (s *survey) addNeighbours(parent string) {
	real, err := filepath.EvalSymlinks(s.dir.Path(parent))
	if err != nil {
		return
	}
	s.places = append(s.places, real)
	l, isKnown := s.known[real]
	if !isKnown {
		l.plain = map[string]bool{}
		for _, entry := range unsortedEntries(real) {
			if entry.Type().IsRegular() {
				l.plain[entry.Name()] = true
			} else if !isFolder(s.dir, parent+entry.Name(), entry) {
				l.links = append(l.links, filepath.Join(real, entry.Name()))
			}
		}
		s.known[real] = l
	}
	s.listed[parent] = l
	for _, link := range l.links {
		s.add(link)
	}
}

// add adds a file, or a folder with all that its links lead to.
func (s *survey) add(name string) {
	real, err := filepath.EvalSymlinks(name)
	if err == nil && !s.walked[real] {
		s.places = append(s.places, real)
		s.followLinks(real)
	}
}

func (s *survey) followLinks(folder string) {
	s.walked[folder] = true
	for _, entry := range unsortedEntries(folder) {
		switch {
		case entry.Type().IsRegular(), disk.IsJunkFile(entry.Name()):
		case entry.IsDir():
			s.followLinks(filepath.Join(folder, entry.Name()))
		default:
			s.add(filepath.Join(folder, entry.Name()))
		}
	}
}

// unsortedEntries lists a folder. It gives nothing for a path that is not one.
func unsortedEntries(folder string) []fs.DirEntry {
	f, err := os.Open(folder + "/")
	if err != nil {
		return nil
	}
	defer f.Close()
	entries, _ := f.ReadDir(-1)
	return entries
}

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
	// IsPlain says that it lies among files of which no two have the same part in a case.
	IsPlain bool
}

// Beside finds the cases in dir, and at any depth in its CaseFolders, in
// Kattis's, and in the other folders whose names, in lower case, are accepted.
func Beside(fsys fs.FS, dir string, accepts func(folder string) bool) []Loose {
	var found []Loose
	take := func(files []string, base string) {
		p := pairFiles(files, base, nil)
		for _, c := range p.pairs {
			// A program called 1234 looks like an input.
			if c.input != "" && !isELF(fsys, c.input) {
				found = append(found, Loose{c.input, p.name(c.key), cmp.Or(c.answer, c.output), len(p.doubles) == 0})
			}
		}
	}
	own, folders := listFolder(fsys, dir)
	take(own, dir)
	for _, name := range packageFolders {
		// A solution called data has had the whole folder looked into.
		if info, err := fs.Stat(fsys, path.Join(dir, name)); err == nil && info.IsDir() && !accepts(path.Dir(name)) {
			folders = append(folders, path.Join(dir, name))
		}
	}
	for _, folder := range folders {
		is := func(name string) bool { return strings.EqualFold(name, path.Base(folder)) }
		base := dir
		if slices.ContainsFunc(CaseFolders, is) || slices.Contains(packageFolders, inside(folder, dir)) {
			base = folder
		} else if !accepts(strings.ToLower(path.Base(folder))) {
			continue
		}
		files := new(loader).walk(nil, &origin{fsys: fsys}, folder, 0)
		take(files, base)
		for _, name := range bundlesAmong(files) {
			found = append(found, Loose{Path: name, Name: stem(inside(name, base)), Answer: name})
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
