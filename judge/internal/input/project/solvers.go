package project

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A search finds the solvers of some problems in folders. Such a folder holds
// whatever people sent, so nothing in it may end the run, or be dropped in silence.
type search struct {
	*assignment // a trial one, to learn which files can be assigned
	ctx         context.Context
	found       []string
	LeftOut     LeftOut
}

// solvers puts the solutions that each folder holds in the place of its name.
// The notes name what it left out.
func solvers(ctx context.Context, names []string, trial *assignment) (files, notes []string, err error) {
	se := &search{assignment: trial, ctx: ctx, LeftOut: LeftOut{}}
	for _, name := range names {
		if info, err := os.Stat(name); err != nil || !info.IsDir() || se.Lists(se.nameOf(name)) {
			se.found = append(se.found, name)
			continue
		}
		before := len(se.found)
		se.walk(name, "")
		if ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		if len(se.found) == before {
			lines := append([]string{name + " holds no solver; name the solvers' files, or their folder"}, se.LeftOut.Notes()...)
			return nil, nil, errors.New(strings.Join(lines, "\n  "))
		}
	}
	return se.found, se.LeftOut.Notes(), nil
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

// walk searches a folder inside the one that was named.
func (se *search) walk(root, folder string) {
	entries, err := os.ReadDir(filepath.Join(root, folder))
	if err != nil {
		se.leave(filepath.Join(root, folder), fmt.Sprintf("cannot be read (%v)", disk.Reason(err)))
	}
	for _, entry := range entries {
		if se.ctx.Err() != nil {
			return
		}
		inside := filepath.Join(folder, entry.Name())
		name := filepath.Join(root, inside)
		switch info, err := os.Stat(name); {
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX" || se.index().helpers[se.nameOf(name)]:
		case err != nil:
			se.leave(name, fmt.Sprintf("cannot be read (%v)", disk.Reason(err)))
		case info.IsDir() && se.isOneProgram(name), se.Lists(se.nameOf(name)), info.Mode().IsRegular() && se.Languages.OfFile(name) != nil:
			se.consider(name, inside)
		case entry.IsDir():
			se.walk(root, inside)
		case info.IsDir():
			se.leave(name, "a link to a folder is searched only if it is named")
		default:
			se.leave(name, "not a source in a known language")
		}
	}
}

func (se *search) consider(name, inside string) {
	if other := se.otherProblem(name, inside); other != nil {
		se.leave(name, "meant for "+other.Name)
	} else if err := se.assign(name); err != nil {
		// The error's advice applies only to a file that the user named.
		se.leave(name, strings.Replace(model.WithoutCure(err), name, "it", 1))
	} else {
		se.found = append(se.found, name)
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

func (proj *Project) isOneProgram(folder string) bool {
	entries, _ := os.ReadDir(folder)
	return proj.Lists(proj.nameOf(folder)) || slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		stem := strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name()))
		return strings.EqualFold(strings.Trim(stem, "_"), "main") && proj.Languages.OfFile(entry.Name()) != nil
	})
}

// nameOf is what reports call a file, or "" if that cannot be told.
func (proj *Project) nameOf(file string) string {
	path, _ := proj.PathOf(file)
	return path
}
