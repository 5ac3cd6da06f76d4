package report

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

// migrate brings the report of an earlier release up to date. Such a report had only its messages to tell its reasons
// by, so these texts are that release's, and never change.
func migrate(report *model.Report) {
	unscoreFailedGroups(report)
	reasons := map[string]model.Reason{
		"interrupted": model.Interrupted, "no input has an answer": model.NoAnswers,
		"its cases are in other shards": model.InOtherShards, "it does not compile": model.DoesNotCompile,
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

func leniencyIn(message string) model.Checker {
	if strings.HasSuffix(message, "; only the letter case differs") {
		return model.Checker{Compare: model.Tokens, IgnoreCase: true}
	}
	_, written, _ := strings.Cut(message, "; all numbers agree to within ")
	if tolerance, err := strconv.ParseFloat(written, 64); err == nil && tolerance > 0 && tolerance < 1 {
		return model.Checker{Compare: model.Tokens, Tolerance: tolerance}
	}
	return model.Checker{}
}

// unscoreFailedGroups corrects the report of an earlier release, which gave a score to a minimised group that failed.
func unscoreFailedGroups(report *model.Report) {
	own := model.OwnCases(report)
	scorings := map[string]*model.Scoring{}
	for _, p := range report.Problems {
		scorings[p.Name] = p.Scoring
	}
	for i := range report.Results {
		if r := &report.Results[i]; len(r.Groups) > 0 {
			model.UnscoreFailedGroups(r, scorings[r.Problem], func(index int) string { return own[r.Problem][index].Group })
		}
	}
}
