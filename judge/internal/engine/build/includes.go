package build

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A compiler sees only the files that are copied for it. The cache key is made from those same files, so it cannot
// miss a dependency. They are found by searching the source for anything that looks like an include; copying too many
// does no harm.

const maxIncludes, maxIncludeSize = 2000, 16 * model.MB

// addIncludes adds to files the local files that they include, directly or not. The keys are paths in the solution's
// file system. It returns a note for each include that it refused because the file is another solution.
func (b *Builder) addIncludes(src *model.Source, main string, files map[string][]byte) (withheld []string) {
	rule := language.Of(src.Language).Includes
	if rule == nil {
		return nil
	}
	pattern := regexp.MustCompile(rule.Pattern)
	tried := map[string]bool{}
	var scan func(from string, content []byte)
	scan = func(from string, content []byte) {
		for _, groups := range pattern.FindAllStringSubmatch(string(content), -1) {
			candidates := rule.Candidates(groups, from, path.Dir(main))
			for _, library := range src.Libraries {
				// A library is searched as if the including file were in its top folder.
				candidates = append(candidates, rule.Candidates(groups, path.Join(library, "file"), library)...)
			}
			for _, name := range expandFolders(src.FS, candidates, rule.PackageFile) {
				if _, have := files[name]; have || tried[name] || len(files) >= maxIncludes {
					continue
				}
				tried[name] = true
				info, err := fs.Stat(src.FS, name)
				if err != nil || !info.Mode().IsRegular() || info.Size() > maxIncludeSize {
					continue
				}
				real := realPath(src.FS, name)
				included, isCode := readCode(rule, src.FS, name, path.Ext(real))
				if !isCode {
					continue
				}
				isOwn := src.Home != "" && disk.Contains(realPath(src.FS, src.Home), real)
				if !isOwn && b.Project.IsSolution != nil && b.Project.IsSolution(real) {
					withheld = append(withheld, path.Base(name)+" is another solution, so it cannot be included")
					continue
				}
				files[name] = included
				scan(name, included)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		scan(name, files[name])
	}
	return withheld
}

// readCode reads a file, unless it could be a case or an answer.
func readCode(rule *language.IncludeRule, fsys fs.FS, name, extension string) (content []byte, isCode bool) {
	named := slices.Contains(strings.Fields(rule.Extensions), strings.ToLower(extension))
	mayBeUnnamedCode := extension == "" && rule.Unnamed != ""
	if !named && !mayBeUnnamedCode {
		return nil, false
	}
	content, err := readSource(fsys, name)
	if err != nil {
		return nil, false
	}
	return content, named || regexp.MustCompile(rule.Unnamed).Match(content)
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

// realPath resolves symbolic links, so that a link with a header's name cannot expose an answer file.
func realPath(fsys fs.FS, name string) string {
	if libraries, ok := fsys.(libraryFS); ok {
		fsys = libraries.holder(name)
	}
	if dir, ok := fsys.(interface{ Path(string) string }); ok {
		return disk.RealPath(dir.Path(name))
	}
	return name
}

// AmongSources returns a function for model.Project.IsSolution. That function calls list once, when it is first used.
func AmongSources(list func() []model.Source) func(path string) bool {
	paths := sync.OnceValue(func() map[string]bool {
		paths := map[string]bool{}
		for _, source := range list() {
			paths[realPath(source.FS, source.Path)] = true
		}
		return paths
	})
	return func(real string) bool { return covers(paths(), real) } // a source may be a folder
}

// readSource reads a source file and decodes it to UTF-8, as pasting it into a judge's form would.
func readSource(fsys fs.FS, name string) ([]byte, error) {
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	return text.Decode(data)
}

// anchored makes a relative path absolute under placeholder folders, so that a leading ".." is not lost when it is cleaned.
func anchored(name string) string { return path.Join("/_/_/_/_/_/_/_/_/_/_/_/_/_/_/_/_", name) }

// layOut finds the deepest folder that holds a solution's files and libraries. within makes a path relative to that
// folder, and home is the solution's own folder relative to it.
func layOut(main string, names []string) (home string, within func(name string) string) {
	root := path.Dir(anchored(main))
	for _, name := range names {
		for !disk.Contains(root, anchored(name)) {
			root = path.Dir(root)
		}
	}
	within = func(name string) string { return path.Join(".", strings.TrimPrefix(anchored(name), root)) }
	return within(path.Dir(main)), within
}
