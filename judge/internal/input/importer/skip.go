package importer

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/text"
)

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
