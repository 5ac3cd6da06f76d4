package build

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/text"
)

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
