package build

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gavel/gavel/judge/internal/language"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A compiler sees only the files that are copied for it, and those same files
// make the cache key; so the key cannot miss one. They are found by reading the
// source for what looks like an include. Taking too many does no harm.

const maxIncludes, maxIncludeSize = 2000, 16 * model.MB

// addIncludes adds to files, which are by their paths in the solution's file
// system, the local files that they name. It returns a note on each other
// solution that was asked for in vain.
func (b *Builder) addIncludes(src *model.Source, main string, files map[string][]byte) (withheld []string) {
	rule := language.Of(src.Language).Includes
	if rule == nil {
		return nil
	}
	pattern := regexp.MustCompile(rule.Pattern)
	extensions := strings.Fields(rule.Extensions)
	tried := map[string]bool{}
	var scan func(from string, content []byte)
	scan = func(from string, content []byte) {
		for _, groups := range pattern.FindAllStringSubmatch(string(content), -1) {
			for _, name := range expandFolders(src.FS, rule.Candidates(groups, from, path.Dir(main)), rule.PackageFile) {
				if _, have := files[name]; have || tried[name] || len(files) >= maxIncludes {
					continue
				}
				tried[name] = true
				info, err := fs.Stat(src.FS, name)
				real := realPath(src.FS, name)
				if err != nil || !info.Mode().IsRegular() || info.Size() > maxIncludeSize ||
					!slices.Contains(extensions, strings.ToLower(path.Ext(real))) {
					continue
				}
				if b.Project.IsSolution != nil && b.Project.IsSolution(real) {
					withheld = append(withheld, path.Base(name)+" is another solution, so it cannot be included")
					continue
				}
				if included, err := readSource(src.FS, name); err == nil {
					files[name] = included
					scan(name, included)
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		scan(name, files[name])
	}
	return withheld
}

// expandFolders replaces each FOLDER/* by the modules and packages that the folder may hold.
func expandFolders(fsys fs.FS, names []string, packageFile string) []string {
	var expanded []string
	for _, name := range names {
		if path.Base(name) != "*" {
			expanded = append(expanded, name)
			continue
		}
		entries, _ := fs.ReadDir(fsys, path.Dir(name))
		for _, entry := range entries {
			inner := path.Join(path.Dir(name), entry.Name())
			expanded = append(expanded, inner, path.Join(inner, packageFile))
		}
	}
	return expanded
}

// realPath follows links, so that one cannot pass an answer off as a header.
func realPath(fsys fs.FS, name string) string {
	if disk, ok := fsys.(interface{ Path(string) string }); ok {
		return resolve(disk.Path(name))
	}
	return name
}

// AmongSources makes the function that model.Project.IsSolution holds. It calls list when it is first used.
func AmongSources(list func() []model.Source) func(path string) bool {
	paths := sync.OnceValue(func() map[string]bool {
		paths := map[string]bool{}
		for _, source := range list() {
			paths[realPath(source.FS, source.Path)] = true
		}
		return paths
	})
	return func(real string) bool {
		for ; !paths()[real]; real = path.Dir(real) { // a source may be a folder
			if real == path.Dir(real) {
				return false
			}
		}
		return true
	}
}

// readSource gives the text that pasting the file into a judge's form would.
func readSource(fsys fs.FS, name string) ([]byte, error) {
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	return text.Decode(data)
}

// layOut puts a solution's files under one folder, keeping their relative
// places. home is where the solution itself lies within that.
func layOut(main string, files []string) (home string, within func(name string) string) {
	// Paths that climb out of the project need made-up folders to climb through.
	const climb = "/_/_/_/_/_/_/_/_/_/_/_/_/_/_/_/_"
	absolute := func(name string) string { return path.Join(climb, name) }
	root := path.Dir(absolute(main))
	for _, name := range files {
		for !contains(root, absolute(name)) {
			root = path.Dir(root)
		}
	}
	within = func(name string) string { return path.Join(".", strings.TrimPrefix(absolute(name), root)) }
	return within(path.Dir(main)), within
}
