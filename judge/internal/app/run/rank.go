package run

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/rank"
	"github.com/gavel/gavel/judge/internal/text"
)

// A Ranking says how solutions are ranked, and beside which stored runs.
type Ranking struct {
	Order string // or "" for each problem's own
	runs  []rank.Run
}

// AddStored has the run in a report file ranked too.
func (o *Ranking) AddStored(file string) error {
	stored, err := ReadWhole(file)
	o.runs = append(o.runs, rank.Run{Report: stored.Report, Name: text.Valid(strings.TrimSuffix(file, filepath.Ext(file)))})
	return err
}

// With ranks the stored runs together with a fresh one, which may be nil.
func (o *Ranking) With(fresh *result.Report) (*result.Report, error) {
	runs := o.runs
	if fresh != nil && fresh.Interrupted {
		runs = nil
	}
	if fresh != nil {
		runs = append(runs, rank.Run{Report: fresh})
	}
	report, unused, err := rank.Combine(runs)
	if err != nil {
		return nil, err
	}
	for _, run := range unused {
		report.Warnings = append(report.Warnings, fmt.Sprintf("nothing of %s is ranked: it has no problem and case in common with the rest", run))
	}
	if o.Order != "" {
		isScored := false
		for i := range report.Problems {
			if p := &report.Problems[i]; p.Scoring != nil {
				p.Order = o.Order
				isScored = true
			}
		}
		if !isScored {
			report.Warnings = append(report.Warnings, "--order changes nothing, since no problem has an `objective` or `groups`")
		}
	}
	report.Ranking = rank.Of(report)
	model.Conclude(report)
	return report, nil
}
