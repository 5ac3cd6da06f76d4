package build

import (
	"context"
	"encoding/hex"
	"errors"
	"io"
	"maps"
	"path"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/engine/store"
)

// runSpec is the command of an artifact whose files are in dir.
func (b *Builder) runSpec(p *plan, a *artifact, dir string) sandbox.Spec {
	expand := func(words []string) []string { return b.expand(p, words, dir+"/", a.Main, []string{a.Script}) }
	always := []string{p.searchPath(), "LANG=C.UTF-8", "ONLINE_JUDGE=1", "USER=solution"}
	env := mergeEnv(always, expand(p.language.Env), b.Project.Grants.Env, p.variant.Env)
	return sandbox.Spec{
		Argv:  append(expand(p.language.Run), p.variant.Args...),
		Env:   p.withLibraryPath(env, a.Libraries, dir+"/"),
		Read:  append([]string{dir}, p.toolchain.view.read...),
		List:  p.toolchain.view.list,
		Write: b.Project.Grants.Write,
	}
}

// scriptSpec returns the command that forks an artifact's runs from a started interpreter. If they cannot be forked,
// its Script is nil; whyNot then gives the reason, if programs in this language usually can be.
func (b *Builder) scriptSpec(p *plan, a *artifact) (spec sandbox.Spec, whyNot error) {
	fork := p.support().Fork
	switch {
	case fork == nil || b.ColdStart:
		return spec, nil
	case p.repeated:
		return spec, errors.New("its cases are repeated, and forked processes would all have the same addresses")
	case !b.Features.CanFork():
		return spec, errors.New("forking needs the whole sandbox")
	case slices.ContainsFunc(slices.Collect(maps.Keys(a.Files)), isDataFile):
		return spec, errors.New("its grader has data files")
	}
	spec = b.runSpec(p, a, sandbox.ScriptFolder)
	script, whyNot := fork(&p.hooks, a.Files, spec.Env)
	if whyNot != nil {
		return spec, whyNot
	}
	maps.Copy(script.Files, a.Files)
	script.ServerArgv = spec.Argv[:len(spec.Argv)-len(p.variant.Args)]
	if a.Bytecode != "" {
		script.ServerArgv = b.expand(p, p.language.Run, sandbox.ScriptFolder+"/", a.Main, []string{a.Bytecode})
	}
	version := store.NewKey(p.toolchain.key, p.toolchain.state, inodesOf(spec.Write))
	script.Version = hex.EncodeToString(version[:])
	spec.Script = script
	return spec, nil
}

// inodesOf changes when a folder is replaced, after which a server's confinement would still name the old one.
func inodesOf(paths []string) (inodes []uint64) {
	for _, name := range paths {
		var stat unix.Stat_t
		unix.Stat(name, &stat) // A path that is not there counts as 0.
		inodes = append(inodes, stat.Ino)
	}
	return inodes
}

func isDataFile(name string) bool { return path.Dir(name) == dataDir }

// checkInServer checks the syntax of a single source in a fork server, and reports whether it passed without any
// output. Otherwise the caller must run the compile command, so that the user sees that command's own messages.
func (b *Builder) checkInServer(ctx context.Context, slot *sandbox.Slot, p *plan, a *artifact, sources []string) bool {
	if len(sources) != 1 {
		return false
	}
	compiled := *a
	if a.Script == a.Own && !p.unchecked && p.support().Fork != nil {
		compiled.Bytecode = p.support().Bytecode(a.Script, a.Files[a.Script])
	}
	spec, _ := b.scriptSpec(p, &compiled)
	if spec.Script == nil {
		return false
	}
	if p.unchecked {
		a.Unchecked = true
		return true
	}
	spec.Argv = b.expand(p, p.language.Compile, sandbox.ScriptFolder+"/", "", sources)
	spec.Script.Task = path.Join(sandbox.ScriptFolder, sources[0])
	spec.Output = 3
	spec.Limits = p.compileLimits()
	// The check gets the disk limit of the program's runs, so that both can use one fork server.
	spec.Limits.Disk = p.limits.For(p.language).Output
	check, err := slot.Start(ctx, &spec, nil)
	if err != nil {
		return false
	}
	bytecode, _ := io.ReadAll(check) // Wait reports a failure to read.
	usage, err := check.Wait()
	a.CPU = usage.CPU
	passed := err == nil && usage.Succeeded() && check.Log() == ""
	if passed && len(bytecode) > 0 {
		a.Bytecode = compiled.Bytecode
		a.Files[a.Bytecode] = bytecode
	}
	return passed
}
