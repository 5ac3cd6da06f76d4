package manifest

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/input/archive"
)

// A survey collects one file's needs.
type survey struct {
	folder      disk.Dir
	projectDir  string
	own         []string // the folders that the file may read unasked
	needs       []Need
	seen        map[Need]bool // without their lines
	realFolders map[string]string
	searched    map[search]bool
	paired      map[string]bool // the folders whose answers have been looked for
}

type search struct {
	dir    string
	isDeep bool
}

func (s *survey) add(n Need) {
	if key := (Need{Access: n.Access, Target: n.Target}); !s.seen[key] {
		s.seen[key] = true
		s.needs = append(s.needs, n)
	}
}

// isFree reports whether a path may be read without consent.
func (s *survey) isFree(real string) bool {
	isOwn := slices.ContainsFunc(s.own, func(dir string) bool { return disk.Contains(dir, real) })
	return isOwn || build.IsSystemPath(real)
}

func (s *survey) read(line int, real string) {
	if !s.isFree(real) {
		s.add(Need{Read, real, line})
	}
}

// real resolves the links in one of the file's paths. It remembers folders, since a glob may match thousands of files in one.
func (s *survey) real(name string) string {
	folder, base := filepath.Split(s.folder.Path(name))
	if _, known := s.realFolders[folder]; !known {
		s.realFolders[folder] = disk.RealPath(folder)
	}
	name = filepath.Join(s.realFolders[folder], base)
	if _, err := os.Readlink(name); err == nil {
		return disk.RealPath(name)
	}
	return name
}

// searchAnswerFolders searches the out/ and the like beside dir, if that is an in/.
func (s *survey) searchAnswerFolders(line int, dir string) {
	if s.paired[dir] {
		return
	}
	s.paired[dir] = true
	for _, answers := range archive.AnswerFolders(s.folder, dir) {
		s.read(line, s.real(answers))
		s.searchLinks(line, search{s.real(answers), true})
	}
}

// searchLinks finds where the links in a folder lead. Unless the search is deep, it passes over folders.
func (s *survey) searchLinks(line int, where search) {
	if s.searched[where] {
		return
	}
	s.searched[where] = true
	entries, _ := fs.ReadDir(s.folder, where.dir)
	for _, entry := range entries {
		if entry.Type().IsRegular() || disk.IsJunkFile(entry.Name()) {
			continue
		}
		real := s.real(filepath.Join(where.dir, entry.Name()))
		info, err := os.Stat(real)
		if err != nil {
			continue
		}
		if info.IsDir() && !where.isDeep {
			continue
		}
		if !disk.Contains(where.dir, real) {
			s.read(line, real)
		}
		// A link to a folder far above, such as the root, must not start a search of the whole disk.
		leadsOutAndUp := disk.Contains(real, where.dir) && !s.isFree(real)
		if info.IsDir() && !leadsOutAndUp {
			s.searchLinks(line, search{real, true})
		}
	}
}
