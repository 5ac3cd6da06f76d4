package language

import (
	"context"
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/engine/language/crash"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

var javaScriptSupport = Support{
	Syntax:      "javascript",
	Definitions: javaScriptDefinitions,
	Skeleton:    "const lines = require(\"fs\").readFileSync(0, \"utf8\").split(\"\\n\");\n",
	Tests:       &javaScriptTests,
	Tools: []Tool{{
		Names: []string{"node"}, VersionFiles: []string{".volta/hooks.json"},
		LocateArgs: []string{"-p", "process.execPath"}, LocatePattern: firstPath,
	}},
	Packages:   &PackageRule{Missing: `Cannot find (?:module|package) '([\w@][\w@/.-]*)'`, Probe: "require(%q);\n"},
	ExtraFiles: javaScriptFiles,
	PrepareRun: prepareNode,
	Includes: &IncludeRule{
		Extensions: ".js .cjs .mjs",
		Pattern:    `(?:require\s*\(|import\s*\(?|from)\s*['"\x60](\.[^'"\x60\n]*)['"\x60]`,
		Candidates: func(groups []string, from, _ string) []string { return beside(from, groups[1], "", ".js", "/index.js") },
	},
	Entry: &EntryRule{
		Ignored: slashComments + `|^#![^\n]*|['"]use strict['"]|` + javaScriptImport + "|" + mainCall,
		Entry:   scriptEntry,
	},
	readCrash:     readJavaScript,
	stackOverflow: "RangeError: Maximum call stack",
	Debug:         debugJavaScript,
}

// javaScriptImport matches an import, with any names that it gives to what it imports.
const javaScriptImport = `(?:(?:const|let|var)\b[\w$\s{},:]+=\s*)?(?:await\s+)?` +
	`(?:require\s*\(|import\b[\w$\s{},*]*\bfrom|import\s*\(?)\s*['"][^'"\n]*['"]\s*\)?`

func javaScriptDefinitions() []*model.Language {
	return []*model.Language{{
		Name: "javascript", Extensions: strings.Fields(".js .cjs .mjs"),
		Compile:         strings.Fields("node --check {source}"),
		Run:             strings.Fields("node --max-old-space-size={memory_mb} --stack-size={stack_kb} {flags} {source}"),
		MemoryAllowance: 64 * model.MB,
		OutOfMemory: []string{
			"JavaScript heap out of memory",
			"Array buffer allocation failed",
			"Fatal JavaScript out of memory",
			"Fatal JavaScript invalid size",
		},
		Hello: "console.log('hello');\n",
	}}
}

// Node loads nodeStartupFile before the solution.
const nodeStartupFile = "gavel_startup.cjs"

//go:embed drivers/startup.cjs.in
var nodeStartupSource []byte

func runsOnNode(l *model.Language) bool { return strings.HasPrefix(filepath.Base(l.Run[0]), "node") }

func javaScriptFiles(b *Build) (forCompiler, forProgram map[string][]byte) {
	if !runsOnNode(b.Language) {
		return nil, nil
	}
	return nil, map[string][]byte{nodeStartupFile: nodeStartupSource}
}

func prepareNode(_ context.Context, _ *sandbox.Slot, b *Build) RunHook {
	if !runsOnNode(b.Language) {
		return nil
	}
	return func(spec *sandbox.Spec, dir string) {
		spec.Argv = slices.Insert(spec.Argv, 1, "--require", filepath.Join(dir, nodeStartupFile))
	}
}

// readJavaScript reads a place, its line with a caret below, and then what was thrown.
func readJavaScript(log string) *crash.Trace {
	start, m := text.FindLast(`^(?:file://)?(.+):(\d+)\n.*\n[ \t]*\^+\n+(.+)`, log)
	if m == nil {
		return nil
	}
	callers := text.FindAll(`^ +at (?:.* \()?(?:file://)?(.+):(\d+):\d+\)?(?: \{)?$`, log[start:])
	return &crash.Trace{Start: start, Cause: explainMissingModule(m[3]), Places: append([][]string{m}, callers...)}
}

// explainMissingModule adds that the solution runs as a copy, which its author cannot see.
func explainMissingModule(cause string) string {
	cause = strings.TrimSpace(cause)
	if text.LinePattern(`\AError.*: Cannot find (?:module|package) `).MatchString(cause) {
		return cause + "; if it is a file of yours, it was not copied with the solution: name it by a literal relative path, " +
			"or make the solution a folder"
	}
	return cause
}

func debugJavaScript(d DebugSession) []string {
	const address = "127.0.0.1:9229"
	return d.attach("--inspect-brk="+address, d.Run[0], "inspect", address)
}

var javaScriptTests = Tests{Unit: javaScriptTestUnit}

//go:embed drivers/tests.cjs.in
var javaScriptTestDriver string

// javaScriptTestUnit mends the ways in which tests would pass without checking anything:
// console.assert only prints, the program is not the main module, and a callback may never be called.
func javaScriptTestUnit(s *Support, j Joined) Unit {
	const (
		skipped = slashComments + `|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"`
		pattern = `\bconsole\.assert\b|\brequire\.main\b`
	)
	j.Tests = replaceInCode(j.Tests, skipped, pattern, func(found string, _ int) string {
		if strings.HasPrefix(found, "require") {
			return "module"
		}
		return `require("assert").ok`
	})
	j.Tests = markCallbacks(j.Tests)
	j.Extension = ".cjs"
	u := s.Join(j)
	u.Script = DriverMark + ".cjs"
	u.Files[u.Script] = fmt.Appendf(nil, "%s\nrun(%q, %d);\n", javaScriptTestDriver, u.Own, u.Layout.tests().First)
	return u
}
