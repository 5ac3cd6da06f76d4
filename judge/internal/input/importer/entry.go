package importer

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
)

// The constructors of nodes give nil for a zero value, and mapping leaves out
// the keys that have nil.

func word(s string) *yaml.Node {
	if s == "" {
		return nil
	}
	return textNode(s)
}

func textNode(s string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s} }

// literal is a value that is written as it is.
func literal(s string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: s} }

func number(f float64) *yaml.Node {
	switch {
	case math.IsInf(f, 1):
		return literal(".inf")
	case math.IsInf(f, -1):
		return literal("-.inf")
	case f != 0 && math.Abs(f) < 1e-3:
		return literal(strings.Replace(strconv.FormatFloat(f, 'e', -1, 64), "e-0", "e-", 1))
	}
	return literal(strconv.FormatFloat(f, 'f', -1, 64))
}

func when(condition bool, n *yaml.Node) *yaml.Node {
	if !condition {
		return nil
	}
	return n
}

func nonzero(f float64) *yaml.Node { return when(f != 0, number(f)) }

func duration(d time.Duration) *yaml.Node {
	return when(d != 0, literal(strings.ReplaceAll(model.FormatDuration(d), " ", "")))
}

func size(n int64) *yaml.Node {
	return when(n != 0, literal(strings.ReplaceAll(model.FormatSize(n), " ", "")))
}

func sequence(items ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: items}
}

func listOf[T any](items []T, node func(T) *yaml.Node) *yaml.Node {
	list := sequence()
	for _, item := range items {
		list.Content = append(list.Content, node(item))
	}
	return when(len(items) > 0, list)
}

// oneOrList writes a list of one item without its brackets.
func oneOrList[T any](items []T, node func(T) *yaml.Node) *yaml.Node {
	if len(items) == 1 {
		return node(items[0])
	}
	return listOf(items, node)
}

type field struct {
	key   string
	value *yaml.Node
}

type fields []field

func mapping(all fields) *yaml.Node {
	n := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
	for _, f := range all {
		if f.value != nil {
			n.Content = append(n.Content, textNode(f.key), f.value)
		}
	}
	return when(len(n.Content) > 0, n)
}

// block switches a node to YAML's block style, in which each item has its own line.
func block(n *yaml.Node) *yaml.Node {
	if n != nil {
		n.Style = 0
	}
	return n
}

// pathOr shortens a mapping whose only key is its path to the path itself.
func pathOr(n *yaml.Node) *yaml.Node {
	if len(n.Content) == 2 {
		return n.Content[1]
	}
	return n
}

// entry builds the YAML that describes a problem in the manifest.
func entry(p *draft.Problem) *yaml.Node {
	var groups fields
	for _, g := range p.Groups {
		var points *yaml.Node
		if g.Points != nil {
			points = number(*g.Points)
		}
		groups = append(groups, field{g.Name, mapping(fields{
			{"cases", oneOrList(g.Cases, textNode)}, {"points", points}, {"rule", word(g.Rule)}, {"needs", listOf(g.Needs, textNode)},
		})})
	}
	return block(mapping(fields{
		{"unresolved", block(listOf(p.Unresolved, textNode))},
		{"statement", word(p.Statement)},
		{"class", word(p.Class)},
		{"signature", word(p.Signature)},
		{"limits", mapping(fields{
			{"time", duration(p.Limits.Time)}, {"memory", size(p.Limits.Memory)}, {"output", size(p.Limits.Output)},
			{"source", size(p.Limits.Source)}, {"compile_time", duration(p.Limits.Compile)}, {"checker_time", duration(p.Limits.Checker)},
			{"processes", nonzero(float64(p.Limits.Processes))},
		})},
		{"files", mapping(fields{{"input", word(p.InputFile)}, {"output", word(p.OutputFile)}})},
		{"interactor", programEntry(p.Interactor)},
		{"checker", checkerEntry(p.Checker)},
		{"validator", word(p.Validator)},
		{"reference", word(p.Reference)},
		{"passes", nonzero(float64(p.Passes))},
		{"grader", listOf(p.Grader, textNode)},
		{"objective", word(p.Objective)},
		{"groups", block(mapping(groups))},
		{"cases", block(listOf(p.Cases, casesEntry))},
		{"solutions", block(listOf(p.Solutions, solutionEntry))},
	}))
}

func programEntry(p draft.Program) *yaml.Node {
	return when(p.Path != "", mapping(fields{
		{p.Convention, word(p.Path)}, {"language", word(p.Language)}, {"entry", word(p.Entry)},
		{"args", listOf(p.Args, textNode)}, {"full_score", nonzero(p.FullScore)},
	}))
}

// scriptsLanguage defines the language of a program that has build and run scripts. It builds in a copy of the
// program's folder. It sets the execute bits, which copied files have lost, and runs scripts through sh, since
// they may lack a #! line.
func scriptsLanguage() *yaml.Node {
	const build = `cp -R "${0%/*}/." "$1"; cd "$1"; chmod -R u+wx .; if [ -f build ]; then ./build; fi; chmod u+x run`
	return block(mapping(fields{
		{"compile", listOf([]string{"sh", "-ec", build, "{source}", "{out}"}, textNode)},
		{"run", listOf([]string{"sh", "-c", `exec "$0" "$@"`, "{out}/run"}, textNode)},
	}))
}

func checkerEntry(c draft.Checker) *yaml.Node {
	ignoreCase := literal("true")
	if c.ASCIICase {
		ignoreCase = literal("ascii")
	}
	n := mapping(fields{
		{"compare", word(c.Compare)}, {"ignore_case", when(c.IgnoreCase, ignoreCase)},
		{"ignore_spacing", when(c.IgnoreSpacing, literal("true"))}, {"ignore_blank_lines", when(c.IgnoreBlankLines, literal("true"))},
		{"numeric", when(c.Numeric, literal("true"))}, {"tolerance", nonzero(c.Tolerance)},
		{"absolute_tolerance", nonzero(c.AbsoluteTolerance)}, {"relative_tolerance", nonzero(c.RelativeTolerance)},
	})
	switch {
	case c.Path != "":
		return programEntry(c.Program)
	case n != nil && len(n.Content) == 2 && c.IgnoreCase && !c.ASCIICase:
		return word("ignore_case")
	case n != nil && len(n.Content) == 2 && c.Compare != "":
		return word(c.Compare)
	}
	return n
}

func casesEntry(c draft.Cases) *yaml.Node {
	if c.Generator != "" {
		seeds := literal("0-" + strconv.Itoa(c.Seeds-1))
		return mapping(fields{{"generator", textNode(c.Generator)}, {"args", sequence(textNode("{seed}"))}, {"seeds", seeds}})
	}
	args := when(c.CheckerArgs != nil, cmp.Or(listOf(c.CheckerArgs, textNode), sequence()))
	return pathOr(mapping(fields{
		{"path", textNode(c.Path)}, {"origin", word(c.Origin)}, {"checker_args", args}, {"answers", when(c.IsForReference, word("reference"))},
	}))
}

func solutionEntry(s draft.Solution) *yaml.Node {
	// `expect: AC` is the default, except beside a score, where leaving it out would permit every verdict.
	implied := slices.Equal(s.Expect, []string{"AC"}) && len(s.Score)+len(s.Permit) == 0
	return pathOr(mapping(fields{
		{"path", textNode(s.Path)}, {"language", word(s.Language)}, {"entry", word(s.Entry)},
		{"expect", when(!implied, oneOrList(s.Expect, textNode))}, {"permit", listOf(s.Permit, textNode)}, {"score", oneOrList(s.Score, number)},
	}))
}
