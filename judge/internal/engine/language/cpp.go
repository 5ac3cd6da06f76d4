package language

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

var cppSupport = Support{
	Syntax:      "cpp",
	Definitions: cppDefinitions,
	IsCountable: true,
	Skeleton: `#include <bits/stdc++.h>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    return 0;
}
`,
	Class:            &cppClass,
	Tests:            &cppTests,
	ExtraFiles:       cppFiles,
	CompileArgs:      cppArgs,
	Packages:         &nativePackages,
	PlainFlags:       []string{"-std=c++17"},
	Libraries:        nativeLibraries,
	Includes:         nativeIncludes("CPLUS_INCLUDE_PATH"),
	Entry:            &nativeEntry,
	CompiledTogether: true,
	RunCompiler:      compileCPP,
	readCrash:        readNative,
	sanitize:         sanitizeNative,
	survivable:       survivable,
	Debug:            debugNative,
	LineDirective:    nativeLineDirective,
}

const defaultStandard = "gnu++17"

func cppDefinitions() []*model.Language {
	define := func(name, standard string) *model.Language {
		return &model.Language{
			Name: name, Extensions: strings.Fields(".cpp .cc .cxx .c++ .C"),
			Compile: strings.Fields("g++ -DONLINE_JUDGE {flags} -o {exe} {source}"),
			Flags:   strings.Fields("-O2 -std=" + standard),
			Run:     strings.Fields("{exe}"), Env: nativeEnv(),
			OutOfMemory: []string{"an instance of 'std::bad_alloc'", "exception of type std::bad_alloc"},
			Hello:       "#include <iostream>\nint main() { std::cout << \"hello\\n\"; }\n",
		}
	}
	return []*model.Language{define("cpp", defaultStandard), define("cpp20", "gnu++20"), define("cpp23", "gnu++2b")}
}

const cppHeader = "#include <bits/stdc++.h>\nusing namespace std;\n"

var cppClass = Class{
	Title:       "C++",
	Position:    1,
	Spelling:    &harness.Notation,
	Zeros:       [model.ScalarCount]string{"0", "0", "0.0", "false", "' '", `""`, "nullptr", "nullptr"},
	Empty:       "{}",
	Header:      cppHeader + "\n",
	Skeleton:    "class %s {\npublic:\n    %s {\n        %s\n    }\n};\n",
	Return:      "return %s;",
	Prelude:     cppPrelude,
	AddDriver:   addCPPDriver,
	DebugsWhole: true,
	// An unclosed brace, say, is reported in the driver that follows it.
	CheckAlone:  []string{"-c"},
	ErrorPrefix: "error: ",
	DriverError: labelledError,
	Reword: func(reason string) string {
		if strings.Contains(reason, "choose(") { // a function of the driver's own
			return ""
		}
		return reason
	},
}

//go:embed drivers/driver.cpp.in
var cppDriver string

// addCPPDriver includes the driver after the source, which therefore compiles
// exactly as it does alone. The driver includes no header, since one could
// clash with the contestant's names, and undefines every word that it uses.
func addCPPDriver(c *Class, u *Unit, sig *model.Signature) {
	numbered := func(format string) string {
		return mapParams(sig, func(i int, _ model.Type) string { return fmt.Sprintf(format, i) })
	}
	qualify := strings.NewReplacer("vector", "::std::vector", "string", "::std::string", "<", "< ",
		"ListNode", "::ListNode", "TreeNode", "::TreeNode")
	typed := func(format string) string {
		return mapParams(sig, func(_ int, t model.Type) string { return fmt.Sprintf(format, qualify.Replace(c.TypeName(t))) })
	}
	method := c.Name(sig.Method)
	var reads strings.Builder
	for i, p := range sig.Params {
		fmt.Fprintf(&reads, "typedef typename plain<P%[1]d>::type T%[1]d; T%[1]d a%[1]d = %s::template get<T%[1]d>();\n",
			i, cppWire(p.Type))
	}
	args := mapParams(sig, func(i int, _ model.Type) string {
		if i == sig.Changed() {
			return fmt.Sprintf("a%d", i)
		}
		return fmt.Sprintf("static_cast<P%[1]d &&>(a%[1]d)", i)
	})
	result := fmt.Sprintf("object->%s(%s)", method, args)
	if sig.Void {
		result = fmt.Sprintf("(void(%s), a%d)", result, sig.Changed())
	}
	driver := strings.NewReplacer(
		"$CLASS_PARAMS", strings.TrimSuffix(", "+numbered("class P%d"), ", "),
		"$CLASS", sig.Class,
		"$METHOD", method,
		"$PARAMS", numbered("P%d"),
		"$RESULT", result,
		"$CYCLE", strconv.Quote(harness.Cycle),
		"$HUGE_TREE", strconv.Quote(harness.HugeTree),
		"$MAX_NODES", strconv.Itoa(harness.MaxTreeNodes),
		"$VALUES", typed("%s"),
		"$REFERENCES", typed("%s &"),
		"$SOME_VALUES", typed("some< %s >()"),
		"$SOME_REFERENCES", typed("some< %s & >()"),
		"$READS", reads.String(),
		"$RETURNS", cppWire(sig.Returns),
	).Replace(text.Pattern(`//.*`).ReplaceAllString(cppDriver, ""))

	// A system header draws no warnings, whatever the flags.
	header := fmt.Appendf(nil, "#pragma GCC system_header\n#line 1 %q\n", DriverMark)
	words := text.Pattern(`\b[A-Za-z]\w*`).FindAllString(driver, -1)
	slices.Sort(words)
	for _, word := range slices.Compact(words) {
		if word != sig.Class && word != method {
			header = fmt.Appendf(header, "#undef %s\n", word)
		}
	}
	u.Files[DriverMark+".h"] = append(header, driver...)
	// The blank line ends a last line that a backslash continues.
	u.Files[u.Own] = fmt.Appendf(slices.Clone(u.Files[u.Own]), "\n\n#include %q\n", DriverMark+".h")
	u.Link = append(u.Link, wrapMain()...)
}

// wrapMain has a program start at a driver's __wrap_main. The linker, not a macro, sets the
// other main aside: main may lack a return type or a return, which no other function may.
func wrapMain() []string {
	if runtime.GOOS == "darwin" {
		return []string{"-Wl,-e,___wrap_main"}
	}
	return []string{"-Wl,--wrap=main"}
}

func cppWire(t model.Type) string {
	return strings.Repeat("Array<", t.Depth) + scalarNames[t.Scalar] + strings.Repeat(">", t.Depth)
}

// Only GCC's library has bits/stdc++.h. Ours lies in a folder that is searched
// last, so a compiler that has its own never sees it.
const fallbackDir = "gavel_include"

//go:embed drivers/stdcxx.h.in
var fallbackHeader []byte

func cppFiles(b *Build) (forCompiler, forProgram map[string][]byte) {
	if !takesGCCFlags(b.Language) {
		return nil, nil
	}
	return map[string][]byte{fallbackDir + "/bits/stdc++.h": fallbackHeader}, nil
}

func cppArgs(l *model.Language) []string {
	if !takesGCCFlags(l) {
		return nil
	}
	return []string{"-idirafter", fallbackDir}
}

func compileCPP(ctx context.Context, slot *sandbox.Slot, b *Build, plain *sandbox.Spec, source []byte) (sandbox.Usage, string, error) {
	return compileNative(ctx, slot, b, plain, source, func(quick *sandbox.Spec) error { return addHeader(ctx, slot, b, quick, source) })
}

// Precompiling bits/stdc++.h costs about three compilations, and saves three
// quarters of each later one. So it is done only once it is likely to pay: ahead
// of a large batch, or after the verdicts of the second run that lacked it.
const batchForHeader = 8

const missed, headerDir = "missed", "gavel_header"

// A header is a precompiled bits/stdc++.h, for one toolchain and its flags.
type header struct {
	key          store.Key
	args         []string // for the compiler, beside the toolchain's own
	missedBefore bool     // by an earlier run

	mu       sync.Mutex
	path     string // of a file that this run has checked or made
	tried    bool
	uses     int
	firstRun int64 // how many runs had ended at its first use
}

// firstInclude names the file that a source includes before all else, or is "". Only comments and the marks of a
// verification file may come first: any other macro or pragma could change what a header means.
func firstInclude(source []byte) string {
	const harmless = `\A(?:\s|//(?:[^\n]*[^\\\s])?[ \t\r]*\n|/\*(?:[^*]|\*+[^*/])*\*+/|#pragma once|#define PROBLEM[\s\\]+"[^"\n]*")*`
	if match := text.Pattern(harmless + `#[ \t]*include[ \t]*[<"]([^>"\n]+)[>"]`).FindSubmatch(source); match != nil {
		return string(match[1])
	}
	return ""
}

const standardHeader = "bits/stdc++.h"

// startsThroughTemplate reports whether a source starts with a header of the user's that starts with the standard one.
func startsThroughTemplate(source []byte, includes map[string][]byte) bool {
	named := path.Clean("/" + firstInclude(source))
	found := false
	for name, content := range includes {
		if path.Base(name) != path.Base(named) {
			continue
		}
		if firstInclude(content) != standardHeader {
			return false
		}
		found = true
	}
	return found
}

// canPrecompile reports whether a command is GCC's, and reads no file before the source.
func canPrecompile(argv []string) bool {
	compiler, err := filepath.EvalSymlinks(argv[0])
	if err != nil {
		return false
	}
	compiler = filepath.Base(compiler)
	readsFirst := func(arg string) bool { return strings.HasPrefix(arg, "-include") || strings.HasPrefix(arg, "-imacros") }
	return strings.Contains(compiler, "g++") && !strings.Contains(compiler, "clang") && !slices.ContainsFunc(argv, readsFirst)
}

// addHeader lets a compilation use the precompiled header, if there is to be one.
func addHeader(ctx context.Context, slot *sandbox.Slot, b *Build, spec *sandbox.Spec, source []byte) error {
	isDirect := firstInclude(source) == standardHeader
	startsWithHeader := isDirect || startsThroughTemplate(source, b.Includes)
	if !startsWithHeader || !canPrecompile(spec.Argv) {
		return nil
	}
	for name := range b.Includes {
		if strings.HasSuffix(name, standardHeader) { // the user's own
			return nil
		}
	}
	var args []string
	if slices.Contains(spec.Argv, siteStandard) {
		args = []string{siteStandard}
	}
	key := store.NewKey("bits/stdc++.h", b.Toolchain.Key(), strings.Join(args, " "))
	h, _ := remember(b, key, func() (*header, error) {
		note, _ := b.Store.Get(store.Notes, key)
		return &header{key: key, args: args, path: b.Store.File(store.Precompiled, key), missedBefore: string(note) == missed}, nil
	})
	h.mu.Lock()
	defer h.mu.Unlock()
	h.uses++
	if h.path == "" && max(b.Expected, h.uses) >= batchForHeader && !h.tried {
		makeHeader(ctx, slot, b, h)
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	if h.path == "" {
		h.noteMiss(b)
		return nil
	}
	// GCC looks for NAME.gch in each include folder. If that does not fit, has
	// gone, or is included a second time, it reads the NAME beside it.
	const name, onwards = headerDir + "/bits/stdc++.h", "#pragma GCC system_header\n#include_next <bits/stdc++.h>\n"
	file := filepath.Join(spec.Dir, name)
	err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(onwards), 0o600), os.Symlink(h.path, file+".gch"))
	if err == nil {
		spec.Argv = append(spec.Argv, "-I"+headerDir)
		spec.Read = append(slices.Clone(spec.Read), h.path)
	}
	// GCC takes a precompiled header only from the source itself or from the command line.
	if err == nil && !isDirect {
		spec.Argv = append(spec.Argv, "-include", standardHeader)
	}
	return nil
}

// noteMiss has the header made after this run, if an earlier run lacked it too. That may have been one of this engine's.
func (h *header) noteMiss(b *Build) {
	run := b.Shared.endedRuns.Load()
	if h.uses == 1 {
		h.firstRun = run
		b.Store.Put(store.Notes, h.key, []byte(missed))
	}
	lackedBefore := h.missedBefore || run > h.firstRun
	if !lackedBefore || h.tried {
		return
	}
	b.Shared.deferred.Store(h.key, deferredWork(func(ctx context.Context, slot *sandbox.Slot) {
		h.mu.Lock()
		defer h.mu.Unlock()
		if !h.tried {
			makeHeader(ctx, slot, b, h)
		}
	}))
}

// makeHeader reports no failure: without a header, builds are only slower.
func makeHeader(ctx context.Context, slot *sandbox.Slot, b *Build, h *header) {
	h.tried = true
	if !keepsLargeFiles(b.Store) {
		return
	}
	// A caller that is cancelled leaves the work to the next.
	defer func() { h.tried = ctx.Err() == nil }()
	b.Store.Put(store.Notes, h.key, nil)
	spec, err := b.NewCompilation("all.hpp", []byte("#include <bits/stdc++.h>\n"))
	defer sandbox.RemoveAll(spec.Dir)
	if err != nil {
		return
	}
	spec.Argv = slices.Concat(spec.Argv, h.args, []string{"-c"})
	usage, _, err := slot.Run(ctx, spec)
	if err == nil && usage.Succeeded() && b.Toolchain.Unchanged() {
		b.Store.PutFile(store.Precompiled, h.key, filepath.Join(spec.Dir, ExeFile))
		h.path = b.Store.File(store.Precompiled, h.key)
	}
}

// ForLibraryChecker is C++ with the flags of that repository's own programs, whatever the user's library is built with.
// It is nil for any other language.
func ForLibraryChecker(cpp *model.Language) *model.Language {
	if cpp.Name != "cpp" {
		return nil
	}
	variant := *cpp
	variant.Flags = []string{"-O2", "-std=c++17"}
	return &variant
}

var cppTests = Tests{Unit: cppTestUnit, Entry: nativeEntry.Entry, EntryName: "a function main", FitWhole: fitWholeCPP}

func fitWholeCPP(j *Joined, _ string) {
	setMainAside(j, "int")
	j.Prefix = "#include <assert.h>\n#include <bits/stdc++.h>\n"
}

//go:embed drivers/tests.cpp.in
var cppTestDriver []byte

// cppAssert needs no declaration before it, since the tests may begin inside the solution's function.
const cppAssert = `#undef main
#undef gavel_assert
#define gavel_assert(line, ...) ((__VA_ARGS__) ? (void)0 : ` +
	`__extension__({ extern void gavel_failed(int) __asm__("gavel_failed"); gavel_failed(line); }))
`

// cppTestUnit gives the tests an assert of their own, which neither NDEBUG nor a macro of the solution's turns off.
func cppTestUnit(s *Support, j Joined) Unit {
	tests := j.Tests
	j.Tests = replaceInCode(tests, slashComments+"|"+quotedText, `\bassert[ \t]*\(`, func(_ string, at int) string {
		return fmt.Sprintf("gavel_assert(%d, ", strings.Count(tests[:at], "\n")+1)
	})
	j.beforeTests = cppAssert
	// The precompiled header serves only a source that starts with it, and these two may come in either order.
	j.Prefix = text.LinePattern(`\A(#include ?<assert\.h>\r?\n)(#include ?<bits/stdc\+\+\.h>\r?\n)`).ReplaceAllString(j.Prefix, "$2$1")
	u := s.Join(j)
	u.addSource(DriverMark+".cpp", cppTestDriver)
	u.Link = wrapMain()
	return u
}
