package suite

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/model"
)

// solvers puts the solutions that each folder holds in the place of its name.
func (s *Suite) solvers(names []string) ([]string, error) {
	var all []string
	for _, name := range names {
		if info, err := os.Stat(name); err != nil || !info.IsDir() || s.Lists(s.nameOf(name)) {
			all = append(all, name)
			continue
		}
		inside, err := s.solversIn(name)
		if err != nil {
			return nil, err
		}
		if len(inside) == 0 {
			return nil, fmt.Errorf("%s holds no source in a known language; name the solvers' files, or their folder", name)
		}
		all = append(all, inside...)
	}
	return all, nil
}

func (s *Suite) solversIn(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", folder, archive.Reason(err))
	}
	var found []string
	for _, entry := range entries {
		switch name := filepath.Join(folder, entry.Name()); {
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX" || s.isProblemsOwn(s.nameOf(name)):
		case entry.IsDir() && !s.isOneProgram(name):
			inside, err := s.solversIn(name)
			if err != nil {
				return nil, err
			}
			found = append(found, inside...)
		case entry.IsDir() || s.Languages.OfFile(name) != nil || s.Lists(s.nameOf(name)):
			found = append(found, name)
		}
	}
	return found, nil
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
