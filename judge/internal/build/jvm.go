package build

import (
	"context"
	_ "embed"
	"path/filepath"
	"slices"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/store"
)

//go:embed Warm.java
var warmSource []byte

// classData returns an archive of the library classes that solutions commonly
// use, ready parsed, or "" if there is none. It is made with the first Java
// build, so that every solution starts on equal terms. A JVM passes over an
// archive that does not fit it.
func (b *Builder) classData(ctx context.Context, slot *sandbox.Slot, p *plan) string {
	if p.language.Syntax != model.Java || len(p.language.Compile) == 0 || filepath.Base(p.language.Run[0]) != "java" {
		return ""
	}
	key := store.NewKey("class data", p.toolchain.key, warmSource)
	path, _ := b.classArchives.get(key, func() (string, error) {
		path := b.Store.File(store.Precompiled, key)
		if _, failed := b.Store.Get(store.Notes, key); path == "" && !failed && b.keepsLargeFiles() {
			b.makeClassData(ctx, slot, p, key)
			path = b.Store.File(store.Precompiled, key)
		}
		return path, ctx.Err()
	})
	return path
}

func (b *Builder) makeClassData(ctx context.Context, slot *sandbox.Slot, p *plan, key store.Key) {
	const source, list = sourceDir + "/Warm.java", tempDir + "/classes"
	dir, err := b.makeBuildDir(map[string][]byte{source: warmSource})
	defer sandbox.RemoveAll(dir)
	if err != nil {
		return
	}
	compile := b.compilerSpec(p, dir, []string{source})
	compile.Limits = compileLimits(model.DefaultLimits.Compile)
	java := func(args ...string) *sandbox.Spec {
		spec := *compile
		spec.Argv = slices.Concat([]string{p.toolchain.tools[p.language.Run[0]].path, "-XX:-UsePerfData", "-XX:ActiveProcessorCount=2", "-Xmx256m"}, args)
		return &spec
	}
	for _, step := range []*sandbox.Spec{
		compile,
		java("-Xshare:off", "-XX:+UseSerialGC", "-XX:DumpLoadedClassList="+list, "-cp", outDir, "Warm"),
		// Only G1 can write the archive's heap objects.
		java("-Xshare:dump", "-XX:+UseG1GC", "-XX:SharedClassListFile="+list, "-XX:SharedArchiveFile="+exeFile),
	} {
		usage, _, err := slot.Run(ctx, step)
		if !p.toolchain.unchanged() {
			return
		}
		if err == nil && usage.Ending == sandbox.Exited && usage.Code != 0 && slot.Interference().Severity == sandbox.Undisturbed { // this JVM cannot
			b.Store.Put(store.Notes, key, nil)
		}
		if err != nil || !usage.Succeeded() {
			return
		}
	}
	b.Store.PutFile(store.Precompiled, key, filepath.Join(dir, exeFile))
}
