package build

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/engine/store"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A MissingError says that a language's compiler or runtime is not installed.
type MissingError struct{ Program, Reason string }

func (e *MissingError) Error() string { return e.Program + " " + e.Reason }

// A tool is a real compiler or runtime, behind any version manager's shim.
type tool struct {
	name     string // as a language's commands spell it
	found    string // the path at which that name was found, which may be a shim
	path     string
	roots    []string // what it needs to read, beside the system's folders
	packages []string // the folders into which its libraries are installed
	identity string   // changes when the tool does
	files    snapshot // the files that identity was computed from
}

// programs lists the tools that a language's commands start.
func programs(language *model.Language) []string {
	var names []string
	for _, command := range [][]string{language.Compile, language.Run} {
		if len(command) > 0 && !strings.HasPrefix(command[0], "{exe}") && !strings.HasPrefix(command[0], "{out}") && command[0] != "{source}" {
			names = append(names, command[0])
		}
	}
	return slices.Compact(names)
}

// Installed returns a *MissingError if one of a language's tools is not to be found.
func (b *Builder) Installed(language *model.Language) error {
	for _, name := range programs(language) {
		if _, err := b.lookPath(name); err != nil {
			return err
		}
	}
	return nil
}

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

func (b *Builder) lookPath(name string) (string, error) {
	if strings.Contains(name, "/") {
		path := strings.ReplaceAll(name, "{project}", b.Project.Dir)
		if !filepath.IsAbs(path) {
			path = filepath.Join(b.Project.Dir, path)
		}
		if !isExecutable(path) {
			return "", &MissingError{name, "is not an executable file"}
		}
		return path, nil
	}
	return FindOnPath(name)
}

// FindOnPath finds an installed program. The error is a *MissingError.
func FindOnPath(name string) (string, error) {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		// ccache is skipped: it would write to the home folder, and Gavel caches builds itself.
		path := filepath.Join(dir, name)
		if filepath.IsAbs(dir) && isExecutable(path) && !strings.HasSuffix(disk.RealPath(path), "ccache") {
			return path, nil
		}
	}
	return "", &MissingError{name, "is not installed"}
}

// mayBeShim reports whether path could be a version manager's shim. Only those are run to find the real program, since
// that takes time.
func mayBeShim(path string, known language.Tool) bool {
	shims := append([]string{"mise", "volta-shim", "snap", "proto-shim"}, known.Shims...)
	return slices.Contains(shims, filepath.Base(disk.RealPath(path))) || runtime.GOOS == "darwin" ||
		exists(filepath.Join(filepath.Dir(path), "../pyvenv.cfg")) ||
		string(disk.Head(disk.Dir("."), path, 2)) == "#!"
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// moved reports whether looking up a tool's name now finds another path.
func (b *Builder) moved(t *tool) bool {
	path, _ := b.lookPath(t.name)
	return path != t.found
}

func (b *Builder) findTool(ctx context.Context, slot *sandbox.Slot, name string) (*tool, error) {
	outdated := func(t *tool) bool { return b.moved(t) || t.files.changed() != "" }
	return b.tools.Current(toolKey{name, b.Project.Dir}, outdated, func() (*tool, error) {
		path, err := b.lookPath(name)
		if err != nil {
			return nil, err
		}
		t := &tool{name: name, found: path, path: path}
		t.files.add(path, false)
		known, base := language.ToolAt(name)
		if known.LocateArgs != nil && mayBeShim(path, known) {
			// The shim's answer holds only while these stay as they are.
			for _, file := range b.versionFiles(known, base) {
				t.files.add(file, false)
			}
			if err := b.locate(ctx, slot, t, known, base); err != nil {
				return nil, err
			}
		}
		if t.path != t.found {
			t.files.add(t.path, false)
		}
		for _, path := range []string{t.path, disk.RealPath(t.path)} {
			t.roots = append(t.roots, b.installation(path)...)
		}
		// The linker's cache is rewritten whenever a system library changes, and
		// a folder of packages whenever one is installed or upgraded.
		watched := []string{disk.RealPath(t.path), "/etc/ld.so.cache"}
		if known.Packages != nil {
			t.packages = known.Packages(t.path)
		}
		watched = append(watched, t.packages...)
		t.identity = t.path
		for _, path := range watched {
			t.files.add(path, false)
			t.identity += "\n" + stamp(path)
		}
		return t, nil
	})
}

// locate asks a shim for the path of the real program. It runs the shim in the project's folder with the user's
// environment, since those decide which version it picks.
func (b *Builder) locate(ctx context.Context, slot *sandbox.Slot, t *tool, l language.Tool, name string) error {
	if file := b.versionFileWithPath(l, name); file != "" {
		return fmt.Errorf("%s chooses %s by a path, which would run outside the sandbox; "+
			"give a version there, or name the real program with `program:` in judge.yaml", text.Valid(file), name)
	}
	spec := &sandbox.Spec{
		Argv: append([]string{t.path}, l.LocateArgs...), Env: append(os.Environ(), l.LocateEnv...),
		Dir: b.Project.Dir, Trust: sandbox.Trusted,
		Limits: compileLimits(time.Minute),
	}
	spec.Limits.Disk = 0
	usage, log, err := slot.Run(ctx, spec)
	if err != nil {
		return err
	}
	paths := regexp.MustCompile(l.LocatePattern).FindStringSubmatch(log)
	if !usage.Succeeded() || paths == nil {
		first, _, _ := strings.Cut(strings.TrimSpace(log), "\n")
		return &MissingError{t.path, fmt.Sprintf("does not work (%s)", text.Clip(first, 200))}
	}
	real, others := paths[1], paths[2:]
	if l.LocatesHome {
		real = filepath.Join(real, "bin", name)
		others = paths[1:]
	}
	if exists(real) {
		t.path = real
	}
	for _, prefix := range others {
		t.roots = append(t.roots, b.installation(filepath.Join(prefix, "bin", name))...)
	}
	return nil
}

// versionFiles lists where a version manager would look, from the project's folder up to the home folder.
func (b *Builder) versionFiles(tool language.Tool, name string) (files []string) {
	home, _ := os.UserHomeDir()
	for dir := b.Project.Dir; dir != disk.RealPath(home) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, file := range append([]string{".tool-versions", "." + name + "-version"}, tool.VersionFiles...) {
			files = append(files, filepath.Join(dir, file))
		}
	}
	return files
}

// versionFileWithPath finds a version manager's file that names a program, and not only a version. Such a file may
// have come with a submission. One in the home folder is the user's own.
func (b *Builder) versionFileWithPath(tool language.Tool, name string) string {
	namesPath := text.Pattern(`(?m)^[ \t]*(?:[^#\s].*)?(?:[/\\]|\bpath\b)`)
	for _, file := range b.versionFiles(tool, name) {
		if content, _ := os.ReadFile(file); namesPath.Match(content) {
			return file
		}
	}
	return ""
}

// Version returns the first line of the version message of a language's first tool, or else the tool's path.
func (b *Builder) Version(ctx context.Context, slot *sandbox.Slot, l *model.Language) string {
	t, err := b.toolchain(ctx, slot, l)
	if err != nil || len(programs(l)) == 0 {
		return l.Name
	}
	tool := t.tools[programs(l)[0]]
	key := store.NewKey("version", tool.identity)
	if note, ok := b.Store.Get(store.Notes, key); ok {
		return string(note)
	}
	known, _ := language.ToolAt(tool.path)
	usage, log, err := slot.Run(ctx, &sandbox.Spec{
		Argv: []string{tool.path, cmp.Or(known.VersionArg, "--version")}, Env: known.VersionEnv,
		Read: t.view.read, List: t.view.list, Trust: sandbox.Compiler, Limits: compileLimits(10 * time.Second),
	})
	version, _, _ := strings.Cut(strings.TrimSpace(log), "\n")
	if err != nil || !usage.Succeeded() || version == "" {
		version = tool.path
	}
	version = text.Valid(text.Clip(version, 100))
	if err == nil && t.Unchanged() && slot.Interference().Severity == sandbox.Undisturbed {
		b.Store.Put(store.Notes, key, []byte(version))
	}
	return version
}
