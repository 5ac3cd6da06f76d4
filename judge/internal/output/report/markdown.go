package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// MarkdownMark is the first line of a Markdown report.
const MarkdownMark = "<!-- gavel -->\n"

// GitHub refuses a step summary above 1 MiB. Each part of a report has a bound
// of its own, and leaderboards take what the others leave.
const (
	markdownSize     = 900_000
	markdownTable    = 200_000
	markdownFailures = 10
	markdownWarnings = 20
)

// WriteMarkdown writes a summary in GitHub's Markdown, of less than 1 MiB.
func WriteMarkdown(w io.Writer, report *result.Report) error {
	var rows []mdSolution
	var failures []assessment
	for a := range assess(report) {
		worst := a.worst().severity
		if a.result != nil {
			rows = append(rows, mdSolution{a.result, worst})
		}
		if worst >= isFailure && a.result != nil {
			// Only these are shown, and a large run's findings need not all be held.
			a.findings = slices.DeleteFunc(a.findings, func(f finding) bool { return f.severity < isFailure })
			failures = append(failures, a)
			slices.SortStableFunc(failures, func(a, b assessment) int { return cmp.Compare(b.worst().severity, a.worst().severity) })
			failures = failures[:min(markdownFailures, len(failures))]
		}
	}
	head := MarkdownMark + mdOutcome(report, rows) + mdChanges(report.Gate) + mdWarnings(slices.Concat(report.Warnings, entrantNotes(report)))
	tail := mdFailures(failures, countSolutions(rows, isFailure)+countSolutions(rows, isRunError))
	var body string
	if report.Ranking != nil {
		body = mdRanking(report.Ranking, markdownSize-len(head)-len(tail))
	} else {
		body = mdSolutions(report, rows)
	}
	_, err := io.WriteString(w, head+body+tail)
	return err
}

type mdSolution struct {
	*result.Result
	worst severity
}

func countSolutions(rows []mdSolution, worst severity) (n int) {
	for _, row := range rows {
		if row.worst == worst {
			n++
		}
	}
	return n
}

// outcome says in a word or two how a solution did.
func (s mdSolution) outcome(report *result.Report) string {
	switch {
	case s.worst == isRunError:
		return "not judged"
	case s.worst == isFailure:
		return "failed"
	case s.Reason == result.Interrupted:
		return "unfinished"
	case model.HasUnanswered(*s.Result) && s.AsExpected:
		return "short of answers"
	case s.Verdict == result.SKIP:
		return "skipped"
	case report.Ranking != nil:
		return "ranked"
	case !s.AsExpected:
		return "known to fail"
	}
	return "as expected"
}

func mdOutcome(report *result.Report, rows []mdSolution) string {
	word := map[int]string{
		model.StatusOK: "✓ passed", model.StatusFailed: "✗ failed", model.StatusError: "✗ error", model.StatusInterrupted: "✗ interrupted",
	}[model.Status(report)]
	if report.Ranking != nil && model.Status(report) == model.StatusOK {
		word = "ranking"
	}
	if model.Status(report) == model.StatusOK && editsJudging(report.Gate) {
		word += ", but with an edited checker or answer"
	}
	out := "## Gavel: " + word + "\n\n"
	if cause := runError(report); cause != "" {
		const most = 20_000
		out += mdFence("", text.Clip(text.InertLines(text.Clip(cause, most)), most))
	}
	if len(rows) == 0 {
		return out
	}
	counts := map[string]int{}
	for _, row := range rows {
		counts[row.outcome(report)]++
	}
	var parts []string
	order := []string{"not judged", "failed", "known to fail", "short of answers", "as expected", "ranked", "skipped", "unfinished"}
	for _, outcome := range order {
		if counts[outcome] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[outcome], outcome))
		}
	}
	out += fmt.Sprintf("%s in %s: %s.", text.Count(len(rows), "solution"), formatTime(report.WallMS), strings.Join(parts, ", "))
	if report.Shard != nil {
		out += fmt.Sprintf(" This is shard %d of %d.", report.Shard.Index, report.Shard.Count)
	}
	return out + "\n\n"
}

func mdChanges(gate *result.Gate) string {
	if gate == nil {
		return ""
	}
	out := "### Changes from " + mdCode(gate.Baseline) + "\n\n"
	if len(gate.Changes) == 0 {
		return out + "None.\n\n"
	}
	changes := model.Regressions(gate)
	out += fmt.Sprintf("%s in %s.\n\n", text.Count(len(changes), "regression"), text.Count(len(gate.Changes), "change"))
	changes = append(changes, slices.DeleteFunc(slices.Clone(gate.Changes), func(c result.Change) bool { return c.Regression })...)
	return out + mdTable([]string{"Change", "Problem", "Solution", "What"}, len(changes), markdownTable, func(i int) []string {
		c := changes[i]
		kind := mdProse(string(c.Kind))
		if c.Regression {
			kind = "✗ " + kind
		}
		return []string{kind, mdCode(c.Problem), mdCode(c.Solution), mdProse(c.Message)}
	})
}

func mdWarnings(warnings []string) string {
	if len(warnings) == 0 {
		return ""
	}
	out := "### Warnings\n\n"
	for _, warning := range warnings[:min(markdownWarnings, len(warnings))] {
		out += "- Note: " + mdProse(warning) + "\n"
	}
	return out + "\n" + mdLeftOut(len(warnings)-markdownWarnings, "warning")
}

// mdSolutions puts failures first, so that a table that is cut still has them.
func mdSolutions(report *result.Report, rows []mdSolution) string {
	if len(rows) == 0 {
		return ""
	}
	slices.SortStableFunc(rows, func(a, b mdSolution) int { return cmp.Compare(max(b.worst, isSkipped), max(a.worst, isSkipped)) })
	headings := []string{"Outcome", "Problem", "Solution", "Verdict", "Passed:", "Worst CPU:", "Memory:", "Remarks"}
	return "### Solutions\n\n" + mdTable(headings, len(rows), markdownTable, func(i int) []string {
		r := rows[i]
		outcome := r.outcome(report)
		if r.worst >= isFailure {
			outcome = "✗ " + outcome
		}
		remarks := resultRemarks(report, r.Result)
		if len(r.Notes) > 0 {
			remarks = strings.TrimPrefix(remarks+"; "+strings.Join(r.Notes, "; "), "; ")
		}
		names := []string{outcome, mdCode(r.Problem), mdCode(r.Solution), mdProse(string(r.Verdict))}
		return slices.Concat(names, mdFigures(r.Cases), []string{mdProse(remarks)})
	})
}

func mdFigures(cases []result.CaseResult) []string {
	if !slices.ContainsFunc(cases, ran) {
		return make([]string, 3)
	}
	passed, cpu, memory := caseFigures(cases)
	return []string{passed, cpu, memory}
}

func mdFailures(failures []assessment, total int) string {
	if len(failures) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString("### Failures\n\n")
	for _, a := range failures {
		fmt.Fprintf(&b, "#### %s on %s\n\n✗ %s\n\n", mdCode(a.solution), mdCode(a.problem), mdProse(a.headline()))
		for _, e := range a.worst().evidenceItems() {
			if e.isDiff {
				b.WriteString(e.label + "\n" + mdFence("diff", e.content))
			} else {
				b.WriteString(mdSpan(e.label) + "\n" + mdFence("", e.content))
			}
		}
	}
	return b.String() + mdLeftOut(total-len(failures), "failing solution")
}

// This file keeps text inert in GitHub's Markdown. Backslashes and entities
// would not do: GitHub finds mentions and addresses after it has read them.
// Only code is left alone.

// mdCode makes a code span.
func mdCode(s string) string { return mdSpan(inertClip(s, 200)) }

func mdSpan(inert string) string {
	switch {
	case strings.TrimSpace(inert) == "":
		return ""
	case strings.Contains(inert, "`"):
		// Parsers bound a delimiter's length, so it cannot simply outgrow the text's.
		return "`` " + strings.ReplaceAll(inert, "``", "`\\x60") + " ``"
	}
	return "`" + inert + "`"
}

const mdPlainWord = `^\(?[\pL\pN×]+('s|([./]\d+)*%?)[,;:)]*$`

// mdProse makes code of every word that could be more than a word. It must not
// begin a line, where even "1)" means something.
func mdProse(s string) string {
	words := strings.Fields(inertClip(s, 500))
	for i, word := range words {
		if !text.Pattern(mdPlainWord).MatchString(word) {
			bare := strings.TrimRight(word, ",;")
			words[i] = mdSpan(bare) + word[len(bare):]
		}
	}
	return strings.Join(words, " ")
}

// mdFence makes a block of inert lines.
func mdFence(language, inert string) string {
	return "```" + language + "\n" + strings.ReplaceAll(inert, "```", "``\\x60") + "\n```\n\n"
}

// mdTable makes a table of as many rows as fit in about room bytes, and says
// how many did not. A heading that ends in ":" is of a column of figures.
func mdTable(headings []string, rows, room int, cells func(i int) []string) string {
	var b strings.Builder
	// Parsers disagree about a backslash before an escaped pipe.
	pipes := strings.NewReplacer(`\|`, `\\x7c`, "|", `\|`)
	write := func(cells []string) {
		for _, cell := range cells {
			b.WriteString("| " + pipes.Replace(cell) + " ")
		}
		b.WriteString("|\n")
	}
	names, rules := make([]string, len(headings)), make([]string, len(headings))
	for i, heading := range headings {
		names[i] = strings.TrimSuffix(heading, ":")
		rules[i] = "---" + heading[len(names[i]):]
	}
	write(names)
	write(rules)
	shown := 0
	for ; shown < rows && b.Len() < room; shown++ {
		write(cells(shown))
	}
	return b.String() + "\n" + mdLeftOut(rows-shown, "row")
}

func mdLeftOut(n int, noun string) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf("… and %s.\n\n", text.Count(n, "more "+noun))
}
