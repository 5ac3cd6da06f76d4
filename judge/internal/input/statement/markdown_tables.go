package statement

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tableast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	mdtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// tables is a Goldmark extension for GitHub's tables. Goldmark's own ends a cell at a bar inside a formula, as in $|s|$,
// and then drops the cells that the heading has no column for.
type tables struct{}

func (t tables) Extend(m goldmark.Markdown) {
	m.Parser().AddOptions(parser.WithParagraphTransformers(util.Prioritized(t, 200)))
	cells := extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	m.Renderer().AddOptions(renderer.WithNodeRenderers(util.Prioritized(cells, 500)))
}

// Transform makes a table of a paragraph's lines, from the one above a row of dashes.
func (tables) Transform(paragraph *ast.Paragraph, r mdtext.Reader, _ parser.Context) {
	lines, source := paragraph.Lines(), r.Source()
	for rule := 1; rule < lines.Len(); rule++ {
		alignments := columnAlignments(lines.At(rule), source)
		if alignments == nil {
			continue
		}
		table := tableast.NewTable()
		table.AppendChild(table, tableast.NewTableHeader(tableRow(lines.At(rule-1), source, alignments)))
		for _, line := range lines.Sliced(rule+1, lines.Len()) {
			table.AppendChild(table, tableRow(line, source, alignments))
		}
		parent := paragraph.Parent()
		parent.InsertAfter(parent, paragraph, table)
		lines.SetSliced(0, rule-1)
		if lines.Len() == 0 {
			parent.RemoveChild(parent, paragraph)
		}
		return
	}
}

// columnAlignments is nil unless a line is the row of dashes under a table's heading.
func columnAlignments(line mdtext.Segment, source []byte) (alignments []tableast.Alignment) {
	if !bytes.Contains(line.Value(source), []byte("|")) {
		return nil
	}
	for _, cell := range splitCells(line, source) {
		rule := string(cell.Value(source))
		if !strings.Contains(rule, "-") || strings.Trim(rule, ":-") != "" {
			return nil
		}
		alignment := tableast.AlignNone
		if strings.HasSuffix(rule, ":") && strings.HasPrefix(rule, ":") {
			alignment = tableast.AlignCenter
		} else if strings.HasSuffix(rule, ":") {
			alignment = tableast.AlignRight
		}
		alignments = append(alignments, alignment)
	}
	return alignments
}

func tableRow(line mdtext.Segment, source []byte, alignments []tableast.Alignment) *tableast.TableRow {
	row := tableast.NewTableRow(alignments)
	for i, segment := range splitCells(line, source) {
		cell := tableast.NewTableCell()
		if i < len(alignments) {
			cell.Alignment = alignments[i]
		}
		cell.Lines().Append(segment)
		row.AppendChild(row, cell)
	}
	return row
}

// splitCells divides a line at the bars that are not escaped, and not in a formula or in code.
func splitCells(line mdtext.Segment, source []byte) (cells []mdtext.Segment) {
	line = line.TrimLeftSpace(source)
	line = line.TrimRightSpace(source)
	row := string(source[line.Start:line.Stop])
	add := func(from, to int) {
		cell := mdtext.NewSegment(line.Start+from, line.Start+to)
		cell = cell.TrimLeftSpace(source)
		cells = append(cells, cell.TrimRightSpace(source))
	}
	start := 0
	for i := 0; i < len(row); i++ {
		_, length := formulaInProse(row[i:])
		switch {
		case length > 0:
			i += length - 1
		case row[i] == '\\':
			i++
		case row[i] == '`':
			i += strings.IndexByte(row[i+1:], '`') + 1
		case row[i] == '|':
			if i > 0 {
				add(start, i)
			}
			start = i + 1
		}
	}
	if start < len(row) {
		add(start, len(row))
	}
	return cells
}
