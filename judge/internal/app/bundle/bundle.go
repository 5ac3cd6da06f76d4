// Package bundle joins a C or C++ source and its own headers into one file.
//
// No condition is evaluated, since the judge that gets the file has other macros than this machine. Conditionals
// stay as they are, and a header is left out only where it has been included whichever way they go.
package bundle

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

const maxSize, maxDepth, maxExpansions = 16 * model.MB, 200, 20000

// Options say where headers are found, and what is kept of them.
type Options struct {
	Folders       language.HeaderFolders
	StripComments bool
}

// A Bundle is a source with its headers expanded.
type Bundle struct {
	Text    []byte
	Headers int     // how many different ones it holds
	origins []place // of each line of Text
}

// A place is a line of one of the user's files.
type place struct {
	path string
	line int
}

func (p place) fault(err error) error { return fmt.Errorf("%s:%d: %w", p.path, p.line, err) }

// Relocate rewrites the places in a compiler's messages on a bundle called name, so that they are those of the user's files.
func (b *Bundle) Relocate(log, name string) string {
	// The number beside a quoted line is the bundle's too.
	blank := func(margin string) string { return strings.Repeat(" ", len(margin)-1) + "|" }
	log = text.Pattern(`(?m)^ *\d+ \|`).ReplaceAllStringFunc(log, blank)
	return regexp.MustCompile(regexp.QuoteMeta(name)+`:\d+`).ReplaceAllStringFunc(log, func(match string) string {
		number, _ := strconv.Atoi(match[len(name)+1:])
		if number < 1 || number > len(b.origins) {
			return match
		}
		return fmt.Sprintf("%s:%d", b.origins[number-1].path, b.origins[number-1].line)
	})
}

type bundler struct {
	Options
	Bundle
	files map[string]*file // by real path
	main  *file
	// depth counts the includes that are being expanded, and expansions all that have been.
	depth, expansions int
	// branches has an entry for the top level and for each open conditional. An entry holds the
	// headers that are sure to have been included, and to add nothing a second time, in that branch.
	branches []map[*file]bool
	// setBy has the file that defines or undefines each macro, or nil if there are several.
	setBy map[string]*file
}

// Make bundles the source at path. An include that is found neither beside its file nor in the folders is kept.
func Make(path string, o Options) (*Bundle, error) {
	b := &bundler{Options: o, files: map[string]*file{}, branches: []map[*file]bool{{}}, setBy: map[string]*file{}}
	var err error
	if b.main, err = b.open(path); err != nil {
		return nil, err
	}
	if err := b.expand(path, b.main); err != nil {
		return nil, err
	}
	b.Headers = len(b.files) - 1
	return &b.Bundle, nil
}

func (b *bundler) open(path string) (*file, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	real, err := filepath.EvalSymlinks(path)
	if err == nil {
		real, err = filepath.Abs(real)
	}
	if err != nil || b.files[real] != nil {
		return b.files[real], err
	}
	f, err := readFile(path, info.Size())
	if err != nil {
		return nil, err
	}
	b.files[real] = f
	if slices.ContainsFunc(f.lines, line.isPragmaOnce) {
		f.onceMacro = fmt.Sprintf("GAVEL_ONCE_%d", len(b.files)-1)
		// The source may be an earlier bundle, which has such macros already.
		for b.main != nil && slices.ContainsFunc(b.main.lines, func(l line) bool { return l.argument == f.onceMacro }) {
			f.onceMacro += "_"
		}
	}
	return f, nil
}

// find gives the path of a header such as "a.h" or <a.h> that the file at from names, or "".
func (b *bundler) find(header, from string) string {
	name := header[1 : len(header)-1]
	folders := b.Folders.Any
	if header[0] == '"' {
		beside, _ := filepath.Split(from)
		folders = slices.Concat([]string{beside}, b.Folders.Quoted, folders)
	}
	if filepath.IsAbs(name) {
		folders = []string{""}
	}
	for _, folder := range folders {
		// The path is not cleaned, since ".." after a link leads to the parent of the link's target.
		path := name
		if folder != "" {
			path = strings.TrimSuffix(folder, "/") + "/" + name
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path
		}
	}
	return ""
}

func (b *bundler) write(at place, text string) {
	b.Text = append(append(b.Text, text...), '\n')
	for i := range strings.Count(text, "\n") + 1 {
		b.origins = append(b.origins, place{at.path, at.line + i})
	}
}

func (b *bundler) copyLine(at place, l line) {
	switch {
	case !b.StripComments:
		b.write(at, l.text)
	case !l.isBlank():
		b.write(at, l.code)
	}
}

func (b *bundler) expand(path string, f *file) error {
	if f.onceMacro != "" {
		b.write(place{path, 1}, "#ifndef "+f.onceMacro)
		defer b.write(place{path, 1}, "#endif")
	}
	outer := len(b.branches)
	for _, l := range f.lines {
		at := place{path, l.number}
		innermost := len(b.branches) - 1
		switch {
		case l.directive == "include":
			if err := b.include(at, l); err != nil {
				return err
			}
			continue
		case l.isPragmaOnce():
			b.branches[innermost][f] = true
			b.write(at, "#define "+f.onceMacro)
			continue
		case l.number == f.guardLine && b.ownsMacro(f, f.guard):
			// If this test fails, the file has been included before. So either way, all that it includes has been.
			b.branches[innermost][f] = true
		case l.opensConditional():
			b.branches = append(b.branches, map[*file]bool{})
			b.branches[innermost+1][f] = l.number == f.guardLine
		case l.opensBranch():
			clear(b.branches[innermost])
		case l.directive == "endif" && len(b.branches) > outer:
			b.branches = b.branches[:innermost]
		case l.directive == "define", l.directive == "undef":
			b.noteMacro(f, l)
		}
		b.copyLine(at, b.answerHasInclude(l, path))
	}
	return nil
}

// ownsMacro reports whether nothing but the file itself has set a macro.
func (b *bundler) ownsMacro(f *file, macro string) bool {
	setter, isSet := b.setBy[macro]
	return !isSet || setter == f
}

func (b *bundler) noteMacro(f *file, l line) {
	macro := l.macro()
	if !b.ownsMacro(f, macro) || l.directive == "undef" {
		f = nil
	}
	b.setBy[macro] = f
	if l.directive == "undef" {
		for _, included := range b.branches {
			maps.DeleteFunc(included, func(header *file, _ bool) bool { return header.guard == macro })
		}
	}
}

const headerName = `"[^"]+"|<[^>]+>`

const (
	includedHeader = `\A(?:` + headerName + `)`
	hasInclude     = `\b__has_include\s*\(\s*(` + headerName + `)\s*\)`
)

// answerHasInclude puts 1 in place of a test for one of the user's headers, which the bundle has but the judge lacks.
func (b *bundler) answerHasInclude(l line, from string) line {
	if l.directive == "" {
		return l
	}
	for _, test := range text.Pattern(hasInclude).FindAllStringSubmatch(l.code, -1) {
		if b.find(test[1], from) != "" {
			l.code = strings.Replace(l.code, test[0], "1", 1)
			l.text = l.code
		}
	}
	return l
}

func (b *bundler) include(at place, l line) error {
	path := ""
	if header := text.Pattern(includedHeader).FindString(l.argument); header != "" {
		path = b.find(header, at.path)
	}
	if path == "" {
		b.copyLine(at, l)
		return nil
	}
	f, err := b.open(path)
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(b.branches, func(included map[*file]bool) bool { return included[f] }):
		return nil
	case f == b.main:
		b.write(at, "#include __FILE__")
		return nil
	case b.depth >= maxDepth:
		return at.fault(errors.New("this header includes itself, directly or through others; give it #pragma once"))
	case int64(len(b.Text)) > maxSize || b.expansions >= maxExpansions:
		return at.fault(fmt.Errorf("the bundle has grown past %s or %d includes; give the headers #pragma once",
			model.FormatSize(maxSize), maxExpansions))
	}
	b.expansions++
	b.depth++
	defer func() { b.depth-- }()
	return b.expand(path, f)
}
