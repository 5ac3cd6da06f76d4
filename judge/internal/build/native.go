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

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/store"
)

// runCompiler tries the quick ways of building C and C++ first. They never have
// the last word on a failure that could be their own doing.
func (b *Builder) runCompiler(ctx context.Context, slot *sandbox.Slot, p *plan, plain *sandbox.Spec, source []byte) (sandbox.Usage, string, error) {
	name := filepath.Base(plain.Argv[0])
	if runtime.GOOS != "linux" || p.language.Syntax != model.C && p.language.Syntax != model.CPP ||
		!regexp.MustCompile(`(^|-)(gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(-[\d.]+)?$`).MatchString(name) {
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
	suspect := regexp.MustCompile(`collect2|linker|\bld\b[.:]|fuse-ld|PCH|\.gch|precompiled|internal compiler error`)
	if err != nil || usage.Succeeded() || usage.Ending > sandbox.Signaled || !suspect.MatchString(log) {
		return usage, log, err
	}
	lacksLibrary := strings.Contains(log, "cannot find -l") || strings.Contains(log, "unable to find library") || strings.Contains(log, "library not found")
	if usage, log, err = slot.Run(ctx, plain); err == nil && usage.Succeeded() && lacksLibrary {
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
