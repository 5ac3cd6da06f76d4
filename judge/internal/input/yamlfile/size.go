package yamlfile

import (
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
