package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// mdRanking writes the standings, and then the boards that fit in room bytes.
func mdRanking(ranking *result.Ranking, room int) string {
	var b strings.Builder
	b.WriteString(mdStandings(ranking))
	// Half of a board's share is for its leaderboard, and the rest for its three lists.
	share := min(markdownTable, max(6000, (room-b.Len())/max(1, len(ranking.Boards)))/2)
	for i, board := range ranking.Boards {
		section := mdBoard(board, share) + mdBoardCases(board, share/4)
		if b.Len()+len(section) > room {
			return b.String() + mdLeftOut(len(ranking.Boards)-i, "problem")
		}
		b.WriteString(section)
	}
	return b.String()
}

func mdStandings(ranking *result.Ranking) string {
	if len(ranking.Standings) == 0 {
		return ""
	}
	const mostColumns = 20
	out := "### Standings\n\nOrder: " + model.StandingsOrder + "."
	headings := []string{"Place:", "Solver", "Solved:", "Points:"}
	boards := ranking.Boards
	if len(boards) > mostColumns {
		boards = nil
		headings = append(headings, "Entered:", "First:", "Mean place:")
		out += " " + placesLeftOut(ranking) + "."
	} else {
		out += " A problem's column has the places on its leaderboard."
	}
	for _, board := range boards {
		headings = append(headings, mdCode(board.Problem)+":")
	}
	return out + "\n\n" + mdTable(headings, len(ranking.Standings), markdownTable, func(i int) []string {
		s := ranking.Standings[i]
		places := make([]string, len(boards))
		for b, place := range s.Places[:min(len(boards), len(s.Places))] {
			if place > 0 {
				places[b] = strconv.Itoa(place)
			}
		}
		if boards == nil {
			places = summarisePlaces(s.Places, ranking.Boards)
		}
		return append([]string{formatPlace(s.Place, s.Tied), mdCode(s.Solver), strconv.Itoa(s.Solved), fmt.Sprintf("%.3f", s.Points)}, places...)
	})
}

func mdBoard(board result.Board, room int) string {
	type column struct {
		heading string
		cell    func(result.Row) string
	}
	columns := []column{
		{"Place:", func(r result.Row) string { return formatPlace(r.Place, r.Tied) }},
		{"Solution", func(r result.Row) string { return mdCode(r.Solution) }},
		{"Verdict", func(r result.Row) string { return mdProse(string(r.Verdict)) }},
		{"Passed:", func(r result.Row) string { return fmt.Sprintf("%d/%d", r.Passed, r.Cases) }},
	}
	for _, f := range figures(board) {
		columns = append(columns, column{strings.ToUpper(f.title[:1]) + f.title[1:] + ":", f.shown})
	}
	columns = slices.DeleteFunc(columns, func(c column) bool {
		return !slices.ContainsFunc(board.Rows, func(r result.Row) bool { return c.cell(r) != "" })
	})
	out := "### " + mdCode(board.Problem) + "\n\n"
	if len(board.Rows) == 0 {
		return out + "No solutions.\n\n"
	}
	out += "Order: " + mdProse(board.Order) + "."
	if slices.ContainsFunc(board.Rows, func(r result.Row) bool { return r.Tied }) {
		out += " A place with = is a tie: only noise could part those solutions."
	}
	for _, note := range board.Notes {
		out += " Note: " + mdProse(note) + "."
	}
	if board.Advice != "" {
		out += " Note: " + mdProse(board.Advice) + "."
	}
	var headings []string
	for _, c := range columns {
		headings = append(headings, c.heading)
	}
	return out + "\n\n" + mdTable(headings, len(board.Rows), room, func(i int) (cells []string) {
		for _, c := range columns {
			cells = append(cells, c.cell(board.Rows[i]))
		}
		return cells
	})
}

// mdBoardCases writes what a board tells of its cases, with room bytes for each list.
func mdBoardCases(board result.Board, room int) string {
	var out string
	list := func(title string, headings []string, rows int, cells func(i int) []string) {
		if rows > 0 {
			out += "#### " + title + "\n\n" + mdTable(headings, rows, room, cells)
		}
	}
	names := func(all []string) string {
		spans := make([]string, len(all))
		for i, name := range all {
			spans[i] = mdCode(name)
		}
		return text.List("", spans)
	}
	list("Hardest cases", []string{"Case", "Failed by:"}, len(board.Hardest), func(i int) []string {
		c := board.Hardest[i]
		return []string{mdCode(c.Name), fmt.Sprintf("%d of %d", c.Failed, c.Ran)}
	})
	list("Where solutions disagree", []string{"Cases", "Failed only by"}, len(board.Splits), func(i int) []string {
		return []string{names(board.Splits[i].Cases), names(board.Splits[i].Failing)}
	})
	list("Caught by one case", []string{"Solution", "Case", "Verdict"}, len(board.Catches), func(i int) []string {
		c := board.Catches[i]
		return []string{mdCode(c.Solution), mdCode(c.Case), mdProse(string(c.Verdict))}
	})
	return out
}
