package build

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
)

// Reach lists the paths that a language's commands make readable, and the programs that they may have run unconfined.
// It leaves out the programs that the user has installed, which are those of the system and those on PATH.
func Reach(projectDir string, l *model.Language) (readable, unconfined []string) {
	b := &Builder{Host: &Host{Store: &store.Store{}}, Project: &model.Project{Dir: projectDir}}
	readable = b.namedPaths(l)
	for _, name := range programs(l) {
		if !strings.Contains(name, "/") {
			continue
		}
		path, err := b.lookPath(name)
		if err != nil {
			continue
		}
		// The program's own link is not followed: a virtual environment's python is a link to the system's.
		folder, base := filepath.Split(path)
		if isInstalledIn(filepath.Clean(folder)) && filepath.Clean(path) == path {
			continue
		}
		if known, _ := language.ToolAt(name); known.LocateArgs != nil {
			unconfined = append(unconfined, filepath.Join(disk.RealPath(folder), base))
		}
		readable = slices.Concat(readable, b.installation(path), b.installation(disk.RealPath(path)))
	}
	return readable, unconfined
}

var knownSystemPaths = sync.OnceValue(systemPaths)

// IsSystemPath reports whether every program may read a path.
func IsSystemPath(path string) bool {
	return slices.ContainsFunc(knownSystemPaths(), func(dir string) bool { return disk.Contains(dir, path) })
}

// isInstalledIn goes by the folder as it is written, since a project's link to /usr/bin would bring the project's own prefix.
func isInstalledIn(folder string) bool {
	return IsSystemPath(folder) || slices.Contains(filepath.SplitList(os.Getenv("PATH")), folder)
}
