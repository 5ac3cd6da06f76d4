package build

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/language"
	"github.com/gavel/gavel/judge/internal/model"
)

// systemPaths are the programs, libraries and settings that toolchains share.
// /usr as a whole is not among them: containers keep projects in /usr/src.
func systemPaths() []string {
	var paths []string
	for _, prefix := range []string{"/", "/usr", "/usr/local"} {
		for _, dir := range []string{"bin", "lib", "lib32", "lib64", "libexec", "include", "share"} {
			paths = append(paths, filepath.Join(prefix, dir))
		}
	}
	paths = append(paths, "/nix/store", "/etc/ld.so.cache", "/etc/ld.so.conf", "/etc/ld.so.conf.d", "/etc/localtime", "/etc/timezone",
		"/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf", "/etc/crypto-policies")
	settings := language.FromAll(func(s *language.Support) []string { return s.Settings })
	for _, pattern := range append(settings, "/etc/ld-musl-*") {
		found, _ := filepath.Glob(pattern)
		paths = append(paths, found...)
	}
	return paths
}

// private lists the folders that stay hidden from a sandbox, even if they lie inside a toolchain's folder.
func (b *Builder) private() []string {
	home, _ := os.UserHomeDir()
	var dirs []string
	for _, dir := range []string{b.Project.Dir, b.Store.Dir(), home, os.TempDir()} {
		if dir != "" {
			dirs = append(dirs, resolve(dir))
		}
	}
	return dirs
}

func contains(dir, path string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/")
}

// installation lists the paths that the program at path needs to read. For PREFIX/bin/NAME that is all of PREFIX,
// unless PREFIX is shared with other software or holds a private folder.
func (b *Builder) installation(path string) []string {
	if filepath.Base(filepath.Dir(path)) != "bin" {
		return []string{path}
	}
	prefix := resolve(filepath.Dir(filepath.Dir(path)))
	if prefix == "/usr" || prefix == "/usr/local" || filepath.Base(prefix) == ".local" ||
		slices.ContainsFunc(b.private(), func(dir string) bool { return contains(prefix, dir) }) {
		return []string{path, filepath.Join(prefix, "lib")}
	}
	return []string{prefix}
}

// excludePrivate replaces each path that holds a private folder by its other contents.
func excludePrivate(paths, private []string) []string {
	var kept []string
	for _, path := range paths {
		path = resolve(path)
		switch {
		case slices.Contains(private, path), slices.Contains(kept, path):
		case slices.ContainsFunc(private, func(dir string) bool { return contains(path, dir) }):
			entries, _ := os.ReadDir(path)
			for _, entry := range entries {
				if entry.Type()&fs.ModeSymlink == 0 {
					kept = append(kept, excludePrivate([]string{filepath.Join(path, entry.Name())}, private)...)
				}
			}
		default:
			kept = append(kept, path)
		}
	}
	return kept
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
