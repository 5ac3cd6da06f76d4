package build

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"
)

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
