// Package language holds all that is particular to a programming language, in a
// file for each. Other packages call the hooks of a Support, and never ask which
// language they have.
//
// Every launcher runs this package's initialisation, so a Support holds only
// constants and functions, and patterns are compiled when they are used.
package language

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/engine/language/crash"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/model"
)

// all lists the built-in languages. Where several share an extension, the first has it.
var all = []*Support{
	&cSupport, &cppSupport, &goSupport, &javaSupport, &pythonSupport, &rustSupport, &javaScriptSupport,
	&kotlinSupport, &pypySupport, &cSharpSupport,
}

// A Support is what the judge knows about the languages of one syntax. Only
// Syntax and Definitions are required.
type Support struct {
	Syntax model.Syntax
	// Definitions returns the built-in languages. Builtin fills in their Syntax and TimeFactor.
	Definitions func() []*model.Language
	// Skeleton is the start of a program that reads stdin.
	Skeleton string
	// Class is nil if class problems cannot be solved in the language.
	Class *Class
	// Tests is nil if test programs cannot be written in the language.
	Tests *Tests
	// AddCallDriver adds to a unit the driver of a call problem. It is nil if the language has none.
	AddCallDriver func(u *Unit, call model.Call)

	// Tools describe its compilers and runtimes.
	Tools []Tool
	// Settings are globs of the system's files that its tools read.
	Settings []string
	// Libraries are folders whose content can change a build.
	Libraries []string
	// CompilerFaults are what its compiler prints, in lower case, when the fault is not in the source.
	CompilerFaults []string
	// SlowCompiler says that even a hello program takes seconds to build, so it is tried only on demand.
	SlowCompiler bool
	// IsCountable says that its programs have no runtime whose own work varies, so that counts of instructions repeat.
	IsCountable bool
	// ExplainFailure returns the message for a CE whose cure the compiler does not give, or "".
	ExplainFailure func(log string) string
	// CompilerNoise is text in its compiler's output that tells the user nothing.
	CompilerNoise []string

	// Packages is nil if nothing tells that a library is missing.
	Packages *PackageRule
	// DriverProbe is a program that fails where the language is too old for the judge's drivers. It may be "".
	DriverProbe string
	// PlainFlags take the place of the default flags for a kind that is built plainly. Nil changes nothing.
	PlainFlags []string
	// FindMain names the class that starts a program, given what the compiler made and the class that the source suggests.
	FindMain func(files map[string][]byte, suggested string) string
	// Includes finds the local files that a source names.
	Includes *IncludeRule
	// Package finds the package around a source, named by its real path. It may return nil.
	Package func(source string) (*Package, error)
	// Entry recognises the source that starts a program.
	Entry *EntryRule
	// CompiledTogether says that the compiler takes every source of a program. Otherwise one file names the rest.
	CompiledTogether bool
	// Unimportable lists the extensions of sources that can be run, but not imported.
	Unimportable []string
	// addCompanion replaces the default rule of AddCompanion.
	addCompanion func(parts *Parts, file Companion)
	// unit replaces the default layout of Unit.
	unit func(source []byte) Unit
	// beforeJoin mends what would not be valid once the parts are one file.
	beforeJoin func(j *Joined)

	// ExtraFiles returns files of the judge's own, for the compiler's folder and for the built program's.
	ExtraFiles func(b *Build) (forCompiler, forProgram map[string][]byte)
	// CompileArgs are added to the compile command.
	CompileArgs func(l *model.Language) []string
	// CompilerEnv returns variables for a compiler that runs in dir, and further folders that it may write.
	CompilerEnv func(b *Build, dir string) (env, writable []string)
	// RunCompiler takes the place of running spec as it is. source is the solution's file as the compiler sees it.
	RunCompiler func(ctx context.Context, slot *sandbox.Slot, b *Build, spec *sandbox.Spec, source []byte) (sandbox.Usage, string, error)
	// CheckExecutable says why what the compiler made is not a program, or returns "".
	CheckExecutable func(content []byte) string
	// PrepareRun is called for each program that has been built, or found in the cache. It may return nil.
	PrepareRun func(ctx context.Context, slot *sandbox.Slot, b *Build) RunHook

	// Fork describes the server from which a program with these files and variables can be forked, or says why there
	// is none. It gives only the server's own files and variables. A Task for that server is a source to check.
	Fork func(b *Build, files map[string][]byte, env []string) (*sandbox.Script, error)
	// Bytecode names the file on which a server can be started in place of a script, or is "". Such a server's Task may
	// write that file's content to descriptor 3. It must be set with Fork.
	Bytecode func(script string, source []byte) string

	// HasPrompts reports whether a program may print prompts that the variable NoPrompts would drop.
	HasPrompts func(b *Build) bool

	// readCrash parses the crash that ends a log, or returns nil.
	readCrash func(log string) *crash.Trace
	// threadDeath matches the whole of what the runtime prints when a thread dies alone.
	threadDeath string
	// stackOverflow begins the runtime's own name for a stack that ran out.
	stackOverflow string
	// sanitize returns the variant that Sanitized or Lenient describes, or nil.
	sanitize func(l *model.Language, lenient bool) *model.Language
	// survivable matches the causes after which the lenient variant goes on.
	survivable string

	// Debug returns the lines of shell that build a program and stop it where it fails, or nil.
	Debug func(d DebugSession) []string
	// LineDirective has a debugger show the user's own file in place of the copy.
	LineDirective func(file string) string
}

// Of returns the support for a language. It has no hooks if the judge does not know the syntax.
func Of(l *model.Language) *Support { return OfSyntax(l.Syntax) }

// OfSyntax is Of for the source that a problem has of its own.
func OfSyntax(syntax model.Syntax) *Support {
	for _, support := range all {
		if support.Syntax == syntax {
			return support
		}
	}
	return &Support{}
}

// Builtin returns the built-in languages.
func Builtin() []*model.Language {
	var languages []*model.Language
	for _, support := range all {
		for _, l := range support.Definitions() {
			l.Syntax = support.Syntax
			l.TimeFactor = 1
			languages = append(languages, l)
		}
	}
	return append(languages, &model.Language{Name: model.Executable, Run: []string{"{exe}"}, TimeFactor: 1})
}

// FromAll joins one list of every language. It serves what belongs to a tool,
// since a language of the user's own may run on any runtime, as Kotlin does on Java's.
func FromAll[T any](list func(*Support) []T) []T {
	var joined []T
	for _, support := range all {
		joined = append(joined, list(support)...)
	}
	return joined
}

// A Tool describes a compiler or a runtime.
type Tool struct {
	Names []string // without a version
	// Shims are the names of programs that stand in for it, and are not scripts.
	Shims []string
	// VersionFiles are the files by which version managers choose it, beside .tool-versions and .NAME-version.
	VersionFiles []string
	// LocateArgs, with the variables LocateEnv, make a shim print where the real program is.
	LocateArgs, LocateEnv []string
	// LocatePattern matches that answer. Its groups are the paths.
	LocatePattern string
	// LocatesHome says that the first path is the folder that holds bin/NAME.
	LocatesHome bool
	// VersionArg replaces --version, and VersionEnv holds variables for that call.
	VersionArg string
	VersionEnv []string
	// Packages lists the folders that change when a library is installed for the program at path.
	Packages func(path string) []string
}

// firstPath is the LocatePattern of a tool that prints one path.
const firstPath = `(?m)^(/.*)$`

// ToolAt describes the program at a path, and gives its name without a version. An unknown program has the zero Tool.
func ToolAt(path string) (tool Tool, name string) {
	name = strings.TrimRight(filepath.Base(path), "0123456789.-")
	for _, tool := range FromAll(func(s *Support) []Tool { return s.Tools }) {
		if slices.Contains(tool.Names, name) {
			return tool, name
		}
	}
	return Tool{}, name
}

// ForKind is a language as it builds the sources of a kind of problem. Flags that are not the default ones are the user's, and stay.
func ForKind(l *model.Language, k model.Kind) *model.Language {
	support := Of(l)
	if !k.BuiltPlainly || support.PlainFlags == nil || !slices.Equal(l.Flags, support.Definitions()[0].Flags) {
		return l
	}
	plain := *l
	plain.Flags = support.PlainFlags
	return &plain
}

// SameSyntax reports whether two languages read the same sources, as cpp and cpp20 do.
func SameSyntax(a, b *model.Language) bool { return a.Syntax == b.Syntax && a.Syntax != "" }
