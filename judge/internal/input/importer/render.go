package importer

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"
)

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
