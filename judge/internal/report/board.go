package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A tableColumn is left out of a screen that is too narrow, the most expendable first.
type tableColumn struct {
	title      string
	left       bool
	expendable int
	cells      []Span
}

// table leaves out columns that are empty, and cuts the second one to fit.
func (s Screen) table(columns []*tableColumn) {
	columns = slices.DeleteFunc(columns, func(c *tableColumn) bool {
		return !slices.ContainsFunc(c.cells, func(cell Span) bool { return cell.Text != "" })
	})
	widths, total := map[*tableColumn]int{}, 0
	for _, c := range columns {
		for _, cell := range append(c.cells, Span{Text: c.title}) {
			widths[c] = max(widths[c], text.Width(text.Inert(cell.Text)))
		}
		total += widths[c] + 2
	}
	const leastName = 20
	name := columns[1]
	for total-max(0, widths[name]-leastName) > s.columns() {
		spare := slices.MaxFunc(columns, func(a, b *tableColumn) int { return a.expendable - b.expendable })
		if spare.expendable == 0 {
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
			if cell.Text = "  " + padding + shown; c.left {
				cell.Text = "  " + shown + padding
			}
			line = append(line, cell)
		}
		s.Line(line...)
	}
}

func placeSpan(place int, tied bool) Span {
	if tied {
		return Plain("=%d", place)
	}
	return Plain("%d", place)
}

// printRanking is what a ranking shows in place of a line for each solution.
func (t *Terminal) printRanking(report *model.Report) {
	for _, b := range report.Ranking.Boards {
		if len(b.Rows) > 0 {
			t.startProblem(b.Problem)
			t.printBoard(b)
			t.printFindings(b)
		}
	}
	if len(report.Ranking.Standings) == 0 {
		return
	}
	columns := []*tableColumn{{title: "#"}, {title: "solver", left: true}, {title: "solved"}, {title: "points"}}
	for i, b := range report.Ranking.Boards {
		columns = append(columns, &tableColumn{title: b.Problem, expendable: i + 1})
	}
	for _, s := range report.Ranking.Standings {
		cells := []Span{placeSpan(s.Place, s.Tied), Plain("%s", s.Solver), Plain("%d", s.Solved), Plain("%.3f", s.Points)}
		for _, place := range s.Places {
			if cells = append(cells, Plain("%d", place)); place == 0 {
				cells[len(cells)-1] = Dim("-")
			}
		}
		addRow(columns, cells)
	}
	t.Line()
	t.Wrap(Bold("Standings  "), Dim("by "+model.StandingsOrder))
	t.table(columns)
}

func addRow(columns []*tableColumn, cells []Span) {
	for i, c := range columns {
		if c.cells = append(c.cells, Span{}); i < len(cells) {
			c.cells[len(c.cells)-1] = cells[i]
		}
	}
}

func (t *Terminal) printBoard(b model.Board) {
	columns := []*tableColumn{
		{title: "#"}, {title: "solution", left: true}, {title: "", left: true}, {title: "passed"}, {title: "score"}, {title: "of best", expendable: 1},
		{title: "total"}, {title: "spread", expendable: 3}, {title: "ratio", expendable: 2}, {title: "worst", expendable: 5}, {title: "memory", expendable: 4},
	}
	tied := false
	for _, row := range b.Rows {
		cells := []Span{placeSpan(row.Place, row.Tied), Plain("%s", t.names[row.Solution]), verdictSpan(row.Verdict), Plain("%d/%d", row.Passed, row.Cases), {}, {}}
		if row.Score != nil {
			cells[4] = Plain("%s", model.FormatScore(*row.Score))
		}
		if row.Relative != nil {
			cells[5] = Plain("%.1f%%", 100**row.Relative)
		}
		if row.Ratio > 0 {
			spread := Span{}
			if t.report.Repeat > 1 {
				spread = Dim("±" + formatTime(row.SpreadMS))
			}
			cells = append(cells, Plain("%s", formatTime(row.TotalCPUMS)), spread, Plain("%.2f×", row.Ratio),
				Plain("%s", formatTime(row.WorstCPUMS)), Plain("%s", formatMemory(row.MemoryKiB, false)))
		}
		addRow(columns, cells)
		tied = tied || row.Tied
	}
	order := "by " + b.Order
	if tied {
		order += "; = is a tie within the noise"
	}
	t.Wrap(Plain(""), Dim(order))
	t.table(columns)
}

func (t *Terminal) printFindings(b model.Board) {
	most := 5
	if t.Verbose {
		most = len(b.Rows) + len(b.Splits) + len(b.Hardest)
	}
	section := func(title string, lines []string) {
		if len(lines) > most {
			lines = append(lines[:most], fmt.Sprintf("… %d more; --verbose shows them", len(lines)-most))
		}
		for i, line := range lines {
			if i == 0 {
				t.Line()
				t.Line(Dim("  " + title))
			}
			t.Wrap(Plain("    "), Plain("%s", line))
		}
	}
	var unranked, hard, splits, catches []string
	for _, r := range t.report.Results {
		if r.Problem != b.Problem {
			continue
		}
		if i := slices.IndexFunc(r.Cases, func(c model.CaseResult) bool { return c.Verdict == model.JE }); i >= 0 {
			unranked = append(unranked, fmt.Sprintf("%s: JE on case %s: %s", t.names[r.Solution], r.Cases[i].Name, r.Cases[i].Message))
		} else if len(r.Cases) == 0 {
			unranked = append(unranked, fmt.Sprintf("%s: %s", t.names[r.Solution], r.Message))
		}
	}
	for _, c := range b.Hardest {
		hard = append(hard, fmt.Sprintf("case %s: %d of %d fail", c.Name, c.Failed, c.Ran))
	}
	for _, s := range b.Splits {
		names := make([]string, len(s.Failing))
		for i, solution := range s.Failing {
			names[i] = t.names[solution]
		}
		splits = append(splits, fmt.Sprintf("%s: all pass but %s", text.List("case", s.Cases), text.List("", names)))
	}
	for _, c := range b.Catches {
		catches = append(catches, fmt.Sprintf("%s: %s on case %s", t.names[c.Solution], c.Verdict, c.Case))
	}
	section("not judged", unranked)
	section("hardest cases", hard)
	section("where solutions disagree", splits)
	section("caught by one case only", catches)
}
