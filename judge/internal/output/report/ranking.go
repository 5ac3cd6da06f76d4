package report

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/rank"
	"github.com/gavel/gavel/judge/internal/text"
)

// solverLabels shortens the paths of a board's solutions by the folders that they all share. The rest of a path may
// identify its author, so it stays. A single solution keeps its whole path.
func solverLabels(rows []result.Row) map[string]string {
	shared := ""
	if len(rows) > 1 {
		file, _ := rank.SplitRun(rows[0].Solution)
		shared, _ = path.Split(file)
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
func (t *Terminal) printRanking(report *result.Report) {
	// Stored runs may have joined the report with which the run started.
	t.report = report
	for _, b := range report.Ranking.Boards {
		if len(b.Rows) > 0 {
			t.startProblem(b.Problem)
			labels := solverLabels(b.Rows)
			t.printBoard(b, labels)
			t.printFindings(b, labels)
		}
	}
	if len(report.Ranking.Standings) > 0 {
		t.printStandings(report.Ranking)
	}
	for _, note := range entrantNotes(report) {
		t.Wrap(Caution("  note: "), Plain("%s", note))
	}
}

func entrantNotes(report *result.Report) (notes []string) {
	for _, entrant := range report.Entrants {
		if len(entrant.Notes) > 0 {
			notes = append(notes, entrant.Name+": "+strings.Join(entrant.Notes, "; "))
		}
	}
	return notes
}

func (t *Terminal) printStandings(ranking *result.Ranking) {
	// A log has no width, but its lines must be readable too.
	const mostWidth = 160
	columns := standingsColumns(ranking, true)
	summary := standingsColumns(ranking, false)
	width := tableWidth(columns, columnGap)
	// The summary is no help where long names are the cause, and a few problems take less room than it.
	summarised := width > min(mostWidth, t.columns()) && tableWidth(summary, columnGap) < width
	if summarised {
		columns = summary
	}
	t.Line()
	t.Wrap(Bold("Standings  "), Dim("by "+model.StandingsOrder))
	t.table(columns)
	if summarised {
		t.Wrap(Plain("  "), Dim(placesLeftOut(ranking)))
	}
}

// standingsColumns ends the standings with a column for each problem, or else with a summary of the places.
func standingsColumns(ranking *result.Ranking, eachProblem bool) []*tableColumn {
	columns := []*tableColumn{{title: "#"}, {title: "solver", left: true}, {title: "solved"}, {title: "points"}}
	titles := []string{"entered", "first", "mean place"}
	if eachProblem {
		titles = nil
		for _, b := range ranking.Boards {
			titles = append(titles, b.Problem)
		}
	}
	for i, title := range titles {
		columns = append(columns, &tableColumn{title: title, dropPriority: i + 1})
	}
	for _, s := range ranking.Standings {
		cells := []Span{{Text: formatPlace(s.Place, s.Tied)}, Plain("%s", s.Solver), Plain("%d", s.Solved), Plain("%.3f", s.Points)}
		if eachProblem {
			for _, place := range s.Places {
				cells = append(cells, Plain("%d", place))
				if place == 0 {
					cells[len(cells)-1] = Dim("-")
				}
			}
		} else {
			for _, figure := range summarisePlaces(s.Places, ranking.Boards) {
				cells = append(cells, Span{Text: figure})
			}
		}
		addRow(columns, cells)
	}
	return columns
}

// summarisePlaces gives the number of problems that a solver entered, the number that it won, and its mean place on them.
func summarisePlaces(places []int, boards []result.Board) []string {
	var entered, first, sum int
	for i, place := range places[:min(len(places), len(boards))] {
		sum += place
		if place > 0 {
			entered++
		}
		if place == 1 && rank.HasWinner(boards[i]) {
			first++
		}
	}
	return []string{fmt.Sprint(entered), fmt.Sprint(first), fmt.Sprintf("%.2f", float64(sum)/float64(max(1, entered)))}
}

func placesLeftOut(ranking *result.Ranking) string {
	return fmt.Sprintf("%d problems are too many for a column each; their leaderboards have the places", len(ranking.Boards))
}

func (t *Terminal) printBoard(b result.Board, labels map[string]string) {
	columns := []*tableColumn{{title: "#"}, {title: "solution", left: true}, {title: "", left: true}, {title: "passed"}}
	shown := figures(b)
	for _, f := range shown {
		columns = append(columns, &tableColumn{title: f.title, dropPriority: f.dropPriority})
	}
	tied := false
	for _, row := range b.Rows {
		cells := []Span{
			{Text: formatPlace(row.Place, row.Tied)}, {Text: labels[row.Solution]}, verdictSpan(row.Verdict), Plain("%d/%d", row.Passed, row.Cases),
		}
		for _, f := range shown {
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
	for _, note := range b.Notes {
		t.Wrap(Caution("  note: "), Plain("%s", note))
	}
	if b.Advice != "" {
		t.Wrap(Caution("  note: "), Plain("%s", b.Advice))
	}
}

func (t *Terminal) printFindings(b result.Board, labels map[string]string) {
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
		if i := slices.IndexFunc(r.Cases, func(c result.CaseResult) bool { return c.Verdict == result.JE }); i >= 0 {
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
