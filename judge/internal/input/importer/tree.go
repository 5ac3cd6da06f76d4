package importer

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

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

// scalarText puts quotes round text that YAML could read as anything else.
func scalarText(n *yaml.Node, inFlow bool) string {
	s := n.Value
	safeChars := "_-./+* "
	if !inFlow {
		safeChars += "()<>,[]{}&"
	}
	needsQuotes := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(safeChars, r)
	}
	switch {
	case n.Tag != "!!str":
		return s
	case strings.IndexFunc(s, unicode.IsLetter) != 0, strings.ContainsFunc(s, needsQuotes), strings.HasSuffix(s, " "),
		slices.Contains(strings.Fields("null true false yes no on off"), strings.ToLower(s)):
		needsEscape := func(r rune) bool { return r == '\'' || !unicode.IsPrint(r) }
		if strings.Contains(s, `"`) && !strings.ContainsFunc(s, needsEscape) {
			return "'" + s + "'"
		}
		return strconv.Quote(s) // all of Go's escapes are YAML's too
	}
	return s
}

// flowText writes a node on one line.
func flowText(n *yaml.Node) string {
	switch n.Kind {
	case yaml.MappingNode:
		return "{" + flowItems(n.Kind, n.Content) + "}"
	case yaml.SequenceNode:
		return "[" + flowItems(n.Kind, n.Content) + "]"
	case yaml.AliasNode:
		return "*" + n.Value + " "
	}
	return scalarText(n, true)
}

func flowItems(kind yaml.Kind, content []*yaml.Node) string {
	var b strings.Builder
	for i, item := range content {
		if kind == yaml.MappingNode && i%2 == 1 {
			b.WriteString(": ")
		} else if i > 0 {
			b.WriteString(", ")
		}
		b.WriteString(flowText(item))
	}
	return b.String()
}

func isBlock(n *yaml.Node) bool {
	isCollection := n.Kind == yaml.MappingNode || n.Kind == yaml.SequenceNode
	return isCollection && n.Style&yaml.FlowStyle == 0
}

// A layout is a manifest's way of writing blocks.
type layout struct{ step, newline string }

// items writes the content of a block, each line beginning with indent.
func (l layout) items(kind yaml.Kind, content []*yaml.Node, indent string) string {
	var b strings.Builder
	for i, item := range content {
		switch {
		case kind == yaml.SequenceNode:
			b.WriteString(indent + "- " + lineText(item) + l.newline)
		case i%2 == 0:
			b.WriteString(indent + scalarText(item, false) + ":")
		case isBlock(item):
			b.WriteString(l.newline + l.items(item.Kind, item.Content, indent+l.step))
		default:
			b.WriteString(" " + lineText(item) + l.newline)
		}
	}
	return b.String()
}

func lineText(n *yaml.Node) string {
	if n.Kind == yaml.ScalarNode {
		return scalarText(n, false)
	}
	return flowText(n)
}
