package manifest

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/model"
)

// Complete works out what a solution of the problem does not say of itself: its
// language, its entry and its grader. Its errors continue the solution's name.
func (p *Problem) Complete(s *model.Source) error {
	return p.languages.Complete(s, p.Kind, p.fsys, p.grader)
}

// Complete is Problem.Complete for a problem of this kind, whose grader is some files in graderFS.
func (l *Languages) Complete(s *model.Source, k model.Kind, graderFS fs.FS, grader []string) error {
	if err := l.identify(s, k); err != nil {
		return err
	}
	s.Grader = nil
	for _, name := range grader {
		if own := l.OfFile(name); own == nil || slices.Contains(s.Language.Extensions, path.Ext(name)) {
			s.Grader = append(s.Grader, model.File{FS: graderFS, Path: name})
		}
	}
	return nil
}

// OfFile goes by the extension, and returns nil if no language has it.
func (l *Languages) OfFile(name string) *model.Language {
	if language := l.byExtension[path.Ext(name)]; language != nil {
		return language
	}
	return l.byExtension[strings.ToLower(path.Ext(name))]
}

func (l *Languages) identify(s *model.Source, k model.Kind) error {
	info, err := fs.Stat(s.FS, s.Path)
	switch {
	case err != nil:
		return fmt.Errorf("cannot be read: %w", disk.Reason(err))
	case info.IsDir() && len(s.Helpers) > 0: // Its files have been chosen.
	case info.IsDir():
		if err := l.findEntry(s, k); err != nil {
			return err
		}
	case !info.Mode().IsRegular():
		return &model.CurableError{Cause: "is not a file", Cure: "name a source, or a folder of them"}
	case s.Entry != "":
		return &model.CurableError{Cause: "is not a folder, so it has no `entry`", Cure: "remove that"}
	}
	main := path.Join(s.Path, s.Entry)
	if s.Language == nil {
		s.Language = l.OfFile(main)
	}
	isProgram := func() bool { return build.IsProgram(disk.Head(s.FS, main, 4)) }
	if s.Language == nil && isProgram() {
		s.Language = l.find(model.Executable)
	}
	switch language := s.Language; {
	case language == nil:
		return &model.CurableError{
			Cause: "is in no known language", Cure: "name one with `language:` or --lang, or add one under `languages:`", NeedsCommand: true,
		}
	case language.Prebuilt() && !isProgram():
		return &model.CurableError{Cause: "is not a program for this system", Cure: "build it, or begin it with a #! line"}
	}
	return kind.SourcesOf(k).CheckLanguage(s.Language)
}

// findEntry chooses the file that a folder's program starts from.
func (l *Languages) findEntry(s *model.Source, k model.Kind) error {
	files, err := build.FolderFiles(s.FS, s.Path)
	if err != nil {
		return fmt.Errorf("cannot be read: %w", disk.Reason(err))
	}
	if s.Entry != "" {
		if !slices.Contains(files, path.Join(s.Path, s.Entry)) {
			return &model.CurableError{Cause: "has no file " + s.Entry, Cure: "correct its `entry`"}
		}
		return nil
	}
	counts := map[*model.Language]int{}
	language := s.Language
	for _, name := range files {
		if own := l.OfFile(name); own != nil && s.Language == nil {
			counts[own]++
			if counts[own] > counts[language] {
				language = own
			}
		}
	}
	sources := slices.DeleteFunc(files, func(name string) bool {
		if language == nil {
			return true
		}
		return !slices.Contains(language.Extensions, path.Ext(name)) && l.OfFile(name) != language
	})
	start := kind.SourcesOf(k).StartPattern()
	starts := func(name string) bool { return regexp.MustCompile(start).Match(disk.Head(s.FS, name, model.MB)) }
	isMain := func(name string) bool {
		return strings.Trim(strings.ToLower(strings.TrimSuffix(path.Base(name), path.Ext(name))), "_") == "main" &&
			path.Dir(name) == path.Clean(s.Path)
	}
	for _, fits := range []func(string) bool{func(string) bool { return true }, isMain, starts} {
		if fitting := slices.DeleteFunc(slices.Clone(sources), func(name string) bool { return !fits(name) }); len(fitting) == 1 {
			s.Entry = strings.TrimPrefix(fitting[0], strings.TrimSuffix(path.Clean(s.Path), "/")+"/")
			return nil
		}
	}
	if len(sources) == 0 {
		return &model.CurableError{Cause: "is a folder without sources", Cure: "name a file, or the language"}
	}
	return &model.CurableError{
		Cause: "is a folder, and no one file in it starts the program",
		Cure:  "name that with `entry:`, or judge each file, as in " + path.Join(s.Path, "*"+path.Ext(sources[0])),
	}
}
