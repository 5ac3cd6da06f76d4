package language

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/engine/language/crash"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

var rustSupport = Support{
	Syntax:      "rust",
	Definitions: rustDefinitions,
	IsCountable: true,
	Skeleton: `use std::io::{self, Read};

fn main() {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).unwrap();
}
`,
	Tests: &rustTests,
	Tools: []Tool{{
		Names: []string{"rustc"}, Shims: []string{"rustup", "rustc"},
		VersionFiles: []string{"rust-toolchain", "rust-toolchain.toml"},
		LocateArgs:   []string{"--print", "sysroot"}, LocateEnv: []string{"RUSTUP_AUTO_INSTALL=0"},
		LocatePattern: firstPath, LocatesHome: true,
	}},
	CompilerFaults: []string{"linker `cc` not found"},
	Packages: &PackageRule{
		Missing: "(?:can't find crate for|unresolved import) `(\\w+)`", Probe: "extern crate %s;\nfn main() {}\n",
	},
	PlainFlags:     []string{},
	ExplainFailure: explainMissingCrate,
	Package:        cargoPackage,
	RunCompiler:    compileRust,
	Includes: &IncludeRule{
		Extensions: ".rs",
		Pattern:    `\bmod\s+(\w+)\s*;|(?:path\s*=|include!\s*\()\s*"([^"\n]+)"`,
		Candidates: rustCandidates,
	},
	Entry:       &EntryRule{Ignored: slashComments + "|" + quotedText, Entry: `\bfn\s+main\s*\(`},
	readCrash:   readRust,
	threadDeath: `(?:^\n)?thread '.*'.* panicked at .*\n(?:.*\n)*?note: run with .*\n`,
	Debug:       debugRust,
}

func rustDefinitions() []*model.Language {
	return []*model.Language{{
		Name: "rust", Extensions: strings.Fields(".rs"),
		Compile:     strings.Fields("rustc --cfg ONLINE_JUDGE --crate-name solution -C strip=debuginfo {flags} -o {exe} {source}"),
		Flags:       strings.Fields("-O --edition 2021"),
		Run:         strings.Fields("{exe}"),
		OutOfMemory: []string{" bytes failed\n"},
		Hello:       "fn main() { println!(\"hello\"); }\n",
	}}
}

func rustCandidates(groups []string, from, _ string) []string {
	module, file := groups[1], groups[2]
	inner := strings.TrimSuffix(from, ".rs") + "/mod.rs"
	return slices.Concat(beside(from, module, ".rs", "/mod.rs"), beside(inner, module, ".rs", "/mod.rs"), beside(from, file, ""))
}

// explainMissingCrate knows the words of old and new compilers. A path that starts with a capital names a type, not a crate.
func explainMissingCrate(log string) string {
	const missing = "can't find crate for `|(?:undeclared (?:crate|type) or module|unlinked crate|missing crate|" +
		"might be missing crate|cannot find module or crate) `[a-z]"
	if !text.LinePattern(missing).MatchString(log) {
		return ""
	}
	return "it does not compile; if it needs a crate, put it in a Cargo package that depends on that"
}

func readRust(log string) *crash.Trace {
	if start, m := text.FindLast(`\n?thread '.*'.* panicked at (.+):(\d+):\d+:\n((?s:.*?))(?:^note: run with|\z)`, log); m != nil {
		return &crash.Trace{Start: start, Cause: m[3], Places: [][]string{m}}
	}
	if start, m := text.FindLast(`\n?thread '.*'.* panicked at '(.*)', (.+):(\d+):\d+$`, log); m != nil { // before Rust 1.73
		return &crash.Trace{Start: start, Cause: m[1], Places: [][]string{m[1:]}}
	}
	if start, m := text.FindLast(`\n?thread '.*'.* has overflowed its stack`, log); m != nil {
		return &crash.Trace{Start: start, Cause: crash.StackOverflow}
	}
	return nil
}

func debugRust(d DebugSession) []string {
	if len(d.Compile) == 0 {
		return nil
	}
	return []string{text.ShellWords(append(d.Compile, "-g", "-C", "strip=none")), d.gdb("", "core::panicking::panic_fmt")}
}

var rustTests = Tests{Unit: rustTestUnit, Entry: rustMain, EntryName: "a function main", FitWhole: fitWholeRust}

func fitWholeRust(j *Joined, _ string) { setMainAside(j, "fn") }

const rustMain = `\bfn[ \t]+main[ \t]*\(`

//go:embed drivers/tests.rs.in
var rustTestDriver string

// rustTestUnit puts the driver's main in place of the tests' own. It names their assertions
// in full, since a macro of the solution's would take the short name.
func rustTestUnit(s *Support, j Joined) Unit {
	const assertion = `(?:\b(?:std|core)::|::)*\bassert(?:_eq|_ne)?!`
	j.Tests = replaceInCode(j.Tests, slashComments+"|"+quotedText, rustMain+"|"+assertion, func(found string, _ int) string {
		switch {
		case strings.HasPrefix(found, "fn"):
			return "fn gavel_tests("
		case strings.HasPrefix(found, "assert"):
			return "::std::" + found
		}
		return found
	})
	u := s.Join(j)
	driver := strings.ReplaceAll(rustTestDriver, "$FIRST_LINE", strconv.Itoa(u.Layout.tests().First))
	u.Files[u.Own] = append(u.Files[u.Own], "\n"+driver...)
	return u
}
