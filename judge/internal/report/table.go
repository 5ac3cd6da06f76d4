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
}

func (c *tableColumn) width() int {
	width := text.Width(text.Inert(c.title))
	for _, cell := range c.cells {
		width = max(width, text.Width(text.Inert(cell.Text)))
	}
	return width
}

// tableWidth is the width of a table from which nothing is cut.
func tableWidth(columns []*tableColumn) int {
	total := 0
	for _, c := range columns {
		total += c.width() + 2
	}
	return total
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
	widths := map[*tableColumn]int{}
	for _, c := range columns {
		widths[c] = c.width()
	}
	total := tableWidth(columns)
	const leastName = 20
	name := columns[1]
	for total-max(0, widths[name]-leastName) > s.columns() {
		spare := slices.MaxFunc(columns, func(a, b *tableColumn) int { return a.dropPriority - b.dropPriority })
		if spare.dropPriority == 0 {
			break
		}
		total -= widths[spare] + 2
		columns = slices.DeleteFunc(columns, func(c *tableColumn) bool { return c == spare })
	}
	widths[name] = max(8, widths[name]-max(0, total-s.columns()))
	for row := -1; row < len(name.cells); row++ {
		var line []Span
		for _, c := range columns {
			cell := Dim(c.title)
			if row >= 0 {
				cell = c.cells[row]
			}
			shown := fitName(text.Inert(cell.Text), widths[c])
			padding := strings.Repeat(" ", max(0, widths[c]-text.Width(shown)))
			cell.Text = "  " + padding + shown
			if c.left {
				cell.Text = "  " + shown + padding
			}
			line = append(line, cell)
		}
		s.Line(line...)
	}
}

func addRow(columns []*tableColumn, cells []Span) {
	for i, c := range columns {
		c.cells = append(c.cells, Span{})
		if i < len(cells) {
			c.cells[len(c.cells)-1] = cells[i]
		}
	}
}
