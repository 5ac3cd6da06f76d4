package manifest

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/model"
)

// complete holds a problem to the rules, and reports each fault on the line of its field under n. It must be called
// only for a problem that was read without a fault, since a value that is missing could break another rule.
func (p *parser) complete(problem *Problem, n *yaml.Node) {
	p.failInFields(n, model.Complete(&problem.Problem))
}

func (p *parser) failInFields(n *yaml.Node, err error) {
	for _, fault := range model.Flatten(err) {
		if mistake, ok := errors.AsType[*model.FieldError](fault); ok {
			p.failf(p.nodeOf(n, mistake.Field), "%w", mistake.Err)
		}
	}
}

// nodeOf follows a field such as Limits.Wall or Scoring.Groups[2] from n, as far as the file has it.
func (p *parser) nodeOf(n *yaml.Node, field string) *yaml.Node {
	quiet := &reader{}
	for _, part := range strings.FieldsFunc(field, func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		entries := quiet.pairs(n, "")
		if index, err := strconv.Atoi(part); err == nil && index < len(entries) {
			return entries[index].key
		}
		if at := slices.IndexFunc(entries, func(entry pair) bool { return entry.key.Value == model.KeyOf(part) }); at >= 0 {
			n = entries[at].value
		}
	}
	return n
}
