package statement

import (
	"bytes"
	"html"
	"strings"
	"unicode/utf8"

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
		goldmark.WithParserOptions(parser.WithInlineParsers(
			util.Prioritized(&markLimiter{}, -1), util.Prioritized(literalParser{}, 0), util.Prioritized(placeholderParser{}, 0))),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(rawHTMLRenderer{}, 0))),
	)
	var page bytes.Buffer
	if err := markdown.Convert([]byte(source), &page); err != nil {
		return nil, err
	}
	return r.readHTML(&page)
}

// mostMarks bounds the marks that are read in one paragraph. Each may have the rest of it searched for its end.
const mostMarks = 1000

// A markLimiter leaves a paragraph's further marks as they are written.
type markLimiter struct {
	block ast.Node
	marks int
}

func (*markLimiter) Trigger() []byte { return []byte("[]<`*_!") }

func (m *markLimiter) Parse(parent ast.Node, block mdtext.Reader, _ parser.Context) ast.Node {
	if parent != m.block {
		*m = markLimiter{block: parent}
	}
	m.marks++
	if m.marks <= mostMarks {
		return nil
	}
	_, segment := block.PeekLine()
	block.Advance(1)
	return ast.NewTextSegment(segment.WithStop(segment.Start + 1))
}

// A literalParser keeps the marks of 2*n*m, 10**9 and '*', which Markdown would take for emphasis.
type literalParser struct{}

func (literalParser) Trigger() []byte { return []byte{'*', '_'} }

func (literalParser) Parse(_ ast.Node, block mdtext.Reader, context parser.Context) ast.Node {
	line, segment := block.PeekLine()
	length := len(line) - len(bytes.TrimLeft(line, string(line[:1])))
	before := block.PrecendingCharacter()
	after, _ := utf8.DecodeRune(line[length:])
	open := context.LastDelimiter()
	closes := open != nil && open.CanOpen && !open.CanClose && open.Char == line[0] && open.Length == length
	followsOperand := isWordCharacter(before) || before == ')'
	precedesOperand := isWordCharacter(after) || after == '('
	isOperator := followsOperand && precedesOperand
	isQuoted := strings.ContainsRune(`'"‘“(`, before) && strings.ContainsRune(`'"’”)`, after)
	isLiteral := isOperator || isQuoted
	if closes || !isLiteral {
		return nil
	}
	block.Advance(length)
	return ast.NewTextSegment(segment.WithStop(segment.Start + length))
}

func isWordCharacter(r rune) bool { return r < utf8.RuneSelf && util.IsAlphaNumeric(byte(r)) }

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

// isNeverClosed recognises the <b> of set<b>, which has no </b> in its paragraph and so is no tag.
func isNeverClosed(tag *ast.RawHTML, source []byte) bool {
	name := strings.ToLower(strings.Trim(string(tag.Segments.Value(source)), "<>"))
	if !isAmong(name, harmlessTags) || isAmong(name, "br hr") {
		return false
	}
	later := tag.NextSibling()
	// Text lies between the marks.
	for left := 4 * mostMarks; later != nil && left > 0; left, later = left-1, later.NextSibling() {
		if raw, isHTML := later.(*ast.RawHTML); isHTML && strings.EqualFold(string(raw.Segments.Value(source)), "</"+name+">") {
			return false
		}
	}
	return true
}

func (rawHTMLRenderer) RegisterFuncs(register renderer.NodeRendererFuncRegisterer) {
	render := func(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		var raw strings.Builder
		switch node := node.(type) {
		case *ast.RawHTML:
			raw.Write(node.Segments.Value(source))
			if isNeverClosed(node, source) {
				_, err := w.WriteString(html.EscapeString(raw.String()))
				return ast.WalkSkipChildren, err
			}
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
