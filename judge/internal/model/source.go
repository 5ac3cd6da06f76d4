package model

import (
	"io/fs"
	"testing/fstest"

	"github.com/gavel/gavel/judge/result"
)

// A Source is a program before it is built: a file, a folder, or a ready-built executable.
type Source struct {
	Name     string // what reports call it
	FS       fs.FS
	Path     string // in FS
	Language *Language
	Entry    string // the file that a folder starts from, relative to it; "" for a file
	Grader   []File // the grader's files, which are copied beside the source
	// Helpers are further sources in FS that are compiled with a file. For a folder, they choose among its files.
	Helpers []string
	// Home, unless "", is the folder in FS of the source's author. Other solutions in it may be included.
	Home string
	// Libraries are the folders of FS in which includes are looked for. Package build fills them in from the project.
	Libraries []string
	// Build, unless empty, names a build in the cache that runs in place of the source.
	Build string
	Variant
}

// A Variant is one of the ways in which a source is run. Variants share a build.
type Variant struct {
	// FileName is what messages call the source's file, if its Name is one that the user gave. Otherwise it is "".
	FileName string
	Args     []string
	Env      []string // NAME=value
}

// SourceOfText is a Source of one file that is held in memory. The file is
// called stem, with the language's extension.
func SourceOfText(stem string, language *Language, text string) Source {
	name := stem
	if len(language.Extensions) > 0 {
		name += language.Extensions[0]
	}
	return Source{Name: name, FS: fstest.MapFS{name: {Data: []byte(text)}}, Path: name, Language: language}
}

// A Solution is a Source that is judged, with what is expected of it.
type Solution struct {
	Source
	Solver   string // the entrant that it belongs to, or ""
	Expect   []result.Verdict
	Permit   []result.Verdict
	Score    *result.Range
	Optional bool // a missing toolchain skips it
}

// ExpectedToPass is a solution that must be AC.
func ExpectedToPass(source Source) Solution {
	return Solution{Source: source, Expect: []result.Verdict{result.AC}}
}

// A File is a path in a file system.
type File struct {
	FS   fs.FS
	Path string
}
