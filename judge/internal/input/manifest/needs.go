package manifest

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/model"
)

// An Access is a way in which a file reaches beyond reading its own folder.
type Access string

// The accesses. They are stored with the user's consent.
const (
	Read     Access = "read"
	Write    Access = "write"
	Variable Access = "variable"
	Run      Access = "run" // outside the sandbox
)

// A Need is one thing that a file asks for beyond reading its own folder.
type Need struct {
	Access Access
	// Target is a variable's name, or an absolute path or glob whose folders are no links.
	Target string
	Line   int
}

// Covers reports whether consent to n is consent to other as well.
func (n Need) Covers(other Need) bool {
	switch n.Access {
	case Read:
		return other.Access == Read && disk.Contains(n.Target, other.Target)
	case Write:
		isOfFiles := other.Access == Read || other.Access == Write
		return isOfFiles && disk.Contains(n.Target, other.Target)
	}
	return n.Access == other.Access && n.Target == other.Target
}

// A File is a manifest, a file of settings or a loose solution's terms, on disk.
type File struct {
	Path  string // absolute, in a folder that is no link
	Shown string
	// Solution is the loose solution for which the file was found, as the user named it. It is "" for a manifest.
	Solution string
	// mentions find the file's needs. They are put off, since a file that the user named needs no look at the disk.
	mentions []func(*survey)
}

// FileAt describes the file at an absolute path, without reading it.
func FileAt(path, shown string) *File {
	folder, name := filepath.Split(path)
	return &File{Path: filepath.Join(disk.RealPath(folder), name), Shown: shown}
}

func (m *Manifest) addFile(path, shown string) *File {
	f := FileAt(path, shown)
	m.Files = append(m.Files, f)
	return f
}

// Needs lists what the file asks for beyond reading its own folder, as the disk is now. Commands' paths start from projectDir.
func (f *File) Needs(projectDir string) []Need {
	s := &survey{
		folder: disk.Dir(filepath.Dir(f.Path)), projectDir: projectDir,
		realFolders: map[string]string{}, searched: map[search]bool{}, paired: map[string]bool{}, seen: map[Need]bool{},
	}
	s.own = []string{string(s.folder)}
	if f.Solution != "" {
		// The solutions of a contest may share a checker.
		s.own = append(s.own, projectDir)
	}
	for _, mention := range f.mentions {
		mention(s)
	}
	return slices.DeleteFunc(s.needs, func(n Need) bool { return n.Access == Read && s.seen[Need{Access: Write, Target: n.Target}] })
}

func (f *File) note(mention func(*survey)) {
	if f != nil {
		f.mentions = append(f.mentions, mention)
	}
}

// noteRead notes the files that a path or a glob names.
func (f *File) noteRead(line int, pattern string, matches []string) {
	f.note(func(s *survey) {
		// A glob is one need, so that a new match asks for no new consent.
		globbed := ""
		if pattern = path.Clean(pattern); disk.IsGlob(pattern) && !slices.Contains(matches, pattern) {
			base, rest := doublestar.SplitPattern(pattern)
			if glob := filepath.Join(s.real(base), rest); !s.isFree(glob) {
				globbed = s.real(base)
				s.read(line, glob)
			}
		}
		for _, match := range matches {
			if real := s.real(match); globbed == "" || !disk.Contains(globbed, real) {
				s.read(line, real)
			}
		}
	})
}

// noteCases notes the links through which cases and their answers could be read.
func (f *File) noteCases(line int, paths []string) {
	f.note(func(s *survey) {
		for _, name := range paths {
			info, err := s.folder.Stat(name)
			if err == nil && info.IsDir() {
				s.searchLinks(line, search{s.real(name), true})
			} else if !holdsItsAnswers(name) {
				s.searchLinks(line, search{s.real(path.Dir(name)), false})
			}
			for dir := name; dir != path.Dir(dir); dir = path.Dir(dir) {
				s.searchAnswerFolders(line, dir)
			}
		}
	})
}

func holdsItsAnswers(name string) bool {
	return slices.Contains([]string{".jsonl", ".zip"}, strings.ToLower(path.Ext(name)))
}

func (f *File) noteWritten(line int, paths []string) {
	f.note(func(s *survey) {
		for _, name := range paths {
			s.add(Need{Write, s.real(name), line})
		}
	})
}

func (f *File) noteVariable(line int, name string) {
	f.note(func(s *survey) { s.add(Need{Variable, name, line}) })
}

// noteLanguage notes what a change adds to a language's commands. What it inherits is another file's need.
func (f *File) noteLanguage(line int, before, after model.Language) {
	f.note(func(s *survey) {
		wasReadable, wasUnconfined := build.Reach(s.projectDir, &before)
		readable, unconfined := build.Reach(s.projectDir, &after)
		for _, program := range unconfined {
			if !slices.Contains(wasUnconfined, program) {
				s.add(Need{Run, program, line})
			}
		}
		for _, name := range readable {
			if !slices.Contains(wasReadable, name) {
				s.read(line, disk.RealPath(name))
			}
		}
	})
}
