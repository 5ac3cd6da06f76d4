package importer

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/input/archive"
	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/text"
)

// isCaseFolderName recognises names such as tests and in, which folders of cases have and problems do not.
func isCaseFolderName(name string) bool {
	const usual = "test tests testcase testcases test_cases test-cases testdata test_data cases data sample samples secret"
	return slices.Contains(strings.Fields(usual), strings.ToLower(name)) || archive.IsInputFolder(name)
}

// isGroupName recognises the usual names for a part of one problem's cases.
func isGroupName(name string) bool {
	const words = `sub|subtask|st|group|batch|set|test|case|example|pretest|public|private|hidden|small|large|big`
	matches, _ := regexp.MatchString(`(?i)^(`+words+`)s?[-_ ]?\d*$`, name)
	return matches || isCaseFolderName(name)
}

// caseFoldersIn lists the folders such as tests/ and in/.
func caseFoldersIn(p place) []place {
	return slices.DeleteFunc(p.folders(), func(folder place) bool { return !isCaseFolderName(path.Base(folder.name)) })
}

// countProblems counts the folders, p included, that have the shape of one problem.
func countProblems(p place) (count int) {
	if !p.isDir() {
		return 0
	}
	if p.depth <= maxSearchDepth {
		for _, folder := range p.folders() {
			count += countProblems(folder)
		}
	}
	if count <= 1 && isProblem(p) {
		return 1
	}
	return count
}

// isProblem reports whether p holds cases with another judge's settings, or in a folder such as tests/.
func isProblem(p place) bool {
	name := path.Base(p.name)
	if isCaseFolderName(name) {
		return false
	}
	// A subtask, too, may have a tests/, or an in/ and an out/.
	if !isGroupName(name) && hasCaseFolder(p) {
		return true
	}
	return isForeign(p) && hasCaseFiles(p)
}

// hasCaseFolder reports whether p has cases in a folder such as tests/ or in/.
func hasCaseFolder(p place) bool { return slices.ContainsFunc(caseFoldersIn(p), hasCaseFiles) }

// hasCaseFiles reports whether p holds any cases, even ones that lack an input or an answer.
func hasCaseFiles(p place) bool {
	count, err := countCases(p)
	return count > 0 || err != nil
}

// isContest reports whether a folder with count cases holds several problems, or has
// all its cases in members that are problems even alone: zips, oj's folders and other judges'.
func isContest(p place, children []place, count int) bool {
	problems := 0
	members := 0
	for _, child := range children {
		found := countProblems(child)
		problems += found
		standsAlone := func() bool { return child.child("test").isDir() || isForeign(child) }
		isMember := found > 0 && standsAlone()
		if child.isZip() || isMember {
			inside, _ := countCases(child)
			members = members + 1
			count = count - inside
		}
	}
	// Inside a contest, a folder such as day1/ may hold a single problem.
	if problems == 1 && p.depth > 0 && !isProblem(p) {
		return true
	}
	allInMembers := members > 0 && count <= 0 && !isForeign(p)
	return problems > 1 || allInMembers
}

// readContest reads each problem of a contest, and names the cases that belong to none.
func readContest(p place, children []place) ([]draft.Problem, error) {
	var contest members
	var others []place
	for _, child := range children {
		if child.isZip() || countProblems(child) > 0 {
			found, err := readPlain(child)
			contest.add(child, found, err)
		} else {
			others = append(others, child)
		}
	}
	if err := contest.err(); err != nil {
		return contest.problems, err
	}
	problems := append(contest.problems, readPlainSiblings(others)...)
	var loose []string
	for _, file := range archive.InputsIn(p.fsys, p.name) {
		loose = append(loose, path.Base(file))
	}
	if len(loose) > 0 {
		const cause = "such cases lie beside the problems, and belong to none"
		problems = append(problems, draft.Problem{Name: text.List("", loose), Source: p.source(), LeftOut: cause})
	}
	return problems, nil
}

// mergedFolders warns when one problem is made of folders that may each be a problem.
func mergedFolders(p place) []string {
	var names []string
	unusualNames := 0
	nested := false
	for _, folder := range p.folders() {
		if count, _ := countCases(folder); count == 0 {
			continue
		}
		name := path.Base(folder.name)
		names = append(names, name)
		nested = nested || hasCaseFolder(folder)
		if !isGroupName(name) {
			unusualNames++
		}
	}
	lookLikeGroups := unusualNames < 2 && !nested
	if len(names) < 2 || lookLikeGroups {
		return nil
	}
	const note = "the folders %s are taken as one problem; if each is a problem, import them by name instead"
	return []string{fmt.Sprintf(note, text.List("", names))}
}

const skipped = "--skip names it"

// A skipAdvice follows the faults of some problems, and says how to import the rest.
type skipAdvice struct{ names []string }

func (a skipAdvice) Error() string {
	advice := "to import the other problems, add"
	for _, name := range a.names {
		advice += " --skip " + text.ShellWord(name)
	}
	return advice
}

// members gathers what the folders and files of a contest hold.
type members struct {
	problems []draft.Problem
	faults   []error
	broken   []string // the members that a fault makes useless
}

func (m *members) add(member place, found []draft.Problem, err error) {
	name := path.Base(member.name)
	// A problem that could be read gets its qualified name later, and applySkip leaves it out then.
	isOneProblem := err == nil && len(found) == 1 && found[0].Name == name
	holdsSomething := err != nil || len(found) > 0
	for _, skip := range member.skip {
		matchesQualified := !isOneProblem && isQualifiedName(skip, member)
		matches := skip == name || matchesQualified
		if matches && holdsSomething {
			m.problems = append(m.problems, draft.Problem{Name: skip, Source: member.source(), LeftOut: skipped})
			return
		}
	}
	m.problems = append(m.problems, withSource(found, member)...)
	m.faults = append(m.faults, err)
	if _, advised := errors.AsType[skipAdvice](err); err != nil && !advised {
		m.broken = append(m.broken, name)
	}
}

func (m *members) err() error {
	err := errors.Join(m.faults...)
	if len(m.broken) > 0 && len(m.problems) > 0 {
		return errors.Join(err, skipAdvice{m.broken})
	}
	return err
}

// adviseSkipping adds to err how to import the problems that no fault was found in.
func (im *importer) adviseSkipping(err error, problems int) error {
	slices.Sort(im.broken)
	if broken := slices.Compact(im.broken); len(broken) > 0 && len(broken) < problems {
		return errors.Join(err, skipAdvice{broken})
	}
	return err
}

// applySkip leaves out the problems that --skip names, and refuses a name that nothing has.
func applySkip(problems []draft.Problem, skip []string) error {
	var faults []error
	for _, name := range skip {
		found := false
		var qualified []string
		for i := range problems {
			if problems[i].Name == name {
				problems[i] = draft.Problem{Name: name, LeftOut: skipped}
				found = true
			} else if strings.HasSuffix(problems[i].Name, "-"+name) {
				qualified = append(qualified, problems[i].Name)
			}
		}
		if !found && len(qualified) > 1 {
			faults = append(faults, fmt.Errorf("--skip %s could mean any of %s; name one", text.ShellWord(name), text.List("", qualified)))
		} else if !found {
			faults = append(faults, fmt.Errorf("--skip %s names no problem in these paths; correct it", text.ShellWord(name)))
		}
	}
	return errors.Join(faults...)
}
