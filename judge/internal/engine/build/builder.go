// Package build turns a solution into a program that the sandbox can run, and caches it by content. Packages language
// and kind supply the steps that depend on the language or on the kind of problem.
package build

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/engine/language/cargo"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A toolchain is a language as it is installed here, at one moment.
type toolchain struct {
	tools    map[string]*tool    // by the name that the language's commands use
	packages map[string][]string // the installed ones, by name
	view     view                // what its programs may read
	key      store.Key
	files    snapshot  // the files that key was computed from
	state    store.Key // the hash of that snapshot
}

// Key implements language.Toolchain.
func (t *toolchain) Key() store.Key { return t.key }

// Unchanged implements language.Toolchain.
func (t *toolchain) Unchanged() bool { return t.files.changed() == "" }

// Path implements language.Toolchain.
func (t *toolchain) Path(name string) string { return t.tools[name].path }

func (b *Builder) toolchain(ctx context.Context, slot *sandbox.Slot, l *model.Language) (*toolchain, error) {
	outdated := func(t *toolchain) bool {
		for _, tool := range t.tools {
			if b.moved(tool) {
				return true
			}
		}
		return !t.Unchanged()
	}
	var hidden model.Digest
	if b.Project.Hidden != nil {
		hidden = b.Project.Hidden.Digest()
	}
	key := store.NewKey(*l, b.Project.Dir, b.Project.Grants, hidden[:])
	return b.toolchains.Current(key, outdated, func() (*toolchain, error) {
		if err := b.checkWritable(); err != nil {
			return nil, err
		}
		t := &toolchain{tools: map[string]*tool{}}
		installed := systemPaths()
		var identities, packageFolders []string
		for _, name := range programs(l) {
			found, err := b.findTool(ctx, slot, name)
			if err != nil {
				return nil, err
			}
			t.tools[name] = found
			installed = append(installed, found.roots...)
			t.files = append(t.files, found.files...)
			identities = append(identities, found.identity)
			packageFolders = append(packageFolders, found.packages...)
		}
		t.packages = installedPackages(packageFolders)
		identities = append(identities, b.openTo(t, installed, slices.Concat(b.Project.Grants.Read, b.namedPaths(l)))...)
		identities = append(identities, t.watch(language.Of(l).Libraries...))
		if len(b.Project.Grants.Inherited) > 0 {
			identities = append(identities, b.salt())
		}
		t.state = store.NewKey(t.files)
		t.key = store.NewKey(identities, b.Project.Grants.Write, sandbox.Ceilings(), l.Syntax, l.Compile, l.Flags,
			b.Project.Grants.Env, b.Features, b.Machine.Arch, b.Machine.CPU)
		return t, nil
	})
}

// salt is a random text that the cache keeps. Reports name a build by its key, from which a short secret could otherwise be guessed.
func (h *Host) salt() string {
	key := store.NewKey("salt")
	salt, found := h.Store.Get(store.Notes, key)
	if !found {
		salt = []byte(rand.Text())
		h.Store.Put(store.Notes, key, salt)
	}
	return string(salt)
}

// A plan is everything that goes into one compilation.
type plan struct {
	language    *model.Language
	toolchain   *toolchain
	problemKind model.Kind
	limits      model.Limits
	repeated    bool
	unchecked   bool
	hooks       language.Build
	name        string // the solution's name in messages
	extension   string
	source      []byte
	home        string   // the solution's folder, relative to sourceDir
	libraries   []string // the folders on the search path, relative to sourceDir
	includes    map[string][]byte
	parts       language.Parts
	variant     model.Variant
	data        map[string][]byte // a grader's files that are not sources, by name
}

func (b *Builder) newPlan(request Request, t *toolchain) *plan {
	src := request.Source
	p := &plan{
		language: src.Language, toolchain: t, problemKind: request.Problem.Kind, limits: request.Limits,
		name: path.Join(cmp.Or(src.FileName, src.Name), src.Entry), variant: src.Variant,
		repeated: request.Repeated,
		// A test program runs once, and checking its syntax takes as long.
		unchecked: request.MayDeferCheck && request.Problem.Kind.Name == model.TestKind,
	}
	p.hooks = language.Build{
		Language: p.language, Kind: p.problemKind, Expected: request.Expected, Toolchain: t, SearchPath: p.searchDirs(),
		Store: b.Store, Work: b.Work, Shared: &b.shared, ColdStart: b.ColdStart,
		NewCompilation: func(name string, source []byte) (*sandbox.Spec, error) { return b.newCompilation(p, name, source) },
	}
	return p
}

func (p *plan) support() *language.Support { return language.Of(p.language) }

func (p *plan) kind() kind.Sources { return kind.SourcesOf(p.problemKind) }

func (p *plan) wrap(source []byte) language.Unit {
	return p.kind().Wrap(p.language, source, p.extension)
}

func (p *plan) extraFiles() (forCompiler, forProgram map[string][]byte) {
	if extra := p.support().ExtraFiles; extra != nil {
		return extra(&p.hooks)
	}
	return nil, nil
}

// A Request asks for a source to be built.
type Request struct {
	Problem *model.Problem
	Limits  model.Limits // with time factors
	Source  *model.Source
	// Expected is how many sources in this language the caller has to build, or 0 if that is not known.
	Expected int
	// OneOff keeps an interpreted source out of the cache. Storing it would cost about as much as checking it again.
	OneOff bool
	// MayDeferCheck lets the build leave out a syntax check. The program is then Unchecked, and is not cached.
	MayDeferCheck bool
	// Repeated says that cases will be run several times to see whether their verdicts vary.
	Repeated bool
}

// Build compiles a source, or takes it from the cache. A source that does not compile gives a Program with a Failure.
// An error means that the judge itself failed.
func (h *Host) Build(ctx context.Context, slot *sandbox.Slot, request Request) (*Program, error) {
	b := &Builder{Host: h, Project: request.Problem.Project}
	src := new(*request.Source)
	src.Language = language.ForKind(src.Language, request.Problem.Kind)
	request.Source = src
	limits := request.Limits
	language := src.Language
	t, err := b.toolchain(ctx, slot, language)
	if err != nil {
		return nil, err
	}
	p := b.newPlan(request, t)
	program := &Program{builder: b, plan: p}
	for _, name := range programs(language) {
		program.Tools = append(program.Tools, text.Valid(t.tools[name].path))
	}
	defer func() {
		program.Build = p.buildName(program.Key)
		program.Sources = p.withVariant(program.Sources)
	}()
	unreadable := func(err error) error { return fmt.Errorf("cannot read %s: %w", src.Name, disk.Reason(err)) }

	if src.Build != "" {
		b.recall(ctx, slot, program, src.Build)
		return program, nil
	}
	if language.Prebuilt() {
		content, err := fs.ReadFile(src.FS, src.Path)
		if err != nil {
			return nil, unreadable(err)
		}
		if path := realPath(src.FS, src.Path); filepath.IsAbs(path) {
			if err := cargo.CheckFresh(path); err != nil {
				return nil, err
			}
		}
		program.Sources = store.NewKey(content)
		program.Files = map[string][]byte{exeFile: content}
		program.Key = store.NewKey(t.key, program.Sources)
		return program, nil
	}
	size, withheld, err := b.readSources(p, src)
	if err != nil {
		return nil, unreadable(err)
	}
	if size > limits.Source {
		program.Failure = fmt.Sprintf("the source is %d bytes, over the limit of %s", size, model.FormatSize(limits.Source))
		return program, nil
	}
	program.Notes = append(withheld, p.borrowedEntry(src)...)

	sources := store.NewKey(p.source, store.FilesKey(p.includes))
	if p.hooks.Package, err = PackageOf(src); err != nil {
		return nil, err
	} else if p.hooks.Package != nil {
		sources = store.NewKey(sources, p.hooks.Package.Key)
	}
	// Reports show this hash, from which a short secret could be guessed.
	public := *language
	public.Env = language.PublicEnv()
	program.Sources = store.NewKey(sources, language.Compile, language.Flags, runningKey(&public))
	program.Key, program.MayChange = p.withPackages(p.key(sources))
	if data, ok := b.Store.Get(store.Builds, program.Key); ok && program.artifact.decode(data) == nil && program.CPU <= limits.Compile {
		program.Cached = true
	} else {
		var cacheable bool
		if program.artifact, cacheable, err = b.compileSolution(ctx, slot, p); err != nil {
			return nil, err
		}
		program.Running = runningKey(language)
		// A failure is not cached if the machine may have caused it. The caller checks for that too.
		disturbed := program.Failure != "" && slot.Interference().Severity != sandbox.Undisturbed
		worthKeeping := !program.Unchecked && !(request.OneOff && p.keepsSources())
		if cacheable && worthKeeping && !disturbed && t.Unchanged() {
			b.Store.Put(store.Builds, program.Key, program.artifact.encode())
		}
	}
	if program.Failure == "" {
		program.prepareRun(ctx, slot)
	} else {
		program.Notes = append(program.Notes, b.noteHiddenInclude(p, src, program.Output)...)
	}
	if size := declaredSize(program.Files[exeFile]); size > limits.Memory {
		program.Notes = append(program.Notes, fmt.Sprintf(
			"it declares %d MB of static data; only what it touches counts here, but some judges count it all", size/model.MB))
	}
	return program, nil
}

// recall fills in program from the cached build of this name. It sets Failure if that build is gone, or if the run
// command has changed since.
func (b *Builder) recall(ctx context.Context, slot *sandbox.Slot, program *Program, name string) {
	key, _ := hex.DecodeString(name)
	copy(program.Key[:], key)
	data, ok := b.Store.Get(store.Builds, program.Key)
	if !ok || program.artifact.decode(data) != nil || program.Running != runningKey(program.plan.language) ||
		program.plan.buildName(program.Key) != name {
		program.Failure = "that build is no longer in the cache"
		return
	}
	program.prepareRun(ctx, slot)
}

// withVariant adds the arguments and variables, if there are any, to a key.
func (p *plan) withVariant(key store.Key) store.Key {
	if len(p.variant.Args)+len(p.variant.Env) == 0 {
		return key
	}
	return store.NewKey(key, p.variant.Args, p.variant.Env)
}

// buildName is a build's key in hexadecimal. A variant gets a suffix, since it runs the same build with other
// arguments or variables.
func (p *plan) buildName(key store.Key) string {
	name := hex.EncodeToString(key[:])
	if varied := p.withVariant(key); varied != key {
		name += hex.EncodeToString(varied[:8])
	}
	return name
}

func runningKey(l *model.Language) store.Key {
	if slices.Contains(l.Run, "{flags}") {
		return store.NewKey(l.Run, l.Env, l.Flags)
	}
	return store.NewKey(l.Run, l.Env)
}

// artifactVersion is part of the cache key. Raise it when a change makes the same plan build something else.
const artifactVersion = 7

func (p *plan) key(sources store.Key) store.Key {
	forCompiler, forProgram := p.extraFiles()
	parts := []any{
		artifactVersion, store.FilesKey(forCompiler), store.FilesKey(forProgram), p.toolchain.key,
		p.name, p.home, sources, p.keepsSources(), p.parts, p.problemKind,
	}
	if command := strings.Join(slices.Concat(p.language.Compile, p.language.Flags), " "); strings.Contains(command, "_mb}") ||
		strings.Contains(command, "_kb}") {
		parts = append(parts, p.limits.Memory)
	}
	// Whoever asks for a cold start doubts what a started compiler has made.
	if p.hooks.ColdStart {
		parts = append(parts, "cold")
	}
	unit := p.wrap(p.source)
	own, tester := language.WithDriverDigests(unit.Files), language.WithDriverDigests(unit.Tester)
	return store.NewKey(append(parts, p.libraries, store.FilesKey(p.data), store.FilesKey(own), store.FilesKey(tester))...)
}

func (p *plan) keepsSources() bool {
	return slices.ContainsFunc(p.language.Run, func(arg string) bool { return strings.Contains(arg, "{source}") })
}
