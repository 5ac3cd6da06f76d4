package report

import (
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/text"
)

// A tableColumn is one column of a table. On a narrow screen, those with the highest dropPriority are left out first.
// One with a dropPriority of 0 always stays.
type tableColumn struct {
	title        string
	left         bool
	dropPriority int
	cells        []Span
	width        int
}

// addRow leaves the last cells empty if it is given too few.
func addRow(columns []*tableColumn, cells []Span) {
	for i, c := range columns {
		var cell Span
		if i < len(cells) {
			cell = cells[i]
		}
		c.cells = append(c.cells, cell)
		c.width = max(c.width, text.Width(text.Inert(c.title)), text.Width(text.Inert(cell.Text)))
	}
}

// columnsOf makes columns without titles, of rows that are equally long.
func columnsOf(rows [][]Span, left bool) (columns []*tableColumn) {
	for _, cells := range rows {
		for len(columns) < len(cells) {
			columns = append(columns, &tableColumn{left: left})
		}
		addRow(columns, cells)
	}
	return columns
}

const (
	columnGap = 2
	titleRow  = -1
)

// tableWidth is the width of a table from which nothing is cut.
func tableWidth(columns []*tableColumn, gap int) int {
	total := 0
	for _, c := range columns {
		total += gap + c.width
	}
	return total
}

// tableLine fits each cell of a row to its column, and puts a gap before it.
func tableLine(columns []*tableColumn, row, gap int) (line []Span) {
	for _, c := range columns {
		cell := Dim(c.title)
		if row != titleRow {
			cell = c.cells[row]
		}
		shown := fitName(text.Inert(cell.Text), c.width)
		padding := strings.Repeat(" ", max(0, c.width-text.Width(shown)))
		if c.left {
			shown += padding
		} else {
			shown = padding + shown
		}
		line = append(line, Span{strings.Repeat(" ", gap) + shown, cell.Style})
	}
	return line
}

// fitName cuts the middle from a name that is too wide, since its end often tells it from the others.
func fitName(name string, columns int) string {
	if text.Width(name) <= columns {
		return name
	}
	_, end := text.Split(name, text.Width(name)-columns/2)
	return text.Fit(name, columns-text.Width(end)) + end
}

// table leaves out columns that are empty, and cuts the second one to fit.
func (s Screen) table(columns []*tableColumn) {
	columns = slices.DeleteFunc(columns, func(c *tableColumn) bool {
		return !slices.ContainsFunc(c.cells, func(cell Span) bool { return cell.Text != "" })
	})
	excess := func() int { return max(0, tableWidth(columns, columnGap)-s.columns()) }
	const leastName = 20
	name := columns[1]
	for excess() > max(0, name.width-leastName) {
		spare := slices.MaxFunc(columns, func(a, b *tableColumn) int { return a.dropPriority - b.dropPriority })
		if spare.dropPriority == 0 {
			break
		}
		columns = slices.DeleteFunc(columns, func(c *tableColumn) bool { return c == spare })
	}
	name.width = max(8, name.width-excess())
	for row := titleRow; row < len(name.cells); row++ {
		s.Line(tableLine(columns, row, columnGap)...)
	}
}

// List writes rows with their cells lined up on the left. It cuts nothing.
func (s Screen) List(rows [][]Span) {
	columns := columnsOf(rows, true)
	for row := range rows {
		s.Whole(tableLine(columns, row, columnGap)...)
	}
}

// SideBySide writes rows of a label and some figures. The columns that do not fit go on in another table.
func (s Screen) SideBySide(rows [][]Span) {
	const gap = 3
	columns := columnsOf(rows, false)
	labels := columns[:1]
	labels[0].left = true
	for rest := columns[1:]; len(rest) > 0; {
		count := 1
		for count < len(rest) && labels[0].width+tableWidth(rest[:count+1], gap) <= s.columns() {
			count++
		}
		for row := range rows {
			s.Line(append(tableLine(labels, row, 0), tableLine(rest[:count], row, gap)...)...)
		}
		rest = rest[count:]
		if len(rest) > 0 {
			s.Line()
		}
	}
}
