package report

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/rank"
	"github.com/gavel/gavel/judge/internal/text"
)

// WriteCSV writes a row for each solution on each leaderboard, ranking the
// report if it has no ranking. A figure that is not known is empty.
func WriteCSV(w io.Writer, report *model.Report) error {
	ranking := report.Ranking
	if ranking == nil {
		ranking = rank.Of(report)
	}
	records := [][]string{{
		"problem", "place", "tied", "solution", "language", "verdict", "passed", "cases", "score", "relative",
		"total_cpu_ms", "spread_ms", "worst_cpu_ms", "memory_kib", "ratio",
	}}
	for _, board := range ranking.Boards {
		for _, row := range board.Rows {
			figures := make([]string, 5)
			if rowWasMeasured(row) {
				figures = []string{model.FormatScore(row.TotalCPUMS), model.FormatScore(row.SpreadMS), model.FormatScore(row.WorstCPUMS), strconv.FormatInt(row.MemoryKiB, 10), ""}
			}
			if row.Ratio > 0 {
				figures[len(figures)-1] = model.FormatScore(row.Ratio)
			}
			records = append(records, append([]string{
				spreadsheetText(board.Problem), strconv.Itoa(row.Place), strconv.FormatBool(row.Tied),
				spreadsheetText(row.Solution), spreadsheetText(row.Language), spreadsheetText(string(row.Verdict)),
				strconv.Itoa(row.Passed), strconv.Itoa(row.Cases), scoreOrNothing(row.Score), scoreOrNothing(row.Relative),
			}, figures...))
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

// rowWasMeasured keeps a solution that never ran from looking like the fastest.
func rowWasMeasured(row model.Row) bool {
	return row.Passed > 0 || row.TotalCPUMS > 0 || row.MemoryKiB > 0
}

func scoreOrNothing(score *float64) string {
	if score == nil {
		return ""
	}
	return model.FormatScore(*score)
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
