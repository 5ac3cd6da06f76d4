package report

import (
	"fmt"

	"github.com/gavel/gavel/judge/internal/model"
)

// A figure is a column of numbers on a leaderboard, in every format. The page
// has the same in report/board.js.
type figure struct {
	title, field string // for people, and in CSV
	dropPriority int    // see tableColumn
	value        func(model.Row) *float64
	format       func(float64) string
}

func figures() []figure {
	// A solution that never ran must not look like the fastest.
	measured := func(value func(model.Row) float64) func(model.Row) *float64 {
		return func(r model.Row) *float64 {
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
	percent := func(x float64) string { return fmt.Sprintf("%.1f%%", 100*x) }
	plusMinus := func(x float64) string { return "±" + formatTime(x) }
	times := func(x float64) string { return fmt.Sprintf("%.2f×", x) }
	memory := func(x float64) string { return formatMemory(int64(x), false) }
	return []figure{
		{"score", "score", 0, func(r model.Row) *float64 { return r.Score }, model.FormatScore},
		{"of best", "of_best", 1, func(r model.Row) *float64 { return r.OfBest }, percent},
		{"total CPU", "total_cpu_ms", 0, measured(func(r model.Row) float64 { return r.TotalCPUMS }), formatTime},
		{"spread", "spread_ms", 3, func(r model.Row) *float64 { return unlessZero(r.SpreadMS) }, plusMinus},
		{"ratio", "ratio", 2, func(r model.Row) *float64 { return unlessZero(r.Ratio) }, times},
		{"worst CPU", "worst_cpu_ms", 5, measured(func(r model.Row) float64 { return r.WorstCPUMS }), formatTime},
		{"memory", "memory_kib", 4, measured(func(r model.Row) float64 { return float64(r.MemoryKiB) }), memory},
	}
}

// shown is "" for a figure that is not known.
func (f figure) shown(r model.Row) string {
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
