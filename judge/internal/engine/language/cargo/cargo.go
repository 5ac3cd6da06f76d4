// Package cargo reads a Cargo package, and describes a copy of it in which only the dependencies are left to build.
// A compiler sees only that copy, so its content is all that a cache key needs.
package cargo

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// Stub names the empty program that takes the place of the package's own.
const Stub = "gavel_stub"

const manifestFile, lockFile = "Cargo.toml", "Cargo.lock"

// mostFiles bounds the sources of a package's path dependencies.
const mostFiles = 20_000

type table = map[string]any

// A Package is such a copy.
type Package struct {
	// Files are by their paths in the copy, where Manifest is the package's own.
	Files    map[string][]byte
	Manifest string
	// Config is Cargo's settings for where crates come from. Vendored lists the folders of crates that it names.
	Config   []byte
	Vendored []string
	// Checksums identifies each of those crates, by the path of its file of checksums.
	Checksums map[string][]byte
	// Env is what Cargo would tell the package's own sources.
	Env []string
	// Origins lists the files on disk that all this was read from.
	Origins []string

	manifests map[string]table // by folder
	copied    map[string][]byte
	err       error
}

// Of describes the package around a source, named by its absolute path. It is nil if there is none.
func Of(source string) (*Package, error) {
	p := &Package{manifests: map[string]table{}, copied: map[string][]byte{}, Checksums: map[string][]byte{}}
	dir := above(filepath.Dir(source), func(dir string) bool { return exists(filepath.Join(dir, manifestFile)) })
	if dir == "" {
		return nil, nil
	}
	own := p.read(filepath.Join(dir, manifestFile))
	hasLibrary := own["lib"] != nil || exists(filepath.Join(dir, "src/lib.rs"))
	if own["package"] == nil {
		return nil, p.err
	}
	for _, key := range []string{"name", "version"} {
		if value, isText := tableAt(own, "package")[key].(string); isText {
			p.Env = append(p.Env, "CARGO_PKG_"+strings.ToUpper(key)+"="+value)
		}
	}
	// The tests and examples of a library may use its development dependencies.
	if inner, _ := filepath.Rel(dir, source); !strings.HasPrefix(inner, "src/") {
		all := table{}
		maps.Copy(all, tableAt(own, "dev-dependencies"))
		maps.Copy(all, tableAt(own, "dependencies"))
		own["dependencies"] = all
	}
	p.add(dir, own, hasLibrary)
	own["bin"] = []table{{"name": Stub, "path": Stub + ".rs"}}
	p.copied[filepath.Join(dir, Stub+".rs")] = []byte("fn main() {}\n")
	if !hasLibrary {
		// The packages of a contestant's repository then share one build.
		tableAt(own, "package")["name"] = Stub
		tableAt(own, "package")["build"] = false
	}
	p.addLock(p.addWorkspace(dir))
	p.readConfig(dir)
	p.layOut(dir)
	return p, p.err
}

func above(dir string, holds func(dir string) bool) string {
	for ; !holds(dir); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
	return dir
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func tableAt(t table, key string) table {
	inner, _ := t[key].(table)
	return inner
}

// read gives an empty table for a file that is not there.
func (p *Package) read(path string) table {
	t := table{}
	content, err := disk.ReadText(disk.Dir("/"), path)
	if errors.Is(err, fs.ErrNotExist) {
		return t
	}
	p.Origins = append(p.Origins, path)
	err = cmp.Or(disk.Reason(err), toml.Unmarshal(content, &t))
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		p.err = cmp.Or[error](p.err, model.Faultf(path, syntax.Position.Line, "%s; mend the file", syntax.Message))
	} else if err != nil {
		p.err = cmp.Or[error](p.err, model.Faultf(path, 0, "%v", err))
	}
	return t
}

// add takes a package's manifest without its programs, and follows its path dependencies.
func (p *Package) add(dir string, manifest table, withSources bool) {
	p.manifests[dir] = manifest
	for _, key := range []string{"bin", "example", "test", "bench", "dev-dependencies"} {
		delete(manifest, key)
	}
	delete(tableAt(manifest, "package"), "default-run")
	if withSources {
		p.addSources(dir)
	}
	for key, value := range manifest {
		if key != "lib" {
			p.follow(dir, value)
		}
	}
}

// follow adds each package that a path in part of a manifest leads to.
func (p *Package) follow(dir string, value any) {
	t, _ := value.(table)
	for _, inner := range t {
		p.follow(dir, inner)
	}
	path, isPath := t["path"].(string)
	if !isPath {
		return
	}
	other := filepath.Clean(disk.Dir(dir).Path(path))
	t["path"], _ = filepath.Rel(dir, other) // Both are absolute.
	if p.manifests[other] == nil && exists(filepath.Join(other, manifestFile)) {
		p.add(other, p.read(filepath.Join(other, manifestFile)), true)
		p.addWorkspace(other)
	}
}

// addSources copies only Rust and the README, which documentation often includes, since any other file may hold an answer.
func (p *Package) addSources(dir string) {
	notLibrary := []string{"target", "src/bin", "src/main.rs", "examples", "tests", "benches"}
	err := filepath.WalkDir(dir+"/", func(path string, entry fs.DirEntry, err error) error {
		inner, _ := filepath.Rel(dir, path)
		isOtherPackage := err == nil && entry.IsDir() && exists(filepath.Join(path, manifestFile))
		switch isLeftOut := slices.Contains(notLibrary, inner) || strings.HasPrefix(filepath.Base(path), ".") || isOtherPackage; {
		case err != nil || inner == ".":
			return err
		case isLeftOut && entry.IsDir():
			return fs.SkipDir
		case isLeftOut || !entry.Type().IsRegular():
		case len(p.copied) > mostFiles:
			return fmt.Errorf("%s has more than %d sources; depend on a smaller package", dir, mostFiles)
		case filepath.Ext(path) == ".rs" || inner == "README.md":
			p.Origins = append(p.Origins, path)
			p.copied[path], err = os.ReadFile(path)
		}
		return err
	})
	p.err = cmp.Or(p.err, err)
}

// addWorkspace adds the manifest from which a package inherits, with no member that is not needed. It returns its folder.
func (p *Package) addWorkspace(dir string) string {
	var manifest table
	root := above(dir, func(dir string) bool {
		if manifest = p.manifests[dir]; manifest == nil {
			manifest = p.read(filepath.Join(dir, manifestFile))
		}
		return tableAt(manifest, "workspace") != nil
	})
	if root == "" {
		return dir
	}
	var members []string
	for known := range p.manifests {
		if inner, _ := filepath.Rel(root, known); filepath.IsLocal(inner) && inner != "." {
			members = append(members, inner)
		}
	}
	workspace := tableAt(manifest, "workspace")
	workspace["members"] = slices.Sorted(slices.Values(members))
	delete(workspace, "default-members")
	if p.manifests[root] == nil {
		p.add(root, manifest, manifest["package"] != nil)
	}
	return root
}

// addLock keeps the versions of what was downloaded. Cargo adds the local packages again.
func (p *Package) addLock(root string) {
	lock := p.read(filepath.Join(root, lockFile))
	if packages, isLocked := lock["package"].([]table); isLocked {
		lock["package"] = slices.DeleteFunc(packages, func(locked table) bool { return locked["source"] == nil })
		p.copied[filepath.Join(root, lockFile)] = p.encode(lock)
	}
}

// Home is the folder into which Cargo downloads.
func Home() string {
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("CARGO_HOME"), filepath.Join(home, ".cargo"))
}

// readConfig takes only where crates come from. Other settings may hold secrets, or name commands.
func (p *Package) readConfig(dir string) {
	var folders []string
	above(dir, func(dir string) bool {
		folders = append(folders, filepath.Join(dir, ".cargo"))
		return false
	})
	sources := table{}
	for _, folder := range slices.Backward(append(folders, Home())) {
		for _, name := range []string{"config.toml", "config"} {
			for key, value := range tableAt(p.read(filepath.Join(folder, name)), "source") {
				source, _ := value.(table)
				if vendored, isFolder := source["directory"].(string); isFolder {
					source["directory"] = disk.Dir(filepath.Dir(folder)).Path(vendored)
					p.Vendored = append(p.Vendored, source["directory"].(string))
				}
				sources[key] = source
			}
		}
	}
	for _, folder := range p.Vendored {
		sums, _ := filepath.Glob(filepath.Join(folder, "*", ".cargo-checksum.json"))
		for _, sum := range sums {
			// Cargo itself reports a file that it cannot read.
			content, _ := os.ReadFile(sum)
			manifest, _ := os.ReadFile(filepath.Join(filepath.Dir(sum), manifestFile))
			p.Checksums[sum] = append(content, manifest...)
		}
	}
	p.Config = p.encode(table{"source": sources})
}

func (p *Package) encode(t table) []byte {
	content, err := toml.Marshal(t)
	p.err = cmp.Or(p.err, err)
	return content
}

func (p *Package) layOut(own string) {
	for dir, manifest := range p.manifests {
		p.copied[filepath.Join(dir, manifestFile)] = p.encode(manifest)
	}
	root := above(own, func(root string) bool {
		return !slices.ContainsFunc(slices.Collect(maps.Keys(p.manifests)), func(dir string) bool { return !disk.Contains(root, dir) })
	})
	p.Files = map[string][]byte{}
	for path, content := range p.copied {
		inner, _ := filepath.Rel(root, path)
		p.Files[inner] = content
	}
	p.Manifest, _ = filepath.Rel(root, filepath.Join(own, manifestFile))
}

// SourcesOf lists the sources of an executable that Cargo built. Cargo writes them to NAME.d, in the syntax of a Makefile.
func SourcesOf(executable string) (sources []string) {
	rule, _ := os.ReadFile(executable + ".d")
	for _, name := range text.Pattern(`(?:\\ |\S)+\.rs\b`).FindAllString(string(rule), -1) {
		sources = append(sources, strings.ReplaceAll(name, `\ `, " "))
	}
	return sources
}

// CheckFresh fails if Cargo built an executable, and would now build it again.
func CheckFresh(executable string) error {
	built, err := os.Stat(executable)
	for _, name := range SourcesOf(executable) {
		if source, absent := os.Stat(name); cmp.Or(err, absent) == nil && source.ModTime().After(built.ModTime()) {
			return fmt.Errorf("it is stale, since %s was edited after Cargo built it; judge the source, or build again", text.Valid(name))
		}
	}
	return nil
}
