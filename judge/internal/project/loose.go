package project

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/manifest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// Loose makes a project of files that no manifest knows. Each has the cases that
// lie near it, and files with the same cases share a problem.
func Loose(files []string, language string) (*Project, error) {
	s, err := OpenTerms("")
	if err != nil {
		return nil, err
	}
	s.Found = []Found{}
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
			title := titleOf(name)
			if slices.Contains(Names(s.Problems), title) {
				title = name
			}
			byCases[key] = s.AddProblem(text.Valid(title), found.Inputs, path.Dir(name))
		}
		solution := model.ExpectedToPass(model.Source{Name: text.Valid(name), FS: s.FS, Path: name, Language: given})
		if err := byCases[key].Complete(&solution.Source); err != nil {
			return nil, fmt.Errorf("%s %w", file, err)
		}
		byCases[key].Solutions = append(byCases[key].Solutions, solution)
	}
	return s, nil
}

func (proj *Project) findCases(file string) Found {
	dir := path.Dir(file)
	stems := []string{stemOf(file)}
	entries, _ := fs.ReadDir(proj.FS, dir)
	for _, entry := range entries {
		if proj.Languages.OfFile(entry.Name()) != nil {
			stems = append(stems, stemOf(entry.Name()))
		}
	}
	folders := stems
	if isLetter(stems[0]) {
		folders = slices.Concat(stems, strings.Split("abcdefghijklmnopqrstuvwxyz", ""))
	}
	return casesOfFile(file, stems, archive.Beside(proj.FS, dir, folders))
}
