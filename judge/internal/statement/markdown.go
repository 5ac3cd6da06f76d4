package statement

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	mdtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

func (r *reader) readMarkdown(source string) ([]*Node, error) {
	markdown := goldmark.New(
		goldmark.WithExtensions(extension.Linkify, extension.Footnote, formulas{}, tables{}),
		goldmark.WithParserOptions(parser.WithInlineParsers(util.Prioritized(timesParser{}, 0), util.Prioritized(placeholderParser{}, 0))),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(rawHTMLRenderer{}, 0))),
	)
	var page bytes.Buffer
	if err := markdown.Convert([]byte(source), &page); err != nil {
		return nil, err
	}
	return r.readHTML(&page)
}

// A timesParser keeps the asterisks of 2*n*m, which Markdown would take for emphasis.
type timesParser struct{}

func (timesParser) Trigger() []byte { return []byte{'*'} }

func (timesParser) Parse(_ ast.Node, block mdtext.Reader, _ parser.Context) ast.Node {
	line, segment := block.PeekLine()
	before := block.PrecendingCharacter()
	follows := before == ')' || before < 128 && util.IsAlphaNumeric(byte(before))
	if !follows || len(line) < 2 || line[1] != '(' && !util.IsAlphaNumeric(line[1]) {
		return nil
	}
	block.Advance(1)
	return ast.NewTextSegment(segment.WithStop(segment.Start + 1))
}

// A placeholderParser drops the marks that stand for examples.
type placeholderParser struct{}

func (placeholderParser) Trigger() []byte { return []byte{'{'} }

func (placeholderParser) Parse(_ ast.Node, block mdtext.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	start := string(line[:min(len(line), 30)])
	s := scanner{start}
	if !s.skipPlaceholder() {
		return nil
	}
	block.Advance(len(start) - len(s.rest))
	return ast.NewString(nil)
}

// A rawHTMLRenderer passes on the HTML in a statement, with what is not harmless turned into text.
type rawHTMLRenderer struct{}

func (rawHTMLRenderer) RegisterFuncs(register renderer.NodeRendererFuncRegisterer) {
	render := func(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		var raw strings.Builder
		switch node := node.(type) {
		case *ast.RawHTML:
			raw.Write(node.Segments.Value(source))
		case *ast.HTMLBlock:
			raw.Write(node.Lines().Value(source))
			if node.HasClosure() {
				raw.Write(node.ClosureLine.Value(source))
			}
		}
		_, err := w.WriteString(escapeUnknownTags(raw.String()))
		return ast.WalkSkipChildren, err
	}
	register.Register(ast.KindRawHTML, render)
	register.Register(ast.KindHTMLBlock, render)
}
