package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/input/manifest"
)

var errShared = errors.New("an anchor or alias shares that part with another")

func (d *document) problem(name string) *yaml.Node { return lookup(lookup(d.root, "problems"), name) }

func (d *document) signatures() signatures {
	known := signatures{}
	problems := lookup(d.root, "problems")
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
		hasThatClass := class != nil && class.Value == name
		if hasThatClass || strings.EqualFold(key, name) {
			return key, true
		}
	}
	return "", false
}

func (d *document) addProblems(problems []*draft.Problem) error {
	var all fields
	for _, p := range problems {
		all = append(all, field{p.Name, entry(p)})
		scripted := p.Checker.Language == draft.Scripts || p.Interactor.Language == draft.Scripts
		if scripted && lookup(lookup(d.root, "languages"), draft.Scripts) == nil {
			if err := d.addUnder("languages", fields{{draft.Scripts, scriptsLanguage()}}); err != nil {
				return err
			}
		}
	}
	return d.addUnder("problems", all)
}

// addUnder adds entries to the top-level mapping called name, and creates that mapping if need be.
func (d *document) addUnder(name string, all fields) (err error) {
	added := block(mapping(all))
	switch _, have := directEntry(d.root, name); {
	case added == nil:
	case d.root != nil && d.root.Kind != yaml.MappingNode:
		err = errNoPlace
	case isNull(lookup(d.root, name)), have != nil && have.Kind == yaml.MappingNode && len(have.Content) == 0:
		err = d.put(d.root, name, added)
	case have == nil || have.Kind != yaml.MappingNode:
		err = errNoPlace
	default:
		err = d.extend(have, added.Content...)
	}
	if err != nil {
		return fmt.Errorf("cannot add to %s: %w; write `%s:` with its entries on the lines below it, or import into an empty folder",
			manifest.FileName, err, name)
	}
	return nil
}

// addCases adds cases to a problem's list, or replaces the list. It reports whether the list had to change.
func (d *document) addCases(name string, cases []draft.Cases, replace bool) (changed bool, err error) {
	return d.addItems(name, "cases", listOf(cases, casesEntry).Content, replace)
}

// addItems is addCases for the list under any key of a problem.
func (d *document) addItems(name, key string, wanted []*yaml.Node, replace bool) (changed bool, err error) {
	have := lookup(d.problem(name), key)
	missing := missingFrom(have, wanted)
	mustDropItems := replace && len(itemsOf(have)) != len(wanted)
	if len(missing) == 0 && !mustDropItems {
		return false, nil
	}
	_, problems := directEntry(d.root, "problems")
	_, problem := directEntry(problems, name)
	switch _, list := directEntry(problem, key); {
	case problem == nil, problem.Kind != yaml.MappingNode, isAliased(d.root, problem), list != nil && isAliased(d.root, list):
		err = errShared
	case replace:
		err = d.put(problem, key, block(sequence(wanted...)))
	case list != nil && list.Kind == yaml.SequenceNode:
		err = d.extend(list, missing...)
	default:
		err = d.put(problem, key, block(sequence(slices.Concat(itemsOf(have), missing)...)))
	}
	if err != nil {
		return false, fmt.Errorf("cannot change the %s of %s in %s: %w; give the problem a plain list of its own under `%s:`",
			key, name, manifest.FileName, err, key)
	}
	return true, nil
}
