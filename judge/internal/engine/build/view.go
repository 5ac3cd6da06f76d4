package build

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/text"
)

// A sandbox can only allow paths. So a folder that holds something hidden is replaced by the rest of its content.

// A view is what a program may see of some paths.
type view struct {
	read []string // each is readable as a whole
	list []string // the folders that hold something hidden, of which only the names can be seen
}

// A mask is a set of real paths that programs must not read.
type mask struct {
	hidden map[string]bool
	above  map[string]bool // the folders that hold one of them, at any depth
}

func newMask(paths []string) mask {
	m := mask{hidden: map[string]bool{}, above: map[string]bool{}}
	for _, path := range paths {
		m.hidden[path] = true
		for dir := filepath.Dir(path); !m.above[dir]; dir = filepath.Dir(dir) {
			m.above[dir] = true
		}
	}
	return m
}

// covers reports whether a path is in a set, or lies in a folder that is.
func covers(set map[string]bool, path string) bool {
	for ; !set[path]; path = filepath.Dir(path) {
		if path == filepath.Dir(path) {
			return false
		}
	}
	return true
}

// open returns the view of a path without what is hidden under it. The path itself is opened even if it is hidden.
func (m mask) open(path string) view {
	real := disk.RealPath(path)
	if !m.above[real] {
		return view{read: []string{path}}
	}
	v := view{list: []string{real}}
	entries, _ := os.ReadDir(real)
	for _, entry := range entries {
		// A link gives no access of its own: its target is readable or not, wherever that lies.
		if inner := filepath.Join(real, entry.Name()); !m.hidden[inner] && entry.Type()&fs.ModeSymlink == 0 {
			v.add(m.open(inner))
		}
	}
	return v
}

func (v *view) add(other view) {
	v.read = append(v.read, other.read...)
	v.list = append(v.list, other.list...)
}

// hiddenIn lists the files of answers, samples and results that lie in some paths, by their real paths.
func (b *Builder) hiddenIn(paths []string) []string {
	readable := disk.RealPaths(paths)
	hidden := disk.RealPaths(b.Hidden)
	if b.Project.Hidden != nil {
		hidden = append(hidden, b.Project.Hidden.Near(readable)...)
	}
	return slices.DeleteFunc(hidden, func(path string) bool {
		return !slices.ContainsFunc(readable, func(dir string) bool { return disk.Contains(dir, path) })
	})
}

// checkWritable fails if other people's code could reach a hidden file through a folder that it may write.
func (b *Builder) checkWritable() error {
	if !b.OthersCode || len(b.Project.Grants.Write) == 0 {
		return nil
	}
	if hidden := b.hiddenIn(b.Project.Grants.Write); len(hidden) > 0 {
		return fmt.Errorf("solutions must not see %s, but it lies in a folder that sandbox.write grants; move it, or grant a folder of its own",
			text.Valid(hidden[0]))
	}
	return nil
}

// openTo sets what a toolchain's programs may read: the installed paths without the user's folders, and the granted
// paths. Neither includes a hidden file, unless a grant names it. It returns what identifies the result.
func (b *Builder) openTo(t *toolchain, installed, granted []string) (identities []string) {
	hidden := b.hiddenIn(slices.Concat(installed, granted))
	ofInstalled := newMask(slices.Concat(hidden, b.private()))
	slices.Sort(installed)
	for _, path := range slices.Compact(installed) {
		if !ofInstalled.hidden[disk.RealPath(path)] {
			t.view.add(ofInstalled.open(path))
		}
	}
	// A build that could read a file must not be reused once that file is hidden.
	identities = slices.Clone(t.view.read)

	hidden = append(hidden, earlierOutputs(granted, hidden)...)
	ofMatched := newMask(hidden)
	ofGranted := newMask(slices.Concat(hidden, b.workFolders()))
	for _, path := range granted {
		if covers(ofMatched.hidden, disk.RealPath(path)) && slices.Contains(b.Project.Grants.Matched, path) {
			continue
		}
		opened := ofGranted.open(path)
		t.view.add(opened)
		for _, folder := range opened.list {
			t.files.add(folder, false)
		}
		identities = append(identities, t.watch(opened.read...))
	}
	return identities
}

// watch adds all that lies under some paths to the toolchain's snapshot, and returns its fingerprint.
func (t *toolchain) watch(paths ...string) string {
	for _, path := range paths {
		t.files.add(path, true)
	}
	return fingerprint(paths)
}

var systemPrefixes = []string{"/", "/usr", "/usr/local"}

// systemFiles are what the loader and the standard libraries read outside those prefixes. None is secret or personal,
// which is why /etc/passwd, /etc/hosts and /etc/machine-id are not among them.
const systemFiles = `/nix/store /etc/alternatives /etc/ld.so.cache /etc/ld.so.conf /etc/ld.so.conf.d
	/etc/localtime /etc/timezone /etc/zoneinfo /etc/locale.alias /etc/os-release /etc/lsb-release /etc/debian_version
	/etc/mime.types /etc/httpd/mime.types /etc/httpd/conf/mime.types /etc/apache/mime.types /etc/apache2/mime.types
	/usr/local/etc/mime.types /usr/local/etc/httpd/conf/mime.types /etc/magic /etc/magic.mime
	/etc/protocols /etc/services /etc/terminfo /etc/fonts
	/etc/ssl/openssl.cnf /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/java /etc/pki/tls/openssl.cnf /etc/pki/ca-trust/extracted
	/etc/crypto-policies`

// systemPaths are the programs, libraries and settings that toolchains share.
// /usr as a whole is not among them: containers keep projects in /usr/src.
func systemPaths() []string {
	paths := strings.Fields(systemFiles)
	for _, prefix := range systemPrefixes {
		for _, dir := range []string{"bin", "lib", "lib32", "lib64", "libexec", "include", "share"} {
			paths = append(paths, filepath.Join(prefix, dir))
		}
	}
	settings := language.FromAll(func(s *language.Support) []string { return s.Settings })
	for _, pattern := range append(settings, "/etc/ld-musl-*") {
		found, _ := filepath.Glob(pattern)
		paths = append(paths, found...)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !exists(path) })
}

// private lists the folders that stay hidden from a sandbox, even if they lie inside a toolchain's folder.
func (b *Builder) private() []string {
	home, _ := os.UserHomeDir()
	return append(realFolders(b.Project.Dir, home), b.workFolders()...)
}

// workFolders lists the folders that hold other solutions' builds and results. They stay hidden inside a granted folder too.
func (b *Builder) workFolders() []string { return realFolders(b.Store.Dir(), os.TempDir()) }

func realFolders(dirs ...string) (real []string) {
	for _, dir := range dirs {
		if absolute, err := filepath.Abs(dir); dir != "" && err == nil {
			real = append(real, disk.RealPath(absolute))
		}
	}
	return real
}

// namedPaths lists the paths in a language's commands: each {project}/PATH, and each absolute folder of headers or libraries.
func (b *Builder) namedPaths(language *model.Language) []string {
	var paths []string
	args := slices.Concat(language.Compile, language.Flags, language.Run, language.Env)
	for i, arg := range args {
		if _, rest, found := strings.Cut(arg, "{project}"); found {
			paths = append(paths, b.Project.Dir+rest)
		}
		for _, flag := range []string{"-I", "-isystem", "-L"} {
			if arg == flag && i+1 < len(args) {
				arg += args[i+1]
			}
			if strings.HasPrefix(arg, flag+"/") && !strings.HasPrefix(arg, flag+"/usr/lib") {
				paths = append(paths, arg[len(flag):])
			}
		}
	}
	return paths
}
