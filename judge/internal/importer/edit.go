package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/importer/draft"
	"github.com/gavel/gavel/judge/internal/manifest"
)

var errShared = errors.New("an anchor or alias shares that part with another")

func (d *document) problem(name string) *yaml.Node { return lookup(lookup(d.root, "problems"), name) }

func (d *document) signatures() signatures {
	known, problems := signatures{}, lookup(d.root, "problems")
	for i := 0; problems != nil && problems.Kind == yaml.MappingNode && i+1 < len(problems.Content); i += 2 {
		name, problem := problems.Content[i], problems.Content[i+1]
		if signature := lookup(problem, "signature"); signature != nil {
			known.learn(name.Value, cmp.Or(lookup(problem, "class"), name).Value, signature.Value)
		}
	}
	return known
}

// problemFor finds the problem to which system tests belong: by its name, or else by its class.
func (d *document) problemFor(name string) (string, bool) {
	if d.problem(name) != nil {
		return name, true
	}
	problems := lookup(d.root, "problems")
	for i := 0; problems != nil && problems.Kind == yaml.MappingNode && i+1 < len(problems.Content); i += 2 {
		key, class := problems.Content[i].Value, lookup(problems.Content[i+1], "class")
		if class != nil && class.Value == name || strings.EqualFold(key, name) {
			return key, true
		}
	}
	return "", false
}

func (d *document) addProblems(problems []*draft.Problem) (err error) {
	if len(problems) == 0 {
		return nil
	}
	var all fields
	for _, p := range problems {
		all = append(all, field{p.Name, entry(p)})
	}
	added := block(mapping(all))
	switch _, have := own(d.root, "problems"); {
	case d.root != nil && d.root.Kind != yaml.MappingNode:
		err = errNoPlace
	case isNull(have) && isNull(lookup(d.root, "problems")) || have != nil && have.Kind == yaml.MappingNode && len(have.Content) == 0:
		err = d.put(d.root, "problems", added)
	case have == nil || have.Kind != yaml.MappingNode:
		err = errNoPlace
	default:
		err = d.extend(have, added.Content...)
	}
	if err != nil {
		return fmt.Errorf("cannot add to %s: %w; write `problems:` with a problem a line below it, or import into an empty folder", manifest.FileName, err)
	}
	return nil
}

// addCases reports whether the problem's list had to change.
func (d *document) addCases(name string, cases []draft.Cases, replace bool) (changed bool, err error) {
	wanted, have := listOf(cases, casesEntry).Content, lookup(d.problem(name), "cases")
	missing := missingFrom(have, wanted)
	if len(missing) == 0 && (!replace || len(itemsOf(have)) == len(wanted)) {
		return false, nil
	}
	_, problems := own(d.root, "problems")
	_, problem := own(problems, name)
	switch _, list := own(problem, "cases"); {
	case problem == nil || problem.Kind != yaml.MappingNode || isAliased(d.root, problem) || list != nil && isAliased(d.root, list):
		err = errShared
	case replace:
		err = d.put(problem, "cases", block(sequence(wanted...)))
	case list != nil && list.Kind == yaml.SequenceNode:
		err = d.extend(list, missing...)
	default:
		err = d.put(problem, "cases", block(sequence(slices.Concat(itemsOf(have), missing)...)))
	}
	if err != nil {
		return false, fmt.Errorf("cannot change the cases of %s in %s: %w; give the problem a plain list of its own under `cases:`", name, manifest.FileName, err)
	}
	return true, nil
}
