package build

import (
	_ "embed"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

// pythonImport matches an import statement, with the module after "from" and the
// names after "import"; or else the literal that starts a call which imports.
const pythonImport = `(?m)(?:^|[:;\r])[ \t]*(?:from\b((?:\\\r?\n|[ \t.\w\x{80}-\x{10FFFF}])+?))?\bimport\b[ \t]*` +
	`(\((?:#.*|[^)#])*\)|(?:\\\r?\n|[^\r\n;#])+)` +
	`|\b(?:import_module|__import__)\s*\(\s*f?['"]([^'"{%\n]+)`

func pythonCandidates(groups []string, from, home string) []string {
	words := func(s string) []string {
		return strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune("(),\\ \t\r\n", r) })
	}
	module, names := strings.Join(words(groups[1]), ""), words(groups[2])
	if groups[3] != "" {
		// What follows the literal may name any module of that package.
		module, names = groups[3], []string{"*"}
	}
	relative := module
	module = strings.TrimLeft(module, ".")
	if dots := len(relative) - len(module); dots > 0 {
		home = path.Join(path.Dir(from), strings.Repeat("../", dots-1))
	}
	var paths []string
	for _, name := range names {
		dir := home
		for _, part := range strings.FieldsFunc(module+"."+name, func(r rune) bool { return r == '.' }) {
			dir = path.Join(dir, part)
			if part == "*" && relative != "" {
				// A package's __all__ may name any of its modules.
				paths = append(paths, dir)
			} else {
				paths = append(paths, dir+".py", dir+"/__init__.py")
			}
		}
	}
	return paths
}

// Python imports startupFile before the solution, if its folder is on PYTHONPATH.
const startupFile = "gavel_startup/sitecustomize.py"

//go:embed sitecustomize.py
var startupSource []byte

// mayUseForkServer spares the solutions that start no workers the cost of startupFile.
func (p *plan) mayUseForkServer() bool {
	if p.language.Syntax != model.Python {
		return false
	}
	pattern := regexp.MustCompile(`\bmultiprocessing\b|\bProcessPoolExecutor\b`)
	for _, included := range p.includes {
		if pattern.Match(included) {
			return true
		}
	}
	return pattern.Match(p.source)
}

func prependPythonPath(env []string, dir string) []string {
	const prefix = "PYTHONPATH="
	if i := slices.IndexFunc(env, func(setting string) bool { return strings.HasPrefix(setting, prefix) }); i >= 0 {
		dir += ":" + strings.TrimPrefix(env[i], prefix)
	}
	return mergeEnv(env, []string{prefix + dir})
}
