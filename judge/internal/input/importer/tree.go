package importer

import (
	"slices"
	"strconv"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/model"
)

// maxMerges bounds the search for a key through `<<`, which can be circular.
const maxMerges = 1000

func resolved(n *yaml.Node) *yaml.Node {
	if n != nil && n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool {
	if n == nil {
		return true
	}
	return n.Kind == yaml.ScalarNode && n.Tag == "!!null"
}

// directEntry returns the key and the value that a mapping itself spells out.
func directEntry(n *yaml.Node, name string) (key, value *yaml.Node) {
	for i := 0; n != nil && n.Kind == yaml.MappingNode && i+1 < len(n.Content); i += 2 {
		if n.Content[i].Value == name {
			return n.Content[i], n.Content[i+1]
		}
	}
	return nil, nil
}

// lookup follows aliases and merges to the value of a key.
func lookup(n *yaml.Node, name string) *yaml.Node {
	pending := []*yaml.Node{n}
	for range maxMerges {
		if len(pending) == 0 {
			break
		}
		n = resolved(pending[0])
		if _, value := directEntry(n, name); value != nil {
			return resolved(value)
		}
		_, merged := directEntry(n, "<<")
		pending = slices.Concat(itemsOf(merged), pending[1:])
	}
	return nil
}

// itemsOf returns the items of a list. As in the manifest, any other value counts as a list of one.
func itemsOf(n *yaml.Node) []*yaml.Node {
	switch r := resolved(n); {
	case isNull(r):
		return nil
	case r.Kind == yaml.SequenceNode:
		return r.Content
	}
	return []*yaml.Node{n}
}

// sameTree reports whether two trees are equal, ignoring style and comments.
func sameTree(a, b *yaml.Node) bool {
	return a.Kind == b.Kind && a.Value == b.Value && a.Anchor == b.Anchor && slices.EqualFunc(a.Content, b.Content, sameTree)
}

// includes reports whether have contains everything in want. Its mappings may have more keys.
func includes(have, want *yaml.Node) bool {
	have = resolved(have)
	switch {
	case have == nil:
		return false
	case want.Kind == yaml.MappingNode:
		return firstDifference(have, want) == ""
	case want.Kind == yaml.SequenceNode || have.Kind == yaml.SequenceNode:
		return slices.EqualFunc(itemsOf(have), itemsOf(want), includes)
	case have.Kind == yaml.MappingNode:
		have = lookup(have, "path")
	}
	return have != nil && have.Kind == yaml.ScalarNode && sameValue(have.Value, want)
}

// sameValue lets a number or a limit be spelt in any way. Text must be the same.
func sameValue(have string, want *yaml.Node) bool {
	if want.Tag == "!!str" {
		return have == want.Value
	}
	parseNumber := func(s string) (float64, error) { return strconv.ParseFloat(s, 64) }
	return have == want.Value || parseAlike(parseNumber, have, want.Value) ||
		parseAlike(model.ParseDuration, have, want.Value) ||
		parseAlike(model.ParseSize, have, want.Value) ||
		parseAlike(model.ParseMemory, have, want.Value)
}

func parseAlike[T comparable](parse func(string) (T, error), a, b string) bool {
	x, errA := parse(a)
	y, errB := parse(b)
	return errA == nil && errB == nil && x == y
}

// firstDifference names a key of want in which have differs. The cases and
// solutions that a user has added are no difference.
func firstDifference(have, want *yaml.Node) string {
	for i := 0; i+1 < len(want.Content); i += 2 {
		key, wanted := want.Content[i].Value, want.Content[i+1]
		value := lookup(have, key)
		if isBlock(wanted) && wanted.Kind == yaml.SequenceNode {
			if len(missingFrom(value, wanted.Content)) > 0 {
				return key
			}
		} else if !includes(value, wanted) {
			return key
		}
	}
	return ""
}

func missingFrom(list *yaml.Node, wanted []*yaml.Node) []*yaml.Node {
	return slices.DeleteFunc(slices.Clone(wanted), func(want *yaml.Node) bool {
		return slices.ContainsFunc(itemsOf(list), func(have *yaml.Node) bool { return includes(have, want) })
	})
}

// isAliased reports whether an alias somewhere under root refers to n.
func isAliased(root, n *yaml.Node) bool {
	if n.Anchor == "" {
		return false
	}
	return root.Alias == n || slices.ContainsFunc(root.Content, func(c *yaml.Node) bool { return isAliased(c, n) })
}
