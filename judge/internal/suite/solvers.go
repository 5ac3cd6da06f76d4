package suite

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/manifest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A search finds the solvers of some problems in folders. Such a folder holds
// whatever people sent, so nothing in it may end the run, or be dropped in silence.
type search struct {
	*Suite
	problems []*manifest.Problem
	named    bool
	language *model.Language
	found    []string
	leftOut  map[string][]string // the files, by the reason
}

// solvers puts the solutions that each folder holds in the place of its name.
// The notes name what it left out.
func (s *Suite) solvers(names []string, problems []*manifest.Problem, named bool, language *model.Language) (files, notes []string, err error) {
	se := &search{Suite: s, problems: problems, named: named, language: language, leftOut: map[string][]string{}}
	for _, name := range names {
		if info, err := os.Stat(name); err != nil || !info.IsDir() || s.Lists(s.nameOf(name)) {
			se.found = append(se.found, name)
			continue
		}
		before := len(se.found)
		if se.walk(name, ""); len(se.found) == before {
			lines := append([]string{name + " holds no solver; name the solvers' files, or their folder"}, se.notes()...)
			return nil, nil, errors.New(strings.Join(lines, "\n  "))
		}
	}
	return se.found, se.notes(), nil
}

func (se *search) leave(name, reason string) { se.leftOut[reason] = append(se.leftOut[reason], name) }

func (se *search) notes() (notes []string) {
	const most = 50
	for _, reason := range slices.Sorted(maps.Keys(se.leftOut)) {
		files := se.leftOut[reason]
		list := strings.Join(files[:min(most, len(files))], ", ")
		if len(files) > most {
			list += fmt.Sprintf(" and %d more", len(files)-most)
		}
		notes = append(notes, text.Valid(fmt.Sprintf("left out %s: %s", list, reason)))
	}
	return notes
}

// walk searches a folder inside the one that was named.
func (se *search) walk(root, folder string) {
	entries, err := os.ReadDir(filepath.Join(root, folder))
	if err != nil {
		se.leave(filepath.Join(root, folder), fmt.Sprintf("cannot be read (%v)", archive.Reason(err)))
	}
	for _, entry := range entries {
		inside := filepath.Join(folder, entry.Name())
		name := filepath.Join(root, inside)
		switch info, err := os.Stat(name); {
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX" || se.isProblemsOwn(se.nameOf(name)):
		case err != nil:
			se.leave(name, fmt.Sprintf("cannot be read (%v)", archive.Reason(err)))
		case info.IsDir() && se.isOneProgram(name), se.Lists(se.nameOf(name)), info.Mode().IsRegular() && se.Languages.OfFile(name) != nil:
			se.consider(name, inside)
		case entry.IsDir():
			se.walk(root, inside)
		case info.IsDir():
			se.leave(name, "a link to a folder is searched only if it is named")
		default:
			se.leave(name, "not a source in a known language")
		}
	}
}

func (se *search) consider(name, inside string) {
	if other := se.otherProblem(name, inside); other != nil {
		se.leave(name, "meant for "+other.Name)
	} else if err := se.assignFile(name, se.problems, se.named, se.language, map[*manifest.Problem][]model.Solution{}); err != nil {
		// The cure is for a file that was named.
		cause, _, _ := strings.Cut(err.Error(), ";")
		se.leave(name, strings.Replace(cause, name, "it", 1))
	} else {
		se.found = append(se.found, name)
	}
}

// otherProblem is the problem outside the selection that a file is for, if any.
// Of its path, only the part inside the named folder is a clue.
func (se *search) otherProblem(name, inside string) *manifest.Problem {
	path, parts := se.nameOf(name), strings.Split(strings.TrimSuffix(inside, filepath.Ext(inside)), "/")
	claims := func(p *manifest.Problem) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.EqualFold(part, p.Name) })
	}
	if se.Lists(path) {
		claims = func(p *manifest.Problem) bool {
			return slices.ContainsFunc(p.Solutions, func(s model.Solution) bool { return s.Name == path })
		}
	}
	if slices.ContainsFunc(se.problems, claims) {
		return nil
	}
	if i := slices.IndexFunc(se.Problems, claims); i >= 0 {
		return se.Problems[i]
	}
	guess, err := guessProblem(name, filepath.Join(se.Dir, path), se.Problems)
	if err == nil && guess[0].Signature != nil && !slices.Contains(se.problems, guess[0]) {
		return guess[0] // by its class
	}
	return nil
}

func (s *Suite) isOneProgram(folder string) bool {
	entries, _ := os.ReadDir(folder)
	return s.Lists(s.nameOf(folder)) || slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		stem := strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name()))
		return strings.EqualFold(strings.Trim(stem, "_"), "main") && s.Languages.OfFile(entry.Name()) != nil
	})
}

// isProblemsOwn recognises checkers and the like, which may lie among the solutions.
func (s *Suite) isProblemsOwn(name string) bool {
	for _, p := range s.Problems {
		if slices.ContainsFunc(append(p.JurySources(), p.Tools()...), func(source model.Solution) bool { return source.Name == name }) {
			return true
		}
	}
	return false
}

// nameOf is what reports call a file, or "" if that cannot be told.
func (s *Suite) nameOf(file string) string {
	path, _ := s.pathOf(file)
	return path
}
