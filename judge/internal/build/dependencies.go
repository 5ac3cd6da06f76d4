package build

import (
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/model"
)

// Dependencies lists the files on disk whose change would alter a solution's build.
func (b *Builder) Dependencies(solution *model.Solution) []string {
	disk, ok := solution.FS.(archive.Dir)
	if !ok {
		return nil
	}
	own := []string{solution.Path}
	if solution.Entry != "" {
		own, _ = FolderFiles(disk, solution.Path)
	}
	for _, file := range solution.Grader {
		own = append(own, file.Path)
	}
	files := map[string][]byte{}
	for _, name := range own {
		if files[name] = nil; !solution.Language.Prebuilt() {
			files[name], _ = readSource(disk, name)
		}
	}
	b.addIncludes(solution, path.Join(solution.Path, solution.Entry), files)
	var paths []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		paths = append(paths, disk.Path(name))
	}
	const mostGranted = 2000
	for _, root := range slices.Concat(b.Grants.Read, b.namedPaths(solution.Language)) {
		left := mostGranted
		filepath.WalkDir(resolve(root), func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !archive.IsLitter(entry.Name()) {
				paths, left = append(paths, name), left-1
			}
			if left == 0 {
				return fs.SkipAll
			}
			return nil
		})
	}
	return paths
}
