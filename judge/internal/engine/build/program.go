package build

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// An artifact is the outcome of a compilation, as the cache keeps it.
type artifact struct {
	Failure string // why it is CE, or ""
	Reason  result.Reason
	Output  string        // what the compiler printed
	CPU     time.Duration // the compiler's CPU time, or a bound on what a fresh one would have taken
	Files   map[string][]byte
	Tester  map[string][]byte // the files of the program that holds the tests, or nil
	Own     string            // the copy of the solution's file
	Layout  language.Layout
	Script  string
	// Bytecode is the one of Files that a fork server runs in place of Script, or "".
	Bytecode string
	Main     string
	// Libraries are the folders that are on the search path, under the folder of the sources.
	Libraries []string
	Running   store.Key // the hash of the run command at the time of the build
	// Unchecked says that the source may have a syntax error.
	Unchecked bool
}

func (a *artifact) encode() []byte {
	var b bytes.Buffer
	gob.NewEncoder(&b).Encode(a) // strings and bytes into memory cannot fail
	return b.Bytes()
}

func (a *artifact) decode(data []byte) error { return gob.NewDecoder(bytes.NewReader(data)).Decode(a) }

// A Program is a built solution. Its files are put on disk only if it is run.
type Program struct {
	artifact
	Key     store.Key // the hash of all inputs of the build
	Sources store.Key // the hash of the user's files and commands; the same on any machine
	Build   string    // its name in the cache of the machine that built it
	Cached  bool
	Notes   []string
	// MissingPackage names the package for want of which the source did not compile, or is "".
	MissingPackage string
	// MayChange says that it loads installed packages when it runs. Key does not cover those, so its results are not stored.
	MayChange bool
	Tools     []string // the real compiler and runtime
	// Worker and Toolchain say where it was built, if not here.
	Worker, Toolchain string
	// NotForked says why its runs are not forked, if runs in its language usually are. Command sets it.
	NotForked string

	builder *Builder
	plan    *plan
	runHook language.RunHook

	makeTester sync.Once
	tester     *Program

	install sync.Once
	dir     string
	data    []string
	spec    sandbox.Spec
	err     error
}

// Elsewhere returns a placeholder for a program that was built on another machine. It cannot be run here.
func Elsewhere(key store.Key, failure string, reason result.Reason, output string) *Program {
	p := &Program{Key: key, artifact: artifact{Failure: failure, Reason: reason, Output: output}}
	p.install.Do(func() { p.err = errors.New("the program is on another machine") })
	return p
}

func (p *Program) prepareRun(ctx context.Context, slot *sandbox.Slot) {
	if prepare := p.plan.support().PrepareRun; prepare != nil {
		p.runHook = prepare(ctx, slot, &p.plan.hooks)
	}
}

// Command is how to run the program: its arguments, variables and readable paths.
func (p *Program) Command() (sandbox.Spec, error) {
	p.install.Do(func() {
		spec, whyNot := p.builder.scriptSpec(p.plan, &p.artifact)
		if whyNot != nil {
			p.NotForked = whyNot.Error()
		}
		if spec.Script != nil {
			p.spec = spec
			p.dir = sandbox.ScriptFolder
		} else {
			p.err = p.writeToDisk()
		}
		p.Files = nil
	})
	return p.spec, p.err
}

func (p *Program) writeToDisk() (err error) {
	if p.dir, err = p.builder.Work.MakeDir("program"); err != nil {
		return err
	}
	if err := language.WriteFiles(p.dir, p.Files, 0o500); err != nil {
		return err
	}
	for name := range p.Files {
		if isDataFile(name) {
			p.data = append(p.data, filepath.Join(p.dir, name))
		}
	}
	p.spec = p.builder.runSpec(p.plan, &p.artifact, p.dir)
	if p.runHook != nil {
		p.runHook(&p.spec, p.dir)
	}
	return nil
}

// Tester is the program that holds the tests, or nil if there is none. It lives as long as p does.
func (p *Program) Tester() *Program {
	p.makeTester.Do(func() {
		if p.artifact.Tester == nil {
			return
		}
		// It has none of the solution's files, arguments or variables.
		plan := *p.plan
		plan.variant = model.Variant{}
		plan.hooks.Includes = nil
		plan.repeated = false
		files := artifact{Files: p.artifact.Tester, Script: path.Join(sourceDir, path.Base(p.Script))}
		p.tester = &Program{builder: p.builder, plan: &plan, artifact: files}
	})
	return p.tester
}

// HasPrompts reports whether it may print prompts that the variable language.NoPrompts would drop.
func (p *Program) HasPrompts() bool {
	has := p.plan.support().HasPrompts
	return has != nil && has(&p.plan.hooks)
}

// Stem is the name of the solution's file, without its folder and its extension.
func (p *Program) Stem() string {
	return strings.TrimSuffix(path.Base(p.plan.name), path.Ext(p.plan.name))
}

// DataFiles are the paths of its grader's files that are not sources. Command puts them on disk.
func (p *Program) DataFiles() []string { return p.data }

// InUserTerms rewrites a running program's log to name the user's own files.
func (p *Program) InUserTerms(log string) string {
	if p.Own == "" {
		return log
	}
	// A trace names the folder in which the program was compiled, perhaps by an earlier run.
	return p.plan.inUserTerms(text.Pattern(buildFolder).ReplaceAllString(p.Layout.Relocate(log), sourceDir+"/"), p.dir, p.Own)
}

const buildFolder = `/\S*/build\d+/(\./)?` + sourceDir + `/`

// Frame looks up a line in the user's own files. file is a name from a log that InUserTerms has rewritten.
func (p *Program) Frame(file string, line int) (result.Frame, bool) {
	frame := func(name string, source []byte) (result.Frame, bool) {
		lines := bytes.Split(source, []byte("\n"))
		if line < 1 || line > len(lines) {
			return result.Frame{}, false
		}
		return result.Frame{File: name, Line: line, Source: text.Valid(text.Clip(string(bytes.TrimSpace(lines[line-1])), 160))}, true
	}
	// A JVM's stack trace names a file without its folder.
	names := func(name string) bool { return path.Clean(file) == path.Clean(name) || file == path.Base(name) }
	if names(p.plan.name) {
		return frame(p.plan.name, p.plan.source)
	}
	for _, staged := range slices.Sorted(maps.Keys(p.plan.includes)) {
		if name := p.plan.userRoot() + staged; names(name) {
			return frame(path.Clean(name), p.plan.includes[staged])
		}
	}
	return result.Frame{}, false
}

// Intact returns an error if the program's folder has been deleted. An interpreter would report that as if the
// solution had crashed.
func (p *Program) Intact() error {
	// The sandbox checks a script's files itself.
	if p.spec.Script != nil {
		return nil
	}
	if _, err := os.Stat(p.dir); err == nil {
		return nil
	}
	return errors.New("the built program has vanished from " + p.dir)
}

// Changed returns the path of a tool or a granted file that has changed since Key was computed, or "". If there is
// one, the program's results must not be cached under that key.
func (p *Program) Changed() string {
	if p == nil || p.plan == nil {
		return ""
	}
	return p.plan.toolchain.files.changed()
}

// Snapshot identifies the state that Changed compares with. Unlike Key, it stays different after a file has been
// edited, even if the edit is undone.
func (p *Program) Snapshot() store.Key {
	if p == nil || p.plan == nil {
		return store.Key{}
	}
	return p.plan.toolchain.state
}

// IsHidden reports whether a path holds answers, samples or results, which are kept from the program on purpose.
func (p *Program) IsHidden(path string) bool { return len(p.builder.hiddenIn([]string{path})) > 0 }

// Release frees the program's memory and files. The program may be nil.
func (p *Program) Release() {
	if p == nil {
		return
	}
	p.Files = nil
	p.tester.Release()
	if p.dir != "" && p.spec.Script == nil {
		sandbox.RemoveAll(p.dir)
	}
}

// ToolchainKey identifies a language's tools and the granted files as they are now. After an edit to one of them the
// key stays different, even if the edit is undone.
func (b *Builder) ToolchainKey(ctx context.Context, slot *sandbox.Slot, language *model.Language) (store.Key, error) {
	t, err := b.toolchain(ctx, slot, language)
	if err != nil {
		return store.Key{}, err
	}
	return store.NewKey(t.key, t.files), nil
}
