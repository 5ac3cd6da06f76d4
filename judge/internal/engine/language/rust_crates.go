package language

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/engine/language/cargo"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// Cargo builds a package's dependencies once, for an empty program. Each source is then compiled by rustc alone, with
// the arguments that Cargo gave that program.

// crates are built dependencies, as the cache keeps them.
type crates struct {
	Files   map[string][]byte
	Externs []string // NAME=FILE
	Options []string // the features, and the checks that the profile asks for
	Edition string

	dir string // where Files are on disk
}

func cargoPackage(source string) (*Package, error) {
	found, err := cargo.Of(source)
	if found == nil || err != nil {
		return nil, err
	}
	return &Package{Key: store.NewKey(cratesKey(found), found.Env), Origins: found.Origins, cargo: found}, nil
}

func cratesKey(p *cargo.Package) store.Key {
	return store.NewKey(store.FilesKey(p.Files), p.Manifest, p.Config, store.FilesKey(p.Checksums))
}

// An ownCrateError is the log of a path dependency, or of the package's library, that does not compile.
type ownCrateError string

func (e ownCrateError) Error() string { return string(e) }

func compileRust(ctx context.Context, slot *sandbox.Slot, b *Build, plain *sandbox.Spec, _ []byte) (sandbox.Usage, string, error) {
	if b.Package == nil || !strings.HasPrefix(filepath.Base(plain.Argv[0]), "rustc") {
		return slot.Run(ctx, plain)
	}
	key := store.NewKey("crates", b.Toolchain.Key(), cratesKey(b.Package.cargo))
	built, unbuilt := remember(b, key, func() (*crates, error) { return installCrates(ctx, slot, b, key) })
	if unbuilt != nil {
		// The source may use none of them.
		if usage, log, err := slot.Run(ctx, plain); err == nil && usage.Succeeded() {
			return usage, log, nil
		}
		if log, isOwn := errors.AsType[ownCrateError](unbuilt); isOwn {
			return sandbox.Usage{Code: 1}, string(log), nil
		}
		return sandbox.Usage{}, "", unbuilt
	}
	spec := *plain
	spec.Argv = slices.Concat(plain.Argv, built.Options, []string{"-L", "dependency=" + built.dir})
	spec.Env = slices.Concat(plain.Env, b.Package.cargo.Env)
	if at := slices.Index(spec.Argv, "--edition"); at >= 0 {
		spec.Argv[at+1] = built.Edition
	}
	for _, extern := range built.Externs {
		spec.Argv = append(spec.Argv, "--extern", strings.Replace(extern, "=", "="+built.dir+"/", 1))
	}
	spec.Read = append(slices.Clone(plain.Read), built.dir)
	return slot.Run(ctx, &spec)
}

func installCrates(ctx context.Context, slot *sandbox.Slot, b *Build, key store.Key) (built *crates, err error) {
	stored, _ := b.Store.Get(store.Precompiled, key)
	if gob.NewDecoder(bytes.NewReader(stored)).Decode(&built) != nil {
		if built, err = buildCrates(ctx, slot, b); err != nil {
			return nil, err
		}
		var encoded bytes.Buffer
		if gob.NewEncoder(&encoded).Encode(built) == nil && b.Toolchain.Unchanged() {
			b.Store.Put(store.Precompiled, key, encoded.Bytes())
		}
	}
	if built.dir, err = b.Work.MakeDir("crates"); err == nil {
		err = WriteFiles(built.dir, built.Files, 0o500)
	}
	built.Files = nil
	return built, err
}

// noteArguments stands between Cargo and rustc.
const noteArguments = `#!/bin/sh
case "$*" in *` + cargo.Stub + `.rs*) printf '%s\n' "$@" > "$CARGO_HOME/arguments" ;; esac
exec "$@"
`

func buildCrates(ctx context.Context, slot *sandbox.Slot, b *Build) (*crates, error) {
	p := b.Package.cargo
	spec, err := b.NewCompilation("note", nil)
	defer sandbox.RemoveAll(spec.Dir)
	home, copied, target := filepath.Join(spec.Dir, "home"), filepath.Join(spec.Dir, "package"), filepath.Join(spec.Dir, OutDir)
	if err == nil {
		own := map[string][]byte{"config.toml": p.Config, "note": []byte(noteArguments)}
		err = cmp.Or(WriteFiles(copied, p.Files, 0o600), WriteFiles(home, own, 0o700))
	}
	if err != nil {
		return nil, err
	}
	spec.Read = slices.Clone(spec.Read)
	// The rest of Cargo's own folder holds the user's credentials.
	for _, name := range []string{"registry", "git"} {
		downloads := filepath.Join(cargo.Home(), name)
		if _, absent := os.Stat(downloads); absent == nil && os.Symlink(downloads, filepath.Join(home, name)) == nil {
			spec.Read = append(spec.Read, downloads)
		}
	}
	// A package's settings can name any folder, so only what is plainly a vendored crate is opened.
	for sum := range p.Checksums {
		spec.Read = append(spec.Read, filepath.Dir(sum))
		spec.List = slices.Compact(append(slices.Clone(spec.List), filepath.Dir(filepath.Dir(sum))))
	}
	rustc := spec.Argv[0]
	spec.Argv = []string{
		filepath.Join(filepath.Dir(rustc), "cargo"), "build", "--offline", "--release", "--quiet", "--bin", cargo.Stub,
		"--manifest-path", filepath.Join(copied, p.Manifest), "--target-dir", target,
	}
	if _, absent := os.Stat(spec.Argv[0]); absent != nil {
		return nil, errors.New("it lies in a Cargo package, but there is no cargo beside " + rustc + "; install it")
	}
	spec.Env = append(spec.Env, "CARGO_HOME="+home, "RUSTC="+rustc, "RUSTC_WORKSPACE_WRAPPER="+filepath.Join(home, "note"),
		// These keep the package's own profile from making libraries that rustc alone cannot link.
		"CARGO_PROFILE_RELEASE_LTO=false", "CARGO_PROFILE_RELEASE_PANIC=unwind")
	spec.Limits.CPU, spec.Limits.Wall = time.Hour, time.Hour
	spec.Limits.Memory, spec.Limits.Disk, spec.Limits.Processes = 8*model.GB, 8*model.GB, 1024
	usage, log, err := slot.Run(ctx, spec)
	log = strings.ReplaceAll(log, copied+"/", "")
	if unread := text.Find(`^error: (couldn't read .*)`, log); err == nil && unread != nil {
		return nil, fmt.Errorf("only the .rs files and README.md of a path dependency are copied, so rustc %s; put that content in a .rs file",
			text.Valid(text.Clip(unread[1], 300)))
	}
	// Only the files of the copy now have relative paths.
	if err == nil && usage.Code != 0 && text.Find(`^error.*\n *--> [^/]\S*\.rs:`, log) != nil {
		return nil, ownCrateError(log)
	}
	if err == nil && !usage.Succeeded() {
		words := strings.Join(strings.Fields(log), " ")
		err = fmt.Errorf("its package's dependencies cannot be built offline; if they are not downloaded, run `cargo fetch`. Cargo says: %s",
			text.Valid(text.Clip(words, 600)))
	}
	if err != nil {
		return nil, err
	}
	return collectCrates(spec.Dir)
}

// collectCrates follows no link out of dir, since a build script may have made it.
func collectCrates(dir string) (*crates, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	built := &crates{Files: map[string][]byte{}, Edition: "2015"}
	noted, err := root.ReadFile("home/arguments")
	for _, match := range text.FindAll(`^--extern\n(\w+)=.*/(.+)|^--edition=(\d+)`, string(noted)) {
		built.Edition = cmp.Or(match[3], built.Edition)
		if match[1] != "" {
			built.Externs = append(built.Externs, match[1]+"="+match[2])
		}
	}
	for _, match := range text.FindAll(`^(?:--cfg\n.+|-C\n(?:overflow-checks|debug-assertions)=.+)`, string(noted)) {
		built.Options = append(built.Options, strings.Split(match[0], "\n")...)
	}
	libraries, _ := fs.Glob(root.FS(), OutDir+"/release/deps/lib*")
	for _, name := range libraries {
		if err == nil && filepath.Ext(name) != ".d" {
			built.Files[filepath.Base(name)], err = root.ReadFile(name)
		}
	}
	return built, err
}
