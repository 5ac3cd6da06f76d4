package build

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"

	"github.com/gavel/gavel/judge/internal/disk"
)

// prefixParts says what belongs to a toolchain in a prefix that holds other things too. Each key is a path by which a
// kind of installation is known, and each value has the globs of its parts beside the folders of libraries.
var prefixParts = map[string]string{
	"pyvenv.cfg":  "pyvenv.cfg bin",
	"conda-meta":  "bin include share ssl *-conda*-linux-*",
	"lib/modules": "bin conf jmods release",     // a JDK
	"pkg/tool":    "bin pkg src VERSION go.env", // Go
	"lib/gcc":     "bin include *-linux-*",
	"lib/clang":   "bin include",
	"lib/rustlib": "bin",
}

// installation lists the paths that the program at path needs to read. For PREFIX/bin/NAME that is all of PREFIX,
// unless PREFIX may hold more than the toolchain.
func (b *Builder) installation(path string) []string {
	if filepath.Base(filepath.Dir(path)) != "bin" {
		return []string{path}
	}
	prefix := disk.RealPath(filepath.Dir(filepath.Dir(path)))
	if slices.Contains(systemPrefixes, prefix) {
		return []string{path}
	}
	if !b.isShared(prefix) {
		return []string{prefix}
	}
	patterns := "lib lib64 libexec"
	for mark, parts := range prefixParts {
		if exists(filepath.Join(prefix, mark)) {
			patterns += " " + parts
		}
	}
	paths := []string{path}
	entries, _ := os.ReadDir(prefix)
	for _, entry := range entries {
		matches := func(pattern string) bool {
			matched, _ := filepath.Match(pattern, entry.Name())
			return matched
		}
		if slices.ContainsFunc(strings.Fields(patterns), matches) {
			paths = append(paths, filepath.Join(prefix, entry.Name()))
		}
	}
	return paths
}

// isShared reports whether a prefix may hold the user's own files. People make Python's environments in their working folders.
func (b *Builder) isShared(prefix string) bool {
	isEnvironment := exists(filepath.Join(prefix, "pyvenv.cfg")) || exists(filepath.Join(prefix, "conda-meta"))
	holdsPrivate := slices.ContainsFunc(b.private(), func(dir string) bool { return disk.Contains(prefix, dir) })
	return isEnvironment || holdsPrivate || filepath.Base(prefix) == ".local"
}

// Installed packages are too large to hash, and may be edited in place. So the few that a source names are looked at.

// installedPackages maps the name of each entry of some folders, up to its first dot, to its paths.
func installedPackages(folders []string) map[string][]string {
	packages := map[string][]string{}
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			packages[packageName(entry.Name())] = append(packages[packageName(entry.Name())], filepath.Join(folder, entry.Name()))
		}
	}
	return packages
}

func packageName(file string) string { return file[:strings.IndexAny(file+".", "./")] }

// packagesInUse lists the paths of the installed packages that a plan's sources name.
func (p *plan) packagesInUse() (paths []string) {
	rule := p.support().Includes
	if rule == nil {
		return nil
	}
	sources := append(slices.Collect(maps.Values(p.includes)), p.source, []byte(p.problemKind.Prefix), []byte(p.problemKind.Tests))
	for _, source := range sources {
		for _, groups := range text.LinePattern(rule.Pattern).FindAllStringSubmatch(string(source), -1) {
			for _, candidate := range rule.Candidates(groups, "file", ".") {
				paths = append(paths, p.toolchain.packages[packageName(candidate)]...)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// withPackages adds to a compiled program's key the state of the installed packages that it names. An interpreter
// loads packages only as it runs, and those load others, so such a program is marked instead.
func (p *plan) withPackages(key store.Key) (_ store.Key, mayChange bool) {
	paths := p.packagesInUse()
	if p.keepsSources() {
		return key, len(paths) > 0
	}
	for _, path := range paths {
		key = store.NewKey(key, stateOf(path, true))
	}
	return key, false
}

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
