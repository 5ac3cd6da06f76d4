package language

import (
	"context"
	_ "embed"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/engine/language/crash"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

var goSupport = Support{
	Syntax:      "go",
	Definitions: goDefinitions,
	Skeleton: `package main

import (
	"bufio"
	"os"
)

var in, out = bufio.NewReader(os.Stdin), bufio.NewWriter(os.Stdout)

func main() {
	defer out.Flush()
}
`,
	Class: &goClass,
	Tests: &goTests,
	Tools: []Tool{{
		Names:      []string{"go"},
		LocateArgs: []string{"env", "GOROOT"}, LocatePattern: firstPath, LocatesHome: true,
		VersionArg: "version", VersionEnv: []string{"GOTOOLCHAIN=local"},
	}},
	Packages: &PackageRule{
		Missing: `no required module provides package ([\w./-]+)|package ([\w./-]+) is not in (?:std|GOROOT)`,
		Probe:   "package main\n\nimport _ %q\n\nfunc main() {}\n",
	},
	RunCompiler:      compileGo,
	CompilerFaults:   []string{"go-build/", "failed to create new os thread"},
	CompilerNoise:    []string{"# command-line-arguments\n"},
	CompiledTogether: true,
	addCompanion:     addGoCompanion,
	ExtraFiles:       goFiles,
	CompilerEnv:      goCompilerEnv,
	CheckExecutable:  checkGoExecutable,
	readCrash:        readGo,
	Debug:            debugGo,
	LineDirective:    func(file string) string { return "//line " + file + ":1\n" },
}

func goDefinitions() []*model.Language {
	return []*model.Language{{
		Name: "go", Extensions: strings.Fields(".go"),
		Compile: strings.Fields("go build -ldflags=-w {flags} -o {exe} {source}"),
		Run:     strings.Fields("{exe}"),
		// CPU time is summed over threads, so it must not depend on the cores.
		Env:         []string{"GOMAXPROCS=1", "GOMEMLIMIT={heap_mb}MiB"},
		OutOfMemory: []string{"runtime: out of memory", "fatal error: out of memory"},
		Hello:       "package main\n\nimport \"fmt\"\n\nfunc main() { fmt.Println(\"hello\") }\n",
	}}
}

// addGoCompanion leaves out tests, and the files of other packages.
func addGoCompanion(parts *Parts, file Companion) {
	if file.Beside && !strings.HasSuffix(strings.ToLower(file.stem()), "_test") {
		parts.Companions = append(parts.Companions, file.Path)
	}
}

// goFiles puts the sources in a module called gavel. Files named on the command
// line get the toolchain's own language version, whatever go.mod says.
func goFiles(*Build) (forCompiler, forProgram map[string][]byte) {
	return map[string][]byte{"go.mod": []byte("module gavel\n\ngo 1.21\n")}, nil
}

func goCompilerEnv(b *Build, dir string) (env, writable []string) {
	cache := goCache(b, dir)
	env = []string{
		"GOCACHE=" + cache, "GOPATH=" + filepath.Join(dir, "gopath"),
		"GOENV=off", "GOWORK=off", "GOPROXY=off", "GOTOOLCHAIN=local", "CGO_ENABLED=0", "GOMAXPROCS=4",
	}
	return env, []string{cache}
}

// goCache prefers the user's own, in which the standard library is already
// compiled. That is safe because building Go runs none of the solution's code.
func goCache(b *Build, fallback string) string {
	candidates := []string{os.Getenv("GOCACHE")}
	if dir, err := os.UserCacheDir(); err == nil {
		candidates = append(candidates, filepath.Join(dir, "go-build"))
	}
	for _, dir := range candidates {
		if filepath.IsAbs(dir) && os.MkdirAll(dir, 0o777) == nil && unix.Access(dir, unix.W_OK) == nil && !sandbox.DiskIsFull(dir) {
			return dir
		}
	}
	shared, err := remember(b, store.NewKey("go-cache"), func() (string, error) { return b.Work.MakeDir("go-cache") })
	if err != nil {
		return filepath.Join(fallback, "go-cache")
	}
	return shared
}

// compileGo follows a plain build of tests with the checks that `go test` makes before it runs them.
func compileGo(ctx context.Context, slot *sandbox.Slot, b *Build, spec *sandbox.Spec, _ []byte) (sandbox.Usage, string, error) {
	usage, log, err := slot.Run(ctx, spec)
	isPlainTest := b.Kind.BuiltPlainly && b.Kind.Name == model.TestKind
	if err != nil || !usage.Succeeded() || !isPlainTest {
		return usage, log, err
	}
	vet := *spec
	vet.Argv = append([]string{spec.Argv[0]}, strings.Fields("vet -atomic -bool -errorsas -ifaceassert -nilfunc -printf -stringintconv")...)
	for _, arg := range spec.Argv {
		if strings.HasPrefix(arg, SourceDir) {
			vet.Argv = append(vet.Argv, arg)
		}
	}
	return slot.Run(ctx, &vet)
}

func checkGoExecutable(content []byte) string {
	if !IsExecutable(content) {
		return "it is not in package main"
	}
	return ""
}

var goSpelling = harness.Spelling{
	Scalars: [...]string{"int", "int64", "float64", "bool", "byte", "string", "*ListNode", "*TreeNode", "byte"},
	Array:   "[]%s", Param: "%[2]s %[1]s", Method: "func %[2]s(%[3]s) %[1]s",
	Reserved: `break case chan const continue default defer else fallthrough for func go goto if import init interface main
		map package range return select struct switch type var`,
}

var goClass = Class{
	Title:       "Go",
	Position:    4,
	Spelling:    &goSpelling,
	Zeros:       [model.ScalarCount]string{"0", "0", "0", "false", "' '", `""`, "nil", "nil"},
	Empty:       "nil",
	Header:      "package main\n\n",
	Skeleton:    "%[2]s {\n\t%[3]s\n}\n",
	Return:      "return %s",
	Prelude:     goPrelude,
	Function:    "func",
	Expected:    "expected `%[2]s` in package main",
	AddDriver:   addGoDriver,
	DriverError: `\.go:[\d:]+ (.*)`,
	Reword: func(reason string) string {
		mismatch := text.Pattern(`^cannot use .* \((?:value|variable) of (?:\w+ )?type (.*)\) as (.*) value in argument .*`)
		return mismatch.ReplaceAllString(reason, "cannot use $1 as $2")
	},
}

//go:embed drivers/godriver/driver.go
var goDriver string

// addGoDriver keeps the driver's work in a package of its own, where the
// contestant's names cannot shadow built-ins such as len.
func addGoDriver(c *Class, u *Unit, sig *model.Signature) {
	// The fields of a node are reached through a function, since the type belongs to package main.
	fields := [model.ScalarCount]string{
		model.ListNode: "(func(n *ListNode) (*int, **ListNode) { return &n.Val, &n.Next })",
		model.TreeNode: "(func(n *TreeNode) (*int, **TreeNode, **TreeNode) { return &n.Val, &n.Left, &n.Right })",
	}
	codec := func(t model.Type) string {
		scalar := DriverMark + "." + scalarNames[t.Scalar] + fields[t.Scalar]
		return strings.Repeat(DriverMark+".Array(", t.Depth) + scalar + strings.Repeat(")", t.Depth)
	}
	var body strings.Builder
	for i, p := range sig.Params {
		fmt.Fprintf(&body, "gavel_%d := %s.Get()\n", i, codec(p.Type))
	}
	result := c.Name(sig.Method) + "(" + mapParams(sig, func(i int, _ model.Type) string { return fmt.Sprintf("gavel_%d", i) }) + ")"
	if sig.Void {
		body.WriteString(result + "\n")
		result = fmt.Sprintf("gavel_%d", sig.Changed())
	}
	fmt.Fprintf(&body, "%s.Reply(%s)\n", codec(sig.Returns), result)
	u.Files[u.Own] = renameMain(u.Files[u.Own])
	u.Files[DriverMark+"/driver.go"] = []byte(goDriver)
	u.addSource(DriverMark+".go", fmt.Appendf(nil, "package main\n\nimport %[1]s \"gavel/%s/%[1]s\"\n\nfunc main() {\n%[3]s}\n",
		DriverMark, SourceDir, body.String()))
}

// renameMain sets the contestant's own main aside, without moving a column.
func renameMain(source []byte) []byte {
	renamed := slices.Clone(source)
	file := token.NewFileSet().AddFile("", -1, len(source))
	var s scanner.Scanner
	s.Init(file, source, nil, 0)
	for previous := token.ILLEGAL; previous != token.EOF; {
		pos, kind, name := s.Scan()
		if kind == token.IDENT && name == "main" && previous != token.PACKAGE {
			copy(renamed[file.Offset(pos):], "mAIN")
		}
		previous = kind
	}
	return renamed
}

func readGo(log string) *crash.Trace {
	start, head := text.FindLast(`(?:runtime: goroutine stack exceeds.*\n.*\n)?(?:\bpanic|fatal error): (?:runtime error: )?(.*)`, log)
	if head == nil || !strings.Contains(log[start:], "\ngoroutine ") {
		return nil
	}
	return &crash.Trace{Start: start, Cause: head[1], Places: text.FindAll(`^\t(.+):(\d+)(?: \+0x.*| fp=.*)?$`, log[start:])}
}

func debugGo(d DebugSession) []string {
	if len(d.Compile) == 0 {
		return nil
	}
	if at := slices.Index(d.Compile, "-ldflags=-w"); at >= 0 {
		d.Compile[at] = "-gcflags=-N -l"
	}
	method := ""
	if d.Signature.Method != "" {
		method = "main." + d.Signature.Method
	}
	return []string{text.ShellWords(d.Compile), d.gdb(method, "runtime.fatalpanic", "runtime.throw", "runtime.fatal")}
}

// goPackages are those that a solution may use without importing them.
const goPackages = `bufio bytes cmp container/heap container/list container/ring errors fmt index/suffixarray maps math math/big
	math/bits math/cmplx math/rand os reflect regexp runtime runtime/debug slices sort strconv strings sync time unicode unicode/utf8 unsafe`

var goPrelude = Prelude{
	Comment: "//",
	Skipped: goSkipped,
	Types: map[string]string{
		"ListNode": "type ListNode struct {\n\tVal  int\n\tNext *ListNode\n}\n",
		"TreeNode": "type TreeNode struct {\n\tVal   int\n\tLeft  *TreeNode\n\tRight *TreeNode\n}\n",
	},
	join: joinGoPrelude,
}

func joinGoPrelude(s *Support, j Joined, types string) Unit {
	const clause = "package main\n"
	j.Solution = replaceInCode(j.Solution, goSkipped, `\bpackage[ \t]+\w+;?`, func(found string, _ int) string { return blank(found) })
	j.Prefix = clause
	for _, missing := range missingGoImports(clause + j.Solution) {
		j.Prefix += fmt.Sprintf("import %q\n", missing)
	}
	u := s.Join(j)
	if types != "" {
		u.addSource("gavel_prelude.go", []byte(clause+types))
	}
	return u
}

// missingGoImports lists the packages that a source uses but does not import. Go refuses an import that is not used.
func missingGoImports(source string) (missing []string) {
	// The compiler reports any error in the syntax.
	file, _ := parser.ParseFile(token.NewFileSet(), "", source, 0)
	// The parser's own resolution is enough for one file, and needs no types.
	undeclared := file.Unresolved
	used := map[string]bool{}
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok && !used[name.Name] && slices.Contains(undeclared, name) {
				used[name.Name] = true
			}
		}
	}
	for _, imported := range file.Imports {
		name := path.Base(strings.TrimSuffix(strings.Trim(imported.Path.Value, "\"`"), "/v2"))
		if imported.Name != nil {
			name = imported.Name.Name
		}
		delete(used, name)
	}
	for known := range strings.FieldsSeq(goPackages) {
		if used[path.Base(known)] {
			missing = append(missing, known)
		}
	}
	return missing
}
