package language

import (
	_ "embed"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

const forkStartFile, forkServerFile = "gavel_fork/sitecustomize.py", "gavel_fork/gavel_server.py"

//go:embed drivers/forkstart.py
var forkStartSource []byte

//go:embed drivers/forkserver.py
var forkServerSource []byte

// preloadable lists the modules that a server may import for its scripts. Importing one reads no input, prints
// nothing, and keeps no state that should differ between runs, other than the seeds that forkserver.py renews.
// Modules that cost next to nothing, such as sys and math, are left out, so that more scripts share a server.
const preloadable = `array bisect calendar cmath collections collections.abc contextlib copy dataclasses datetime decimal enum
	fractions functools graphlib hashlib heapq json numbers numpy operator pprint queue random re sortedcontainers statistics string
	struct textwrap threading traceback typing unicodedata warnings`

// openingImport matches the first statement of a source if that is an import, with the comments and the docstring before it.
func openingImport() *regexp.Regexp {
	const (
		skipped  = `(?:[ \t]*(?:#.*)?\r?\n|"""(?:[^"\\]|"[^"\\]|""[^"\\])*""")*`
		from     = `from[ \t]+([\w.]+)[ \t]+import\b[ \t]*(?:\([\w\s,]*\)|[\w \t,*]+)`
		imported = `import[ \t]+([\w \t,.]+)`
	)
	return text.Pattern(`\A` + skipped + `(?:` + from + `|` + imported + `)(?:;[ \t]*)?`)
}

// forkPython is Support.Fork.
func forkPython(b *Build, files map[string][]byte, env []string) (*sandbox.Script, error) {
	if err := checkForkable(b, files, env); err != nil {
		return nil, err
	}
	var preload []string
	// A module of the solution's own could take the place of any that these import.
	if len(b.Includes) == 0 {
		preload = append(driversAmong(files), modulesToPreload(files)...)
	}
	return &sandbox.Script{
		Files:      map[string][]byte{forkStartFile: forkStartSource, forkServerFile: forkServerSource},
		ServerFile: forkStartFile,
		ServerEnv: []string{
			"PYTHONPATH=" + path.Join(sandbox.ScriptFolder, path.Dir(forkServerFile)),
			"LD_BIND_NOW=1", // or each forked process would look the same functions up again
			"GAVEL_PRELOAD=" + strings.Join(preload, " "),
		},
	}, nil
}

// pythonBytecode is Support.Bytecode. It leaves out a source whose compiling would show in a case's time or memory, and
// one that Python may decode otherwise as a script than in the check.
func pythonBytecode(script string, source []byte) string {
	isPlain := utf8.Valid(source) && !text.Pattern(`\x00|\r[^\n]|\\\s*\z|\A(?:.*\n)?.*coding[:=]`).Match(source)
	if len(source) > 32*model.KB || !isPlain || path.Ext(script) != ".py" {
		return ""
	}
	return script + "c"
}

// checkForkable accepts only the way of starting Python that forkserver.py was written for. With
// another flag or variable, Python might skip that file, or behave differently in each process.
func checkForkable(b *Build, files map[string][]byte, env []string) error {
	l, usual := b.Language, pythonDefinitions()[0]
	switch {
	case len(l.Compile) == 0 || len(l.Flags) > 0 || l.Compile[0] != l.Run[0],
		!slices.Equal(l.Run[1:], usual.Run[1:]) || !slices.Equal(l.Compile[1:], usual.Compile[1:]):
		return errors.New("the language has flags or commands of its own")
	case strings.TrimRight(path.Base(b.Toolchain.Path(l.Run[0])), "0123456789.") != "python":
		return errors.New("only CPython is known to be safe to fork")
	case files[startupFile] != nil:
		return errors.New("it may start processes through multiprocessing, or gives input() a prompt")
	}
	for _, setting := range env {
		name, _, _ := strings.Cut(setting, "=")
		affectsStart := strings.HasPrefix(name, "PYTHON") || strings.HasPrefix(name, "LD_")
		if affectsStart && !slices.Contains(usual.Env, setting) {
			return fmt.Errorf("the variable %s is set", name)
		}
	}
	return nil
}

// driversAmong names the judge's own modules that a program has. It goes by their content, since a server runs nothing else.
func driversAmong(files map[string][]byte) (names []string) {
	for file, content := range files {
		name := driverName(file, content)
		if name != "" && path.Dir(file) == SourceDir && !slices.Contains(controlModules, name) {
			names = append(names, name)
		}
	}
	if slices.Contains(names, "gavel_call") {
		names = append(names, "json") // which that driver imports only when it runs
	}
	if runner := string(files[path.Join(SourceDir, pythonRunnerFile)]); runner == "pytest" || runner == "unittest" {
		names = append(names, "?"+runner)
	}
	slices.Sort(names)
	return names
}

// modulesToPreload lists the modules that a program imports before it does anything else. A server
// has no others, since a module that is loaded too early can make a wrong program work.
func modulesToPreload(files map[string][]byte) []string {
	var modules []string
	allowed := strings.Fields(preloadable)
	for file, content := range files {
		if pythonDriver(strings.TrimSuffix(path.Base(file), ".py")) != nil {
			continue
		}
		for _, module := range openingImports(string(content)) {
			if slices.Contains(allowed, module) {
				modules = append(modules, module)
			}
		}
	}
	slices.Sort(modules)
	return slices.Compact(modules)
}

func openingImports(source string) (modules []string) {
	for {
		match := openingImport().FindStringSubmatch(source)
		if match == nil {
			return modules
		}
		source = source[len(match[0]):]
		for item := range strings.SplitSeq(match[1]+match[2], ",") {
			if words := strings.Fields(item); len(words) > 0 {
				modules = append(modules, words[0])
			}
		}
	}
}
