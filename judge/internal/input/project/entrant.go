package project

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/disk"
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
	// isNamed says that its class or its whole name tells the problem, or that it is called main.
	isNamed bool
	// isAlike says that its name begins or ends with the problem's.
	isAlike bool
	code    []byte
	uses    []string // the paths of the other files of its program
}

// enter assigns an entrant's solutions. holder is the name of the folder of entrants, and inside leads to the entrant from the
// folder that was named. It reports false if all the entrant's sources are the manifest's own.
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
			se.addEntry(e, c, candidates)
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
		e.note("%s: not taken for a solution, or for a part of one", text.List("", unused))
	}
	if _, onDisk := e.fsys.(disk.Dir); onDisk && len(candidates) > 0 && !e.isLone {
		se.homes = append(se.homes, model.Source{FS: e.fsys, Path: e.root})
	}
	return len(candidates) > 0 || !hasOthers
}

func (se *search) newCandidate(e *entrant, file, holder, inside string) *candidate {
	c := &candidate{file: file, Source: model.Source{
		Name: text.Valid(path.Join(e.shown, file)), FS: e.fsys, Path: path.Join(e.root, file), Language: se.Languages.OfFile(file),
	}}
	if !e.isLone {
		c.Home = e.root
	}
	c.code, _ = text.Decode(disk.Head(c.FS, c.Path, model.MB))
	all := se.index()
	declared := all.declaredIn(c.FS, c.Path)
	// The clues, of which the last has the most weight.
	clues := append([]string{all.problemIn(stemOf(file))}, strings.Split(inside, "/")...)
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		clues = append(clues, all.problemIn(folder))
	}
	c.problem, _ = all.guessBy(declared, path.Join(append(clues, "source.file")...))
	if c.problem == nil && len(se.selected.problems) == 1 {
		c.problem = se.selected.problems[0]
	}
	if c.problem == nil {
		c.problem, _ = se.selected.guessBy(nil, path.Join(strings.ReplaceAll(holder, ".zip", ""), "source.file"))
	}
	if c.problem != nil {
		c.isNamed = len(declared) > 0 || fold(stemOf(file)) == fold(c.problem.Name) || isMain(file)
		c.isAlike = fold(all.problemIn(stemOf(file))) == fold(c.problem.Name)
	}
	return c
}

const wordSeparators = "_-. "

// problemIn returns the longest name of a problem with which a name begins or ends, as in "AddTwo" or "hw1 add"; or else the name.
func (x *problemIndex) problemIn(name string) string {
	longest := ""
	for _, word := range text.Pattern(`\p{Lu}?\p{Ll}+|\pL+|\pN+`).FindAllStringIndex(name, -1) {
		for _, end := range []string{name, name[:word[1]], name[word[0]:]} {
			if len(end) > len(longest) && x.byName[fold(end)] != nil {
				longest = end
			}
		}
	}
	return cmp.Or(longest, name)
}

// withoutProblem leaves "ada" of "ada_add".
func (x *problemIndex) withoutProblem(name string) string {
	rest, begins := strings.CutPrefix(name, x.problemIn(name))
	if !begins {
		rest = strings.TrimSuffix(name, x.problemIn(name))
	}
	return cmp.Or(strings.Trim(rest, wordSeparators), name)
}

// solutionsAmong narrows the sources that may be for a problem step by step. A step that would leave none is passed over.
func solutionsAmong(candidates []*candidate, p *manifest.Problem) []*candidate {
	own := slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return c.problem != p })
	prefer := func(fits func(*candidate) bool) {
		if fitting := slices.DeleteFunc(slices.Clone(own), func(c *candidate) bool { return !fits(c) }); len(fitting) > 0 {
			own = fitting
		}
	}
	isTest := func(c *candidate) bool {
		return !c.isNamed && text.Pattern(`^[Tt]est|(?:[_-]t|T)ests?$`).MatchString(stemOf(c.file))
	}
	prefer(func(c *candidate) bool { return !isTest(c) })
	start := regexp.MustCompile(kind.SourcesOf(p.Kind).StartPattern())
	prefer(func(c *candidate) bool { return !language.Of(c.Language).CompiledTogether || start.Match(c.code) })
	prefer(func(c *candidate) bool {
		isUser := func(other *candidate) bool { return !isTest(other) && slices.Contains(other.uses, c.Path) }
		return c.isNamed || !slices.ContainsFunc(candidates, isUser)
	})
	if slices.ContainsFunc(own, func(c *candidate) bool { return c.isNamed }) {
		prefer(func(c *candidate) bool {
			usesNamed := slices.ContainsFunc(own, func(other *candidate) bool { return other.isNamed && slices.Contains(c.uses, other.Path) })
			return c.isNamed || c.isAlike || usesNamed
		})
	}
	return own
}

// addEntry takes a file that is called main together with its whole folder.
func (se *search) addEntry(e *entrant, c *candidate, all []*candidate) {
	solution := model.ExpectedToPass(c.Source)
	solution.Solver = e.name
	if isMain(c.file) && !e.isLone {
		solution.Name = path.Dir(c.Name)
		solution.Path, solution.Entry = path.Dir(c.Path), path.Base(c.Path)
		solution.Helpers = slices.Compact(slices.Sorted(slices.Values(append(se.filesAround(e, c), c.Helpers...))))
		for _, other := range all {
			if c.clashesWith(other) {
				solution.Helpers = slices.DeleteFunc(solution.Helpers, func(name string) bool { return name == other.Path })
			}
		}
	}
	if err := se.add(c.file, c.problem, solution); err != nil {
		e.note("%s", model.WithoutCure(err))
	} else {
		se.found++
	}
}
