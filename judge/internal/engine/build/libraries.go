package build

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"
)

// A library is a folder in which includes are looked for. It is not granted to the sandbox: the files that
// a source names are copied from it, like those beside the source. So a library may hold cases and answers,
// and an edit of one of its files rebuilds only the programs that use that file.

// LibraryFolders lists the absolute folders in which a project's programs in a language find their includes.
func LibraryFolders(project *model.Project, l *model.Language) []string {
	rule := language.Of(l).Includes
	switch {
	case rule == nil || len(rule.SearchVariables) == 0:
		return nil
	case project.UsesSearchVariables:
		return slices.Concat(project.Include, searchVariableFolders(rule))
	}
	return project.Include
}

// searchVariableFolders lists the folders that the caller's environment names for a language.
func searchVariableFolders(rule *language.IncludeRule) (folders []string) {
	for _, name := range rule.SearchVariables {
		for _, folder := range filepath.SplitList(os.Getenv(name)) {
			// An empty entry is the current folder, to compilers and to Abs alike.
			if absolute, err := filepath.Abs(folder); err == nil {
				folders = append(folders, absolute)
			}
		}
	}
	return folders
}

// WithLibraries returns a source whose Libraries are the project's, and whose file system reaches them.
func (b *Builder) WithLibraries(src *model.Source) *model.Source {
	folders := LibraryFolders(b.Project, src.Language)
	if len(folders) == 0 || src.Libraries != nil {
		return src
	}
	extended := *src
	dir, onDisk := src.FS.(disk.Dir)
	if !onDisk {
		dir = disk.Dir(b.Project.Dir)
	}
	var real []string
	for _, folder := range folders {
		folder = disk.RealPath(folder)
		if relative, err := filepath.Rel(string(dir), folder); err == nil {
			extended.Libraries = append(extended.Libraries, relative)
			real = append(real, folder)
		}
	}
	if !onDisk {
		extended.FS = libraryFS{src.FS, dir, real}
	}
	return &extended
}

// A libraryFS adds some folders on disk to a source that is not on disk.
type libraryFS struct {
	own     fs.FS
	disk    disk.Dir
	folders []string
}

func (l libraryFS) holder(name string) fs.FS {
	inFolder := func(folder string) bool { return disk.Contains(folder, filepath.Clean(l.disk.Path(name))) }
	if _, err := fs.Stat(l.own, name); err != nil && slices.ContainsFunc(l.folders, inFolder) {
		return l.disk
	}
	return l.own
}

// Open implements fs.FS.
func (l libraryFS) Open(name string) (fs.File, error) { return l.holder(name).Open(name) }

// librariesInUse keeps the libraries that hold one of the files.
func librariesInUse(libraries, files []string) []string {
	return slices.DeleteFunc(slices.Clone(libraries), func(library string) bool {
		return !slices.ContainsFunc(files, func(name string) bool { return disk.Contains(anchored(library), anchored(name)) })
	})
}

// withLibraryPath puts the copies of the libraries, which lie under root, first in the language's search path.
func (p *plan) withLibraryPath(env, libraries []string, root string) []string {
	if len(libraries) == 0 {
		return env
	}
	var folders []string
	for _, library := range libraries {
		folders = append(folders, root+path.Join(sourceDir, library))
	}
	prefix := p.support().Includes.SearchVariables[0] + "="
	for _, setting := range env {
		if others, found := strings.CutPrefix(setting, prefix); found {
			folders = append(folders, others)
		}
	}
	return mergeEnv(env, []string{prefix + strings.Join(folders, ":")})
}
