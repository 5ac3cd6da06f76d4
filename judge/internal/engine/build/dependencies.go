package build

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"
)

// Files lists a solution's own files and those that it or its grader includes, by their paths in the file system that
// WithLibraries gives it. There is a note for each include that was refused because it is another solution.
func (b *Builder) Files(src *model.Source) (names, notes []string, err error) {
	src = b.WithLibraries(src)
	main := path.Join(src.Path, src.Entry)
	own, err := ownFiles(src)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read %s: %w", src.Name, disk.Reason(err))
	}
	files := map[string][]byte{}
	for _, name := range own {
		files[name], _ = readSource(src.FS, name) // The caller reports the error when it reads the file.
	}
	var standIns []string
	for _, file := range src.Grader {
		name := path.Join(path.Dir(main), path.Base(file.Path))
		if !slices.Contains(own, name) {
			standIns = append(standIns, name)
		}
		content, _ := readSource(file.FS, file.Path)
		files[name] = slices.Concat(files[name], []byte("\n"), content)
	}
	notes = b.addIncludes(src, main, files)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return slices.Contains(standIns, name) }), notes, nil
}

// Dependencies lists the files on disk whose change would alter a solution's build.
func (b *Builder) Dependencies(src *model.Source) (paths []string) {
	add := func(fsys fs.FS, name string) {
		if dir, ok := fsys.(disk.Dir); ok {
			paths = append(paths, dir.Path(name))
		}
	}
	names, _, _ := b.Files(src)
	for _, name := range names {
		add(src.FS, name)
	}
	for _, file := range src.Grader {
		add(file.FS, file.Path)
	}
	if around, _ := PackageOf(src); around != nil {
		paths = append(paths, around.Origins...)
	}
	const mostGranted = 2000
	for _, root := range slices.Concat(b.Project.Grants.Read, b.namedPaths(src.Language)) {
		left := mostGranted
		filepath.WalkDir(disk.RealPath(root), func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !disk.IsJunkFile(entry.Name()) {
				paths = append(paths, name)
				left--
			}
			if left == 0 {
				return fs.SkipAll
			}
			return nil
		})
	}
	return paths
}

// PackageOf is the package around a source on disk, or nil.
func PackageOf(src *model.Source) (*language.Package, error) {
	find := language.Of(src.Language).Package
	if find == nil {
		return nil, nil
	}
	if real := realPath(src.FS, path.Join(src.Path, src.Entry)); filepath.IsAbs(real) {
		return find(real)
	}
	return nil, nil
}
