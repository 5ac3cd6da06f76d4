package language

import (
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/crash"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

var rustSupport = Support{
	Syntax:      "rust",
	Definitions: rustDefinitions,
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
	if !crash.Pattern(missing).MatchString(log) {
		return ""
	}
	return "it does not compile; if it needs a crate, run `cargo build --release` " +
		"and judge the executable in target/release"
}

func readRust(log string) *crash.Trace {
	if start, m := crash.Last(`\n?thread '.*'.* panicked at (.+):(\d+):\d+:\n((?s:.*?))(?:^note: run with|\z)`, log); m != nil {
		return &crash.Trace{Start: start, Cause: m[3], Places: [][]string{m}}
	}
	if start, m := crash.Last(`\n?thread '.*'.* panicked at '(.*)', (.+):(\d+):\d+$`, log); m != nil { // before Rust 1.73
		return &crash.Trace{Start: start, Cause: m[1], Places: [][]string{m[1:]}}
	}
	if start, m := crash.Last(`\n?thread '.*'.* has overflowed its stack`, log); m != nil {
		return &crash.Trace{Start: start, Cause: crash.StackOverflow}
	}
	return nil
}

func debugRust(d DebugSession) []string {
	if len(d.Compile) == 0 {
		return nil
	}
	return []string{text.ShellWords(append(d.Compile, "-g", "-C", "strip=none")), d.gdb("core::panicking::panic_fmt")}
}
