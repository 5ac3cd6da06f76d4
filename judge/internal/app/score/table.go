package score

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/report"
	"github.com/gavel/gavel/judge/internal/text"
)

// Print writes the table, with the files side by side, and the notes below it. asked lists the k that the user named.
func (s *Summary) Print(screen report.Screen, asked []int) {
	screen.SideBySide(s.rows())
	for i, comparison := range s.Comparisons {
		if i == 0 {
			screen.Line()
		}
		screen.Wrap(report.Plain(""), report.Plain("%s", comparison.describe()))
	}
	for i, note := range s.notes(asked) {
		if i == 0 {
			screen.Line()
		}
		screen.Wrap(report.Caution("note: "), report.Plain("%s", note))
	}
}

// ForPage gives what a page shows beside the samples.
func (s *Summary) ForPage(asked []int) any {
	var leads []string
	for _, comparison := range s.Comparisons {
		leads = append(leads, comparison.describe())
	}
	return map[string]any{"scores": s.Scores, "leads": leads, "notes": s.notes(asked)}
}

// rows gives a label, and a cell for each file.
func (s *Summary) rows() (rows [][]report.Span) {
	add := func(label string, cell func(Score) report.Span) {
		row := []report.Span{report.Dim(label)}
		for _, score := range s.Scores {
			row = append(row, cell(score))
		}
		rows = append(rows, row)
	}
	add("", func(score Score) report.Span { return report.Bold(shownName(score.Samples)) })
	add("tasks", func(score Score) report.Span { return report.Plain("%d", score.Tasks) })
	add("samples", func(score Score) report.Span { return report.Plain("%d", score.Judged) })
	var ks []int
	for _, score := range s.Scores {
		ks = slices.AppendSeq(ks, maps.Keys(score.PassAtK))
		ks = slices.AppendSeq(ks, maps.Keys(score.Ranges))
	}
	slices.Sort(ks)
	for _, k := range slices.Compact(ks) {
		add(fmt.Sprintf("pass@%d", k), func(score Score) report.Span {
			if chance, ok := score.PassAtK[k]; ok {
				return report.Bold(fmt.Sprintf("%.1f%%", 100*chance))
			}
			if ends, ok := score.Ranges[k]; ok {
				return report.Caution(fmt.Sprintf("%.1f%% to %.1f%%", 100*ends[0], 100*ends[1]))
			}
			return report.Dim("-")
		})
		add("  95% interval", func(score Score) report.Span {
			if interval, ok := score.Intervals[k]; ok {
				return report.Dim(fmt.Sprintf("%.1f to %.1f", 100*interval[0], 100*interval[1]))
			}
			return report.Dim("-")
		})
		if slices.ContainsFunc(s.Scores, func(score Score) bool { return len(score.BasePassAtK) > 0 }) {
			add("  on base inputs", func(score Score) report.Span {
				if chance, ok := score.BasePassAtK[k]; ok {
					return report.Plain("%.1f%%", 100*chance)
				}
				return report.Dim("-")
			})
		}
	}
	for _, verdict := range slices.Concat(model.Expectable, []result.Verdict{result.JE, result.SKIP}) {
		if !slices.ContainsFunc(s.Scores, func(score Score) bool { return score.Verdicts[verdict] > 0 }) {
			continue
		}
		label := string(verdict)
		if verdict == result.SKIP {
			label = "bad lines"
		}
		add(label, func(score Score) report.Span {
			count := strconv.Itoa(score.Verdicts[verdict])
			if count != "0" && !slices.Contains(model.Expectable, verdict) {
				return report.Bad(count)
			}
			return report.Span{Text: count}
		})
		const mostCauses = 5
		causes := s.causes(verdict)
		for _, cause := range causes[:min(mostCauses, len(causes))] {
			add("  "+cause, func(score Score) report.Span { return report.Dim(strconv.Itoa(score.Causes[verdict][cause])) })
		}
	}
	for _, denial := range s.denials() {
		add(denial.label, func(score Score) report.Span { return report.Caution(strconv.Itoa(score.SandboxDenied[denial.kind])) })
	}
	if len(s.missingPackages()) > 0 {
		add("missing package", func(score Score) report.Span {
			count := 0
			for _, samples := range score.MissingPackages {
				count += samples
			}
			return report.Caution(strconv.Itoa(count))
		})
	}
	return rows
}

// missingPackages lists those for want of which a sample has failed, the commonest first.
func (s *Summary) missingPackages() []string {
	counts := map[string]int{}
	for _, score := range s.Scores {
		for name, samples := range score.MissingPackages {
			counts[name] += samples
		}
	}
	return commonestFirst(counts)
}

// A denial is a thing that the sandbox withholds, and the way to allow it.
type denial struct{ kind, label, cure string }

// denials lists those after which a sample has failed.
func (s *Summary) denials() []denial {
	all := []denial{
		{model.DeniedProcess, "denied a process", "`limits: {processes: N}` in judge.yaml allows more"},
		{model.DeniedRead, "denied reading", "`sandbox: {read: [PATH]}` in judge.yaml grants a path; --out names each"},
		{model.DeniedWrite, "denied writing", "`sandbox: {write: [PATH]}` in judge.yaml grants a path, shared by all; --out names each"},
		{model.DeniedSocket, "denied a socket", "only --sandbox off allows one"},
	}
	return slices.DeleteFunc(all, func(d denial) bool {
		return !slices.ContainsFunc(s.Scores, func(score Score) bool { return score.SandboxDenied[d.kind] > 0 })
	})
}

func (s *Summary) notes(asked []int) []string {
	var notes []string
	add := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	if s.Interrupted {
		add("interrupted, so this is only a part of the samples; the same command resumes")
	}
	if s.Resumed > 0 {
		add("resumed a run that was cut short, and kept its results for %s; --rerun would have started afresh", text.Count(s.Resumed, "sample"))
	}
	if slices.ContainsFunc(s.Scores, func(score Score) bool { return score.NotIsolated > 0 }) {
		add("tests shared the samples' processes, so a sample that meant to could have faked a pass")
	}
	needs := [][2]string{
		{string(result.NeedsSharedProcess), "a shared process, which --shared-process gives"},
		{string(result.NeedsNetwork), "the network, which only --sandbox off gives"},
	}
	for _, need := range needs {
		var tasks []string
		for _, score := range s.Scores {
			tasks = append(tasks, score.TasksThatNeed[result.Reason(need[0])]...)
		}
		slices.SortFunc(tasks, text.CompareNaturally)
		if tasks = slices.Compact(tasks); len(tasks) > 0 {
			add("%s could not be judged without %s: %s", text.Count(len(tasks), "task"), need[1], strings.Join(tasks, ", "))
		}
	}
	if s.Shard != nil {
		add("these are only the tasks of shard %d/%d", s.Shard.Index, s.Shard.Count)
	}
	for _, score := range s.Scores {
		name := shownName(score.Samples)
		for cause, count := range score.Causes[result.CE] {
			if cures[cause] != "" && 2*count > score.Judged-score.Verdicts[result.AC] {
				add("most of the failed samples of %s %s", name, cures[cause])
			}
		}
		if score.TasksUnanswered > 0 {
			add("%s has no samples for %s of the files beside it, which count as failed", name, text.Count(score.TasksUnanswered, "task"))
		}
		if missing := score.TasksWithoutSamples; missing != nil && *missing > score.TasksUnanswered {
			add("%s has no samples for %s, which pass@k leaves out", name, text.Count(*missing-score.TasksUnanswered, "task"))
		}
		if len(score.Ranges) > 0 {
			add("pass@k of %s is only a range, until its JEs and bad lines are mended", name)
		}
		if at := slices.IndexFunc(asked, func(k int) bool { return k > score.fewest }); at >= 0 && score.fewest > 0 {
			add("pass@%d needs %[1]d samples of every task, but a task of %s has only %d", asked[at], name, score.fewest)
		}
	}
	for _, denial := range s.denials() {
		add("the samples that the sandbox %s count as failed; %s", denial.label, denial.cure)
	}
	if missing := s.missingPackages(); len(missing) > 0 {
		add("samples that import a package which is not installed count as failed: %s", text.List("", missing))
	}
	return append(notes, s.Warnings...)
}
