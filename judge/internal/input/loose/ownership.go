package loose

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/input/archive"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/text"
)

// Found is what lies near a file that no manifest knows. Its lists name inputs.
type Found struct {
	// File is the source that the cases are for, from the project's folder. Given is what to judge, from the current folder.
	File, Given string
	Inputs      []string
	// Others are left out, but might be its own; the list may be shared. Scratch is input.txt or the like, without an answer to trust.
	Others, Scratch []string
	Written         []Written
	// Sidecar is the path in the project of the file that has its terms, or "".
	Sidecar string
	// Suite is what cph or cargo-compete keeps for the file, or nil. Fault says why it could not be read.
	Suite *manifest.Suite
	Fault error
	// Marks is nil unless it is a library's verification file, whose cases are those of the problem that it names.
	Marks *Marks

	owner      string          // the stem that its own cases are named for, if it has any
	answers    []string        // of the Inputs, as far as they are beyond doubt
	unanswered []archive.Loose // the Scratch, if that is run
	parts      []string        // the file, and those that it includes
	files      []result.Files  // that they may open
}

// A Written answer is not trusted, since a source or a script may have put its last output there.
type Written struct {
	Answer, By string
	Safe       string // a name under which it would be trusted
}

// HasCases reports whether the file has more than Scratch.
func (f Found) HasCases() bool {
	hasSuiteCases := f.Suite != nil && len(f.Suite.Cases) > 0
	return len(f.Inputs) > 0 || hasSuiteCases || f.Marks != nil
}

// IsNamed reports whether some of the cases are named for the file.
func (f Found) IsNamed() bool { return f.owner != "" || f.Suite != nil || f.Marks != nil }

// Paths lists the files that hold the inputs on which the file is run.
func (f Found) Paths() []string {
	switch {
	case !f.HasCases():
		return slices.Clone(f.Scratch)
	case f.Suite != nil:
		return slices.Concat(f.Suite.Files, f.Inputs)
	}
	return slices.Clone(f.Inputs)
}

// stemOf is in lower case, as all names are when they are compared.
func stemOf(file string) string { return strings.ToLower(titleOf(file)) }

func titleOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// isNamedFor holds for a1, a-1, a_brute and a/1 with the stem a; but not for add, or c12 with c1.
func isNamedFor(name, stem string) bool {
	rest, ok := strings.CutPrefix(name, stem)
	if !ok || stem == "" {
		return false
	}
	next, _ := utf8.DecodeRuneInString(rest)
	last, _ := utf8.DecodeLastRuneInString(stem)
	return !unicode.IsLetter(next) && !(unicode.IsDigit(next) && unicode.IsDigit(last))
}

// isNumbering holds for 2, -2 and /02.
func isNumbering(s string) bool {
	s = strings.TrimLeft(s, "-_. /")
	return s != "" && strings.TrimFunc(s, unicode.IsDigit) == ""
}

// isLetter holds for what a contest calls its problems: a, or c1.
func isLetter(stem string) bool { return text.Pattern(`^[a-z]\d?$`).MatchString(stem) }

var genericWords = strings.Fields("test tests testcase sample samples example examples ex case cases data secret input in mine stress")

// isGenericName reports whether a name is empty or identifies no problem, such as sample-1.
func isGenericName(name string) bool {
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	beginsGeneric := len(words) > 0 && slices.Contains(genericWords, words[0])
	return name == "" || beginsGeneric
}

// SavingPlace gives a folder, and the beginning of a name, under which a new
// case would be found beside these.
func (f Found) SavingPlace(fsys fs.FS, sharedPrefix string) (folder, prefix string) {
	dir := path.Dir(f.File)
	at := slices.IndexFunc(archive.CaseFolders, func(name string) bool {
		info, err := fs.Stat(fsys, path.Join(dir, name))
		return err == nil && info.IsDir()
	})
	return path.Join(dir, archive.CaseFolders[max(0, at)]), f.savingPrefix(sharedPrefix)
}

// savingPrefix names a new case so that other solutions do not pick it up, unless they share all the existing cases.
func (f Found) savingPrefix(shared string) string {
	switch {
	case f.owner != "":
		return f.owner
	case len(f.Inputs) > 0:
		return shared
	}
	return titleOf(f.File)
}
