package report

import (
	"fmt"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
)

// A figure is a column of numbers on a leaderboard, in every format. The page
// has the same in report/board.js.
type figure struct {
	title, field string // for people, and in CSV
	dropPriority int    // see tableColumn
	value        func(result.Row) *float64
	format       func(float64) string
}

func figures(b result.Board) []figure {
	// A solution that never ran must not look like the fastest.
	measured := func(value func(result.Row) float64) func(result.Row) *float64 {
		return func(r result.Row) *float64 {
			if r.Passed == 0 && r.TotalCPUMS == 0 && r.MemoryKiB == 0 {
				return nil
			}
			return new(value(r))
		}
	}
	unlessZero := func(x float64) *float64 {
		if x == 0 {
			return nil
		}
		return &x
	}
	decimals, ofBestPriority := 1, 1
	if b.Relative {
		decimals, ofBestPriority = shareDecimals(b.Rows), 0
	}
	percent := func(x float64) string { return formatPercent(x, decimals) }
	plusMinus := func(x float64) string { return "±" + formatTime(x) }
	times := func(x float64) string { return fmt.Sprintf("%.2f×", x) }
	memory := func(x float64) string { return formatMemory(int64(x), false) }
	return []figure{
		{"score", "score", 0, func(r result.Row) *float64 { return r.Score }, model.FormatScore},
		{"of best", "of_best", ofBestPriority, func(r result.Row) *float64 { return r.OfBest }, percent},
		{"total CPU", "total_cpu_ms", 0, measured(func(r result.Row) float64 { return r.TotalCPUMS }), formatTime},
		{"spread", "spread_ms", 3, func(r result.Row) *float64 { return unlessZero(r.SpreadMS) }, plusMinus},
		{"ratio", "ratio", 2, func(r result.Row) *float64 { return unlessZero(r.Ratio) }, times},
		{"worst CPU", "worst_cpu_ms", 5, measured(func(r result.Row) float64 { return r.WorstCPUMS }), formatTime},
		{"memory", "memory_kib", 4, measured(func(r result.Row) float64 { return float64(r.MemoryKiB) }), memory},
	}
}

func formatPercent(share float64, decimals int) string {
	return fmt.Sprintf("%.*f%%", decimals, 100*share)
}

// shareDecimals returns the fewest decimals that show why each row of a relative board is above the next.
func shareDecimals(rows []result.Row) int {
	const most = 10
	decimals := 1
	for i := 1; i < len(rows); i++ {
		above, below := *rows[i-1].OfBest, *rows[i].OfBest
		if above != below && decimals < most && formatPercent(above, decimals) == formatPercent(below, decimals) {
			decimals++
			i = 0 // rows that differed may round alike now
		}
	}
	return decimals
}

// shown is "" for a figure that is not known.
func (f figure) shown(r result.Row) string {
	if value := f.value(r); value != nil {
		return f.format(*value)
	}
	return ""
}

func formatPlace(place int, tied bool) string {
	if tied {
		return fmt.Sprint("=", place)
	}
	return fmt.Sprint(place)
}
