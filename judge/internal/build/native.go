package build

import (
	"bytes"
	"context"
	"debug/elf"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/store"
)

// takesGCCFlags recognises C and C++ with a compiler whose flags are known.
func takesGCCFlags(l *model.Language) bool {
	return (l.Syntax == model.C || l.Syntax == model.CPP) && len(l.Compile) > 0 &&
		regexp.MustCompile(`(^|[-/])(gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(-[\d.]+)?$`).MatchString(l.Compile[0])
}

// runCompiler tries the quick ways of building C and C++ first. They never have
// the last word on a failure that could be their own doing.
func (b *Builder) runCompiler(ctx context.Context, slot *sandbox.Slot, p *plan, plain *sandbox.Spec, source []byte) (sandbox.Usage, string, error) {
	if runtime.GOOS != "linux" || !takesGCCFlags(p.language) {
		return slot.Run(ctx, plain)
	}
	quick := *plain
	noStatic := store.NewKey("no static libraries", p.toolchain.key)
	_, unavailable := b.Store.Get(store.Notes, noStatic)
	quick.Argv = slices.Concat(plain.Argv, []string{"-pipe"}, linkerFlags(p, source, !unavailable))
	if err := b.addHeader(ctx, slot, p, &quick, source); err != nil {
		return sandbox.Usage{}, "", err
	}
	usage, log, err := slot.Run(ctx, &quick)
	suspect := regexp.MustCompile(`collect2|linker|\bld\b[.:]|fuse-ld|PCH|\.gch|precompiled|internal compiler error|` + headerDir)
	switch {
	case err != nil || usage.Ending > sandbox.Signaled:
		return usage, log, err
	case usage.Succeeded() && !shadowsLibrary(filepath.Join(plain.Dir, exeFile)), !usage.Succeeded() && !suspect.MatchString(log):
		return usage, log, nil
	}
	lacksLibrary := regexp.MustCompile(`(cannot find|unable to find library|library not found:) -?l?(c|m|stdc\+\+)\b`).MatchString(log)
	if usage, log, err = slot.Run(ctx, plain); err == nil && usage.Succeeded() && lacksLibrary && p.toolchain.unchanged() {
		b.Store.Put(store.Notes, noStatic, nil)
	}
	return usage, log, err
}

// linkerFlags choose static linking, which halves the cost of starting a case,
// and the quickest linker, unless the user's flags or the source object.
func linkerFlags(p *plan, source []byte, static bool) []string {
	given := strings.Join(slices.Concat(p.language.Compile, p.language.Flags), " ")
	if regexp.MustCompile(`-fsanitize|-static|-shared|-fuse-ld|-flto|-fopenmp|-pie\b`).MatchString(given) {
		return nil
	}
	var flags []string
	// These differ in a static program, or fail there with an older glibc.
	dynamicOnly := regexp.MustCompile(`\b(j?thread|pthread_create|async|call_once|dlopen|dlsym|iconv_open|getpwuid|getaddrinfo)\b`)
	static = static && !dynamicOnly.Match(source)
	for _, included := range p.includes {
		static = static && !dynamicOnly.Match(included)
	}
	if static {
		flags = append(flags, "-static")
	}
	for _, linker := range []string{"mold", "lld", "gold"} {
		for _, dir := range filepath.SplitList(strings.TrimPrefix(p.searchPath(), "PATH=")) {
			if exists(filepath.Join(dir, "ld."+linker)) {
				return append(flags, "-fuse-ld="+linker)
			}
		}
	}
	return flags
}

// libraryFunctions are the names of the C library's functions, if it can be found.
var libraryFunctions = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	for _, pattern := range []string{"/lib/*-linux-gnu/lib[cm].so.6", "/lib64/lib[cm].so.6"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			if f, err := elf.Open(path); err == nil {
				symbols, _ := f.DynamicSymbols()
				for _, s := range symbols {
					names[s.Name] = names[s.Name] || elf.ST_TYPE(s.Info) == elf.STT_FUNC || elf.ST_TYPE(s.Info) == elf.STT_GNU_IFUNC
				}
				f.Close()
			}
		}
	}
	return names
})

// shadowsLibrary reports whether a program has a global variable named like a
// library function, such as `int read[100]`. The usual link keeps the two
// apart; the quick ones would have the library call the variable.
func shadowsLibrary(program string) bool {
	f, err := elf.Open(program)
	if err != nil {
		return false
	}
	defer f.Close()
	symbols, _ := f.Symbols()
	return slices.ContainsFunc(symbols, func(s elf.Symbol) bool {
		// One that the library refers to privately ends up local, but hidden.
		wasGlobal := elf.ST_BIND(s.Info) != elf.STB_LOCAL || elf.ST_VISIBILITY(s.Other) == elf.STV_HIDDEN
		return elf.ST_TYPE(s.Info) == elf.STT_OBJECT && wasGlobal && libraryFunctions()[s.Name]
	})
}

// isExecutable recognises ELF and 64-bit Mach-O programs.
func isExecutable(content []byte) bool {
	return bytes.HasPrefix(content, []byte(elf.ELFMAG)) || bytes.HasPrefix(content, []byte("\xcf\xfa\xed\xfe")) ||
		bytes.HasPrefix(content, []byte("\xca\xfe\xba\xbe"))
}

// IsProgram reports whether a file that begins so can be run as it is.
func IsProgram(head []byte) bool { return isExecutable(head) || bytes.HasPrefix(head, []byte("#!")) }

// declaredSize is the memory that a program's file asks for, touched or not.
func declaredSize(content []byte) int64 {
	f, err := elf.NewFile(bytes.NewReader(content))
	if err != nil {
		return 0
	}
	var size int64
	for _, segment := range f.Progs {
		if segment.Type == elf.PT_LOAD {
			size += int64(segment.Memsz)
		}
	}
	return size
}
