package language

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// A Unit is a solution as it is handed to a toolchain. The contestant's lines
// keep their numbers in it, unless it has a Layout.
type Unit struct {
	Files   map[string][]byte
	Own     string   // the file that holds the contestant's lines
	Compile []string // the files to compile
	Link    []string // further arguments for the compiler
	Script  string   // the file that an interpreter starts with
	Main    string   // the class that a JVM starts with
	Alone   bool     // it is only checked, without the rest of its program
	// Tester, unless nil, has the files of a second program that holds the tests. It starts with a Script of the same name.
	Tester map[string][]byte
	Layout Layout // nil unless the problem's own source is joined to the contestant's
}

// ownStem is the name of the solution's copy, without its extension.
const ownStem = "gavel_solution"

// Unit makes a source ready to build as a program of its own.
func (s *Support) Unit(source []byte, extension string) Unit {
	if s.unit != nil {
		return s.unit(source)
	}
	return singleFile(ownStem+extension, source)
}

func singleFile(name string, source []byte) Unit {
	return Unit{Files: map[string][]byte{name: source}, Own: name, Compile: []string{name}, Script: name, Main: "Main"}
}

// addSource adds a file that is to be compiled.
func (u *Unit) addSource(name string, content []byte) {
	u.Files[name] = content
	u.Compile = append(u.Compile, name)
}

// Parts are what a folder or a grader adds to a program.
type Parts struct {
	Companions []string // further files to compile
	// Script and Main, unless empty, start the program in the solution's place.
	Script, Main string
}

// A Companion is a further source of a program.
type Companion struct {
	Path     string // in the build's folder
	Content  []byte
	OfGrader bool
	// Beside says that it is in the same folder as the solution's own file.
	Beside bool
}

func (c Companion) stem() string { return strings.TrimSuffix(path.Base(c.Path), path.Ext(c.Path)) }

// AddCompanion records the part that a further source plays in the program.
func (s *Support) AddCompanion(parts *Parts, file Companion) {
	switch {
	case s.addCompanion != nil:
		s.addCompanion(parts, file)
	case s.CompiledTogether:
		parts.Companions = append(parts.Companions, file.Path)
	case file.startsProgram():
		parts.Script = file.Path
	}
}

func (c Companion) startsProgram() bool {
	return c.OfGrader && slices.Contains([]string{"grader", "main", "__main__"}, strings.ToLower(c.stem()))
}

// An IncludeRule finds the local files that a source names.
type IncludeRule struct {
	Extensions string // only code is taken, never a case
	Pattern    string
	// Candidates turns the pattern's groups into paths, given the including file
	// and the solution's folder. A path that ends in /* stands for a folder's files.
	Candidates func(groups []string, from, home string) []string
	// PackageFile makes a folder one of the modules that /* stands for.
	PackageFile string
	// Unnamed, unless empty, matches the content of a file that is code though it has no extension.
	Unnamed string
	// SearchVariables name folders in which the language's tools look for includes. The judge sets the first.
	SearchVariables []string
	// Missing matches a compiler's complaint of an include that it cannot open. Its group is the name.
	Missing string
}

// SearchVariables lists the variables that name include folders for any language.
func SearchVariables() []string {
	names := FromAll(func(s *Support) []string { return cmp.Or(s.Includes, &IncludeRule{}).SearchVariables })
	slices.Sort(names)
	return slices.Compact(names)
}

func beside(from, name string, suffixes ...string) []string {
	if path.IsAbs(name) {
		return nil
	}
	var paths []string
	for _, suffix := range suffixes {
		paths = append(paths, path.Join(path.Dir(from), name+suffix))
	}
	return paths
}

// An EntryRule says how a source shows that it starts the program.
type EntryRule struct {
	Ignored string // matches comments, and whatever else says nothing of that
	Entry   string
}

// scriptEntry is the Entry of a script. It has no main, and starts the program if it does more than import and call another's.
const scriptEntry = `[^\s;]`

// These are the parts of patterns that several languages share.
const (
	slashComments = `//[^\n]*|/\*(?s:.*?)\*/`
	// A character such as '"' must not be taken for the start of a string.
	quotedText = `'\\?.'|"(?:\\.|[^"\\\n])*"`
	// A script may hand its arguments to main, and exit with what that returns.
	bareMainCall = `(?:await\s+)?[\w.]*\bmain\(\s*(?:(?:sys|process)\.argv(?:\[1:\]|\.slice\(2\))?)?\s*\)`
	mainCall     = `(?:raise\s+SystemExit|[\w.]*\bexit)\(\s*` + bareMainCall + `\s*\)|` + bareMainCall
)
