package yamlfile

import (
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/model"
)

// These bound what aliases can expand to, or loop through.
const MaxNodes, MaxNesting = 5_000_000, 64

func sizeFault(file string, line int) error {
	return model.Faultf(file, line,
		"the manifest expands to more than %d values; move cases to a .jsonl file, or use fewer aliases", MaxNodes)
}

// NestingFault says that values nest deeper than MaxNesting.
func NestingFault(file string, line int) error {
	return model.Faultf(file, line, "values nest more than %d deep; look for an alias inside its own anchor", MaxNesting)
}

// checkWrittenSize refuses a text with too many values before yaml.v3 parses it,
// which takes some 300 bytes for each value and cannot be given a limit.
func checkWrittenSize(data []byte, file string) error {
	// No byte makes more than two values.
	if len(data) < MaxNodes/2 {
		return nil
	}
	if count, line := countValues(string(data), MaxNodes); count > MaxNodes {
		return sizeFault(file, line)
	}
	return nil
}

// checkExpandedSize counts the values as if each alias were written out, without writing any out.
func checkExpandedSize(root *yaml.Node, file string) error {
	count := 0
	sizes := map[*yaml.Node]int{} // of the anchored nodes that have ended
	var walk func(*yaml.Node) error
	walk = func(n *yaml.Node) error {
		before := count
		size := 1
		if n.Kind == yaml.AliasNode {
			size = sizes[n.Alias]
		}
		count += size
		switch {
		case size == 0:
			return NestingFault(file, n.Line)
		case count > MaxNodes:
			return sizeFault(file, n.Line)
		}
		for _, child := range n.Content {
			if err := walk(child); err != nil {
				return err
			}
		}
		if n.Anchor != "" {
			sizes[n] = count - before
		}
		return nil
	}
	return walk(root)
}

// A counter scans YAML just closely enough to count its values: one for the root,
// one for each item of a list, and two for each entry of a mapping.
type counter struct {
	text      string
	at        int
	lineStart int
	count     int
	flows     []flow // the open brackets
	// Outside brackets, key is the column at which what may be a key began on this line, or -1.
	// parent is the column of the last key or dash; a text goes on while its lines are indented further.
	key, parent int
}

// A flow is a collection in brackets, and the state of its current entry.
type flow struct{ isMapping, begun, paired bool }

// countValues counts the values that a text writes out, and stops on the line
// where they pass the limit. It never overcounts valid YAML.
func countValues(text string, limit int) (count, line int) {
	breaks := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")
	c := &counter{text: breaks.Replace(text), count: 1, key: -1, parent: -1}
	for c.at < len(c.text) && c.count <= limit {
		switch b := c.text[c.at]; {
		case b == '\n':
			c.at++
			c.lineStart = c.at
			c.key = -1
		case b == ' ' || b == '\t':
			c.at++
		case b == '#', b == '%' && c.at == c.lineStart:
			c.skipTo("\n")
		case len(c.flows) > 0:
			c.flowToken(b)
		default:
			c.blockToken(b)
		}
	}
	return c.count, 1 + strings.Count(c.text[:min(c.at, len(c.text))], "\n")
}

func (c *counter) isBlank(at int) bool {
	return at >= len(c.text) || c.text[at] == ' ' || c.text[at] == '\t' || c.text[at] == '\n'
}

func (c *counter) skipTo(anyOf string) {
	for c.at < len(c.text) && strings.IndexByte(anyOf, c.text[c.at]) < 0 {
		c.at++
	}
}

func (c *counter) blockToken(b byte) {
	column := c.at - c.lineStart
	isIndicator := b == '-' || b == '?' || b == ':'
	switch {
	case column == 0 && strings.HasPrefix(c.text[c.at:], "---") && c.isBlank(c.at+3):
		c.at += 3
	case isIndicator && c.isBlank(c.at+1):
		c.parent = column
		switch {
		case b == '-':
			c.count++
		case b == '?':
			c.count += 2
		case c.key >= 0:
			c.count += 2
			c.parent = c.key
		}
		c.key = -1
		c.at++
	case b == '|' || b == '>':
		c.skipIndented()
	default:
		if c.key < 0 {
			c.key = column
		}
		if !c.markedToken(b) {
			c.skipPlain("\n")
			if !strings.HasPrefix(c.text[c.at:], ":") {
				c.skipIndented()
			}
		}
	}
}

func (c *counter) flowToken(b byte) {
	top := &c.flows[len(c.flows)-1]
	switch b {
	case ']', '}':
		c.flows = c.flows[:len(c.flows)-1]
		c.at++
		return
	case ',':
		top.begun = false
		top.paired = false
		c.at++
		return
	}
	if !top.begun {
		top.begun = true
		c.count++
		if top.isMapping {
			c.count++
		}
	}
	switch {
	case b == '?' || b == ':':
		// In a list, `a: b` is a mapping of one entry.
		if !top.isMapping && !top.paired {
			c.count += 2
		}
		top.paired = true
		c.at++
	case !c.markedToken(b):
		c.skipPlain(",?[]{}")
	}
}

// markedToken passes an opening bracket, a quoted text, an anchor, an alias or a tag, if b begins one.
func (c *counter) markedToken(b byte) bool {
	switch b {
	case '[', '{':
		c.flows = append(c.flows, flow{isMapping: b == '{'})
		c.at++
	case '\'', '"':
		// A doubled single quote is passed as the end of one text and the start of another.
		for c.at++; c.at < len(c.text) && c.text[c.at] != b; c.at++ {
			if b == '"' && c.text[c.at] == '\\' {
				c.at++
			}
		}
		c.at++
	case '&', '*':
		c.skipTo(" \t\n,:?]}")
	case '!':
		c.skipTo(" \t\n")
	default:
		return false
	}
	return true
}

// skipPlain passes a text without quotes, up to a key's colon, a comment, or one of some bytes.
func (c *counter) skipPlain(ends string) {
	for c.at++; c.at < len(c.text); c.at++ {
		b := c.text[c.at]
		endsKey := b == ':' && c.isBlank(c.at+1)
		beginsComment := b == '#' && c.isBlank(c.at-1)
		if endsKey || beginsComment || strings.IndexByte(ends, b) >= 0 {
			return
		}
	}
}

// skipIndented passes the rest of the line, and the lines that continue its text.
func (c *counter) skipIndented() {
	for c.skipTo("\n"); c.at < len(c.text); c.skipTo("\n") {
		next := c.text[c.at+1:]
		indent := len(next) - len(strings.TrimLeft(next, " "))
		if indent <= c.parent && !c.isBlank(c.at+1+indent) {
			return
		}
		c.at++
	}
}
