package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// Finish prints the warnings and the summary of the finished report.
func (t *Terminal) Finish(report *result.Report) {
	t.progress.Stop()
	if report.Ranking != nil && !report.Interrupted {
		t.printRanking(report)
	}
	if report.Gate != nil {
		t.printChanges(report)
	} else {
		t.Line()
	}
	for _, warning := range report.Warnings {
		t.Wrap(Caution("note: "), Plain("%s", warning))
	}
	var judged, failed, judgeErrors, skipped, unfinished int
	var reasons []string
	for i := range report.Results {
		switch r := &report.Results[i]; {
		case r.Reason == result.NoAnswers:
		case r.Verdict == result.SKIP && r.AsExpected:
			skipped++
			if !slices.Contains(reasons, r.Message) {
				reasons = append(reasons, r.Message)
			}
			continue
		case r.Reason == result.Interrupted:
			unfinished++
			continue
		case model.HasJudgeError(r):
			judgeErrors++
		case model.FailsRun(report, r):
			failed++
		}
		judged++
	}
	elapsed := fmt.Sprintf("in %.1f s", report.WallMS/1000)
	if report.WallMS < 950 {
		elapsed = fmt.Sprintf("in %.0f ms", report.WallMS)
	}
	if skipped > 0 {
		t.Wrap(Plain(""), Caution(fmt.Sprintf("%s skipped: %s", text.Count(skipped, "solution"), strings.Join(reasons, ", "))))
	}
	var summary Span
	all := text.Count(judged, "solution")
	switch {
	case report.Interrupted && t.Ranks:
		summary = Caution("interrupted; the same command goes on from here")
	case report.Interrupted:
		summary = Caution(fmt.Sprintf("interrupted: %s judged (%d failed), %d unfinished", all, failed+judgeErrors, unfinished))
	case judged == 0:
		summary = Bad("nothing was judged")
	case judgeErrors > 0:
		summary = Bad(fmt.Sprintf("%d of %s could not be judged, and %d failed, %s", judgeErrors, all, failed, elapsed))
	case model.LacksOnlyAnswers(report):
		summary = Caution(fmt.Sprintf("%s; %s ran %s", notAFullPass(report), all, elapsed))
	case report.Gate != nil:
		summary = GateSummary(report, all+" "+elapsed)
	case report.Ranking != nil:
		summary = Plain("%s ranked %s", all, elapsed)
	case failed > 0:
		summary = Bad(fmt.Sprintf("%d of %s failed %s", failed, all, elapsed))
	default:
		summary = Good(fmt.Sprintf("%s as expected %s", all, elapsed))
	}
	t.Wrap(Plain(""), summary)
}

// Replay prints a stored report as its run did.
func (t *Terminal) Replay(report *result.Report) {
	t.Ranks = report.Ranking != nil
	t.Event(result.Event{Kind: result.RunStarted, Report: report})
	for i := range report.Results {
		t.Event(result.Event{Kind: result.SolutionJudged, Result: &report.Results[i]})
	}
	for i := range report.Results {
		if report.Results[i].Diagnosis != nil {
			t.printDiagnosis(&report.Results[i])
		}
	}
	t.Finish(report)
}

// notAFullPass says why a run in which nothing failed is still no pass.
func notAFullPass(report *result.Report) string {
	inputs := map[[2]string]bool{}
	for _, r := range report.Results {
		for _, c := range r.Cases {
			if c.Unanswered {
				inputs[[2]string{r.Problem, c.Name}] = true
			}
		}
	}
	return "not a full pass: no answer for " + text.Count(len(inputs), "input")
}

// printUnanswered shows what a solution printed where there is no answer, for the user to check.
func (t *Terminal) printUnanswered(r *result.Result) {
	const most = 5
	hidden := 0
	shown := 0
	for _, c := range r.Cases {
		if !c.Unanswered {
			continue
		}
		isFull := shown == most && !t.Verbose
		if c.Detail == nil || isFull {
			hidden++
			continue
		}
		shown++
		t.startCase(c.Name, c.Message)
		e := t.startEvidence(r.Solution, c.Name, c.Detail)
		e.inputs(c.Detail)
		e.block("output", cmp.Or(c.Detail.Output, "(nothing)"))
		e.logs(c.Detail, false)
	}
	if hidden > 0 {
		t.Line(Dim(fmt.Sprintf("    … %s without an answer; --case NAME shows one", text.Count(hidden, "more case"))))
	}
}
