package manifest

import (
	"errors"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/model"
)

// readRemoved reads what was removed on purpose. The names are those of a baseline, so they cannot be checked here.
func (p *parser) readRemoved(n *yaml.Node) {
	for _, item := range p.items(n) {
		fields := p.fields(item, "an entry of `removed`", "problem", "solution", "case", "reason")
		var removal model.Removal
		set(&p.reader, &removal.Problem, fields["problem"], "problem", parseRemovedName)
		set(&p.reader, &removal.Solution, fields["solution"], "solution", parseRemovedName)
		set(&p.reader, &removal.Case, fields["case"], "case", parseRemovedName)
		set(&p.reader, &removal.Reason, fields["reason"], "reason", parseText)
		switch {
		case item.Kind != yaml.MappingNode: // fields has reported it
		case fields["problem"] == nil:
			p.failf(item, "this entry of `removed` names no problem; write it like {problem: Sum, solution: old.cpp}")
		case fields["solution"] != nil && fields["case"] != nil:
			p.failf(item, "this entry of `removed` names both a solution and a case; write an entry for each")
		}
		p.Removed = append(p.Removed, removal)
	}
}

func parseRemovedName(s string) (string, error) {
	if s == "" {
		return "", errors.New("it is empty; name what was removed")
	}
	return s, nil
}
