package statement

import (
	"bytes"
	"html"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	mdtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// formulaTag is the element that carries a formula's source from Goldmark to readHTML.
const formulaTag = "tex-formula"

func formulaHTML(f formula) string {
	attribute := ""
	if f.display {
		attribute = " display"
	}
	return "<" + formulaTag + attribute + ">" + html.EscapeString(f.source) + "</" + formulaTag + ">"
}

// formulas is the Goldmark extension for TeX formulas.
type formulas struct{}

func (f formulas) Extend(m goldmark.Markdown) {
	m.Parser().AddOptions(
		parser.WithInlineParsers(util.Prioritized(formulaParser{}, 0)),
		parser.WithBlockParsers(util.Prioritized(formulaBlockParser{}, 0)),
	)
	m.Renderer().AddOptions(renderer.WithNodeRenderers(util.Prioritized(f, 0)))
}

func (formulas) RegisterFuncs(register renderer.NodeRendererFuncRegisterer) {
	register.Register(kindFormula, func(w util.BufWriter, _ []byte, node ast.Node, entering bool) (_ ast.WalkStatus, err error) {
		if entering {
			_, err = w.WriteString(formulaHTML(node.(*formulaNode).formula))
		}
		return ast.WalkSkipChildren, err
	})
}

var kindFormula = ast.NewNodeKind("Formula")

type formulaNode struct {
	ast.BaseInline
	formula
}

func (*formulaNode) Kind() ast.NodeKind { return kindFormula }

func (n *formulaNode) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

// A formulaParser takes a formula out of a paragraph before its underscores and backslashes are read as Markdown.
type formulaParser struct{}

func (formulaParser) Trigger() []byte { return []byte{'$', '\\'} }

func (formulaParser) Parse(_ ast.Node, block mdtext.Reader, _ parser.Context) ast.Node {
	// In a\[i\], the backslashes only escape the brackets.
	if line, _ := block.PeekLine(); bytes.HasPrefix(line, []byte(`\[`)) {
		if before := block.PrecendingCharacter(); isWordCharacter(before) || before == ']' {
			return nil
		}
	}
	startLine, start := block.Position()
	var rest []byte
	for line, _ := block.PeekLine(); line != nil && len(rest) < mostFormulaBytes; line, _ = block.PeekLine() {
		rest = append(rest, line[:min(len(line), mostFormulaBytes)]...)
		block.AdvanceLine()
	}
	block.SetPosition(startLine, start)
	f, length := formulaInProse(string(rest))
	if length == 0 {
		return nil
	}
	block.Advance(length)
	return &formulaNode{formula: f}
}

// A formulaBlockParser holds together a displayed formula that starts a line and has several, since one of those
// may look like a list item or a heading. The result is an ordinary paragraph.
type formulaBlockParser struct{}

func (formulaBlockParser) Trigger() []byte { return []byte{'$', '\\'} }

func (formulaBlockParser) Open(_ ast.Node, r mdtext.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, segment := r.PeekLine()
	source := r.Source()
	segment = segment.TrimLeftSpace(source)
	f, length := formulaInProse(string(source[segment.Start:min(len(source), segment.Start+mostFormulaBytes)]))
	if !f.display || length <= len(bytes.TrimLeft(line, " \t")) {
		return nil, parser.NoChildren
	}
	block := ast.NewTextBlock()
	block.SetAttributeString("end", segment.Start+length)
	block.Lines().Append(segment)
	r.AdvanceToEOL()
	return block, parser.NoChildren
}

func (formulaBlockParser) Continue(block ast.Node, r mdtext.Reader, _ parser.Context) parser.State {
	_, segment := r.PeekLine()
	if end, _ := block.AttributeString("end"); segment.Start >= end.(int) {
		return parser.Close
	}
	block.Lines().Append(segment)
	r.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

func (formulaBlockParser) Close(ast.Node, mdtext.Reader, parser.Context) {}

func (formulaBlockParser) CanInterruptParagraph() bool { return true }

func (formulaBlockParser) CanAcceptIndentedLine() bool { return false }
