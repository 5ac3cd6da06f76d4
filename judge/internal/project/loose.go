package project

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/manifest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// Loose makes a project of files that no manifest knows. Each has the cases that
// lie near it, and files with the same cases share a problem. They get the settings of the manifest at manifestPath, unless that is "".
func Loose(manifestPath string, files []string, language string) (*Project, error) {
	s, err := OpenSettings(manifestPath)
	if err != nil {
		return nil, err
	}
	s.Path = "" // so that a saved case goes beside the file, and not into the manifest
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
		found := s.withoutRivals(s.findCases(name))
		s.Found = append(s.Found, found)
		key := s.SidecarOf(found) + "\x00" + strings.Join(found.Inputs, "\x00")
		if byCases[key] == nil {
			title := titleOf(name)
			if slices.Contains(Names(s.Problems), title) {
				title = name
			}
			byCases[key] = s.AddProblem(text.Valid(title), found.Inputs, path.Dir(name))
			if err := s.applySidecar(byCases[key], found); err != nil {
				return nil, err
			}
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
	cases := archive.Beside(proj.FS, dir, folders)
	found := casesOfFile(file, stems, cases)

	// A template that redirects stdout to output.txt leaves its last output there, which would pass for the answer.
	source, _ := fs.ReadFile(proj.FS, file)
	for _, c := range cases {
		at := slices.Index(found.Inputs, c.Path)
		if at >= 0 && c.Answer != "" && quotesPath(source, strings.TrimPrefix(c.Answer, dir+"/")) {
			found.Inputs = slices.Delete(found.Inputs, at, at+1)
			found.Written = append(found.Written, c.Answer)
		}
	}
	return found
}

// quotesPath reports whether a source has a string that is this relative path, or a longer path that ends in it.
func quotesPath(source []byte, name string) bool {
	for rest := source; ; {
		before, after, found := bytes.Cut(rest, []byte(name))
		if !found {
			return false
		}
		if len(before) > 0 && len(after) > 0 && strings.IndexByte(quotes+`/\`, before[len(before)-1]) >= 0 &&
			strings.IndexByte(quotes, after[0]) >= 0 {
			return true
		}
		rest = after
	}
}

const quotes = "\"'`"

// Disowns reports whether a file that was found with cases is better judged on those than on one of the project's problems.
func (proj *Project) Disowns(found Found) bool {
	file := filepath.Join(proj.Dir, found.File)
	// Any file may be meant for a project's only problem, so there its cases must be named for it.
	inDoubt := len(found.Inputs) == 0 || len(proj.Problems) == 1 && found.owner == "" || proj.Guess(file) != nil
	if inDoubt && proj.SidecarOf(found) == "" {
		return false
	}
	if info, err := os.Stat(file); err != nil || len(proj.index().byFile()[identify(found.File, info)]) > 0 {
		return false
	}
	// A problem's cases must keep its checker and its limits.
	for _, p := range proj.Problems {
		files, err := p.CaseFiles()
		if err != nil || slices.ContainsFunc(found.Inputs, func(input string) bool {
			return slices.Contains(files, archive.Dir(proj.Dir).Path(input))
		}) {
			return false
		}
	}
	return true
}
