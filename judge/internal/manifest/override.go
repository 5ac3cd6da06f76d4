package manifest

import (
	"errors"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/model"
)

// An Override replaces how a problem's output is checked. An empty field changes nothing.
type Override struct {
	Tolerance string
	// Checker is a built-in mode or a program, and Interactor a program. A
	// program is a path, which may follow its convention, as in icpc:check.py.
	Checker, Interactor string
}

// CheckerModes are the built-in checkers that need no further keys.
var CheckerModes = []string{string(model.Tokens), string(model.Lines), string(model.Exact), ignoreCase, anyOrder}

// Overridden returns a copy of a problem with an override, which is read by the rules of a manifest.
// locate turns the path of a program into one from the folder of in.
func (p *Problem) Overridden(o Override, in *Manifest, locate func(string) string) (*Problem, error) {
	changed := *p
	var faults []error
	read := func(flag, value string, apply func(*parser)) {
		r := &parser{reader: reader{file: "--" + flag}, Manifest: in}
		switch {
		case value == "":
		case p.Kind.Name == model.TestKind:
			r.failf(scalarNode(""), "%s is judged by its tests; leave the flag out", p.Name)
		default:
			apply(r)
		}
		faults = append(faults, r.faults...)
	}
	read("checker", o.Checker, func(r *parser) {
		changed.CustomChecker = nil
		changed.Checker = model.Checker{Compare: model.Tokens}
		if p.Kind.Name == model.ClassKind {
			changed.Checker = p.Checker
		}
		if slices.Contains(CheckerModes, o.Checker) {
			r.readChecker(&changed, scalarNode(o.Checker))
		} else {
			r.readChecker(&changed, juryNode(o.Checker, locate))
			changed.ChecksAlone = true
		}
	})
	read("tolerance", o.Tolerance, func(r *parser) {
		if changed.CustomChecker != nil && o.Checker != "" {
			r.failf(scalarNode(""), "a tolerance means nothing to a custom checker; leave one of the two out")
		} else if o.Checker == "" {
			changed.CustomChecker = nil
			changed.Checker.Compare = model.Tokens
		}
		changed.Checker.AbsoluteTolerance = 0
		changed.Checker.RelativeTolerance = 0
		r.readChecker(&changed, mappingNode("tolerance", o.Tolerance))
	})
	read("interactor", o.Interactor, func(r *parser) {
		fields := map[string]*yaml.Node{"interactor": juryNode(o.Interactor, locate)}
		if o.Checker+o.Tolerance != "" {
			fields["checker"] = scalarNode("")
		}
		if p.Kind.Name == model.ClassKind {
			fields["signature"] = scalarNode("")
		}
		changed.Files = model.Files{}
		r.readProcedure(&changed, fields)
	})
	changed.sources = slices.Clone(p.sources)
	for i := range changed.sources {
		changed.sources[i].AnswerOptional = changed.CustomChecker != nil || changed.Interactor != nil
	}
	return &changed, errors.Join(faults...)
}

func juryNode(program string, locate func(string) string) *yaml.Node {
	convention, file, _ := strings.Cut(program, ":")
	if !slices.Contains(conventions, model.Convention(convention)) {
		convention = string(model.Testlib)
		file = program
	}
	return mappingNode(convention, locate(file))
}

func scalarNode(value string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: value} }

func mappingNode(key, value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{scalarNode(key), scalarNode(value)}}
}
