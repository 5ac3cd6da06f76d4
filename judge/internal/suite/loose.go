package suite

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/manifest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// Loose makes a suite of files that no manifest knows. Each has the cases that
// lie near it, and files with the same cases share a problem.
func Loose(files []string, language string) (*Suite, error) {
	dir, err := realDir("")
	if err != nil {
		return nil, fmt.Errorf("the current folder cannot be used: %w", err)
	}
	s := &Suite{Manifest: manifest.Empty(archive.Dir(dir)), Dir: dir, Found: []Found{}}
	var given *model.Language
	if language != "" {
		if given, err = s.Languages.Named(language); err != nil {
			return nil, err
		}
	}
	byCases := map[string]*manifest.Problem{}
	for _, file := range files {
		name, err := s.pathOf(file)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", file, archive.Reason(err))
		}
		found := s.findCases(name)
		s.Found = append(s.Found, found)
		key := strings.Join(found.Inputs, "\x00")
		if byCases[key] == nil {
			title := stemOf(name)
			if slices.Contains(Names(s.Problems), title) {
				title = name
			}
			byCases[key] = s.AddProblem(text.Valid(title), found.Inputs, path.Dir(name))
		}
		solution := model.Solution{Name: text.Valid(name), FS: s.FS, Path: name, Language: given, Expect: []model.Verdict{model.AC}}
		if err := byCases[key].Complete(&solution); err != nil {
			return nil, fmt.Errorf("%s %w", file, err)
		}
		byCases[key].Solutions = append(byCases[key].Solutions, solution)
	}
	return s, nil
}

// Found is what lies near a file that no manifest knows. Its lists name inputs.
type Found struct {
	File   string
	Inputs []string
	// Shared says that some of those are not named for any one solution.
	Shared bool
	// Others seem to be another problem's, and Scratch is input.txt or the like, without an answer.
	Others, Scratch []string
	owner           string // the stem that its own cases are named for
}

func stemOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// isNamedFor holds for a1, a-1, a_brute and a/1 with the stem a; but not for add, or c12 with c1.
func isNamedFor(name, stem string) bool {
	rest, ok := strings.CutPrefix(strings.ToLower(name), strings.ToLower(stem))
	if !ok || stem == "" || rest == "" {
		return ok && stem != ""
	}
	next, _ := utf8.DecodeRuneInString(rest)
	last, _ := utf8.DecodeLastRuneInString(stem)
	return !unicode.IsLetter(next) && !(unicode.IsDigit(next) && unicode.IsDigit(last))
}

func (s *Suite) findCases(file string) Found {
	dir, own := path.Dir(file), strings.ToLower(stemOf(file))
	stems := []string{own}
	entries, _ := fs.ReadDir(s.FS, dir)
	for _, entry := range entries {
		if s.Languages.OfFile(entry.Name()) != nil {
			stems = append(stems, strings.ToLower(stemOf(entry.Name())))
		}
	}
	// In a contest's folder, b1.in is not for a.cpp even before there is a b.cpp.
	if len(own) == 1 || len(own) == 2 && unicode.IsDigit(rune(own[1])) {
		stems = append(stems, strings.Split("abcdefghijklmnopqrstuvwxyz", "")...)
	}
	ownerOf := func(name string) (owner string) {
		for _, stem := range stems {
			if len(stem) > len(owner) && isNamedFor(name, stem) && !slices.Contains(archive.CaseFolders, stem) {
				owner = stem
			}
		}
		return owner
	}

	found, byOwner := Found{File: file}, map[string][]string{}
	all := archive.Beside(s.FS, dir, stems)
	for _, c := range all {
		if !c.HasAnswer && c.Name == "input" {
			found.Scratch = append(found.Scratch, c.Path)
		} else {
			byOwner[ownerOf(c.Name)] = append(byOwner[ownerOf(c.Name)], c.Path)
		}
	}
	// a_brute.cpp shares those of a.cpp.
	owner := ""
	for stem := range byOwner {
		if len(stem) > len(owner) && isNamedFor(own, stem) {
			owner = stem
		}
	}
	found.owner = owner
	found.Shared = len(byOwner[""]) > 0 && (owner == "" || len(byOwner) == 2)
	for _, c := range all {
		switch of := ownerOf(c.Name); {
		case slices.Contains(found.Scratch, c.Path):
		case of == "" && found.Shared || of != "" && of == owner:
			found.Inputs = append(found.Inputs, c.Path)
		case of == "" || !slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
			return s.Languages.OfFile(e.Name()) != nil && strings.EqualFold(stemOf(e.Name()), of)
		}):
			found.Others = append(found.Others, c.Path)
		}
	}
	return found
}

// Declares reports whether a file has the class or the method of one of the suite's problems.
func (s *Suite) Declares(file string) bool {
	absolute, _ := filepath.Abs(file)
	return slices.ContainsFunc(s.Problems, declaredIn(absolute))
}

// Guesses reports whether a file's class, name or folder tells its problem.
func (s *Suite) Guesses(file string) bool {
	absolute, _ := filepath.Abs(file)
	_, err := guessProblem(file, absolute, s.Problems)
	return err == nil
}

// SavingPlace gives a folder, and the beginning of a name, under which a new
// case would be found beside these.
func (f Found) SavingPlace(fsys fs.FS, sharedPrefix string) (folder, prefix string) {
	dir := path.Dir(f.File)
	at := slices.IndexFunc(archive.CaseFolders, func(name string) bool {
		info, err := fs.Stat(fsys, path.Join(dir, name))
		return err == nil && info.IsDir()
	})
	if folder = path.Join(dir, archive.CaseFolders[max(0, at)]); f.Shared {
		return folder, sharedPrefix
	}
	return folder, cmp.Or(f.owner, stemOf(f.File))
}
