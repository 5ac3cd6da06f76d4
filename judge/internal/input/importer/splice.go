package importer

import (
	"errors"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// A yaml.Node knows where it begins, but not where it ends. So an edit is made
// to the tree first, and then tried in the text at each place where the end may
// be, until the text parses to that tree. Nothing else can then have changed.

var errNoPlace = errors.New("its YAML leaves no safe place for the change")

// maxTries bounds the parsing that one edit can cause.
const maxTries = 64

// A splice replaces a stretch of the text.
type splice struct {
	from, to int
	with     string
}

func (d *document) apply(tries []splice) error {
	for _, s := range tries {
		if s.from > s.to {
			continue
		}
		content := d.text[:s.from] + s.with + d.text[s.to:]
		if root, err := parseTree(content); err == nil && root != nil && sameTree(root, d.root) {
			d.set(content, root)
			return nil
		}
	}
	return errNoPlace
}

// put gives a key of parent a new value. A nil parent is the empty document.
func (d *document) put(parent *yaml.Node, name string, value *yaml.Node) error {
	key, old := directEntry(parent, name)
	switch {
	case parent == nil:
		d.root = block(mapping(fields{{name, value}}))
		return d.apply([]splice{d.insertLines(d.lineCount()+1, d.layout().items(yaml.MappingNode, d.root.Content, ""))})
	case key == nil:
		return d.extend(parent, textNode(name), value)
	}
	var tries []splice
	takesLines := isBlock(old) || isBlock(value)
	if isBlock(parent) && takesLines {
		tries = d.replaceLines(key, old, value)
	}
	for _, end := range d.endsAfter(old, " ,]}\r\n") {
		tries = append(tries, splice{d.offset(old), end, flowText(value)})
	}
	parent.Content[slices.Index(parent.Content, key)+1] = value
	return d.apply(tries)
}

// replaceLines returns the candidate edits that replace a key's value by a block. They keep the comments that
// have lines of their own, and the one beside the key.
func (d *document) replaceLines(key, old, value *yaml.Node) (tries []splice) {
	l := d.layout()
	indent := strings.Repeat(" ", key.Column-1)
	first := strings.TrimRight(d.line(key.Line), "\r\n")
	head, _, _ := strings.Cut(first, ":")
	head += ":"
	if strings.Contains(first, " #") {
		head += first[len(strings.TrimRight(first[:strings.Index(first, " #")], " ")):]
	}
	for _, end := range d.endLines(old, key.Column) {
		var comments string
		for line := key.Line + 1; line < end; line++ {
			if strings.HasPrefix(strings.TrimSpace(d.line(line)), "#") {
				comments += strings.TrimRight(d.line(line), "\r\n") + l.newline
			}
		}
		lines := head + l.newline + comments + l.items(value.Kind, value.Content, indent+l.step)
		tries = append(tries, splice{d.start(key.Line), d.start(end), lines})
	}
	return tries
}

// extend adds to the end of a list or a mapping.
func (d *document) extend(n *yaml.Node, content ...*yaml.Node) error {
	var tries []splice
	if isBlock(n) {
		column := n.Content[0].Column
		if n.Kind == yaml.SequenceNode {
			column = d.dashColumn(n)
		}
		lines := d.layout().items(n.Kind, content, strings.Repeat(" ", column-1))
		if d.isSpaced(n) {
			lines = d.layout().newline + lines
		}
		for _, end := range d.endLines(n, column-1) {
			tries = append(tries, d.insertLines(end, lines))
		}
	} else {
		for _, end := range d.endsAfter(n, "]}") {
			tight := len(strings.TrimRight(d.text[:end], " \t\r\n"))
			items := flowItems(n.Kind, content)
			if len(n.Content) == 0 {
				tries = append(tries, splice{end, end, items})
			}
			tries = append(tries,
				splice{tight, tight, ", " + items}, splice{tight, tight, " " + items},
				splice{end, end, ", " + items}, splice{end, end, items})
		}
	}
	n.Content = append(n.Content, content...)
	return d.apply(tries)
}

// isSpaced reports whether a blank line comes before a mapping's last key.
func (d *document) isSpaced(n *yaml.Node) bool {
	return n.Kind == yaml.MappingNode && len(n.Content) > 2 && strings.TrimSpace(d.line(n.Content[len(n.Content)-2].Line-1)) == ""
}

// dashColumn returns the column of a block list's dashes. The node's own column is that of its anchor, if it has
// one.
func (d *document) dashColumn(list *yaml.Node) int {
	for line := list.Line; line <= list.Content[0].Line; line++ {
		if strings.HasPrefix(strings.TrimSpace(d.line(line)), "-") {
			return indentOf(d.line(line)) + 1
		}
	}
	return list.Column
}

func (d *document) insertLines(before int, lines string) splice {
	at := d.start(before)
	if at > 0 && d.text[at-1] != '\n' && d.text[at-1] != '\r' {
		lines = d.layout().newline + lines
	}
	return splice{at, at, lines}
}

func indentOf(line string) int {
	return len([]rune(line)) - len([]rune(strings.TrimLeft(line, " \u00a0")))
}

func lastLeaf(n *yaml.Node) *yaml.Node {
	for len(n.Content) > 0 {
		n = n.Content[len(n.Content)-1]
	}
	return n
}

// nextLine is the line of the first node that follows all of n, or that of a document marker.
func (d *document) nextLine(n *yaml.Node) int {
	leaf := lastLeaf(n)
	next := d.lineCount() + 1
	passed := false
	var visit func(n *yaml.Node)
	visit = func(n *yaml.Node) {
		if passed {
			next = min(next, n.Line)
			return
		}
		passed = n == leaf
		for _, child := range n.Content {
			visit(child)
		}
	}
	visit(d.root)
	for line := leaf.Line + 1; line < next; line++ {
		if strings.HasPrefix(d.line(line), "---") || strings.HasPrefix(d.line(line), "...") {
			return line
		}
	}
	return next
}

// endLines are the lines that may be the first after the block n. Blank lines,
// and comments that are indented less than depth, belong to what follows.
func (d *document) endLines(n *yaml.Node, depth int) []int {
	next := d.nextLine(n)
	end := next
	for ; end > 2; end-- {
		line := d.line(end - 1)
		rest := strings.TrimSpace(line)
		isOuterComment := strings.HasPrefix(rest, "#") && indentOf(line) < depth
		if rest != "" && !isOuterComment {
			break
		}
	}
	return slices.Compact([]int{end, next})
}

// endsAfter finds the places, from n's last leaf on, that are followed by one of delimiters or by nothing.
func (d *document) endsAfter(n *yaml.Node, delimiters string) (ends []int) {
	for at := d.offset(lastLeaf(n)); at <= len(d.text) && len(ends) < maxTries; at++ {
		if at == len(d.text) || strings.IndexByte(delimiters, d.text[at]) >= 0 {
			ends = append(ends, at)
		}
	}
	return ends
}
