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

// table leaves out columns that are empty, and cuts the second one to fit.
func (s Screen) table(columns []*tableColumn) {
	columns = slices.DeleteFunc(columns, func(c *tableColumn) bool {
		return !slices.ContainsFunc(c.cells, func(cell Span) bool { return cell.Text != "" })
	})
	widths := map[*tableColumn]int{}
	total := 0
	for _, c := range columns {
		for _, cell := range append(c.cells, Span{Text: c.title}) {
			widths[c] = max(widths[c], text.Width(text.Inert(cell.Text)))
		}
		total += widths[c] + 2
	}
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
			shown := text.Fit(text.Inert(cell.Text), widths[c])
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
