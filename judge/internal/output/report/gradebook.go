package report

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/rank"
	"github.com/gavel/gavel/judge/internal/text"
)

// WriteStandingsCSV writes a row for each solver, with its marks on each problem. What is not known is empty.
func WriteStandingsCSV(w io.Writer, report *result.Report) error {
	heading := []string{"solver"}
	for _, p := range report.Problems {
		heading = append(heading, spreadsheetText(p.Name))
	}
	records := [][]string{append(heading, "total", "notes")}
	for _, solver := range rank.Solvers(report) {
		marks, total := marksOf(report, solver)
		notes := slices.Clone(solver.Notes)
		for i, entry := range solver.Entries {
			if r := entry.Result; r != nil && r.Verdict != result.AC && marks[i] == "" {
				notes = append(notes, fmt.Sprintf("%s has no marks (%s)", r.Problem, r.Verdict))
			} else if r != nil && r.Verdict == result.CE {
				notes = append(notes, r.Problem+" does not compile")
			}
		}
		records = append(records, slices.Concat([]string{spreadsheetText(solver.Name)}, marks,
			[]string{total, spreadsheetText(strings.Join(notes, ". "))}))
	}
	return csv.NewWriter(w).WriteAll(records)
}

// marksOf has "" for marks that are not known. So is the total then, or where it would add up scores of both objectives.
func marksOf(report *result.Report, solver rank.Solver) (marks []string, total string) {
	sum := 0.0
	minimises := map[bool]bool{}
	for i, entry := range solver.Entries {
		p := &report.Problems[i]
		earned, isKnown := entry.Marks(p)
		marks = append(marks, "")
		if isKnown {
			marks[i] = model.FormatScore(earned)
		}
		sum += earned
		minimises[p.Scoring != nil && p.Scoring.Objective == result.Minimize] = true
	}
	if slices.Contains(marks, "") || len(minimises) > 1 {
		return marks, ""
	}
	return marks, model.FormatScore(model.RoundScore(sum))
}

// FeedbackMark begins every file of feedback.
const FeedbackMark = "Results of "

// Feedback words one solver's own results, and nothing of any other's.
func Feedback(report *result.Report, solver rank.Solver) string {
	var b strings.Builder
	fmt.Fprintln(&b, FeedbackMark+text.Inert(solver.Name))
	marks, total := marksOf(report, solver)
	if total != "" {
		fmt.Fprintln(&b, "Total:", total)
	}
	for _, note := range solver.Notes {
		fmt.Fprintln(&b, "Note:", text.Inert(note))
	}
	for i, entry := range solver.Entries {
		p := &report.Problems[i]
		earned := cmp.Or(marks[i], "no marks")
		if p.Scoring == nil {
			earned += " of 1"
		} else if full, bounded := model.FullScore(p.Scoring); bounded {
			earned += " of " + model.FormatScore(full)
		}
		fmt.Fprintf(&b, "\n== %s: %s ==\n", text.Inert(p.Name), earned)
		if entry.Result == nil {
			fmt.Fprintln(&b, "No solution was found.")
		} else {
			writeOwnResult(&b, p, entry)
		}
	}
	return b.String()
}

func writeOwnResult(b *strings.Builder, p *result.ProblemInfo, entry rank.Entry) {
	r := entry.Result
	fmt.Fprintf(b, "%s: %s, %d of %s passed\n", text.Inert(r.Solution), r.Verdict, entry.Row.Passed, text.Count(entry.Row.Cases, "case"))
	if len(r.Cases) == 0 {
		fmt.Fprintln(b, text.InertLines(strings.TrimSpace(r.Message+"\n"+r.CompilerOutput)))
	}
	for i, g := range r.Groups {
		if points := p.Scoring.Groups[i].Points; points != nil && g.Name != "" {
			fmt.Fprintf(b, "group %s: %s of %s\n", text.Inert(g.Name), model.FormatScore(g.Score), model.FormatScore(*points))
		}
	}
	// A problem that marks some cases as its statement's keeps the rest secret.
	public := map[string]bool{}
	for _, c := range p.Cases {
		if c.Origin == "statement" {
			public[c.Name] = true
		}
	}
	const mostExplained = 3
	explained := 0
	for i := range r.Cases {
		c := &r.Cases[i]
		if !model.Failed(c.Verdict) {
			continue
		}
		isSecret := len(public) > 0 && !public[c.Name]
		if isSecret || explained == mostExplained {
			fmt.Fprintf(b, "case %s: %s\n", text.Inert(c.Name), c.Verdict)
			continue
		}
		explained++
		evidence := finding{judged: c, crash: model.CrashOf(r, c)}.plainEvidence()
		fmt.Fprintf(b, "\ncase %s: %s: %s%s\n\n", text.Inert(c.Name), c.Verdict, text.Inert(c.Message),
			strings.ReplaceAll(strings.ReplaceAll(evidence, "\n\n", "\n"), "\n", "\n  "))
	}
}
