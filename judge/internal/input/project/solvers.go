package project

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A search finds the solvers of some problems in folders and zips. Those hold
// whatever people sent, so nothing in them may end the run, or be dropped in silence.
type search struct {
	*assignment
	ctx     context.Context
	LeftOut LeftOut
	// notes has those of each entrant, by its name.
	notes map[string][]string
	// homes are the entrants' folders on disk.
	homes []model.Source
	found int
	// loneAreEntrants says that the folder being searched has entrants, so that a lone file in it is one too.
	loneAreEntrants bool
}

// addSolvers assigns the named files, and the solutions in the named folders and zips.
func (se *search) addSolvers(names []string) error {
	var faults []error
	holdsSolvers := func(name string) bool {
		holdsFiles := disk.IsFolder(name) || IsZip(name)
		return holdsFiles && !se.Lists(se.nameOf(name))
	}
	holders := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !holdsSolvers(name) })
	for _, name := range names {
		if !holdsSolvers(name) {
			faults = append(faults, model.InField("Files", se.assign(name)))
			continue
		}
		root, err := se.open(place{fsys: disk.Dir(se.Dir), path: se.nameOf(name), name: se.nameOf(name), given: name})
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", name, err)
		}
		// Two classes may each have an Ada.
		prefix := ""
		if len(holders) > 1 && !se.isProblem(stemOf(se.nameOf(name))) {
			prefix = se.nameOf(name) + "/"
		}
		before := se.found
		se.loneAreEntrants = se.holdsEntrants(root)
		se.walk(root, "", prefix)
		if se.found == before {
			lines := append([]string{name + " holds no solver; name the solvers' files, or their folder"}, se.LeftOut.Notes()...)
			for _, entrant := range se.entrants(nil) {
				lines = append(lines, entrant.Name+": "+strings.Join(entrant.Notes, "; "))
			}
			return errors.New(strings.Join(lines, "\n  "))
		}
	}
	return errors.Join(faults...)
}

func (se *search) isProblem(name string) bool { return len(se.index().byName[fold(name)]) > 0 }

// entrants lists them all, and notes the problems for which one has no solution, or several.
func (se *search) entrants(problems []*manifest.Problem) (all []result.Entrant) {
	notes := maps.Clone(se.notes)
	for _, p := range problems {
		own := map[string][]string{}
		for _, solution := range se.solutions[p] {
			own[solution.Solver] = append(own[solution.Solver], solution.Name)
		}
		for name := range notes {
			if files := own[name]; len(files) == 0 {
				notes[name] = append(notes[name], "no solution for "+p.Name)
			} else if len(files) > 1 {
				notes[name] = append(notes[name], fmt.Sprintf("the best of %s counts for %s", text.List("", files), p.Name))
			}
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(notes), text.CompareNaturally) {
		all = append(all, result.Entrant{Name: name, Notes: notes[name]})
	}
	return all
}

func (se *search) leave(name, reason string) { se.LeftOut[reason] = append(se.LeftOut[reason], name) }

// LeftOut holds the files of a folder that are not judged, by the reason.
type LeftOut map[string][]string

// Notes has a sentence for each reason.
func (l LeftOut) Notes() (notes []string) {
	for _, reason := range slices.Sorted(maps.Keys(l)) {
		notes = append(notes, noteLeftOut(l[reason], reason))
	}
	return notes
}

func noteLeftOut(files []string, reason string) string {
	const most = 50
	list := strings.Join(files[:min(most, len(files))], ", ")
	if len(files) > most {
		list += fmt.Sprintf(" and %d more", len(files)-most)
	}
	return text.Valid(fmt.Sprintf("left out %s: %s", list, reason))
}

// walk searches a folder of entrants. inside leads to it from the one that was named, and prefix begins their names.
func (se *search) walk(folder place, inside, prefix string) {
	entries, err := folder.entries()
	if err != nil {
		se.leave(folder.shown(), cannotRead(err))
	}
	split := platformOf(entries)
	entrants := map[string][]part{}
	for _, entry := range entries {
		base := path.Base(entry.name)
		sender, original := split(base)
		switch info, err := fs.Stat(entry.fsys, entry.path); {
		case se.ctx.Err() != nil, se.index().helpers[entry.name]:
		case err != nil:
			se.leave(entry.shown(), cannotRead(err))
		case sender != "":
			entrants[sender] = append(entrants[sender], part{entry, original})
		case entry.given != "" && se.Lists(entry.name):
			se.consider(entry.given, path.Join(inside, base))
		case se.isForOneProblem(entry):
			if inner, err := se.open(entry); err != nil {
				se.leave(entry.shown(), cannotRead(err))
			} else {
				se.walk(inner, path.Join(inside, entry.stem()), prefix)
			}
		case info.IsDir():
			entrants[base] = append(entrants[base], part{entry, "."})
		case IsZip(base):
			entrants[entry.stem()] = append(entrants[entry.stem()], part{entry, base})
		case se.loneAreEntrants && info.Mode().IsRegular() && se.maybeSubmission(entry):
			e := lone(entry)
			e.name = text.Valid(prefix + se.index().withoutProblem(entry.stem()))
			se.admit(e, folder.name, inside)
		case !info.Mode().IsRegular() || se.Languages.OfFile(base) == nil:
			se.leave(entry.shown(), "not a source in a known language")
		case entry.given != "" && !se.needsPartOfName(entry):
			se.consider(entry.given, path.Join(inside, base))
		default:
			e := lone(entry)
			se.enter(e, folder.name, inside)
			for _, note := range e.notes {
				se.leave(entry.shown(), note)
			}
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(entrants), text.CompareNaturally) {
		e := gather(entrants[name], path.Join(folder.name, name))
		e.name = text.Valid(prefix + name)
		// A folder may be one program for the problem whose name it has.
		if parts := entrants[name]; se.hasMain(parts[0].place) {
			se.admit(e, folder.name, path.Join(inside, name))
		} else {
			se.admit(e, folder.name, inside)
		}
	}
}

// needsPartOfName reports whether a part of a lone file's name, as in A_ada.c, is to choose among several problems.
func (se *search) needsPartOfName(file place) bool {
	return len(se.selected.problems) > 1 && se.index().problemIn(file.stem()) != file.stem()
}

func (se *search) admit(e *entrant, holder, inside string) {
	if isEntrant := se.enter(e, holder, inside); isEntrant {
		se.notes[e.name] = append(se.notes[e.name], e.notes...)
	}
}

func cannotRead(err error) string { return fmt.Sprintf("cannot be read (%v)", disk.Reason(err)) }

func (se *search) consider(name, inside string) {
	if other := se.otherProblem(name, inside); other != nil {
		se.leave(name, "meant for "+other.Name)
	} else if err := se.assign(name); err != nil {
		// The error's advice applies only to a file that the user named.
		se.leave(name, strings.Replace(model.WithoutCure(err), name, "it", 1))
	} else {
		se.found++
	}
}

// otherProblem is the problem outside the selection that a file is for, if any.
// Of its path, only the part inside the named folder is a clue.
func (se *search) otherProblem(name, inside string) *manifest.Problem {
	path := se.nameOf(name)
	all := se.index()
	if listings := all.bySolution[path]; len(listings) > 0 {
		if len(se.selected.bySolution[path]) > 0 {
			return nil
		}
		return listings[0].problem
	}
	var other *manifest.Problem
	for part := range strings.SplitSeq(strings.TrimSuffix(inside, filepath.Ext(inside)), "/") {
		if len(se.selected.byName[fold(part)]) > 0 {
			return nil
		}
		if named := all.byName[fold(part)]; other == nil && len(named) > 0 {
			other = named[0]
		}
	}
	if other != nil {
		return other
	}
	guess, _ := all.guess(wholeDisk, filepath.Join(se.Dir, path))
	if guess != nil && len(declarationsOf(guess)) > 0 && !slices.Contains(se.selected.byName[fold(guess.Name)], guess) {
		return guess // by its class
	}
	return nil
}

// hasMain reports whether a folder is one program.
func (proj *Project) hasMain(folder place) bool {
	entries, _ := folder.entries()
	return slices.ContainsFunc(entries, func(entry place) bool { return isMain(entry.name) && proj.Languages.OfFile(entry.name) != nil })
}

func (proj *Project) isOneProgram(folder string) bool {
	return proj.Lists(proj.nameOf(folder)) || proj.hasMain(place{fsys: disk.Dir("."), path: folder})
}

func isMain(file string) bool { return strings.EqualFold(strings.Trim(stemOf(file), "_"), "main") }

func stemOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// nameOf is what reports call a file, or "" if that cannot be told.
func (proj *Project) nameOf(file string) string {
	path, _ := proj.PathOf(file)
	return path
}
