// Package build turns a solution into a program that the sandbox can run.
// Languages are data, and what is built is cached by content.
package build

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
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

// A memo works each value out once, however many goroutines ask.
type memo[K comparable, V any] struct{ entries sync.Map }

func (m *memo[K, V]) get(key K, find func() (V, error)) (V, error) {
	once, _ := m.entries.LoadOrStore(key, sync.OnceValues(find))
	return once.(func() (V, error))()
}

// A toolchain is a language as it is installed here.
type toolchain struct {
	tools map[string]*tool // by the name that the language's commands use
	read  []string
	key   store.Key
}

func (b *Builder) toolchain(ctx context.Context, slot *sandbox.Slot, language *model.Language) (*toolchain, error) {
	return b.toolchains.get(language, func() (*toolchain, error) {
		t := &toolchain{tools: map[string]*tool{}, read: systemPaths()}
		var identities []string
		for _, name := range programs(language) {
			found, err := b.findTool(ctx, slot, name)
			if err != nil {
				return nil, err
			}
			t.tools[name], t.read, identities = found, append(t.read, found.roots...), append(identities, found.identity)
		}
		granted := slices.Concat(b.Grants.Read, b.projectPaths(language))
		t.read = append(carve(t.read, b.private()), granted...)
		for _, path := range granted {
			identities = append(identities, fingerprint(path))
		}
		t.key = store.NewKey(identities, language.Syntax, language.Compile, language.Flags, b.Grants.Env, b.Features, b.Machine.Arch, b.Machine.CPU)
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
}

// Build compiles a solution, or takes it from the cache. A compile error is a
// Program with a Failure; an error is the judge's own.
func (b *Builder) Build(ctx context.Context, slot *sandbox.Slot, sig *model.Signature, limits model.Limits, solution *model.Solution) (*Program, error) {
	language := solution.Language
	t, err := b.toolchain(ctx, slot, language)
	if err != nil {
		return nil, err
	}
	p := &plan{language: language, toolchain: t, sig: sig, limits: limits, name: solution.Name, extension: path.Ext(solution.Path)}
	if len(language.Extensions) > 0 && !slices.Contains(language.Extensions, p.extension) {
		p.extension = language.Extensions[0]
	}
	program := &Program{builder: b, plan: p}
	for _, name := range programs(language) {
		program.Tools = append(program.Tools, text.Valid(t.tools[name].path))
	}
	unreadable := func(err error) error { return fmt.Errorf("cannot read %s: %w", solution.Name, archive.Reason(err)) }

	if language.Prebuilt() {
		content, err := fs.ReadFile(solution.FS, solution.Path)
		if err != nil {
			return nil, unreadable(err)
		}
		program.Key, program.Files = store.NewKey(t.key, content), map[string][]byte{exeFile: content}
		return program, nil
	}
	if info, err := fs.Stat(solution.FS, solution.Path); err == nil && info.Size() > limits.Source {
		program.Failure = fmt.Sprintf("the source is %d bytes, over the limit of %s", info.Size(), model.FormatSize(limits.Source))
		return program, nil
	}
	if p.source, err = readSource(solution.FS, solution.Path); err != nil {
		return nil, unreadable(err)
	}
	includes, withheld := b.includes(solution, p.source)
	p.home, p.includes = layOut(solution.Path, includes)
	for _, name := range withheld {
		program.Notes = append(program.Notes, fmt.Sprintf("%s is another solution, so it cannot be included", name))
	}

	program.Key = p.key()
	if data, ok := b.Store.Get(store.Builds, program.Key); ok && program.artifact.decode(data) == nil {
		program.Cached = true
	} else {
		var lasting bool
		if program.artifact, lasting, err = b.compileSolution(ctx, slot, p); err != nil {
			return nil, err
		}
		if lasting {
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

// artifactVersion is to be raised when the same plan would build something else.
const artifactVersion = 2

func (p *plan) key() store.Key {
	parts := []any{artifactVersion, p.toolchain.key, p.name, p.home, p.source, p.keepsSources()}
	if slices.ContainsFunc(slices.Concat(p.language.Compile, p.language.Flags), func(arg string) bool { return strings.Contains(arg, "b}") }) {
		parts = append(parts, p.limits.Memory) // for {memory_mb} and its kin
	}
	if p.sig != nil {
		parts = append(parts, harness.Expectation(p.language.Syntax, p.sig)) // a cached failure may quote it
	}
	for _, files := range []map[string][]byte{p.includes, p.unit(p.source).Files} {
		for _, name := range slices.Sorted(maps.Keys(files)) {
			parts = append(parts, name, files[name])
		}
	}
	return store.NewKey(parts...)
}

func (p *plan) unit(source []byte) harness.Unit {
	return harness.Prepare(p.language.Syntax, p.sig, source, p.extension)
}

func (p *plan) keepsSources() bool {
	return slices.ContainsFunc(p.language.Run, func(arg string) bool { return strings.Contains(arg, "{source}") })
}

// compileSolution builds the source as it would be submitted, and words any
// failure in the contestant's terms. lasting says that the outcome may be cached.
func (b *Builder) compileSolution(ctx context.Context, slot *sandbox.Slot, p *plan) (a artifact, lasting bool, err error) {
	if p.sig == nil {
		return b.compile(ctx, slot, p, p.unit(p.source))
	}
	expectation := harness.Expectation(p.language.Syntax, p.sig)
	all := bytes.Join(append(slices.Collect(maps.Values(p.includes)), p.source), []byte("\n"))
	names := []string{p.sig.Class, harness.MethodName(p.language.Syntax, p.sig)}
	if p.language.Syntax == model.Go {
		names = names[1:]
	}
	for _, name := range names {
		if !harness.Mentions(all, name) {
			return artifact{Failure: fmt.Sprintf("there is no %s: %s", name, expectation)}, true, nil
		}
	}

	submitted := harness.Cut(p.source)
	unit := p.unit(submitted)
	if a, lasting, err = b.compile(ctx, slot, p, unit); err != nil || a.Failure == "" || !lasting {
		return a, lasting, err
	}
	if !bytes.Equal(submitted, p.source) {
		// The rest may lean on something inside a CUT HERE block.
		if whole, lasting, err := b.compile(ctx, slot, p, p.unit(p.source)); err != nil || whole.Failure == "" || !lasting {
			return whole, lasting, err
		}
	}
	if !strings.Contains(a.Output, harness.DriverMark) || strings.Contains(a.Output, "undefined reference") {
		return a, true, nil
	}
	if p.language.Syntax == model.CPP {
		// An unclosed brace, say, is reported in the driver that follows it.
		alone := harness.Prepare(model.CPP, nil, submitted, p.extension)
		alone.Link = []string{"-c"}
		if own, lasting, err := b.compile(ctx, slot, p, alone); err != nil || own.Failure != "" {
			return own, lasting, err
		}
	}
	// A warning or a note may name the contestant's file too. In C++, what is left
	// here is an error in a template that only the driver instantiates.
	ownError := `(?m)^(?:\./)?` + regexp.QuoteMeta(p.name) + `:[\d:]+ `
	if p.language.Syntax != model.Go {
		ownError += "error: "
	}
	if matched, _ := regexp.MatchString(ownError, a.Output); matched {
		// An indented line belongs to the message above it.
		a.Output = regexp.MustCompile(`(?m)^.*`+harness.DriverMark+`.*(?:\n[ \t].*)*\n?`).ReplaceAllString(a.Output, "")
		return a, true, nil
	}
	a.Failure, a.Output = "it cannot be called: "+expectation, driverErrors(a.Output, p.sig.Class)
	return a, true, nil
}

// driverErrors keeps what the compiler objected to in the driver, as far as it
// makes sense without the lines of a file that the contestant has never seen.
func driverErrors(output, class string) string {
	located := regexp.MustCompile(harness.DriverMark + `(?:\.go:[\d:]+|\S* error:) (.*)`)
	goMismatch := regexp.MustCompile(`^cannot use .* \(value of (?:\w+ )?type (.*)\) as (.*) value in argument .*`)
	telling := regexp.MustCompile(`\b` + class + `\b|^(cannot convert|cannot use|incompatible types:|undefined:|too many|not enough) `)
	var reasons []string
	for _, m := range located.FindAllStringSubmatch(output, 3) {
		reason := goMismatch.ReplaceAllString(m[1], "cannot use $1 as $2")
		if telling.MatchString(reason) && !strings.Contains(reason, harness.DriverMark) && !strings.Contains(reason, "choose(") {
			reasons = append(reasons, reason)
		}
	}
	return strings.Join(slices.Compact(reasons), "\n")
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
