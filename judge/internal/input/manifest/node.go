package manifest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/input/yamlfile"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A reader walks YAML nodes, and collects every fault instead of stopping at one.
type reader struct {
	file    string
	faults  []error
	nesting int
	// tooDeep ends the reading. It is reported alone, since what is read after it is incomplete.
	tooDeep error
}

func (r *reader) failf(n *yaml.Node, format string, args ...any) {
	r.faults = append(r.faults, model.Faultf(r.file, n.Line, format, args...))
}

func (r *reader) resolve(n *yaml.Node) *yaml.Node {
	if r.tooDeep == nil && r.nesting > yamlfile.MaxNesting {
		r.tooDeep = yamlfile.NestingFault(r.file, n.Line)
	}
	switch {
	case r.tooDeep != nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	case n.Kind == yaml.AliasNode:
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

func describe(n *yaml.Node) string {
	switch {
	case n.Kind == yaml.MappingNode:
		return "a mapping"
	case n.Kind == yaml.SequenceNode:
		return "a list"
	case isNull(n) && n.Value == "":
		return "empty"
	}
	return strconv.Quote(text.Clip(n.Value, 40))
}

// A pair is one entry of a mapping.
type pair struct{ key, value *yaml.Node }

// pairs reads a mapping in order, with what "<<" merges into it.
func (r *reader) pairs(n *yaml.Node, what string) []pair {
	if n = r.resolve(n); n.Kind != yaml.MappingNode {
		r.failf(n, "%s is %s; write it as `key: value` entries", what, describe(n))
		return nil
	}
	r.nesting++
	defer func() { r.nesting-- }()
	var own, merged []pair
	seen := map[string]*yaml.Node{}
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := r.resolve(n.Content[i]), r.resolve(n.Content[i+1])
		switch first := seen[key.Value]; {
		case key.Tag == "!!merge":
			for _, source := range r.items(value) {
				merged = append(merged, r.pairs(source, "what is merged")...)
			}
		case key.Kind != yaml.ScalarNode:
			r.failf(key, "a key in %s is %s; if it is text with braces, put it in quotes", what, describe(key))
		case first != nil:
			r.failf(key, "%q appears twice in %s, first on line %d; remove or rename one", key.Value, what, first.Line)
		default:
			seen[key.Value] = key
			own = append(own, pair{key, value})
		}
	}
	for _, p := range merged {
		if seen[p.key.Value] == nil {
			seen[p.key.Value] = p.key
			own = append(own, p)
		}
	}
	return own
}

// fields reads a mapping whose keys are known.
func (r *reader) fields(n *yaml.Node, what string, keys ...string) map[string]*yaml.Node {
	fields := map[string]*yaml.Node{}
	for _, p := range r.pairs(n, what) {
		switch key := p.key.Value; {
		case slices.Contains(keys, key):
			fields[key] = p.value
		case strings.Contains(key, ":"):
			r.failf(p.key, "unknown key %q in %s; put a space after the colon", key, what)
		default:
			r.failf(p.key, "unknown key %q in %s; %s", key, what, text.Suggest(key, keys))
		}
	}
	return fields
}

// items reads a list. A single item needs no brackets.
func (r *reader) items(n *yaml.Node) []*yaml.Node {
	if n == nil || isNull(n) {
		return nil
	}
	if n.Kind != yaml.SequenceNode {
		return []*yaml.Node{n}
	}
	items := make([]*yaml.Node, len(n.Content))
	for i, item := range n.Content {
		items[i] = r.resolve(item)
	}
	return items
}

// scalar reads a value as it was written. A missing value is not an error.
func (r *reader) scalar(n *yaml.Node, what string) (string, bool) {
	switch {
	case n == nil:
		return "", false
	case n.Kind == yaml.MappingNode && n.Style&yaml.FlowStyle != 0 && len(n.Content) == 2 && isNull(n.Content[1]):
		r.failf(n, `%s is a mapping; put quotes round it: "{%s}"`, what, n.Content[0].Value)
	case n.Kind != yaml.ScalarNode || isNull(n) || n.Value == "":
		r.failf(n, "%s is %s; give it a single value", what, describe(n))
	default:
		return n.Value, true
	}
	return "", false
}

// set stores a parsed scalar, if the manifest has one.
func set[T any](r *reader, into *T, n *yaml.Node, what string, parse func(string) (T, error)) {
	written, ok := r.scalar(n, what)
	if !ok {
		return
	}
	if value, err := parse(written); err != nil {
		r.faults = append(r.faults, &model.Fault{File: r.file, Line: n.Line, Key: what, Err: err})
	} else {
		*into = value
	}
}

func parseText(s string) (string, error) { return s, nil }

func parseBool(s string) (bool, error) {
	switch strings.ToLower(s) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither true nor false; write one of those", s)
}

func parseNumber(s string) (float64, error) {
	number, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a number; write it like 1.5 or 1e-6", s)
	}
	return number, nil
}

func parseCount(s string) (int, error) {
	count, err := strconv.Atoi(s)
	if err != nil || count < 1 {
		return 0, fmt.Errorf("%q is not a count; use a whole number from 1", s)
	}
	return count, nil
}

// oneOf makes a parser for a few fixed words.
func oneOf[T ~string](choices ...T) func(string) (T, error) {
	return func(s string) (T, error) {
		words := make([]string, len(choices))
		for i, choice := range choices {
			if words[i] = string(choice); strings.EqualFold(s, words[i]) {
				return choice, nil
			}
		}
		return "", fmt.Errorf("%q is not known; %s", s, text.Suggest(s, words))
	}
}

// value reads part of an inline case, leaving each scalar's type to the signature.
func (r *reader) value(n *yaml.Node) any {
	r.nesting++
	defer func() { r.nesting-- }()
	switch {
	case n.Kind == yaml.SequenceNode:
		list := []any{}
		for _, item := range r.items(n) {
			list = append(list, r.value(item))
		}
		return list
	case n.Kind == yaml.MappingNode:
		return map[string]any{}
	case isNull(n):
		return nil
	case n.Style&^yaml.TaggedStyle == 0:
		return harness.Plain(n.Value)
	}
	return n.Value
}
