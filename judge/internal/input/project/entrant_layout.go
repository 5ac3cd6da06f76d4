package project

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// This file tells entrants from the folders and files around them.

// open opens a folder or a zip of entrants. Zipping often puts folders around them, perhaps beside a README.
func (se *search) open(holder place) (place, error) {
	if holder.isFolder() {
		return holder, nil
	}
	at, err := holder.unzip()
	for err == nil {
		var entries []place
		entries, err = at.entries()
		entries = slices.DeleteFunc(entries, func(entry place) bool { return !se.maybeSubmission(entry) })
		if len(entries) != 1 || !entries[0].isFolder() {
			break
		}
		only := entries[0]
		inner, _ := only.entries()
		isOwnWork := func(entry place) bool { return se.isProblem(entry.stem()) }
		holdsOthers := slices.ContainsFunc(inner, place.holdsFiles) && !slices.ContainsFunc(inner, isOwnWork)
		isWrapper := holdsOthers || only.stem() == holder.stem()
		if sender, _ := platformOf(entries)(only.stem()); !isWrapper || sender != "" {
			break
		}
		at = only
	}
	return at, err
}

// maybeSubmission is false for the texts, data and headers that lie beside people's work.
func (se *search) maybeSubmission(entry place) bool {
	others := strings.Fields(". .md .txt .html .csv .json .yaml .yml .toml .in .out .ans .h .hpp .hh")
	return entry.isFolder() || !slices.Contains(others, cmp.Or(strings.ToLower(path.Ext(entry.name)), "."))
}

// isForOneProblem reports whether a folder or a zip has a problem's name, and holds the solvers of that. It may instead
// be one program, or the work of someone who has that name.
func (se *search) isForOneProblem(entry place) bool {
	if !entry.holdsFiles() || entry.isLink || !se.isProblem(entry.stem()) {
		return false
	}
	inner, _ := entry.entries()
	isProgram := se.hasMain(entry) && !slices.ContainsFunc(inner, place.holdsFiles)
	isForAnother := func(file place) bool { return se.isProblem(file.stem()) && fold(file.stem()) != fold(entry.stem()) }
	return !isProgram && !slices.ContainsFunc(inner, isForAnother)
}

func (se *search) holdsEntrants(folder place) bool {
	entries, _ := folder.entries()
	split := platformOf(entries)
	return slices.ContainsFunc(entries, func(entry place) bool {
		if se.isForOneProblem(entry) {
			inner, err := se.open(entry)
			return err == nil && se.holdsEntrants(inner)
		}
		sender, _ := split(path.Base(entry.name))
		isUnlisted := entry.holdsFiles() && !se.Lists(entry.name)
		return sender != "" || isUnlisted
	})
}
