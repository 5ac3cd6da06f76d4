package report

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/rank"
	"github.com/gavel/gavel/judge/internal/text"
)

// WriteCSV writes a row for each solution on each leaderboard, ranking the
// report if it has no ranking. A figure that is not known is empty.
func WriteCSV(w io.Writer, report *result.Report) error {
	ranking := report.Ranking
	if ranking == nil {
		ranking = rank.Of(report)
	}
	records := [][]string{{"problem", "place", "tied", "solution", "language", "verdict", "passed", "cases"}}
	for _, f := range figures(result.Board{}) {
		records[0] = append(records[0], f.field)
	}
	for _, board := range ranking.Boards {
		columns := figures(board)
		for _, row := range board.Rows {
			record := []string{
				spreadsheetText(board.Problem), strconv.Itoa(row.Place), strconv.FormatBool(row.Tied),
				spreadsheetText(row.Solution), spreadsheetText(row.Language), spreadsheetText(string(row.Verdict)),
				strconv.Itoa(row.Passed), strconv.Itoa(row.Cases),
			}
			for _, f := range columns {
				f.format = model.FormatScore // a bare number, in the field's own unit
				record = append(record, f.shown(row))
			}
			records = append(records, record)
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

// spreadsheetText puts an apostrophe before whatever could begin a formula. In
// many locales a spreadsheet starts a new cell at a semicolon too.
func spreadsheetText(s string) string {
	parts := strings.Split(text.Inert(s), ";")
	for i, part := range parts {
		if strings.IndexAny(strings.TrimLeft(part, ` "`), "=+-@＝＋－＠") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}
