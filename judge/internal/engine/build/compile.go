package build

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// The folders of a build, and of an installed program.
const (
	sourceDir = language.SourceDir
	outDir    = language.OutDir
	tempDir   = language.TempDir
	dataDir   = "gavel_data"
	exeFile   = language.ExeFile
)

const systemPath = "/usr/local/bin:/usr/bin:/bin"

func compileLimits(cpu time.Duration) sandbox.Limits {
	return sandbox.Limits{
		CPU: cpu, Wall: 2 * cpu, Memory: 2 * model.GB, Stack: 64 * model.MB, Output: 16 * model.MB, Disk: 512 * model.MB, Processes: 64,
	}
}

// compileLimits returns the limits of the compile command. An interpreter's syntax check gets the same stack as a run,
// because the run parses the source again.
func (p *plan) compileLimits() sandbox.Limits {
	limits := compileLimits(p.limits.Compile)
	if p.keepsSources() {
		run := p.limits.For(p.language)
		limits.Stack = cmp.Or(run.Stack, run.Memory)
	}
	return limits
}

// expand fills in a command's placeholders. root is the folder that holds
// sourceDir and outDir, with a trailing slash, or "" for the current one.
func (b *Builder) expand(p *plan, command []string, root, main string, sources []string) []string {
	var argv []string
	for i, arg := range command {
		switch {
		case i == 0 && p.toolchain.tools[arg] != nil:
			argv = append(argv, p.toolchain.tools[arg].path)
		case arg == "{flags}":
			argv = append(argv, b.expand(p, append([]string{""}, p.language.Flags...), root, main, sources)[1:]...)
		case arg == "{source}":
			for _, source := range sources {
				argv = append(argv, root+source)
			}
		case !strings.Contains(arg, "{"):
			argv = append(argv, arg)
		default:
			size := func(bytes, unit int64) string { return strconv.FormatInt(bytes/unit, 10) }
			argv = append(argv, strings.NewReplacer(
				"{source}", root+sources[0], "{exe}", root+exeFile, "{out}", root+outDir, "{main}", main, "{project}", b.Project.Dir,
				"{memory_mb}", size(p.limits.Memory, model.MB), "{memory_kb}", size(p.limits.Memory, model.KB),
				"{stack_kb}", size(min(cmp.Or(p.limits.Stack, p.limits.Memory), model.GB), model.KB), // the most that a JVM takes
				"{heap_mb}", size(p.limits.Memory/10*9, model.MB),
			).Replace(arg))
		}
	}
	return argv
}

func (p *plan) staged(name string) string { return path.Join(sourceDir, p.home, name) }

func (p *plan) searchPath() string { return "PATH=" + strings.Join(p.searchDirs(), ":") }

// searchDirs lists the folders of PATH. The tools' own come first, so that a tool that is a script finds the programs beside it.
func (p *plan) searchDirs() []string {
	var dirs []string
	for _, name := range programs(p.language) {
		dirs = append(dirs, filepath.Dir(p.toolchain.tools[name].path))
	}
	return append(slices.Compact(dirs), filepath.SplitList(systemPath)...)
}

// compileCommand expands the language's compile command, with paths relative to the build folder.
func (b *Builder) compileCommand(p *plan, sources []string) []string {
	argv := b.expand(p, p.language.Compile, "", "", sources)
	if extra := p.support().CompileArgs; extra != nil {
		argv = append(argv, extra(p.language)...)
	}
	return argv
}

// compilerSpec is the language's compile command, confined to dir.
func (b *Builder) compilerSpec(p *plan, dir string, sources []string) *sandbox.Spec {
	spec := &sandbox.Spec{
		Argv: b.compileCommand(p, sources), Dir: dir, Trust: sandbox.Compiler,
		Read: p.toolchain.view.read, List: p.toolchain.view.list, Limits: p.compileLimits(),
	}
	env := []string{p.searchPath(), "LANG=C.UTF-8", "TMPDIR=" + filepath.Join(dir, tempDir)}
	if compilerEnv := p.support().CompilerEnv; compilerEnv != nil {
		own, writable := compilerEnv(&p.hooks, dir)
		env = append(env, own...)
		spec.Write = writable
	}
	spec.Env = p.withLibraryPath(mergeEnv(env, b.Project.Grants.Env), p.libraries, "")
	return spec
}

// mergeEnv joins lists of NAME=value, later values replacing earlier ones.
func mergeEnv(lists ...[]string) []string {
	byName := map[string]string{}
	for _, setting := range slices.Concat(lists...) {
		name, _, _ := strings.Cut(setting, "=")
		byName[name] = setting
	}
	return slices.Sorted(maps.Values(byName))
}

func (b *Builder) makeBuildDir(files map[string][]byte) (string, error) {
	dir, err := b.Work.MakeDir("build")
	if err != nil {
		return "", err
	}
	return dir, cmp.Or(language.WriteFiles(dir, files, 0o600), os.Mkdir(filepath.Join(dir, outDir), 0o700),
		os.Mkdir(filepath.Join(dir, tempDir), 0o700))
}

// newCompilation implements language.Build.NewCompilation.
func (b *Builder) newCompilation(p *plan, name string, source []byte) (*sandbox.Spec, error) {
	name = path.Join(sourceDir, name)
	dir, err := b.makeBuildDir(map[string][]byte{name: source})
	spec := b.compilerSpec(p, dir, []string{name})
	spec.Limits = compileLimits(model.DefaultLimits.Compile)
	return spec, err
}

// stage returns the files to write into the build folder, the sources to name on the compiler's command line, and the
// artifact as it is before the compiler has run.
func (p *plan) stage(unit language.Unit) (files map[string][]byte, sources []string, a artifact) {
	files = map[string][]byte{}
	for name, content := range p.includes {
		files[path.Join(sourceDir, name)] = content
	}
	for name, content := range unit.Files {
		files[p.staged(name)] = content
	}
	a = artifact{
		Files: map[string][]byte{}, Own: p.staged(unit.Own), Layout: unit.Layout, Libraries: p.libraries,
		Script: cmp.Or(p.parts.Script, p.staged(unit.Script)), Main: cmp.Or(p.parts.Main, unit.Main),
	}
	if p.keepsSources() {
		a.Files = maps.Clone(files)
	}
	if unit.Tester != nil {
		a.Tester = map[string][]byte{}
		for name, content := range unit.Tester {
			a.Tester[path.Join(sourceDir, name)] = content
		}
	}
	forCompiler, forProgram := p.extraFiles()
	maps.Copy(files, forCompiler)
	maps.Copy(a.Files, forProgram)
	for name, content := range p.data {
		a.Files[path.Join(dataDir, name)] = content
	}
	for _, name := range unit.Compile {
		sources = append(sources, p.staged(name))
	}
	if p.parts.Script != "" && !p.keepsSources() {
		sources = []string{p.parts.Script}
	} else if !unit.Alone {
		sources = append(sources, p.parts.Companions...)
	}
	return files, sources, a
}

// compileSolution builds the source as its kind of problem demands. cacheable says that the outcome may be cached.
func (b *Builder) compileSolution(ctx context.Context, slot *sandbox.Slot, p *plan) (a artifact, cacheable bool, err error) {
	source := kind.Source{Language: p.language, Name: p.name, Extension: p.extension, Text: p.source, Includes: p.includes}
	result, err := p.kind().Compile(source, func(unit language.Unit) (kind.Compilation, error) {
		built, cacheable, err := b.compile(ctx, slot, p, unit)
		a = built
		return kind.Compilation{Failure: a.Failure, Reason: a.Reason, Output: a.Output, CPU: a.CPU, Cacheable: cacheable}, err
	})
	a.Failure = result.Failure
	a.Reason = result.Reason
	a.Output = result.Output
	a.CPU = result.CPU
	if a.Failure != "" {
		a.Files = nil
	}
	return a, result.Cacheable, err
}

func (p *plan) runCompiler(ctx context.Context, slot *sandbox.Slot, spec *sandbox.Spec, source []byte) (sandbox.Usage, string, error) {
	if run := p.support().RunCompiler; run != nil {
		return run(ctx, slot, &p.hooks, spec, source)
	}
	return slot.Run(ctx, spec)
}

// compile runs the compiler on a unit. cacheable says that the outcome may be cached.
func (b *Builder) compile(ctx context.Context, slot *sandbox.Slot, p *plan, unit language.Unit) (a artifact, cacheable bool, err error) {
	files, sources, a := p.stage(unit)
	if len(p.language.Compile) == 0 || b.checkInServer(ctx, slot, p, &a, sources) {
		return a, true, nil
	}
	dir, err := b.makeBuildDir(files)
	defer sandbox.RemoveAll(dir)
	if err != nil {
		return a, false, err
	}
	spec := b.compilerSpec(p, dir, sources)
	spec.Argv = append(spec.Argv, unit.Link...)
	usage, log, err := p.runCompiler(ctx, slot, spec, unit.Files[unit.Own])
	if err != nil {
		return a, false, err
	}
	a.CPU = usage.CPU
	a.Output = text.Valid(strings.TrimSpace(p.inUserTerms(a.Layout.Relocate(log), dir, a.Own)))
	if err := compilerFault(usage, log, p.source); err != nil {
		return a, false, &CompilerError{Summary: fmt.Sprintf("%s %v", filepath.Base(spec.Argv[0]), err), Output: a.Output}
	}
	if !usage.Succeeded() {
		a.Files = nil
		a.Failure, a.Reason = describeCompileFailure(usage, spec.Limits)
		if explain := p.support().ExplainFailure; explain != nil && usage.Ending == sandbox.Exited {
			if cause := explain(log); cause != "" {
				a.Failure, a.Reason = cause, ""
			}
		}
		// A missing header is not cached as a failure, since it may be installed before the next run.
		missing := strings.Contains(log, "No such file") || strings.Contains(log, "file not found")
		return a, usage.Ending == sandbox.Exited && !missing, nil
	}
	if err := collect(dir, a.Files); err != nil {
		return a, false, err
	}
	if find := p.support().FindMain; find != nil {
		a.Main = find(a.Files, a.Main)
	}
	if _, made := a.Files[exeFile]; !made && slices.Contains(p.language.Run, "{exe}") {
		return a, false, fmt.Errorf("the compile command of %s made no {exe}; correct the language in the manifest", p.language.Name)
	}
	if check := p.support().CheckExecutable; check != nil {
		a.Failure = check(a.Files[exeFile])
	}
	if a.Failure != "" {
		a.Files = nil
	}
	return a, true, nil
}

// userRoot returns the user's folder that sourceDir is a copy of. It is "" or ends with a slash.
func (p *plan) userRoot() string {
	return strings.TrimPrefix(path.Join(path.Dir(p.name), strings.Repeat("../", strings.Count(path.Join(sourceDir, p.home), "/")))+"/", "./")
}

// inUserTerms replaces the paths of the build's copies in a log by the paths of the user's files.
func (p *plan) inUserTerms(log, root, own string) string {
	userRoot := p.userRoot()
	pairs := []string{
		root + "/" + own, p.name, own, p.name, root + "/" + sourceDir + "/", userRoot, sourceDir + "/", userRoot,
		path.Base(own), path.Base(p.name),
	}
	for _, noise := range language.FromAll(func(s *language.Support) []string { return s.CompilerNoise }) {
		pairs = append(pairs, noise, "")
	}
	return strings.NewReplacer(pairs...).Replace(log)
}

// collect adds the compiler's output files to files.
func collect(dir string, files map[string][]byte) error {
	build := os.DirFS(dir)
	return fs.WalkDir(build, outDir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[name], err = fs.ReadFile(build, name)
		}
		return err
	})
}

// Placeholders are the words that a language's commands may hold.
var Placeholders = []string{
	"{source}", "{exe}", "{out}", "{flags}", "{main}", "{memory_mb}", "{memory_kb}", "{stack_kb}", "{heap_mb}", "{project}",
}
