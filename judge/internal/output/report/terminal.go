package report

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A Terminal prints a run as it goes: a line a solution, and detail only where
// something is unexpected.
type Terminal struct {
	Screen
	// Verbose adds every case, and the detail of expected failures.
	Verbose bool
	// Ranks suppresses the line for each solution, since leaderboards are printed at the end.
	Ranks bool
	// AwaitsGate holds those lines back for PrintResults, since only a gate tells new failures from known ones.
	AwaitsGate bool
	// Again gives the command that repeats a case.
	Again func(r *result.Result, caseName string) string
	// Debug, unless nil, gives the command that opens a case in a debugger, or "".
	Debug func(r *result.Result, caseName string) string
	// Locate, unless nil, finds the input of a case that is too long to be shown: its file, if it has one, and a command that prints it.
	Locate func(r *result.Result, caseName string) (file, command string)

	report   *result.Report
	progress progress
	problem  *result.ProblemInfo
	names    map[string]string // the short name of each of the problem's solutions
	longest  int
	gap      bool // a blank line is owed before the next solution
	started  bool
	shown    evidenceKey // the case whose evidence ends the screen

	saidProtection bool
}

// Event takes the run's next event.
func (t *Terminal) Event(e result.Event) {
	switch e.Kind {
	case result.RunStarted:
		t.report = e.Report
		t.progress.Stop()
		t.PrintProtection(e.Report.Sandbox)
		t.progress.start(t.Screen, e.Report, t.Ranks || t.AwaitsGate)
	case result.SolutionJudged:
		if !t.Ranks && !t.AwaitsGate {
			t.progress.WhileHidden(func() { t.printResult(e.Result) })
		}
	case model.Diagnosing:
		t.Status(Dim("running the case again, with the sanitizers…"))
	case model.Diagnosed:
		t.progress.WhileHidden(func() {
			t.Status()
			t.printDiagnosis(e.Result)
		})
	case model.Precompiling:
		t.Status()
		t.Line()
		t.Wrap(Plain(""), Dim("precompiling bits/stdc++.h, once, so that later builds are quicker…"))
	}
	t.progress.event(e)
}

// PrintResults prints the lines that AwaitsGate held back.
func (t *Terminal) PrintResults(report *result.Report) {
	t.report = report
	t.progress.WhileHidden(func() {
		for i := range report.Results {
			t.printResult(&report.Results[i])
		}
	})
}

// Advance records the progress of the whole run.
func (t *Terminal) Advance(p model.Progress) {
	if p.ToGenerate > 0 {
		t.progress.showGeneration(t.Screen, p)
		return
	}
	t.progress.Lock()
	defer t.progress.Unlock()
	t.progress.whole.advance(p, time.Now())
}

// Tell prints a remark between the run's lines. It may be called from any goroutine.
func (t *Terminal) Tell(remark string) {
	t.progress.WhileHidden(func() { t.Wrap(Plain(""), Dim(remark)) })
}

// PrintProtection is Screen.PrintProtection, but prints only once.
func (t *Terminal) PrintProtection(p result.Protection) {
	if !t.saidProtection {
		t.Screen.PrintProtection(p)
	}
	t.saidProtection = true
}

// PrintProtection prints a note if a guard is missing.
func (s Screen) PrintProtection(p result.Protection) {
	switch {
	case p.Mode == "off":
		s.Wrap(Caution("note: "), Plain("the sandbox is off: solutions are limited, but not confined"))
	case len(p.NotEnforced) > 0:
		s.Wrap(Caution("note: "), Plain("this system lets the sandbox guard none of: %s; see `gavel doctor`", strings.Join(p.NotEnforced, ", ")))
	}
}

func (t *Terminal) startProblem(name string) {
	t.problem = &t.report.Problems[slices.IndexFunc(t.report.Problems, func(p result.ProblemInfo) bool { return p.Name == name })]
	uses := map[string]int{}
	t.names = map[string]string{}
	t.longest = 0
	for i := range t.report.Results {
		if r := &t.report.Results[i]; r.Problem == name {
			t.names[r.Solution] = path.Base(r.Solution)
			uses[path.Base(r.Solution)]++
		}
	}
	for solution, short := range t.names {
		if uses[short] > 1 {
			short = solution
		}
		t.names[solution] = text.Inert(short)
		t.longest = max(t.longest, text.Width(t.names[solution]))
	}
	if t.started {
		t.Line()
	}
	var remarks []string
	if t.report.TimeFactor != 1 {
		remarks = append(remarks, fmt.Sprintf("time × %g", t.report.TimeFactor))
	}
	if t.report.Repeat > 1 {
		remarks = append(remarks, fmt.Sprintf("%d runs each", t.report.Repeat))
	}
	if t.report.Sanitize {
		remarks = append(remarks, "sanitized")
	}
	if shard := t.report.Shard; shard != nil {
		remarks = append(remarks, fmt.Sprintf("shard %d/%d", shard.Index, shard.Count))
	}
	t.Heading(t.problem, remarks...)
	t.started = true
	t.gap = false
}

func (t *Terminal) printResult(r *result.Result) {
	if r.Reason == result.InOtherShards {
		return
	}
	if r.Verdict == result.SKIP && !r.AsExpected && !slices.ContainsFunc(r.Cases, ran) {
		return // interrupted before anything was known
	}
	if t.problem == nil || t.problem.Name != r.Problem {
		t.startProblem(r.Problem)
	}
	if t.gap {
		t.Line()
	}
	t.gap = false
	t.shown = evidenceKey{}
	t.printSummaryLine(r)
	for _, note := range r.Notes {
		t.Wrap(Caution("         note: "), Plain("%s", note))
	}
	if note := filesNote(r); note != "" {
		t.Wrap(Caution("         note: "), Plain("%s", note))
	}
	if t.Verbose && r.ColdStart != "" {
		t.Wrap(Caution("         note: "), Plain("the interpreter was started afresh: %s", r.ColdStart))
	}
	if t.Verbose {
		t.printCases(r)
	}
	isSurprise := !r.AsExpected && !model.KnownFailure(t.report, r)
	if isSurprise || model.FailsRun(t.report, r) || t.Verbose {
		t.printDetail(r)
	}
	t.printUnanswered(r)
}

// filesNote says which files a loose solution used in place of the standard streams, or is "".
func filesNote(r *result.Result) string {
	var files result.Files
	for _, c := range r.Cases {
		if files.Output == "" && c.Files != (result.Files{}) {
			files = c.Files
		}
	}
	var clauses []string
	if files.Input != "" {
		clauses = append(clauses, "it does not read stdin, so it was given "+files.Input)
	}
	if files.Output != "" {
		clauses = append(clauses, "its output was taken from "+files.Output)
	}
	return strings.Join(clauses, "; ")
}

func ran(c result.CaseResult) bool { return c.Verdict != result.SKIP || c.Unanswered }

func (t *Terminal) printSummaryLine(r *result.Result) {
	mark := Bad("  ✗ ")
	switch {
	case r.AsExpected && model.HasUnanswered(*r):
		mark = Caution("  ? ")
	case r.Verdict == result.SKIP:
		mark = Dim("  - ")
	case model.KnownFailure(t.report, r):
		mark = Caution("  ! ")
	case r.AsExpected && !model.FailsRun(t.report, r):
		mark = Good("  ✓ ")
	}
	passed, cpu, memory := caseFigures(r.Cases)
	countWidth := 2*len(fmt.Sprint(len(t.problem.Cases))) + 1
	figures := ""
	if len(r.Cases) > 0 {
		figures = fmt.Sprintf("  %*s", countWidth, passed)
		if t.columns() >= 56 {
			figures += fmt.Sprintf("  %7s  %8s", cpu, memory)
		}
	}
	const leadWidth = 9
	nameWidth := min(t.longest, max(8, t.columns()-leadWidth-text.Width(figures)))
	spans := []Span{
		mark, verdictSpan(r.Verdict), Plain(" %s", text.Pad(text.Fit(t.names[r.Solution], nameWidth), nameWidth)), Plain("%s", figures),
	}

	remarks := Dim(strings.Join(remarksOn(t.report, t.problem, r), "; "))
	if !r.AsExpected || slices.ContainsFunc(r.Cases, func(c result.CaseResult) bool { return c.NearMiss }) {
		remarks.Style = nil
	}
	if remarks.Text == "" || leadWidth+nameWidth+text.Width(figures)+3+text.Width(text.Inert(remarks.Text)) <= t.columns() {
		t.Line(append(spans, Plain("   "), remarks)...)
		return
	}
	t.Line(spans...)
	t.Wrap(Plain("%*s", leadWidth, ""), remarks)
}

// caseFigures words how many cases passed, and the most time and memory that one took.
func caseFigures(cases []result.CaseResult) (passed, cpu, memory string) {
	var worst result.CaseResult
	count := 0
	for _, c := range cases {
		worst.CPUMS = max(worst.CPUMS, c.CPUMS)
		if c.MemoryKiB > worst.MemoryKiB {
			worst.MemoryKiB = c.MemoryKiB
			worst.MemoryIsBound = c.MemoryIsBound
		}
		if c.Verdict == result.AC {
			count++
		}
	}
	return fmt.Sprintf("%d/%d", count, len(cases)), formatTime(worst.CPUMS), formatMemory(worst.MemoryKiB, worst.MemoryIsBound)
}

func remarksOn(report *result.Report, problem *result.ProblemInfo, r *result.Result) []string {
	var remarks []string
	list := func(lead string, wanted func(result.CaseResult) bool) {
		if names := listCases(r.Cases, wanted); names != "" {
			remarks = append(remarks, lead+names)
		}
	}
	if r.Score != nil {
		score := "score " + model.FormatScore(*r.Score)
		if full, bounded := model.FullScore(problem.Scoring); bounded {
			score += "/" + model.FormatScore(full)
		}
		remarks = append(remarks, score)
	}
	expectsPass := slices.Equal(r.Expect, []result.Verdict{result.AC})
	switch {
	case r.Verdict == result.SKIP:
		remarks = append(remarks, r.Message)
	case r.AsExpected && r.Verdict != result.AC:
		remarks = append(remarks, "as expected")
	case r.AsExpected && !slices.Contains(r.Expect, result.AC):
		remarks = append(remarks, "its "+model.JoinVerdicts(r.Expect)+" is expected on other cases")
	case !r.AsExpected && r.ExpectScore != nil && r.Verdict != result.JE && r.Verdict != result.CE:
		wanted := describeRange(r.ExpectScore)
		if len(r.Permit) < len(model.Permissible) {
			wanted = model.JoinVerdicts(r.Expect) + " with " + wanted
		}
		remarks = append(remarks, "expected "+wanted)
	case !r.AsExpected && expectsPass && r.Verdict == result.AC && r.Score != nil:
		remarks = append(remarks, "expected full marks")
	case !r.AsExpected && !expectsPass && r.Verdict != result.JE:
		remarks = append(remarks, "expected "+model.JoinVerdicts(r.Expect))
	}
	isNew := model.NewFailures(report.Gate, r)
	list("new failure on ", func(c result.CaseResult) bool { return isNew[c.Name] })
	others := ""
	if report.Gate != nil && !model.HasJudgeError(r) {
		others = "known failure on "
	}
	list(others, func(c result.CaseResult) bool { return model.Unexpected(r, c.Verdict) && !isNew[c.Name] })
	list("no answer for ", func(c result.CaseResult) bool { return c.Unanswered && r.Reason != result.NoAnswers })
	list("verdict varies on ", func(c result.CaseResult) bool { return c.Unstable })
	list("borderline on ", func(c result.CaseResult) bool { return c.Borderline })
	for _, limit := range []string{"time", "memory", "wall"} {
		list("near the "+limit+" limit on ", func(c result.CaseResult) bool { return c.NearMiss && model.NearestLimit(c, r.Limits) == limit })
	}

	reused, judged := 0, 0
	for _, c := range r.Cases {
		if ran(c) {
			judged++
		}
		if c.Cached {
			reused++
		}
	}
	if judged < len(r.Cases) {
		remarks = append(remarks, fmt.Sprintf("%d skipped", len(r.Cases)-judged))
	}
	switch {
	case reused > 0 && reused == judged, r.Verdict == result.CE && r.BuildCached:
		remarks = append(remarks, "reused")
	case reused > 0:
		remarks = append(remarks, fmt.Sprintf("%d reused", reused))
	}
	if r.Limits.TimeMS != model.Milliseconds(duration(problem.Limits.TimeMS*report.TimeFactor)) && r.Verdict == result.TLE {
		remarks = append(remarks, fmt.Sprintf("%s has %s", r.Language, model.FormatDuration(duration(r.Limits.TimeMS))))
	}
	return remarks
}

// listCases formats the wanted cases as "cases 17, 40, 212 and 5 more", or returns "" if there are none.
func listCases(cases []result.CaseResult, wanted func(result.CaseResult) bool) string {
	var names []string
	for _, c := range cases {
		if wanted(c) {
			names = append(names, c.Name)
		}
	}
	return text.List("case", names)
}
