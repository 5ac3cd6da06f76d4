package report

import (
	"fmt"
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

func (t *Terminal) printChanges(report *result.Report) {
	const most = 20
	gate := report.Gate
	t.Line()
	var cases []result.CaseResult
	for _, r := range report.Results {
		cases = append(cases, r.Cases...)
	}
	if figures := model.DescribeGrowth(cases); figures != "" && gate.MaxSlowdown != nil {
		t.Wrap(Plain(""), Dim("in all, "+figures))
	}
	if len(gate.Changes) == 0 {
		t.Wrap(Plain(""), Dim("nothing has changed since "+gate.Baseline))
		return
	}
	t.Wrap(Plain(""), Bold("since "+gate.Baseline))
	harmless := 0
	for _, c := range gate.Changes {
		lead := Bad("  ✗ " + text.Pad(string(c.Kind), 10))
		isDoubtful := c.Kind == result.Unchecked || c.Kind == result.Removed
		if isDoubtful && !c.Regression {
			lead = Caution("  ! " + text.Pad(string(c.Kind), 10))
		} else if !c.Regression {
			harmless++
			if harmless > most && !t.Verbose {
				continue
			}
			lead = Good("  ✓ " + text.Pad(string(c.Kind), 10))
			if c.Kind == result.Edited || c.Kind == result.Renamed {
				lead = Plain("  - %s", text.Pad(string(c.Kind), 10))
			}
		}
		name := c.Problem
		if c.Solution != "" {
			name += ", " + c.Solution
		}
		t.Wrap(lead, Plain("%s: %s", name, c.Message))
		if t.Verbose {
			for _, line := range figureLines(c) {
				t.Line(Plain("%14s%s", "", line))
			}
		}
	}
	if harmless > most && !t.Verbose {
		t.Line(Dim(fmt.Sprintf("    … %s; --verbose shows them", text.Count(harmless-most, "more change"))))
	}
	t.Line()
}

// GateSummary is the headline of a run that has a baseline. tail says how many solutions were judged.
func GateSummary(report *result.Report, tail string) Span {
	if known := knownFailures(report); known > 0 {
		tail = fmt.Sprintf("%s, with %s", tail, text.Count(known, "known failure"))
	}
	unchecked := 0
	for _, c := range report.Gate.Changes {
		if c.Kind == result.Unchecked {
			unchecked++
		}
	}
	if unchecked > 0 {
		tail = fmt.Sprintf("%s; %s could not be made", tail, text.Count(unchecked, "comparison"))
	}
	if model.IsUndecided(report.Gate) {
		return Bad("the gate could not decide on " + tail)
	}
	if count := len(model.Regressions(report.Gate)); count > 0 {
		return Bad(fmt.Sprintf("%s among %s", text.Count(count, "regression"), tail))
	}
	if editsJudging(report.Gate) {
		return Caution("no regressions, but with an edited checker or answer, among " + tail)
	}
	if unchecked > 0 {
		return Caution("no regressions among " + tail)
	}
	return Good("no regressions among " + tail)
}

// knownFailures counts the cases that fail as they did in the baseline. A known failure without one, such as a CE, counts once.
func knownFailures(report *result.Report) (count int) {
	for i := range report.Results {
		r := &report.Results[i]
		isNew := model.NewFailures(report.Gate, r)
		own := 0
		for _, c := range r.Cases {
			if model.Failed(c.Verdict) && model.Unexpected(r, c.Verdict) && !isNew[c.Name] && !model.HasJudgeError(r) {
				own++
			}
		}
		if model.KnownFailure(report, r) {
			own = max(1, own)
		}
		count += own
	}
	return count
}

func editsJudging(gate *result.Gate) bool {
	return gate != nil && slices.ContainsFunc(gate.Changes, func(c result.Change) bool { return c.EditsJudging })
}
