package report

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A severity is what a finding means for the run. The constants are in increasing order.
type severity int

const (
	isPass     severity = iota
	isAllowed           // a failure that the solution's expectation allows
	isSkipped           // not run, or a failure that this run does not hold against it
	isFailure           // a reason for status 1
	isRunError          // a reason for status 2 or 130
)

// A finding is one thing that a CI system shows as a test.
type finding struct {
	name     string
	severity severity
	kind     string // a verdict, or a kind of change
	message  string
	judged   *result.CaseResult // if it is a case of this run
	crash    *result.Crash
	log      string
}

// An assessment is the findings on a solution, on a problem whose cases
// changed, or on the run itself.
type assessment struct {
	solutionKey
	result   *result.Result // nil unless it is a solution of this run
	findings []finding
}

// worst returns the first finding of the highest severity.
func (a assessment) worst() finding {
	return slices.MaxFunc(a.findings, func(x, y finding) int { return cmp.Compare(x.severity, y.severity) })
}

// headline describes the worst finding, and names the other failures.
func (a assessment) headline() string {
	worst := a.worst()
	line := text.Clip(worst.message, 500)
	if strings.HasPrefix(worst.name, casePrefix) {
		line = worst.name + ": " + line
	}
	var cases []string
	for _, f := range a.findings {
		if f.severity < isFailure || f.name == worst.name {
			continue
		}
		if name, isCase := strings.CutPrefix(f.name, casePrefix); isCase {
			cases = append(cases, name)
		} else {
			line += "; " + f.message
		}
	}
	if len(cases) > 0 {
		line += "; also " + text.List("case", cases)
	}
	return line
}

func (a assessment) title() string {
	if a.solution == "" {
		return cmp.Or(a.problem, "gavel")
	}
	return a.problem + ": " + a.solution
}

// assess turns a report into the findings that all the formats for CI show. There is a failure or an error among them
// exactly when the exit status is not 0.
func assess(report *result.Report) iter.Seq[assessment] {
	return func(yield func(assessment) bool) {
		if cause := runError(report); cause != "" {
			first, rest, _ := strings.Cut(cause, "\n")
			if !yield(assessment{findings: []finding{{name: "run", severity: isRunError, kind: "error", message: first, log: rest}}}) {
				return
			}
		}
		regressions := model.Regressions(report.Gate)
		pending := map[solutionKey][]result.Change{}
		for _, change := range regressions {
			who := solutionKey{change.Problem, change.Solution}
			pending[who] = append(pending[who], change)
		}
		finish := func(a assessment) bool {
			a.addRegressions(pending[a.solutionKey])
			delete(pending, a.solutionKey)
			return yield(a)
		}
		for i := range report.Results {
			if !finish(assessResult(report, &report.Results[i])) {
				return
			}
		}
		for _, change := range regressions {
			if who := (solutionKey{change.Problem, change.Solution}); pending[who] != nil && !finish(assessment{solutionKey: who}) {
				return
			}
		}
	}
}

// runError says why a run cannot pass, whatever its solutions did; or "".
func runError(report *result.Report) string {
	switch {
	case report.Error != "":
		return report.Error
	case report.Interrupted:
		return "the run was interrupted"
	case model.LacksOnlyAnswers(report):
		return notAFullPass(report)
	case !slices.ContainsFunc(report.Results, func(r result.Result) bool { return r.Verdict != result.SKIP }):
		return "nothing was judged"
	}
	return ""
}

const (
	// casePrefix keeps the names of cases apart from those of other findings.
	casePrefix = "case "
	// wholeSolution names the finding about a solution as a whole, such as a compile error.
	wholeSolution = "solution"
)

func assessResult(report *result.Report, r *result.Result) assessment {
	a := assessment{solutionKey: solutionKey{r.Problem, r.Solution}, result: r, findings: make([]finding, 0, len(r.Cases)+1)}
	missSeverity := isFailure
	prefix := ""
	switch {
	case report.Ranking != nil:
		missSeverity = isSkipped
		prefix = "only ranked: "
	case report.Gate != nil:
		missSeverity = isSkipped
		prefix = "known failure: " // until addRegressions says otherwise
	}
	missedOnCase, judgeErrorOnCase := false, false
	for i := range r.Cases {
		c := &r.Cases[i]
		f := finding{name: casePrefix + c.Name, kind: string(c.Verdict), judged: c, crash: model.CrashOf(r, c)}
		isSurprise := model.Unexpected(r, c.Verdict) || c.Unstable
		switch {
		case c.Verdict == result.JE:
			f.severity = isRunError
			f.message = caseMessage(c)
			judgeErrorOnCase = true
		case c.Unanswered && !c.Unstable:
			f.severity = isSkipped
			f.message = c.Message
		case !ran(*c):
			f.severity = isSkipped
			f.message = "not run"
		case report.Ranking != nil && model.Failed(c.Verdict), !r.AsExpected && isSurprise:
			f.severity = missSeverity
			f.message = prefix + caseMessage(c)
			missedOnCase = true
		case model.Failed(c.Verdict):
			f.severity = isAllowed
			f.message = "allowed: " + caseMessage(c)
		}
		a.findings = append(a.findings, f)
	}

	own := finding{name: wholeSolution, kind: string(r.Verdict)}
	if len(r.Cases) == 0 {
		own.log = r.CompilerOutput
	}
	switch {
	case r.Verdict == result.JE && !judgeErrorOnCase:
		own.severity = isRunError
		own.message = resultMessage(report, r)
	case missedOnCase || judgeErrorOnCase:
		return a
	case r.Verdict == result.SKIP && r.AsExpected, r.Reason == result.Interrupted && report.Interrupted:
		own.severity = isSkipped
		own.message = r.Message
	case !r.AsExpected && report.Ranking == nil, r.Verdict == result.CE && report.Ranking != nil:
		own.severity = missSeverity
		own.message = prefix + resultMessage(report, r)
	case len(r.Cases) > 0:
		return a
	}
	a.findings = append(a.findings, own)
	return a
}

// addRegressions fails the findings that the changes name, adds those that are missing, and puts them first.
func (a *assessment) addRegressions(changes []result.Change) {
	if len(changes) == 0 {
		return
	}
	var isNew map[string]bool
	if a.result != nil {
		isNew = model.NewFailures(&result.Gate{Changes: changes}, a.result)
	}
	index := map[string]int{}
	for i, f := range a.findings {
		index[f.name] = i
	}
	for _, change := range changes {
		isOfResources := change.Kind == result.Slower || change.Kind == result.Larger
		// A case that only took longer, or scored less, still passes.
		failsCases := len(change.Figures) == 0 && !isOfResources
		var names []string
		switch {
		case isOfResources:
			names = []string{string(change.Kind)}
		case len(change.Cases) == 0 || len(change.Figures) > 0:
			names = []string{wholeSolution}
		}
		for _, name := range change.Cases {
			if failsCases || isNew[name] {
				names = append(names, casePrefix+name)
			}
		}
		for _, name := range names {
			if _, known := index[name]; !known {
				index[name] = len(a.findings)
				a.findings = append(a.findings, finding{name: name})
			}
			switch f := &a.findings[index[name]]; {
			case f.severity >= isFailure && f.judged != nil:
			case f.severity >= isFailure:
				f.message += "; " + change.Message
			case f.judged != nil && failsAtTimes(f.judged):
				f.severity = isFailure
				f.message = string(change.Kind) + ": " + caseMessage(f.judged)
			default:
				f.severity = isFailure
				f.kind = string(change.Kind)
				f.message = string(change.Kind) + ": " + change.Message
				f.log = cmp.Or(f.log, strings.Join(figureLines(change), "\n"))
			}
			if change.Kind == result.Unchecked {
				a.findings[index[name]].severity = isRunError
			}
		}
	}
	slices.SortStableFunc(a.findings, func(x, y finding) int { return cmp.Compare(max(y.severity, isSkipped), max(x.severity, isSkipped)) })
}

func failsAtTimes(c *result.CaseResult) bool { return model.Failed(c.Verdict) || c.Unstable }

// figureLines lists all the cases of a change whose message has no room for them.
func figureLines(change result.Change) (lines []string) {
	for _, f := range change.Figures {
		lines = append(lines, "case "+model.DescribeFigure(change.Kind, f))
	}
	if len(lines) <= text.MostListed {
		return nil
	}
	return lines
}

func caseMessage(c *result.CaseResult) string {
	message := string(c.Verdict)
	if c.Message != "" {
		message += ": " + c.Message
	}
	if c.Unstable {
		message += " (the verdict varies)"
	}
	return message
}

func resultMessage(report *result.Report, r *result.Result) string {
	if remarks := resultRemarks(report, r); remarks != "" {
		return string(r.Verdict) + ": " + remarks
	}
	return string(r.Verdict)
}

// resultRemarks is what a terminal says of a result.
func resultRemarks(report *result.Report, r *result.Result) string {
	var remarks []string
	if r.Message != "" && r.Verdict != result.SKIP {
		remarks = append(remarks, r.Message)
	}
	if i := slices.IndexFunc(report.Problems, func(p result.ProblemInfo) bool { return p.Name == r.Problem }); i >= 0 {
		remarks = append(remarks, remarksOn(report, &report.Problems[i], r)...)
	}
	return strings.Join(remarks, "; ")
}
