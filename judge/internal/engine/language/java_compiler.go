package language

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

//go:embed drivers/ResidentCompiler.java
var residentSource []byte

const (
	residentClass = "ResidentCompiler"
	// residentFolder is no package's name, so that a source cannot name the class in it.
	residentFolder = "gavel-compiler"
	// The stack and the heap are far smaller than a fresh javac's, so that what compiles here would compile there.
	residentOptions = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xss4m -Xms48m -Xmx160m -XX:+ExitOnOutOfMemoryError " +
		"-Denv.class.path=. -cp " + residentFolder + " " + residentClass
	// A resident compiler is replaced when it outgrows or outlives these.
	residentMemory, residentLife = 400 * model.MB, time.Hour
	// A fresh javac is taken to need at most freshStart, and freshFactor times as long as the resident one.
	freshStart, freshFactor = 2 * time.Second, 4
)

// runJavac is Support.RunCompiler. Starting javac takes ten times as long as compiling a solution, so one stays running.
// A fresh one decides whatever does not end in classes or in ordinary errors, well within the limits.
func runJavac(ctx context.Context, slot *sandbox.Slot, b *Build, spec *sandbox.Spec, _ []byte) (sandbox.Usage, string, error) {
	// Only the javac command reads these variables, and only -proc:none keeps a source's code from running.
	affectsJavac := text.Pattern(`^(?:CLASSPATH|_?JAVA_\w*OPTIONS|JDK_\w+)=`).MatchString
	isUsual := slices.Equal(b.Language.Compile[1:], javaDefinitions()[0].Compile[1:]) && !slices.ContainsFunc(spec.Env, affectsJavac)
	if b.ColdStart || !isUsual || filepath.Base(spec.Argv[0]) != "javac" || spec.Limits.CPU <= freshStart {
		return slot.Run(ctx, spec)
	}
	usage, log, err := askResidentJavac(ctx, slot, b, spec)
	if err != nil {
		slot.EndResident()
		return slot.Run(ctx, spec)
	}
	return usage, log, nil
}

func askResidentJavac(ctx context.Context, slot *sandbox.Slot, b *Build, spec *sandbox.Spec) (sandbox.Usage, string, error) {
	class, err := compileResident(ctx, slot, b)
	if err != nil {
		return sandbox.Usage{}, "", err
	}
	key := fmt.Sprint(b.Toolchain.Key(), spec.Read, spec.List)
	javac, err := slot.Resident(key, func(dir string) (*sandbox.Spec, error) {
		// The java on the search path may belong to another JDK.
		own := *spec
		own.Argv = append([]string{filepath.Join(filepath.Dir(disk.RealPath(spec.Argv[0])), "java")}, strings.Fields(residentOptions)...)
		own.Limits.CPU = residentLife
		own.Limits.Wall = residentLife
		own.Limits.Memory = residentMemory
		return &own, WriteFiles(dir, map[string][]byte{residentFolder + "/" + residentClass + ".class": class}, 0o400)
	})
	if err != nil {
		return sandbox.Usage{}, "", err
	}
	// It can reach only its own folder, which holds one solution at a time.
	if err := os.Rename(filepath.Join(spec.Dir, SourceDir), filepath.Join(javac.Dir, SourceDir)); err != nil {
		return sandbox.Usage{}, "", err
	}
	ctx, cancel := context.WithTimeout(ctx, (spec.Limits.CPU-freshStart)/freshFactor)
	defer cancel()
	arguments := slices.DeleteFunc(slices.Clone(spec.Argv[1:]), func(argument string) bool { return strings.HasPrefix(argument, "-J") })
	start := time.Now()
	made := os.Mkdir(filepath.Join(javac.Dir, OutDir), 0o700)
	reply, err := javac.Ask(ctx, []byte(strings.Join(arguments, "\x00")))
	returned := os.Rename(filepath.Join(javac.Dir, SourceDir), filepath.Join(spec.Dir, SourceDir))
	if err := cmp.Or(made, err, returned); err != nil {
		return sandbox.Usage{}, "", err
	}
	if len(reply) == 0 || reply[0] > 1 {
		return sandbox.Usage{}, "", errors.New("the compiler itself failed")
	}
	usage := sandbox.Usage{Code: int32(reply[0]), CPU: freshStart + freshFactor*time.Since(start)}
	// Unlike os.Rename, this replaces an empty folder.
	return usage, sandbox.ClipLog(reply[1:]), syscall.Rename(filepath.Join(javac.Dir, OutDir), filepath.Join(spec.Dir, OutDir))
}

// compileResident returns the resident compiler's own class.
func compileResident(ctx context.Context, slot *sandbox.Slot, b *Build) ([]byte, error) {
	key := store.NewKey("resident compiler", b.Toolchain.Key(), residentSource)
	return remember(b, key, func() ([]byte, error) {
		if class, found := b.Store.Get(store.Builds, key); found {
			return class, nil
		}
		compile, err := b.NewCompilation(residentClass+".java", residentSource)
		defer sandbox.RemoveAll(compile.Dir)
		if err == nil {
			_, _, err = slot.Run(ctx, compile)
		}
		class, missing := os.ReadFile(filepath.Join(compile.Dir, OutDir, residentClass+".class"))
		if err = cmp.Or(err, missing); err == nil && b.Toolchain.Unchanged() {
			b.Store.Put(store.Builds, key, class)
		}
		return class, err
	})
}
