package score

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/input/dataset"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// An outcome is what a line of results adds to its sample. A line that is not a valid sample has the verdict SKIP.
type outcome struct {
	// Passed is nil if the sample was not judged, so that nobody counts it as a failure.
	Passed      *bool          `json:"passed"`
	Verdict     result.Verdict `json:"verdict"`
	Message     string         `json:"message"`
	CasesPassed int            `json:"cases_passed"`
	CasesTotal  int            `json:"cases_total"`
	CPUMS       float64        `json:"cpu_ms"`
	MemoryKiB   int64          `json:"memory_kib"`
	Isolated    bool           `json:"isolated"`
	// Reward is nil if Passed is.
	Reward *float64 `json:"reward"`
	// Cause tells the failures of one verdict apart. It may be "".
	Cause string `json:"cause,omitempty"`
	// BasePassed is set for an EvalPlus task. It says whether the sample passed the original inputs.
	BasePassed *bool `json:"base_passed,omitempty"`
	// Reason is set for a JE that comes of what the task needs.
	Reason result.Reason `json:"reason,omitempty"`
	// SandboxDenied is that of the case which Message explains.
	SandboxDenied  string `json:"sandbox_denied,omitempty"`
	MissingPackage string `json:"missing_package,omitempty"`
}

// Every line of results, of any release, has outcomeFields. Only some have optionalFields.
var (
	outcomeFields  = []string{"passed", "verdict", "message", "cases_passed", "cases_total", "cpu_ms", "memory_kib"}
	optionalFields = []string{"isolated", "reward", "cause", "base_passed", "reason", "sandbox_denied", "missing_package"}
)

const maxMessage = 1000

func (o outcome) passed() bool { return o.Passed != nil && *o.Passed }

func unjudged(verdict result.Verdict, err error) outcome {
	return outcome{Verdict: verdict, Message: clip(err.Error())}
}

// clip copies the message, so that a short piece does not keep a long text in memory.
func clip(message string) string { return strings.Clone(text.Valid(text.Clip(message, maxMessage))) }

// outcomeOf sums up what Engine.Judge returned for a submission. judgesAll says that no failure stopped it.
func outcomeOf(s *submission, r *result.Result, err error, judgesAll bool) (o outcome) {
	if err != nil {
		o = unjudged(result.JE, err)
	} else {
		o = sumUp(r)
	}
	o.Isolated = kind.IsIsolated(s.problem.Kind)
	o.CasesTotal = len(s.problem.Cases) // A result lists none if the source does not compile.
	if o.Passed == nil {
		return o
	}
	if s.problem.Kind.TestsReadCases {
		o.BasePassed = new(len(r.Cases) > 0 && r.Cases[0].Verdict == result.AC)
	}
	if o.Verdict == result.CE {
		o.Cause = s.mistake
	}
	o.Reward = new(float64(countIf(o.passed())))
	if judgesAll {
		o.Reward = new(shareEarned(s.problem, r, o))
	}
	return o
}

// shareEarned is the share of full marks, if the problem has them, or else that of the cases.
func shareEarned(p *model.Problem, r *result.Result, o outcome) float64 {
	if p.Scoring != nil && p.Scoring.Objective == result.Maximize {
		if full, isBounded := model.FullScore(p.Scoring); isBounded && full > 0 {
			return *cmp.Or(r.Score, new(0.0)) / full
		}
	}
	return float64(o.CasesPassed) / float64(o.CasesTotal)
}

func sumUp(r *result.Result) outcome {
	o := outcome{Verdict: r.Verdict, MissingPackage: r.MissingPackage}
	for _, c := range r.Cases {
		if c.Verdict == result.AC {
			o.CasesPassed++
		}
		o.CPUMS = max(o.CPUMS, c.CPUMS)
		o.MemoryKiB = max(o.MemoryKiB, c.MemoryKiB)
	}
	if model.HasJudgeError(r) || r.Verdict == result.SKIP {
		o.Verdict = result.JE
		o.Reason = r.Reason
	} else {
		o.Passed = new(r.AsExpected)
	}
	at := slices.IndexFunc(r.Cases, func(c result.CaseResult) bool { return c.Verdict == o.Verdict })
	if at >= 0 {
		o.SandboxDenied = r.Cases[at].SandboxDenied
		o.Cause = causeOf(r.Cases[at])
	}
	o.Message = clip(explain(r, o.Verdict, at))
	return o
}

// explain says why a result has its verdict. at is the first case that has it, or -1.
func explain(r *result.Result, verdict result.Verdict, at int) string {
	switch {
	case r.AsExpected:
		return ""
	case verdict == result.AC && r.Score != nil:
		return fmt.Sprintf("it scored %g, which is less than full marks", *r.Score)
	case at < 0:
		return strings.TrimSpace(r.Message + "\n" + r.CompilerOutput)
	}
	c := r.Cases[at]
	message := c.Message
	if d := c.Detail; d != nil && d.Crash != nil {
		message += ": " + model.DescribeCrash(d.Crash)
	}
	if len(r.Cases) > 1 {
		return fmt.Sprintf("case %s: %s", c.Name, message)
	}
	return message
}

// encode makes an item's line of results. The outcome replaces any of the sample's own fields that have the same names.
// omitted lists more of them to leave out, and file is the value of the field samples, or "" for none.
func (it *item) encode(omitted []string, file string) []byte {
	if file != "" {
		omitted = append([]string{"samples"}, omitted...)
	}
	line := bytes.NewBufferString("{")
	encoder := json.NewEncoder(line)
	encoder.SetEscapeHTML(false)
	for name, value := range dataset.FieldsOf(it.fields) {
		if !slices.Contains(outcomeFields, name) && !slices.Contains(optionalFields, name) && !slices.Contains(omitted, name) {
			encoder.Encode(name)
			line.Truncate(line.Len() - len("\n"))
			fmt.Fprintf(line, ":%s,", value)
		}
	}
	own := line.Len()
	encoder.Encode(struct {
		outcome
		Samples string `json:"samples,omitempty"`
	}{it.outcome, file})
	return slices.Delete(line.Bytes(), own, own+1) // the outcome's own opening brace
}
