package build

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/harness"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/store"
	"github.com/gavel/gavel/judge/internal/text"
)

//go:embed postmortem.py
var postMortem []byte

// DebugFolder keeps in the cache all that runs one case of a solution under a
// debugger, with nothing of the judge's. It returns the command to give, or ""
// if the language has no known debugger, or the folder cannot be made.
func (b *Builder) DebugFolder(ctx context.Context, slot *sandbox.Slot, problem *model.Problem, limits model.Limits, solution *model.Source, input model.Blob) string {
	language := solution.Language
	t, err := b.toolchain(ctx, slot, language)
	if err != nil || language.Prebuilt() || problem.Interactor != nil {
		return ""
	}
	p := &plan{language: language, toolchain: t, sig: problem.Signature, limits: limits, name: path.Join(solution.Name, solution.Entry)}
	if _, _, err := b.readSources(p, solution); err != nil {
		return ""
	}
	if p.sig != nil && language.Syntax != model.CPP {
		p.source = harness.Cut(p.source)
	}
	unit := p.unit(p.source)
	files, sources, built := p.stage(unit)
	if disk, ok := solution.FS.(archive.Dir); ok {
		files[built.Own] = slices.Concat(lineDirective(language.Syntax, disk.Path(path.Join(solution.Path, solution.Entry))), files[built.Own])
	}
	inputFile, stdin := problem.Files.Input, "/dev/null"
	if inputFile == "" {
		inputFile, stdin = "input", "input"
	}
	steps := debugSteps(language.Syntax,
		append(b.compileCommand(p, sources), unit.Link...), b.expand(p, language.Run, "./", built.Main, []string{built.Script}),
		fmt.Sprintf("<%s 3>/dev/null", stdin))
	digest, err := input.Digest()
	if steps == nil || err != nil {
		return ""
	}
	script := slices.Concat([]string{
		"#!/bin/sh", "# Builds a copy of a solution, and runs one case under a debugger.", "set -e", `cd "$(dirname "$0")"`, "mkdir -p " + outDir,
		fmt.Sprintf("ulimit -s %d || true", limits.Memory/model.KB),
		"export " + text.ShellWords(mergeEnv(b.expand(p, append([]string{"ONLINE_JUDGE=1"}, language.Env...), "./", built.Main, sources), b.Project.Grants.Env)),
	}, steps)
	files["debug.sh"] = []byte(strings.Join(script, "\n") + "\n")
	if language.Syntax == model.Python {
		files["postmortem.py"] = postMortem
	}
	dir := b.Store.PutFolder(store.Crashes, store.NewKey(filesKey(files), inputFile, digest), func(dir string) error {
		content, err := input.Open()
		if err != nil {
			return err
		}
		defer content.Close()
		if files[inputFile], err = io.ReadAll(content); err != nil {
			return err
		}
		return writeFiles(dir, files, 0o600)
	})
	if dir == "" {
		return ""
	}
	return "sh " + text.ShellWord(filepath.Join(dir, "debug.sh"))
}

// lineDirective has a debugger show the user's own file in place of the copy.
func lineDirective(syntax model.Syntax, file string) []byte {
	switch {
	case strings.ContainsFunc(file, unicode.IsControl):
	case syntax == model.C || syntax == model.CPP:
		return fmt.Appendf(nil, "#line 1 \"%s\"\n", strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(file))
	case syntax == model.Go:
		return fmt.Appendf(nil, "//line %s:1\n", file)
	}
	return nil
}

// debugSteps are the lines of shell that build a program, and stop it where it fails.
func debugSteps(syntax model.Syntax, compile, run []string, redirections string) []string {
	words := text.ShellWords
	gdb := func(stopAt ...string) string {
		argv := []string{"gdb", "-q"}
		for _, function := range stopAt {
			argv = append(argv, "-ex", "break "+function)
		}
		return "exec " + words(append(argv, "-ex", "run "+redirections, "-ex", "backtrace 20", run[0]))
	}
	// The program has the case on its stdin, so the debugger must be another process.
	attach := func(flag string, debugger ...string) []string {
		return []string{words(slices.Insert(run, 1, flag)) + " " + redirections + " &", `trap 'kill $! 2>/dev/null' EXIT`, "sleep 1", "kill -0 $!", words(debugger)}
	}
	switch {
	case syntax == model.Python:
		return []string{"exec " + words([]string{run[0], "postmortem.py", run[len(run)-1]}) + " 4<&0 " + redirections}
	case syntax == model.JavaScript:
		return attach("--inspect-brk=127.0.0.1:9229", run[0], "inspect", "127.0.0.1:9229")
	case len(compile) == 0:
	case syntax == model.C || syntax == model.CPP:
		if runtime.GOOS == "darwin" {
			return []string{words(append(compile, "-g", "-O0")), "exec " + words([]string{"lldb", "-o", "process launch -i input", run[0]})}
		}
		return []string{words(append(compile, "-g", "-O0")), gdb()}
	case syntax == model.Rust:
		return []string{words(append(compile, "-g", "-C", "strip=none")), gdb("core::panicking::panic_fmt")}
	case syntax == model.Go:
		if at := slices.Index(compile, "-ldflags=-w"); at >= 0 {
			compile[at] = "-gcflags=-N -l"
		}
		return []string{words(compile), gdb("runtime.fatalpanic", "runtime.throw", "runtime.fatal")}
	case syntax == model.Java:
		return append([]string{words(slices.Insert(compile, 1, "-g"))}, attach("-agentlib:jdwp=transport=dt_socket,server=y,address=127.0.0.1:5005",
			filepath.Join(filepath.Dir(compile[0]), "jdb"), "-sourcepath", sourceDir, "-attach", "127.0.0.1:5005")...)
	}
	return nil
}
