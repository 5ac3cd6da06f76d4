package loose

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gavel/gavel/judge/internal/input/archive"
)

// An ownerIndex sorts a folder's cases by the solutions that they are named for. It is made once, since a folder may hold
// thousands of both.
type ownerIndex struct {
	stems   map[string]bool
	cases   []archive.Loose
	byPath  map[string]int
	names   map[string]bool // of the cases, in lower case
	owners  []string        // of each case
	byOwner map[string][]int
	// unclaimed are the cases whose owner, if they have one, is not judged in this run.
	unclaimed []int
	// generic and named are the paths of the cases whose owners identify no problem, and of the rest.
	generic, named, scratch []string
	namedOwners             int
}

// newOwnerIndex takes the stems of the folder's solutions. With inContest, b1.in is for a b.cpp even before there is one.
func newOwnerIndex(cases []archive.Loose, stems map[string]bool, inContest bool, isJudged func(stem string) bool) *ownerIndex {
	x := &ownerIndex{
		stems: stems, cases: cases, byPath: map[string]int{}, names: map[string]bool{},
		owners: make([]string, len(cases)), byOwner: map[string][]int{},
	}
	for i, c := range cases {
		x.byPath[c.Path] = i
		if c.Answer == "" && c.Name == "input" {
			x.scratch = append(x.scratch, c.Path)
			continue
		}
		name := strings.ToLower(c.Name)
		owner := ownerOf(name, stems)
		if letter := name[:min(1, len(name))]; owner == "" && inContest && isLetter(letter) && isNamedFor(name, letter) {
			owner = letter
		}
		if isGenericName(owner) {
			x.generic = append(x.generic, c.Path)
		} else {
			x.named = append(x.named, c.Path)
		}
		if !isGenericName(owner) && x.byOwner[owner] == nil {
			x.namedOwners++
		}
		if !stems[owner] || !isJudged(owner) {
			x.unclaimed = append(x.unclaimed, i)
		}
		x.names[name] = true
		x.owners[i] = owner
		x.byOwner[owner] = append(x.byOwner[owner], i)
	}
	return x
}

// casesOf decides which cases are a file's. An extra case is noticed at once, but a missing one may give a false AC; so in
// doubt it takes a case, or at least lists it among the Others.
func (x *ownerIndex) casesOf(file string) Found {
	found := Found{File: file, Scratch: slices.Clone(x.scratch)}
	stem := stemOf(file)
	// a_brute.cpp shares those of a.cpp.
	own := longestPrefix(stem, func(owner string) bool { return x.byOwner[owner] != nil && isNamedFor(stem, owner) })
	if own == "" {
		found.Inputs = slices.Clone(x.generic)
		found.Others = slices.Clip(x.named)
		return found
	}
	found.owner = own
	rivals := x.namedOwners
	if !isGenericName(own) {
		rivals--
	}
	// Beside apples1.in, pears1.in is for a solution that is yet to be written.
	isAnothers := func(name string) bool {
		isNamedLikeOwn := strings.ContainsFunc(name, unicode.IsDigit) || x.names[own]
		return !isGenericName(name) && !isNumbering(name) && !isGenericName(own) && isNamedLikeOwn
	}
	candidates := slices.Concat(x.byOwner[own], x.unclaimed)
	slices.Sort(candidates)
	for _, i := range slices.Compact(candidates) {
		c, owner := x.cases[i], x.owners[i]
		switch {
		case owner == own, owner == "" && rivals == 0 && !isAnothers(strings.ToLower(c.Name)):
			found.Inputs = append(found.Inputs, c.Path)
		case isLetter(own) && isLetter(owner) && owner[0] != own[0] && x.stems[owner]:
			// The case clearly belongs to another problem of a contest.
		default:
			found.Others = append(found.Others, c.Path)
		}
	}
	return found
}

// ownerOf finds the stem that a case is named for, or "".
func ownerOf(name string, stems map[string]bool) string {
	longest := func(fits func(stem, rest string) bool) string {
		return longestPrefix(name, func(stem string) bool { return stems[stem] && fits(stem, name[len(stem):]) })
	}
	// a2.in is the second case of a.cpp, even if that has been copied to a2.cpp.
	if owner := longest(func(stem, rest string) bool { return isNamedFor(name, stem) && isNumbering(rest) }); owner != "" {
		return owner
	}
	if owner := longest(func(stem, _ string) bool { return isNamedFor(name, stem) }); owner != "" {
		return owner
	}
	// c21.in is the first case of c2.cpp; but 12.in is not the second of 1.cpp.
	return longest(func(stem, rest string) bool { return isNumbering(rest) && strings.ContainsFunc(stem, unicode.IsLetter) })
}

func longestPrefix(s string, fits func(prefix string) bool) string {
	for s != "" && !fits(s) {
		s = s[:len(s)-1]
	}
	return s
}
