package build

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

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
