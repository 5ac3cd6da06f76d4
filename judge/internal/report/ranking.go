package report

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// solverLabels shortens the paths of a board's solutions by the folders that they all share. The rest of a path may
// identify its author, so it stays. A single solution keeps its whole path.
func solverLabels(rows []model.Row) map[string]string {
	shared := ""
	if len(rows) > 1 {
		shared, _ = path.Split(rows[0].Solution)
	}
	for _, row := range rows {
		for !strings.HasPrefix(row.Solution, shared) {
			shared, _ = path.Split(strings.TrimSuffix(shared, "/"))
		}
	}
	labels := map[string]string{}
	for _, row := range rows {
		labels[row.Solution] = row.Solution[len(shared):]
	}
	return labels
}

// printRanking is what a ranking shows in place of a line for each solution.
func (t *Terminal) printRanking(report *model.Report) {
	for _, b := range report.Ranking.Boards {
		if len(b.Rows) > 0 {
			t.startProblem(b.Problem)
			labels := solverLabels(b.Rows)
			t.printBoard(b, labels)
			t.printFindings(b, labels)
		}
	}
	if len(report.Ranking.Standings) == 0 {
		return
	}
	columns := []*tableColumn{{title: "#"}, {title: "solver", left: true}, {title: "solved"}, {title: "points"}}
	for i, b := range report.Ranking.Boards {
		columns = append(columns, &tableColumn{title: b.Problem, dropPriority: i + 1})
	}
	for _, s := range report.Ranking.Standings {
		cells := []Span{{Text: formatPlace(s.Place, s.Tied)}, Plain("%s", s.Solver), Plain("%d", s.Solved), Plain("%.3f", s.Points)}
		for _, place := range s.Places {
			cells = append(cells, Plain("%d", place))
			if place == 0 {
				cells[len(cells)-1] = Dim("-")
			}
		}
		addRow(columns, cells)
	}
	t.Line()
	t.Wrap(Bold("Standings  "), Dim("by "+model.StandingsOrder))
	t.table(columns)
}

func (t *Terminal) printBoard(b model.Board, labels map[string]string) {
	columns := []*tableColumn{{title: "#"}, {title: "solution", left: true}, {title: "", left: true}, {title: "passed"}}
	for _, f := range figures() {
		columns = append(columns, &tableColumn{title: f.title, dropPriority: f.dropPriority})
	}
	tied := false
	for _, row := range b.Rows {
		cells := []Span{
			{Text: formatPlace(row.Place, row.Tied)}, {Text: labels[row.Solution]}, verdictSpan(row.Verdict), Plain("%d/%d", row.Passed, row.Cases),
		}
		for _, f := range figures() {
			cells = append(cells, Span{Text: f.shown(row)})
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
	if b.Advice != "" {
		t.Wrap(Caution("  note: "), Plain("%s", b.Advice))
	}
}

func (t *Terminal) printFindings(b model.Board, labels map[string]string) {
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
			unranked = append(unranked, fmt.Sprintf("%s: JE on case %s: %s", labels[r.Solution], r.Cases[i].Name, r.Cases[i].Message))
		} else if len(r.Cases) == 0 {
			unranked = append(unranked, fmt.Sprintf("%s: %s", labels[r.Solution], r.Message))
		}
	}
	for _, c := range b.Hardest {
		hard = append(hard, fmt.Sprintf("case %s: %d of %d fail", c.Name, c.Failed, c.Ran))
	}
	for _, s := range b.Splits {
		names := make([]string, len(s.Failing))
		for i, solution := range s.Failing {
			names[i] = labels[solution]
		}
		splits = append(splits, fmt.Sprintf("%s: all pass but %s", text.List("case", s.Cases), text.List("", names)))
	}
	for _, c := range b.Catches {
		catches = append(catches, fmt.Sprintf("%s: %s on case %s", labels[c.Solution], c.Verdict, c.Case))
	}
	section("not judged", unranked)
	section("hardest cases", hard)
	section("where solutions disagree", splits)
	section("caught by one case only", catches)
}
