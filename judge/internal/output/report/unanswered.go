package report

import (
	"cmp"
	"fmt"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/text"
)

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
