package importer

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/input/importer/icpc"
	"github.com/gavel/gavel/judge/internal/input/importer/polygon"
	"github.com/gavel/gavel/judge/internal/input/importer/topcoder"
	"github.com/gavel/gavel/judge/internal/input/librarychecker"
	"github.com/gavel/gavel/judge/internal/model"
)

// How far below a named folder, and inside how many zips, packages are sought.
const (
	maxSearchDepth = 4
	maxZipDepth    = 2
)

// signatures are those of the class problems met so far, by name. TopCoder's
// system tests cannot be read without one.
type signatures map[string]*model.Signature

func (known signatures) learn(name, class, signature string) {
	if sig, err := harness.ParseSignature(cmp.Or(class, name), signature); err == nil && known[name] == nil {
		known[name] = sig
	}
}

// detect reads a package, a contest of them, or plain cases.
func detect(p place, given string, known signatures) ([]draft.Problem, error) {
	problems, err := findPackages(p, known)
	if len(problems) == 0 && err == nil {
		problems, err = readPlain(p)
	}
	if len(problems) == 0 && err == nil {
		err = fmt.Errorf("%s is in no format that Gavel knows; name an ICPC or Polygon package, a TopCoder statement or "+
			"its system tests, or a folder or zip of cases such as 1.in and 1.ans", given)
	}
	// One unfit package does not hold up the rest of its contest.
	if err == nil && !slices.ContainsFunc(problems, func(p draft.Problem) bool { return p.LeftOut == "" }) {
		return nil, fmt.Errorf("%s cannot be imported: %s", problems[0].Name, problems[0].LeftOut)
	}
	return problems, err
}

func findPackages(p place, known signatures) ([]draft.Problem, error) {
	p, err := p.unzipped()
	if err != nil {
		return nil, err
	}
	if isHydro(p) {
		return nil, nil
	}
	if p.hasFile(librarychecker.InfoFile) {
		return readLibraryChecker(p)
	}
	for _, read := range []func(fs.FS, string) ([]draft.Problem, error){icpc.Read, polygon.Read} {
		if problems, err := read(p.fsys, p.name); len(problems) > 0 || err != nil {
			return problems, err
		}
	}
	problems, err := topcoder.Read(p.fsys, p.name, known)
	for _, problem := range problems {
		known.learn(problem.Name, problem.Class, problem.Signature)
	}
	// A workspace of TopCoder problems may hold others too, unlike one problem's folder.
	isOneProblem := len(problems) > 0 && p.child("data").isDir()
	if err != nil || p.depth == maxSearchDepth || isOneProblem {
		return problems, err
	}
	return searchFolder(p, problems, known)
}

// searchFolder adds the packages inside p to those that are taken from it already.
func searchFolder(p place, taken []draft.Problem, known signatures) ([]draft.Problem, error) {
	children, err := p.children()
	contest := members{problems: taken, faults: []error{err}}
	var others []place
	for _, child := range children {
		extension := strings.ToLower(path.Ext(child.name))
		if !child.isDir() && slices.Contains([]string{".in", ".ans", ".out", ".a"}, extension) {
			continue
		}
		found, err := findPackages(child, known)
		if len(found) == 0 && err == nil {
			others = append(others, child)
		}
		found = slices.DeleteFunc(found, func(problem draft.Problem) bool {
			isSame := func(t draft.Problem) bool { return t.Name == problem.Name && t.CasesOnly == problem.CasesOnly }
			return slices.ContainsFunc(taken, isSame)
		})
		contest.add(child, found, err)
	}
	if len(contest.problems) > 0 || len(contest.broken) > 0 {
		contest.problems = append(contest.problems, readPlainSiblings(others)...)
	}
	return contest.problems, contest.err()
}

// readPlainSiblings takes the folders of cases that lie beside packages. A fault
// does not end the import, since such a folder may be something else entirely.
func readPlainSiblings(places []place) (problems []draft.Problem) {
	for _, p := range slices.DeleteFunc(places, func(p place) bool { return !p.isDir() && !p.isZip() }) {
		found, err := readPlain(p)
		if err != nil {
			cause, _, _ := strings.Cut(err.Error(), "\n")
			found = []draft.Problem{{Name: path.Base(p.name), LeftOut: cause}}
		} else if len(found) == 1 && isCaseFolderName(found[0].Name) {
			const cause = "its cases belong to no package; to make a problem of them, name the folder itself"
			found = []draft.Problem{{Name: found[0].Name, LeftOut: cause}}
		}
		problems = append(problems, withSource(found, p)...)
	}
	return problems
}
