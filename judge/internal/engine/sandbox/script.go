package sandbox

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// ScriptFolder stands for the folder of a Script's files: in a Spec's arguments, in the Script's own fields, and in the log.
const ScriptFolder = "/gavel_script"

// A Script is a program that an interpreter runs. Its process is forked from a fork
// server, which is that interpreter already started, wherever that is possible. The
// head of forkserver_linux.go describes what a server must do.
type Script struct {
	// Files are put in a folder of the Slot, where the last Script's were.
	Files map[string][]byte
	// ServerArgv starts the server. Unless there is a Task, the Spec's Argv begins with it.
	ServerArgv []string
	// ServerEnv holds the further variables that make the interpreter a server.
	ServerEnv []string
	// ServerFile is the one of Files that holds the server's code.
	ServerFile string
	// Task, unless empty, is passed to the forked process, which does that and not its script.
	// The Spec's Argv must do the same.
	Task string
	// Version changes when a server that is running must no longer be used.
	Version string
}

// CanFork reports whether the kernel offers all that keeps a forked process from its server.
func (f Features) CanFork() bool { return f.hasLandlock() && f.Seccomp && f.Trace }

// A scriptFolder holds the files of one Script at a time. Its path stays the same, so that one
// server and one confinement serve many scripts, none of which can read another.
type scriptFolder struct {
	path  string
	files map[string][]byte
}

// hold replaces the folder's content, but leaves the files that are already right.
func (f *scriptFolder) hold(files map[string][]byte) error {
	for name, content := range f.files {
		if wanted, kept := files[name]; kept && bytes.Equal(wanted, content) {
			continue
		}
		if err := os.Remove(filepath.Join(f.path, name)); err != nil {
			return err
		}
		delete(f.files, name)
		if _, replaced := files[name]; !replaced {
			f.removeEmptyParents(name)
		}
	}
	for name, content := range files {
		if _, held := f.files[name]; held {
			continue
		}
		if err := f.write(name, content); err != nil {
			return err
		}
		f.files[name] = content
	}
	return nil
}

// removeEmptyParents matters because Python takes even an empty folder for a package.
func (f *scriptFolder) removeEmptyParents(name string) {
	dir := filepath.Dir(name)
	for dir != "." && os.Remove(filepath.Join(f.path, dir)) == nil {
		dir = filepath.Dir(dir)
	}
}

func (f *scriptFolder) write(name string, content []byte) error {
	if !fs.ValidPath(strings.ToValidUTF8(name, "?")) {
		return fmt.Errorf("%q is not a path inside a script's folder", name)
	}
	path := filepath.Join(f.path, name)
	err := os.WriteFile(path, content, 0o500)
	if os.IsNotExist(err) {
		if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
			err = os.WriteFile(path, content, 0o500)
		}
	}
	return err
}

// intact fails if something has removed the files, which an interpreter would report as if the script had crashed.
func (f *scriptFolder) intact() error {
	for name := range f.files {
		if _, err := os.Lstat(filepath.Join(f.path, name)); err != nil {
			return fmt.Errorf("the program has vanished from %s", f.path)
		}
	}
	return nil
}

// resolve makes a Spec name this folder, and drops the files that the launcher does not need.
func (f *scriptFolder) resolve(spec *Spec) {
	one := func(word string) string {
		if word == ScriptFolder || strings.Contains(word, ScriptFolder+"/") {
			return strings.Replace(word, ScriptFolder, f.path, 1)
		}
		return word
	}
	all := func(words []string) []string {
		resolved := make([]string, len(words))
		for i, word := range words {
			resolved[i] = one(word)
		}
		return resolved
	}
	script := spec.Script
	spec.Argv = all(spec.Argv)
	spec.Read = all(spec.Read)
	spec.Script = &Script{
		ServerArgv: all(script.ServerArgv), ServerEnv: all(script.ServerEnv), ServerFile: filepath.Join(f.path, script.ServerFile),
		Task: one(script.Task), Version: script.Version,
	}
}
