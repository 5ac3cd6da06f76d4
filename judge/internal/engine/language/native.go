package language

import (
	"cmp"
	"context"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// This file has what C and C++ share, apart from the reading of a crash.

// nativeLibraries is where libraries are put by hand.
var nativeLibraries = []string{"/usr/local/include"}

// nativeIncludes takes the variable that names include folders for one of the two languages.
func nativeIncludes(searchVariable string) *IncludeRule {
	return &IncludeRule{
		Extensions:      ".h .hh .hpp .hxx .h++ .inc .inl .ipp .tcc .tpp .c .cc .cpp .cxx",
		Pattern:         `(?m)^\s*#\s*(?:include|define\s+\w+)\s*(?:"([^"\n]+)"|<([^>\n]+)>)`,
		Candidates:      func(groups []string, from, _ string) []string { return beside(from, groups[1]+groups[2], "") },
		Unnamed:         `(?m)^\s*#\s*(?:include|pragma|define|ifn?def)\b`,
		SearchVariables: []string{"CPATH", searchVariable},
		Missing:         `fatal error: (?:cannot open file )?'?([^'\n]+?)'?(?:: No such file|: Permission denied| file not found)`,
	}
}

var nativePackages = PackageRule{
	Missing: `fatal error: '?([\w./+-]+)(?:: No such file|' file not found)`,
	Probe:   "#include <%s>\nint main(void) { return 0; }\n",
}

// nativeTool is a compiler of either language.
var nativeTool = Tool{
	Names: []string{"gcc", "g++", "cc", "c++", "clang", "clang++"},
	Packages: func(compiler string) []string {
		return []string{filepath.Join(filepath.Dir(filepath.Dir(compiler)), "include")}
	},
}

var nativeEntry = EntryRule{Ignored: slashComments + "|" + quotedText, Entry: `\bmain\s*\([^;{}]*\{`}

// nativeEnv turns off LeakSanitizer, which a manifest's flags may bring in. It cannot work while traced.
func nativeEnv() []string {
	return []string{"ASAN_OPTIONS=detect_leaks=0", "LSAN_OPTIONS=detect_leaks=0"}
}

// takesGCCFlags recognises a compiler whose flags are known.
func takesGCCFlags(l *model.Language) bool {
	return len(l.Compile) > 0 && text.Pattern(`(^|[-/])(gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(-[\d.]+)?$`).MatchString(l.Compile[0])
}

// compileNative first tries a quick command, to which speedUp may add. If that
// fails in a way that could be its own doing, the plain command decides.
func compileNative(
	ctx context.Context, slot *sandbox.Slot, b *Build, plain *sandbox.Spec, source []byte, speedUp func(*sandbox.Spec) error,
) (sandbox.Usage, string, error) {
	if runtime.GOOS != "linux" || !takesGCCFlags(b.Language) {
		return slot.Run(ctx, plain)
	}
	quick := *plain
	noStatic := store.NewKey("no static libraries", b.Toolchain.Key())
	_, unavailable := b.Store.Get(store.Notes, noStatic)
	quick.Argv = slices.Concat(plain.Argv, []string{"-pipe"}, linkerFlags(b, source, !unavailable))
	if err := speedUp(&quick); err != nil {
		return sandbox.Usage{}, "", err
	}
	usage, log, err := slot.Run(ctx, &quick)
	suspect := regexp.MustCompile(`collect2|linker|\bld\b[.:]|fuse-ld|PCH|\.gch|precompiled|internal compiler error|` + headerDir)
	switch {
	case err != nil || usage.Ending > sandbox.Signaled:
		return usage, log, err
	case usage.Succeeded() && !shadowsLibrary(filepath.Join(plain.Dir, ExeFile)), !usage.Succeeded() && !suspect.MatchString(log):
		return usage, log, nil
	}
	lacksLibrary := text.Pattern(`(cannot find|unable to find library|library not found:) -?l?(c|m|stdc\+\+)\b`).MatchString(log)
	usage, log, err = slot.Run(ctx, plain)
	if err == nil && usage.Succeeded() && lacksLibrary && cannotLinkStatically(ctx, slot, b) && b.Toolchain.Unchanged() {
		b.Store.Put(store.Notes, noStatic, nil)
	}
	return usage, log, err
}

// cannotLinkStatically tries a source of the judge's own. The answer holds for every later solution, so it cannot rest
// on a compiler's messages about one of them, which that solution can write.
func cannotLinkStatically(ctx context.Context, slot *sandbox.Slot, b *Build) bool {
	if len(b.Language.Extensions) == 0 {
		return false
	}
	spec, err := b.NewCompilation("empty"+b.Language.Extensions[0], []byte("int main(void) { return 0; }\n"))
	defer sandbox.RemoveAll(spec.Dir)
	if err != nil {
		return false
	}
	spec.Argv = append(spec.Argv, "-static")
	usage, _, err := slot.Run(ctx, spec)
	return err == nil && usage.Ending == sandbox.Exited && usage.Code != 0
}

// linkerFlags choose static linking, which halves the cost of starting a case,
// and the quickest linker, unless the user's flags or the source object.
func linkerFlags(b *Build, source []byte, static bool) []string {
	given := strings.Join(slices.Concat(b.Language.Compile, b.Language.Flags), " ")
	if text.Pattern(`-fsanitize|-static|-shared|-fuse-ld|-flto|-fopenmp|-pie\b`).MatchString(given) {
		return nil
	}
	var flags []string
	// These differ in a static program, or fail there with an older glibc.
	dynamicOnly := text.Pattern(`\b(j?thread|pthread_create|async|call_once|dlopen|dlsym|iconv_open|getpwuid|getaddrinfo)\b`)
	if static && !b.mentions(dynamicOnly, source) {
		flags = append(flags, "-static")
	}
	for _, linker := range []string{"mold", "lld", "gold"} {
		for _, dir := range b.SearchPath {
			if _, err := os.Stat(filepath.Join(dir, "ld."+linker)); err == nil {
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

// What sanitizers and checked containers may cost beside the ordinary build.
const sanitizedTime, sanitizedMemory = 10, 512 * model.MB

func sanitizeNative(l *model.Language, lenient bool) *model.Language {
	if !takesGCCFlags(l) {
		return nil
	}
	variant := *l
	variant.Sanitized = true
	variant.TimeFactor *= sanitizedTime
	variant.MemoryAllowance += sanitizedMemory
	variant.Compile = slices.Concat(l.Compile, strings.Fields(
		"-g -Og -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer "+
			"-D_GLIBCXX_DEBUG -D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_DEBUG"))
	if runtime.GOOS == "linux" {
		// Where addresses are very random, an older AddressSanitizer finds its own taken.
		variant.Compile = append(variant.Compile, "-no-pie")
	}
	// readNative reads these frames. A template's name could fill the whole log.
	const common = `stack_trace_format="    #%n %s:%l":print_summary=0:print_stacktrace=1`
	variant.Env = slices.Concat(l.Env, []string{
		"ASAN_OPTIONS=" + common + ":detect_leaks=0:handle_abort=1:handle_sigill=1" +
			":print_legend=0:quarantine_size_mb=64:malloc_context_size=4",
		"UBSAN_OPTIONS=" + common,
	})
	if lenient {
		variant.Compile = append(variant.Compile, "-fsanitize-recover=signed-integer-overflow,shift")
	}
	return &variant
}

func debugNative(d DebugSession) []string {
	if len(d.Compile) == 0 {
		return nil
	}
	compile := text.ShellWords(append(d.Compile, "-g", "-O0"))
	method := ""
	if d.Signature.Method != "" {
		method = d.Signature.Class + "::" + d.Signature.Method
	}
	if runtime.GOOS == "darwin" {
		argv := []string{"lldb", "-o", "process launch -i input", d.Run[0]}
		if d.StopsAtStart {
			argv = slices.Insert(argv, 1, "-o", "b "+cmp.Or(method, "main"))
		}
		return []string{compile, "exec " + text.ShellWords(argv)}
	}
	return []string{compile, d.gdb(method)}
}

func nativeLineDirective(file string) string {
	return fmt.Sprintf("#line 1 \"%s\"\n", strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(file))
}

// HeaderFolders are where a C or C++ compiler is told to look for headers, in its order.
type HeaderFolders struct {
	Quoted []string // for #include "…" only
	Any    []string
}

// WithoutUserHeaders returns a language as another judge would have it: without the user's folders of headers, forced
// includes and macros. It also returns those folders, with library among them. It returns nil unless l is C or C++.
func WithoutUserHeaders(l *model.Language, projectDir string, library []string) (*model.Language, HeaderFolders) {
	if l.Syntax != cSupport.Syntax && l.Syntax != cppSupport.Syntax {
		return nil, HeaderFolders{}
	}
	options := strings.Fields("-I -iquote -isystem -idirafter -include -imacros -D")
	folders := map[string][]string{}
	strip := func(args []string) (kept []string) {
		for i := 0; i < len(args); i++ {
			at := slices.IndexFunc(options, func(option string) bool { return strings.HasPrefix(args[i], option) })
			if at < 0 {
				kept = append(kept, args[i])
				continue
			}
			option := options[at]
			value := args[i][len(option):]
			if value == "" && i+1 < len(args) {
				i++
				value = args[i]
			}
			if option == "-D" && strings.HasPrefix(value, "ONLINE_JUDGE") {
				kept = append(kept, option+value)
			}
			value = strings.ReplaceAll(value, "{project}", projectDir)
			if !filepath.IsAbs(value) {
				value = filepath.Join(projectDir, value)
			}
			folders[option] = append(folders[option], value)
		}
		return kept
	}
	plain := *l
	plain.Compile = strip(l.Compile)
	plain.Flags = strip(l.Flags)
	anyKind := slices.Concat(folders["-I"], library, folders["-isystem"], folders["-idirafter"])
	return &plain, HeaderFolders{Quoted: folders["-iquote"], Any: slices.DeleteFunc(anyKind, holdsSystemHeaders)}
}

func holdsSystemHeaders(folder string) bool {
	folder = filepath.Clean(folder) + "/"
	return strings.HasPrefix(folder, "/usr/include/") || strings.HasPrefix(folder, "/usr/lib/")
}
