package language

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/engine/language/crash"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

var pythonSupport = Support{
	Syntax:        "python",
	Definitions:   pythonDefinitions,
	Skeleton:      "import sys\n\n\ndef main() -> None:\n    lines = sys.stdin.read().splitlines()\n\n\nmain()\n",
	Class:         &pythonClass,
	Tests:         &pythonTests,
	AddCallDriver: addPythonCallDriver,
	beforeJoin:    joinPython,
	Tools: []Tool{{
		Names:         []string{"python", "pypy"},
		LocateArgs:    []string{"-I", "-c", "import sys; print(sys.executable); print(sys.base_prefix)"},
		LocatePattern: `(?m)^(/.*)\n(/.*)$`,
		Packages:      pythonPackages,
	}},
	Packages:    &PackageRule{Missing: `No module named '([\w.]+)'`, Probe: "import %s\n"},
	DriverProbe: "import sys\nif sys.version_info < (3, 7):\n    sys.exit('this kind of problem needs Python 3.7 or later')\n",
	Settings:    []string{"/etc/python*", "/etc/pypy*"},
	Includes: &IncludeRule{
		// Comments are matched too, so that a bracket which one leaves open cannot swallow the imports after it.
		Pattern:    pythonImport + `|^[ \t]*#[^\r\n]*|#[^\r\n'"]*\r?$`,
		Extensions: ".py", Candidates: pythonCandidates, PackageFile: "__init__.py", SearchVariables: []string{"PYTHONPATH"},
	},
	Entry: &EntryRule{
		Ignored: `#[^\n]*|"""(?s:.*?)"""|'''(?s:.*?)'''|` + pythonImport + `|if\s+__name__\s*==\s*.__main__.\s*:|` + mainCall,
		Entry:   scriptEntry,
	},
	Unimportable: []string{".py3"},
	addCompanion: addPythonCompanion,
	ExtraFiles:   pythonFiles,
	PrepareRun:   func(context.Context, *sandbox.Slot, *Build) RunHook { return useStartupFile },
	HasPrompts:   pythonHasPrompts,
	Fork:         forkPython,
	Bytecode:     pythonBytecode,
	readCrash:    readPython,
	threadDeath: `Exception in thread .*:\n` + traceback +
		`(?:\n(?:During handling of|The above exception was) .*\n\n` + traceback + `)*`,
	Debug: debugPython,
}

func pythonDefinitions() []*model.Language {
	return []*model.Language{{
		Name: "python", Extensions: strings.Fields(".py .py3"),
		// Only the syntax is checked, so that a typing slip is CE and not 266 REs.
		Compile: []string{"python3", "-IS", "-c",
			"import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')", "{source}"},
		Run:         strings.Fields("python3 -B {flags} {source}"),
		Env:         strings.Fields("PYTHONHASHSEED=0 PYTHONUTF8=1 OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1"),
		OutOfMemory: []string{"\nMemoryError", "ArrayMemoryError"},
		Hello:       "print('hello')\n",
	}}
}

func pythonPackages(interpreter string) []string {
	var folders []string
	for _, prefix := range []string{filepath.Dir(filepath.Dir(interpreter)), "/usr/local"} {
		found, _ := filepath.Glob(filepath.Join(prefix, "lib*/p*y*/*-packages"))
		folders = append(folders, found...)
	}
	return folders
}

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
		module = groups[3]
		names = []string{"*"}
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

// addPythonCompanion lets Python's own name for the start of a program outrank the others.
func addPythonCompanion(parts *Parts, file Companion) {
	if file.startsProgram() && path.Base(parts.Script) != "__main__.py" {
		parts.Script = file.Path
	}
}

// Python imports startupFile before the solution, if its folder is on PYTHONPATH.
const startupFile = "gavel_startup/sitecustomize.py"

//go:embed drivers/sitecustomize.py
var startupSource []byte

//go:embed drivers/prompts.py
var promptsSource []byte

// NoPrompts is the variable with which input() does not print its prompt.
const NoPrompts = "GAVEL_NO_PROMPTS=1"

// pythonFiles spares the solutions that start no workers and print no prompts the cost of startupFile.
func pythonFiles(b *Build) (forCompiler, forProgram map[string][]byte) {
	program := slices.Concat([]byte(b.Kind.Prefix), b.Source, []byte(b.Kind.Tests))
	var parts [][]byte
	if pythonHasPrompts(b) || slices.Contains(b.Language.Env, NoPrompts) {
		parts = append(parts, promptsSource)
	}
	if b.mentions(text.Pattern(`multiprocessing\b`), program) || b.mentions(text.Pattern(`ProcessPoolExecutor\b`), program) {
		parts = append(parts, startupSource)
	}
	if parts == nil {
		return nil, nil
	}
	// The installation may have a module of this name too. Python ignores the error if it has none.
	const handOver = "\nsys.path.remove(os.path.dirname(__file__))\ndel sys.modules[__name__]\n__import__(__name__)\n"
	return nil, map[string][]byte{startupFile: append(bytes.Join(parts, nil), handOver...)}
}

func pythonHasPrompts(b *Build) bool {
	return b.Kind.Name == model.StdioKind && b.mentions(text.Pattern(`(?m)(?:^|[^\w.])input\(\s*[^)\s]`), b.Source)
}

// useStartupFile puts the folder of startupFile first on PYTHONPATH, if the program has that file.
func useStartupFile(spec *sandbox.Spec, dir string) {
	file := filepath.Join(dir, startupFile)
	if _, err := os.Stat(file); err != nil {
		return
	}
	const prefix = "PYTHONPATH="
	setting := prefix + filepath.Dir(file)
	for i, existing := range spec.Env {
		if rest, found := strings.CutPrefix(existing, prefix); found {
			spec.Env[i] = setting + ":" + rest
			return
		}
	}
	spec.Env = append(spec.Env, setting)
}

var pythonSpelling = harness.Spelling{
	Receiver: "self",
	Scalars:  [...]string{"int", "int", "float", "bool", "str", "str", "Optional[ListNode]", "Optional[TreeNode]", "str"},
	Void:     "None",
	Array:    "list[%s]", Param: "%[2]s: %[1]s", Method: "def %[2]s(%[3]s) -> %[1]s",
	Reserved: `False None True and as assert async await break class continue def del elif else except finally for from
		global if import in is lambda nonlocal not or pass raise return self try while with yield`,
}

var pythonClass = Class{
	Title:       "Python",
	Position:    3,
	Spelling:    &pythonSpelling,
	Zeros:       [model.ScalarCount]string{"0", "0", "0.0", "False", `" "`, `""`, "None", "None"},
	Empty:       "[]",
	Skeleton:    "class %s:\n    %s:\n        %s\n",
	Return:      "return %s",
	Prelude:     pythonPrelude,
	AddDriver:   addPythonDriver,
	ErrorPrefix: "error: ",
	DriverError: labelledError,
}

func addPythonDriver(c *Class, u *Unit, sig *model.Signature) {
	params := mapParams(sig, func(_ int, t model.Type) string { return pythonType(t) })
	arguments := fmt.Sprintf("%q, %q, [%s], %s, %d, %q",
		sig.Class, c.Name(sig.Method), params, pythonType(sig.Returns), sig.Changed(), c.Expectation(sig))
	addPythonModule(u, arguments, "gavel_class")
	if sig.Uses(model.ListNode) || sig.Uses(model.TreeNode) {
		u.Files["gavel_nodes.py"] = pythonDriver("gavel_nodes")
	}
}

func pythonType(t model.Type) string { return fmt.Sprintf("(%q, %d)", scalarNames[t.Scalar], t.Depth) }

const traceback = `Traceback .*\n(?: .*\n)+.+\n`

func readPython(log string) *crash.Trace {
	const heading = "Traceback (most recent call last):\n"
	at := strings.LastIndex(log, heading)
	if at < 0 {
		return nil
	}
	rest := log[at+len(heading):]
	cause := text.LinePattern(`^\S`).FindStringIndex(rest)
	if cause == nil {
		return nil
	}
	places := text.FindAll(`^  File "(.+)", line (\d+)`, rest[:cause[0]])
	slices.Reverse(places)
	// One failure may have led to the next.
	for {
		chained := text.LinePattern(`\n\n(?:During handling of|The above exception was) .*\n\n\z`).MatchString(log[:at])
		earlier := strings.LastIndex(log[:at], heading)
		if !chained || earlier < 0 {
			return &crash.Trace{Start: at, Cause: explainFailedImport(rest[cause[0]:]), Places: places}
		}
		at = earlier
	}
}

// explainFailedImport adds that the solution runs as a copy, which its author cannot see.
func explainFailedImport(cause string) string {
	const notInPackage = `\AImportError: cannot import name '.*' from '.*' \((?:unknown location|.*__init__\.py)\)`
	cause = strings.TrimSpace(cause)
	if text.LinePattern(`\AModuleNotFoundError: |` + notInPackage).MatchString(cause) {
		return cause + `; if it is a file of yours, it was not copied with the solution: name it in a plain import ` +
			`and list its folder under include: in judge.yaml, or give the language env: {PYTHONPATH: "{project}/FOLDER"}`
	}
	return cause
}

//go:embed drivers/postmortem.py
var postMortem []byte

func debugPython(d DebugSession) []string {
	d.Files["postmortem.py"] = postMortem
	script := slices.IndexFunc(d.Run, func(word string) bool { return d.Files[path.Clean(word)] != nil })
	stopFile := ""
	if d.StopsAtStart {
		stopFile = d.Own
	}
	words := append([]string{d.Run[0], "postmortem.py", stopFile, d.Signature.Method}, d.Run[max(1, script):]...)
	return []string{"exec " + text.ShellWords(words) + " 4<&0 " + d.Redirections}
}

// PythonPrelude has the names that LeetCode gives a solution in Python. The order decides between names such as pow.
const PythonPrelude = `from string import *
from re import *
from datetime import *
from collections import *
from heapq import *
from bisect import *
from copy import *
from math import *
from random import *
from statistics import *
from itertools import *
from functools import *
from operator import *
from io import *
from sys import *
from json import *
from builtins import *
from typing import *
import string, re, datetime, collections, heapq, bisect, copy, math, random, statistics, itertools, functools, operator, io, sys, json
` + pythonListNode + pythonTreeNode

const pythonListNode = `class ListNode:
    def __init__(self, val=0, next=None):
        self.val, self.next = val, next
`

const pythonTreeNode = `class TreeNode:
    def __init__(self, val=0, left=None, right=None):
        self.val, self.left, self.right = val, left, right
`

var pythonPrelude = Prelude{
	Package: "sortedcontainers",
	Comment: "#",
	Skipped: pythonSkipped,
	Types:   map[string]string{"ListNode": pythonListNode, "TreeNode": pythonTreeNode},
	// A solution's own classes simply take the place of those in the prelude.
	join: func(s *Support, j Joined, _ string) Unit {
		// The recursion has to reach the end of the longest list that the site has.
		j.Prefix = PythonPrelude + "sys.setrecursionlimit(550000)\n"
		const sorted = "Sorted(?:List|KeyList|Dict|Set)"
		// The package need not be installed for a solution that has such a class of its own.
		code := text.LinePattern(pythonSkipped).ReplaceAllString(j.Solution, " ")
		if hasWord(code, `class\s+`+sorted) {
			j.Prefix += "try:\n    from sortedcontainers import *\nexcept ImportError:\n    pass\n"
		} else if hasWord(code, sorted) {
			j.Prefix += "from sortedcontainers import *\n"
		}
		return s.Join(j)
	},
}
