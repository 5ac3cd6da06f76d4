package project

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A candidate is a source of an entrant's.
type candidate struct {
	model.Source
	file    string            // its path from the entrant's root
	problem *manifest.Problem // that it may be for, or nil
	// isNamed says that its own class or name tells the problem, or that it is called main.
	isNamed bool
	code    []byte
	uses    []string // the paths of the other files of its program
}

// enter assigns an entrant's solutions. holder is the name of the folder of entrants, and inside leads to the entrant from the
// folder that was named. It reports false if all the entrant's sources are the manifest's own, or for other problems.
func (se *search) enter(e *entrant, holder, inside string) (isEntrant bool) {
	var candidates []*candidate
	hasOthers := false
	for _, file := range slices.SortedFunc(maps.Keys(e.files), text.CompareNaturally) {
		switch at := e.files[file]; {
		case at.given != "" && se.Lists(at.name):
			se.consider(at.given, path.Join(inside, file))
			hasOthers = true
		case se.index().helpers[at.name]:
			hasOthers = true
		case se.Languages.OfFile(file) != nil:
			candidates = append(candidates, se.newCandidate(e, file, holder, inside))
		}
	}
	if len(candidates) == 0 && !hasOthers {
		names := slices.Sorted(maps.Keys(e.files))
		e.note("%s", strings.TrimSuffix("no source in a known language, only "+text.List("", names), ", only "))
	}
	used := map[string]bool{}
	for _, c := range candidates {
		se.findUses(c, candidates)
	}
	for _, p := range se.selected.problems {
		for _, c := range solutionsAmong(candidates, p) {
			se.addEntry(e, c)
			for _, name := range append(c.uses, c.Path) {
				used[name] = true
			}
			for _, other := range candidates {
				if isMain(c.file) && c.isBeside(other.file) {
					used[other.Path] = true
				}
			}
		}
	}
	var unused []string
	for _, c := range candidates {
		isForAnother := c.problem != nil && !slices.Contains(se.selected.problems, c.problem)
		if isForAnother {
			se.leave(c.Name, "meant for "+c.problem.Name)
		} else if !used[c.Path] {
			unused = append(unused, c.file)
		}
	}
	if len(unused) > 0 {
		e.note("%s could not be matched to a problem", text.List("", unused))
	}
	if _, onDisk := e.fsys.(disk.Dir); onDisk && len(candidates) > 0 {
		se.homes = append(se.homes, model.Source{FS: e.fsys, Path: e.root})
	}
	return len(candidates) > 0 || !hasOthers
}

func (se *search) newCandidate(e *entrant, file, holder, inside string) *candidate {
	c := &candidate{file: file, Source: model.Source{
		Name: text.Valid(path.Join(e.shown, file)), FS: e.fsys, Path: path.Join(e.root, file), Home: e.root, Language: se.Languages.OfFile(file),
	}}
	c.code, _ = text.Decode(disk.Head(c.FS, c.Path, model.MB))
	all := se.index()
	c.problem, _ = all.guessBy(all.declaredIn(c.FS, c.Path), all.problemIn(stemOf(file))+path.Ext(file))
	c.isNamed = c.problem != nil || isMain(file)
	if c.problem == nil {
		c.problem, _ = all.guessBy(nil, path.Join(inside, file))
	}
	if c.problem == nil && len(se.selected.problems) == 1 {
		c.problem = se.selected.problems[0]
	}
	if c.problem == nil {
		c.problem, _ = se.selected.guessBy(nil, path.Join(holder, "file"))
	}
	return c
}

// problemIn returns the longest name of a problem with which a stem begins or ends, as in "add_v2" or "hw1 add"; or else the stem.
func (x *problemIndex) problemIn(stem string) string {
	longest := ""
	for i, character := range stem + "_" {
		for _, name := range []string{stem[:i], stem[min(len(stem), i+1):]} {
			if strings.ContainsRune("_-. ", character) && len(name) > len(longest) && x.byName[fold(name)] != nil {
				longest = name
			}
		}
	}
	return cmp.Or(longest, stem)
}

// findUses finds the files that a source includes or imports. Where a compiler must be given every source, it adds to the
// Helpers those whose names the program mentions, as in Util.sum or "util.h".
func (se *search) findUses(c *candidate, all []*candidate) {
	builder := build.Builder{Project: &model.Project{Dir: se.Dir}}
	c.uses, _, _ = builder.Files(&c.Source)
	c.uses = slices.DeleteFunc(c.uses, func(name string) bool { return name == c.Path })
	support := language.Of(c.Language)
	if !support.CompiledTogether {
		return
	}
	others := slices.DeleteFunc(slices.Clone(all), func(other *candidate) bool {
		// Where a language has one entry, a second would not link.
		hasEntry := support.Entry != nil && text.Pattern(support.Entry.Entry).Match(other.code)
		return other.Language != c.Language || hasEntry || slices.Contains(c.uses, other.Path)
	})
	// Of several files with one name, the nearest is meant.
	slices.SortStableFunc(others, func(a, b *candidate) int { return distance(c.file, a.file) - distance(c.file, b.file) })
	taken := map[string]bool{stemOf(c.file): true}
	for pending := [][]byte{c.code}; len(pending) > 0; pending = pending[1:] {
		for _, declared := range text.Pattern(declarationPattern).FindAllSubmatch(pending[0], -1) {
			taken[string(declared[2])] = true
		}
		words := map[string]bool{}
		for _, word := range text.Pattern(`[\pL\pN_]{2,}`).FindAll(pending[0], -1) {
			words[string(word)] = true
		}
		for _, other := range others {
			if stem := stemOf(other.file); words[stem] && !taken[stem] {
				taken[stem] = true
				c.Helpers = append(c.Helpers, other.Path)
				pending = append(pending, other.code)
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

// solutionsAmong prefers the sources that are named for a problem, then those that start a program, then those that no other uses.
func solutionsAmong(candidates []*candidate, p *manifest.Problem) []*candidate {
	own := slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return c.problem != p })
	prefer := func(fits func(*candidate) bool) {
		if fitting := slices.DeleteFunc(slices.Clone(own), func(c *candidate) bool { return !fits(c) }); len(fitting) > 0 {
			own = fitting
		}
	}
	prefer(func(c *candidate) bool { return c.isNamed })
	start := regexp.MustCompile(kind.SourcesOf(p.Kind).StartPattern())
	prefer(func(c *candidate) bool { return !language.Of(c.Language).CompiledTogether || start.Match(c.code) })
	prefer(func(c *candidate) bool {
		return c.isNamed || !slices.ContainsFunc(own, func(other *candidate) bool { return slices.Contains(other.uses, c.Path) })
	})
	return own
}

// addEntry takes a file that is called main together with its whole folder.
func (se *search) addEntry(e *entrant, c *candidate) {
	solution := model.ExpectedToPass(c.Source)
	solution.Solver = e.name
	if isMain(c.file) && e.name != "" {
		solution.Name = path.Dir(c.Name)
		solution.Path, solution.Entry = path.Dir(c.Path), path.Base(c.Path)
		solution.Helpers = se.filesAround(e, c)
	}
	if err := se.add(c.file, c.problem, solution); err != nil {
		e.note("%s", model.WithoutCure(err))
	} else {
		se.found++
	}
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
