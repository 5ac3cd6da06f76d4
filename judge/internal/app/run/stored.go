package run

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gavel/gavel/judge/internal/output/rank"
	"github.com/gavel/gavel/judge/internal/text"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/gate"
	"github.com/gavel/gavel/judge/internal/output/report"
)

func readStored(path string) (gate.Stored, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return gate.Stored{}, fmt.Errorf("cannot read the report %s: %w", path, disk.Reason(err))
	}
	stored, err := report.ReadJSON(path, data)
	return gate.Stored{Report: stored, File: path, Hash: fmt.Sprintf("%x", sha256.Sum256(data))}, err
}

// ReadWhole reads the report of a run that is complete, and no shard.
func ReadWhole(path string) (gate.Stored, error) {
	stored, err := readStored(path)
	if err != nil {
		return stored, err
	}
	return stored, gate.CheckWhole(stored)
}

// Replay reads a report, or merges those of shards, and holds the result to a gate.
func Replay(files []string, g Gate) (*result.Report, error) {
	stored := make([]gate.Stored, len(files))
	faults := make([]error, len(files))
	for i, file := range files {
		stored[i], faults[i] = readStored(file)
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	whole, err := gate.Merge(stored)
	if err != nil {
		return nil, err
	}
	hadOtherBaseline := stored[0].Shard != nil && whole.Gate != nil && whole.Gate.BaselineHash != g.Baseline.Hash
	switch {
	case whole.Error != "":
		return nil, fmt.Errorf("the run of %s judged nothing: %s", files[0], whole.Error)
	case hadOtherBaseline && g.HasBaseline():
		return nil, model.Faultf(g.Baseline.File, 0,
			"it is not the baseline that the shards had; name their %s, as it was then", whole.Gate.Baseline)
	case hadOtherBaseline:
		return nil, fmt.Errorf("the shards had a baseline, which their whole must be held to as well; add --baseline %s", whole.Gate.Baseline)
	case g.HasBaseline() && whole.Stop == result.StopAfterFailure:
		return nil, ErrFailFast
	case g.HasBaseline() && !whole.Interrupted:
		whole.Ranking = nil
		gate.Compare(g.Baseline, whole)
	}
	return whole, nil
}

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
