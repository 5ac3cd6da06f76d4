// Package build turns a solution into a program that the sandbox can run.
// Languages are data, and what is built is cached by content.
package build

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/harness"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/store"
	"github.com/gavel/gavel/judge/internal/text"
)

// A Builder builds the solutions of one run. It is safe for concurrent use.
type Builder struct {
	Store    *store.Store
	Work     *sandbox.Workspace
	Features sandbox.Features
	Machine  model.Machine
	Project  string // an absolute folder
	Grants   model.Grants
	// Solutions are all that are known. None may include another.
	Solutions []model.Solution
	// Queued counts the solutions of each language that this run will build.
	Queued map[*model.Language]int

	tools         memo[string, *tool]
	toolchains    memo[*model.Language, *toolchain]
	rivals        memo[string, map[string]bool]
	classArchives memo[store.Key, string]
	dueHeaders    sync.Map // of *header to a *plan that lacked it
	spareGoCache  memo[string, string]
	headers       memo[store.Key, *header]
}

// Afresh is a Builder on the same terms, which has found nothing out yet.
func (b *Builder) Afresh() *Builder {
	return &Builder{Store: b.Store, Work: b.Work, Features: b.Features, Machine: b.Machine, Project: b.Project, Grants: b.Grants, Queued: map[*model.Language]int{}}
}

// A memo works each value out once, however many goroutines ask.
type memo[K comparable, V any] struct{ entries sync.Map }

type memoEntry[V any] struct{ get func() (V, error) }

func (m *memo[K, V]) get(key K, find func() (V, error)) (V, error) {
	once, _ := m.entries.LoadOrStore(key, &memoEntry[V]{sync.OnceValues(find)})
	value, err := once.(*memoEntry[V]).get()
	if errors.Is(err, context.Canceled) {
		m.entries.CompareAndDelete(key, once) // that says nothing of the value
	}
	return value, err
}

// current is get, but first drops a failure, or a value that is out of date.
func (m *memo[K, V]) current(key K, outdated func(V) bool, find func() (V, error)) (V, error) {
	if once, known := m.entries.Load(key); known {
		entry := once.(*memoEntry[V])
		value, err := entry.get()
		if err == nil && !outdated(value) {
			return value, nil
		}
		m.entries.CompareAndDelete(key, entry)
	}
	return m.get(key, find)
}

// A toolchain is a language as it is installed here, at one moment.
type toolchain struct {
	tools map[string]*tool // by the name that the language's commands use
	read  []string
	key   store.Key
	files snapshot // of all that the key was made from
}

// unchanged reports whether work that has been done with the toolchain may be stored under its key.
func (t *toolchain) unchanged() bool { return t.files.changed() == "" }

func (b *Builder) toolchain(ctx context.Context, slot *sandbox.Slot, language *model.Language) (*toolchain, error) {
	outdated := func(t *toolchain) bool {
		for _, tool := range t.tools {
			if b.moved(tool) {
				return true
			}
		}
		return !t.unchanged()
	}
	return b.toolchains.current(language, outdated, func() (*toolchain, error) {
		t := &toolchain{tools: map[string]*tool{}, read: systemPaths()}
		var identities []string
		for _, name := range programs(language) {
			found, err := b.findTool(ctx, slot, name)
			if err != nil {
				return nil, err
			}
			t.tools[name] = found
			t.read = append(t.read, found.roots...)
			t.files = append(t.files, found.files...)
			identities = append(identities, found.identity)
		}
		granted := slices.Concat(b.Grants.Read, b.namedPaths(language))
		t.read = append(carve(t.read, b.private()), granted...)
		if language.Syntax == model.C || language.Syntax == model.CPP {
			granted = append(granted, "/usr/local/include") // where libraries are put by hand
		}
		for _, path := range granted {
			t.files.add(path, true)
			identities = append(identities, fingerprint(path))
		}
		t.key = store.NewKey(identities, b.Grants.Write, sandbox.Ceilings(), language.Syntax, language.Compile, language.Flags, b.Grants.Env, b.Features, b.Machine.Arch, b.Machine.CPU)
		return t, nil
	})
}

// A plan is everything that goes into one compilation.
type plan struct {
	language  *model.Language
	toolchain *toolchain
	sig       *model.Signature
	limits    model.Limits
	name      string // of the solution, for messages
	extension string
	source    []byte
	home      string // the solution's folder among the includes
	includes  map[string][]byte
	// What a folder or a grader adds: further files to compile, and what starts
	// the program in the solution's place.
	companions   []string
	script, main string
	data         map[string][]byte // a grader's files that are not sources, by name
}

// Build compiles a solution, or takes it from the cache. A compile error is a
// Program with a Failure; an error is the judge's own.
func (b *Builder) Build(ctx context.Context, slot *sandbox.Slot, sig *model.Signature, limits model.Limits, solution *model.Solution) (*Program, error) {
	language := solution.Language
	t, err := b.toolchain(ctx, slot, language)
	if err != nil {
		return nil, err
	}
	p := &plan{language: language, toolchain: t, sig: sig, limits: limits, name: path.Join(solution.Name, solution.Entry)}
	program := &Program{builder: b, plan: p}
	for _, name := range programs(language) {
		program.Tools = append(program.Tools, text.Valid(t.tools[name].path))
	}
	defer func() { program.Build = hex.EncodeToString(program.Key[:]) }()
	unreadable := func(err error) error { return fmt.Errorf("cannot read %s: %w", solution.Name, archive.Reason(err)) }

	if solution.Build != "" {
		b.recall(ctx, slot, program, solution.Build)
		return program, nil
	}
	if language.Prebuilt() {
		content, err := fs.ReadFile(solution.FS, solution.Path)
		if err != nil {
			return nil, unreadable(err)
		}
		program.Sources, program.Files = store.NewKey(content), map[string][]byte{exeFile: content}
		program.Key = store.NewKey(t.key, program.Sources)
		return program, nil
	}
	size, withheld, err := b.readSources(p, solution)
	if err != nil {
		return nil, unreadable(err)
	}
	if size > limits.Source {
		program.Failure = fmt.Sprintf("the source is %d bytes, over the limit of %s", size, model.FormatSize(limits.Source))
		return program, nil
	}
	program.Notes = append(withheld, p.borrowedEntry(solution)...)

	sources := store.NewKey(p.source, filesKey(p.includes))
	program.Sources = store.NewKey(sources, language.Compile, language.Flags, runningKey(language))
	program.Key = p.key(sources)
	if data, ok := b.Store.Get(store.Builds, program.Key); ok && program.artifact.decode(data) == nil && program.CPU <= limits.Compile {
		program.Cached = true
	} else {
		var lasting bool
		if program.artifact, lasting, err = b.compileSolution(ctx, slot, p); err != nil {
			return nil, err
		}
		program.Running = runningKey(language)
		// The machine may have caused a failure, which the caller looks into.
		disturbed := program.Failure != "" && slot.Interference().Severity != sandbox.Undisturbed
		if lasting && !disturbed && t.unchanged() {
			b.Store.Put(store.Builds, program.Key, program.artifact.encode())
		}
	}
	if program.Failure == "" {
		program.classData = b.classData(ctx, slot, p)
	}
	if size := declaredSize(program.Files[exeFile]); size > limits.Memory {
		program.Notes = append(program.Notes, fmt.Sprintf(
			"it declares %d MB of static data; only what it touches counts here, but some judges count it all", size/model.MB))
	}
	return program, nil
}

// recall makes a program of an earlier build, if that would still run as it did.
func (b *Builder) recall(ctx context.Context, slot *sandbox.Slot, program *Program, name string) {
	key, _ := hex.DecodeString(name)
	copy(program.Key[:], key)
	data, ok := b.Store.Get(store.Builds, program.Key)
	if !ok || program.artifact.decode(data) != nil || program.Running != runningKey(program.plan.language) {
		program.Failure = "that build is no longer in the cache"
		return
	}
	program.classData = b.classData(ctx, slot, program.plan)
}

func runningKey(l *model.Language) store.Key {
	if slices.Contains(l.Run, "{flags}") {
		return store.NewKey(l.Run, l.Env, l.Flags)
	}
	return store.NewKey(l.Run, l.Env)
}

// artifactVersion is to be raised when the same plan would build something else.
const artifactVersion = 5

func (p *plan) key(sources store.Key) store.Key {
	parts := []any{
		artifactVersion, fallbackHeader, startupSource, p.toolchain.key,
		p.name, p.home, sources, p.keepsSources(), p.companions, p.script, p.main,
	}
	if command := strings.Join(slices.Concat(p.language.Compile, p.language.Flags), " "); strings.Contains(command, "_mb}") || strings.Contains(command, "_kb}") {
		parts = append(parts, p.limits.Memory)
	}
	if p.sig != nil {
		parts = append(parts, harness.Expectation(p.language.Syntax, p.sig)) // a cached failure may quote it
	}
	return store.NewKey(append(parts, filesKey(p.data), filesKey(p.unit(p.source).Files))...)
}

func filesKey(files map[string][]byte) store.Key {
	var parts []any
	for _, name := range slices.Sorted(maps.Keys(files)) {
		parts = append(parts, name, files[name])
	}
	return store.NewKey(parts...)
}

func (p *plan) unit(source []byte) harness.Unit {
	return harness.Prepare(p.language.Syntax, p.sig, source, p.extension)
}

func (p *plan) keepsSources() bool {
	return slices.ContainsFunc(p.language.Run, func(arg string) bool { return strings.Contains(arg, "{source}") })
}

func writeFiles(dir string, files map[string][]byte, mode fs.FileMode) error {
	for name, content := range files {
		if !fs.ValidPath(strings.ToValidUTF8(name, "?")) {
			return fmt.Errorf("%q is not a path inside a build", name)
		}
		name = path.Join(dir, name)
		if err := os.MkdirAll(path.Dir(name), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(name, content, mode); err != nil {
			return err
		}
	}
	return nil
}
