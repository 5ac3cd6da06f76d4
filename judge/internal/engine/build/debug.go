package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A Stop is where a debugger first stops a program.
type Stop int

// The stops.
const (
	AtFault Stop = iota
	AtStart
)

// CheckDebugger says why a problem's solutions in a language cannot be debugged, or returns nil.
func CheckDebugger(problem *model.Problem, l *model.Language) error {
	switch {
	case language.Of(l).Debug == nil || l.Prebuilt():
		return fmt.Errorf("no debugger is known for %s; `gavel show --raw` prints a case's input for your own", l.Name)
	case problem.Interactor != nil:
		return fmt.Errorf("%s is interactive, so a case is no input for a debugger; try `gavel run --play`", problem.Name)
	}
	return nil
}

// DebugScript writes a folder into the cache with the sources, the input and a script that runs one case under a
// debugger, without Gavel. It returns the script's path.
func (b *Builder) DebugScript(ctx context.Context, slot *sandbox.Slot, request Request, input model.Blob, stop Stop) (string, error) {
	problem, limits, src := request.Problem, request.Limits, request.Source
	t, err := b.toolchain(ctx, slot, src.Language)
	if err := cmp.Or(err, CheckDebugger(problem, src.Language)); err != nil {
		return "", err
	}
	support := language.Of(src.Language)
	// A debugger follows one process.
	shared := *problem
	shared.Kind.SharedProcess = true
	p := b.newPlan(Request{Problem: &shared, Limits: limits, Source: src}, t)
	if _, _, err := b.readSources(p, src); err != nil {
		return "", fmt.Errorf("cannot read %s: %w", src.Name, disk.Reason(err))
	}
	unit := p.wrap(p.kind().ToDebug(p.language, p.source))
	files, sources, built := p.stage(unit)
	if dir, ok := src.FS.(disk.Dir); ok && support.LineDirective != nil {
		original := dir.Path(path.Join(src.Path, src.Entry))
		if !strings.ContainsFunc(original, unicode.IsControl) {
			files[built.Own] = slices.Concat([]byte(support.LineDirective(original)), files[built.Own])
		}
	}
	inputFile, stdin := problem.Files.Input, "/dev/null"
	if inputFile == "" {
		inputFile, stdin = "input", "input"
	}
	args := p.variant.Args
	if kind.HasTestRunner(problem.Kind) {
		args = language.TestSession{Folder: ".", Stem: (&Program{plan: p}).Stem()}.Arguments()
	}
	steps := support.Debug(language.DebugSession{
		Compile:      append(b.compileCommand(p, sources), unit.Link...),
		Run:          append(b.expand(p, p.language.Run, "./", built.Main, []string{built.Script}), args...),
		Redirections: fmt.Sprintf("<%s 3>/dev/null", stdin),
		Files:        files,
		StopsAtStart: stop == AtStart,
		Main:         built.Main,
		Own:          built.Own,
		Signature:    problem.Kind.Signature,
	})
	if steps == nil {
		return "", fmt.Errorf("%s has no compile command, which its debugger needs; add one", src.Language.Name)
	}
	digest, err := input.Digest()
	if err != nil {
		return "", err
	}
	// The script exports an inherited variable by its bare name, so it has the value of the shell that starts the script.
	env := b.expand(p, append([]string{"ONLINE_JUDGE=1"}, p.language.PublicEnv()...), "./", built.Main, sources)
	script := slices.Concat([]string{
		"#!/bin/sh", "# Builds a copy of a solution, and runs one case under a debugger.", "set -e", `cd "$(dirname "$0")"`, "mkdir -p " + outDir,
		fmt.Sprintf("ulimit -s %d || true", limits.Memory/model.KB),
		"export " + text.ShellWords(p.withLibraryPath(mergeEnv(env, b.Project.Grants.PublicEnv(), p.variant.Env), p.libraries, "./")),
	}, steps)
	files["debug.sh"] = []byte(strings.Join(script, "\n") + "\n")
	dir := b.Store.PutFolder(store.Crashes, store.NewKey(store.FilesKey(files), inputFile, digest), func(dir string) error {
		content, err := model.Content(input)
		if err != nil {
			return err
		}
		files[inputFile] = content
		return language.WriteFiles(dir, files, 0o600)
	})
	if dir == "" {
		return "", errors.New("the debugger's files go into the cache, which cannot be written; set GAVEL_CACHE to another folder")
	}
	return filepath.Join(dir, "debug.sh"), nil
}
