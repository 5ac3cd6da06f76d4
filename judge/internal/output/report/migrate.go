package report

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
)

// migrate brings the report of an earlier release up to date. Such a report had only its messages to tell its reasons
// by, so these texts are that release's, and never change.
func migrate(report *result.Report) {
	unscoreFailedGroups(report)
	reasons := map[string]result.Reason{
		"interrupted": result.Interrupted, "no input has an answer": result.NoAnswers,
		"its cases are in other shards": result.InOtherShards, "it does not compile": result.DoesNotCompile,
	}
	for i := range report.Results {
		r := &report.Results[i]
		r.Reason = cmp.Or(r.Reason, reasons[r.Message])
		for j := range r.Cases {
			c := &r.Cases[j]
			c.PassesWith = cmp.Or(c.PassesWith, leniencyIn(c.Message))
		}
	}
	if gate := report.Gate; gate != nil && gate.Warnings == nil {
		for _, warning := range report.Warnings {
			if strings.HasPrefix(warning, "the baseline ") {
				gate.Warnings = append(gate.Warnings, warning)
			}
		}
	}
}

func leniencyIn(message string) result.Checker {
	if strings.HasSuffix(message, "; only the letter case differs") {
		return result.Checker{Compare: result.Tokens, IgnoreCase: true}
	}
	_, written, _ := strings.Cut(message, "; all numbers agree to within ")
	if tolerance, err := strconv.ParseFloat(written, 64); err == nil && tolerance > 0 && tolerance < 1 {
		return result.Checker{Compare: result.Tokens, Tolerance: tolerance}
	}
	return result.Checker{}
}

// unscoreFailedGroups corrects the report of an earlier release, which gave a score to a minimised group that failed.
func unscoreFailedGroups(report *result.Report) {
	own := model.OwnCases(report)
	scorings := map[string]*result.Scoring{}
	for _, p := range report.Problems {
		scorings[p.Name] = p.Scoring
	}
	for i := range report.Results {
		if r := &report.Results[i]; len(r.Groups) > 0 {
			model.UnscoreFailedGroups(r, scorings[r.Problem], func(index int) string { return own[r.Problem][index].Group })
		}
	}
}
