package remote

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"testing/fstest"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// describe gathers what a worker needs to build a solution as it would be built here.
func describe(request build.Request) (s source, notes []string, err error) {
	builder := build.Builder{Project: request.Problem.Project}
	src := builder.WithLibraries(request.Source)
	s = source{
		Name: src.Name, Path: src.Path, Entry: src.Entry, Build: src.Build, Variant: src.Variant,
		Definition: definitionOf(src.Language), Limits: request.Limits, Expected: request.Expected, Kind: request.Problem.Kind,
		Repeated: request.Repeated, Libraries: src.Libraries, Helpers: src.Helpers,
	}
	add := func(fsys fs.FS, name string, ofGrader bool) error {
		content, err := fs.ReadFile(fsys, name)
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", name, disk.Reason(err))
		}
		p, err := pack(model.Bytes(content))
		s.Files = append(s.Files, sourceFile{name, ofGrader, p.blob, p.file})
		return err
	}
	names, notes, err := builder.Files(src)
	for _, name := range names {
		err = cmp.Or(err, add(src.FS, name, false))
	}
	for _, f := range src.Grader {
		err = cmp.Or(err, add(f.FS, f.Path, true))
	}
	return s, notes, err
}

// toModel is the inverse of describe. Its files are in memory, so no path in it reaches the worker's disk.
func (s *source) toModel(language *model.Language, read func(file) ([]byte, error)) (*model.Source, error) {
	own := memoryFS{}
	grader := memoryFS{}
	src := &model.Source{Name: s.Name, FS: own, Path: s.Path, Entry: s.Entry, Build: s.Build, Language: language, Libraries: s.Libraries}
	src.Variant = s.Variant
	src.Helpers = s.Helpers
	for _, f := range s.Files {
		content, err := read(f.Content)
		if err != nil {
			return nil, err
		}
		if !f.OfGrader {
			own[inMemory(f.Path)] = &fstest.MapFile{Data: content}
			continue
		}
		grader[inMemory(f.Path)], src.Grader = &fstest.MapFile{Data: content}, append(src.Grader, model.File{FS: grader, Path: f.Path})
	}
	return src, nil
}

// A memoryFS takes every path that a manifest may hold: absolute, or through "..".
type memoryFS map[string]*fstest.MapFile

func inMemory(name string) string {
	if path.IsAbs(name) {
		return path.Join("root", text.Valid(name))
	}
	return path.Join(strings.Repeat("_/", 32), text.Valid(name))
}

func (m memoryFS) Open(name string) (fs.File, error) { return fstest.MapFS(m).Open(inMemory(name)) }
