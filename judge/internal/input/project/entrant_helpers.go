package project

import (
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// This file finds which other files of an entrant's belong to a solution.

// defined lists the classes and the functions of a source that is compiled.
func (c *candidate) defined() (names []string) {
	const function = `(?m)^\w[^;{}()\n]*?(\w+)\s*\([^;{}]*\)\s*\{`
	for _, match := range text.Pattern(declarationPattern+"|"+function).FindAllSubmatch(c.code, -1) {
		names = append(names, string(match[2])+string(match[3]))
	}
	return names
}

func (c *candidate) startsProgram() bool { return text.Pattern(`\b[Mm]ain\s*\(`).Match(c.code) }

// clashesWith reports whether another source has a second entry, with which a program would not link.
func (c *candidate) clashesWith(other *candidate) bool {
	support := language.Of(c.Language)
	return support.CompiledTogether && support.Entry != nil && other != c && text.Pattern(support.Entry.Entry).Match(other.code)
}

// findUses finds the files that a source includes or imports. Where a compiler must be given every source, it adds to the
// Helpers those whose names, classes or functions the program mentions.
func (se *search) findUses(c *candidate, all []*candidate) {
	builder := build.Builder{Project: &model.Project{Dir: se.Dir}}
	c.uses, _, _ = builder.Files(&c.Source)
	c.uses = slices.DeleteFunc(c.uses, func(name string) bool { return name == c.Path })
	if !language.Of(c.Language).CompiledTogether {
		return
	}
	others := slices.DeleteFunc(slices.Clone(all), func(other *candidate) bool {
		return other == c || other.Language != c.Language || c.clashesWith(other) || slices.Contains(c.uses, other.Path)
	})
	// Of several files with one name, the nearest is meant.
	slices.SortStableFunc(others, func(a, b *candidate) int { return distance(c.file, a.file) - distance(c.file, b.file) })
	taken := map[string]bool{}
	take := func(source *candidate) {
		for _, name := range append(source.defined(), stemOf(source.file)) {
			taken[name] = true
		}
	}
	take(c)
	for pending := []*candidate{c}; len(pending) > 0; pending = pending[1:] {
		words := map[string]bool{}
		for _, word := range text.Pattern(`[\pL\pN_]+`).FindAll(pending[0].code, -1) {
			words[string(word)] = true
		}
		for _, other := range others {
			names := append(other.defined(), stemOf(other.file))
			// A variable B must not bring in the solution of problem B.
			if other.startsProgram() {
				names = text.Pattern(`..+`).FindAllString(stemOf(other.file), 1)
			}
			if slices.ContainsFunc(names, func(name string) bool { return words[name] && !taken[name] }) {
				take(other)
				c.Helpers = append(c.Helpers, other.Path)
				pending = append(pending, other)
			}
		}
	}
	c.uses = append(c.uses, c.Helpers...)
}

// distance counts the folders between two files.
func distance(a, b string) int {
	relative, _ := filepath.Rel(path.Dir(a), b)
	return strings.Count(relative, "/")
}

// filesAround lists the files in the folder of a main. If they are over the limit, as with a report among them, it lists
// only the sources.
func (se *search) filesAround(e *entrant, main *candidate) (files []string) {
	var size int64
	for _, file := range slices.Sorted(maps.Keys(e.files)) {
		name := path.Join(e.root, file)
		if info, err := fs.Stat(e.fsys, name); err == nil && main.isBeside(file) {
			files = append(files, name)
			size += info.Size()
		}
	}
	if size > main.problem.Limits.Source {
		files = slices.DeleteFunc(files, func(name string) bool { return se.Languages.OfFile(name) != main.Language })
	}
	return files
}

// isBeside reports whether a file of the entrant's is in the source's folder, at any depth.
func (c *candidate) isBeside(file string) bool {
	return strings.HasPrefix(file, strings.TrimSuffix(c.file, path.Base(c.file)))
}
