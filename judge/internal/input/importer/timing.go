package importer

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/model"
)

// measuringTime is the time limit under which solutions are timed.
const measuringTime = time.Minute

// deriveTimeLimit gives a new problem the limit that its package leaves to be measured, or else says why it has none.
func (im *importer) deriveTimeLimit(ctx context.Context, p *draft.Problem) {
	if p.Timing == nil {
		return
	}
	report, err := im.judgeTimed(ctx, p)
	if err == nil {
		p.Limits.Time, err = limitFrom(report, *p.Timing)
	}
	if err != nil {
		cause := strings.Join(strings.Fields(err.Error()), " ")
		p.Unresolvedf("the time limit cannot be derived from the submissions: %s; set `limits: {time: TIME}`", cause)
		return
	}
	outcome := &im.outcomes[slices.IndexFunc(im.outcomes, func(o Outcome) bool { return o.Name == p.Name && o.Change == Added })]
	outcome.MeasuredTime = p.Limits.Time
	for _, r := range report.Results {
		if r.Verdict == result.SKIP {
			p.Unresolvedf("%s could raise the time limit, but was not timed: %s; check `limits: {time: TIME}`", r.Solution, r.Message)
		}
	}
}

// judgeTimed judges the solutions that bound a problem's time limit. They get a manifest of their own, since the
// project's may grant what the user has not agreed to.
func (im *importer) judgeTimed(ctx context.Context, p *draft.Problem) (*result.Report, error) {
	timed := settled(p)
	timed.Limits.Time = measuringTime
	timed.Solutions = slices.DeleteFunc(slices.Clone(p.Solutions), func(s draft.Solution) bool { return !s.Timed })
	if len(timed.Solutions) == 0 {
		return nil, errors.New("none is accepted and in a known language")
	}
	if im.Judge == nil {
		return nil, errors.New("this import runs no program")
	}
	doc, err := parseDocument([]byte("missing_toolchain: skip\n"))
	if err == nil {
		err = doc.addProblems([]*draft.Problem{timed})
	}
	if err != nil {
		return nil, err
	}
	project := newOverlay(im.after)
	project.add(draft.File{Path: manifest.FileName, Data: []byte(doc.text)})
	return im.Judge(ctx, p.Name, project)
}

func limitFrom(report *result.Report, rule draft.Timing) (time.Duration, error) {
	var times []float64
	for _, r := range report.Results {
		if r.Verdict == result.SKIP {
			continue
		}
		// A submission that failed may have stopped short of its slowest case.
		finished := r.Verdict == result.AC || r.AsExpected
		if !finished || model.HasJudgeError(&r) {
			return 0, errors.New(strings.TrimSuffix(fmt.Sprintf("%s is %s: %s", r.Solution, r.Verdict, r.Message), ": "))
		}
		for _, c := range r.Cases {
			times = append(times, c.CPUMS)
		}
	}
	if len(times) == 0 {
		return 0, errors.New("this machine has the compiler of none")
	}
	steps := math.Ceil(slices.Max(times) * rule.Multiplier / model.Milliseconds(rule.Resolution))
	return time.Duration(max(1, steps)) * rule.Resolution, nil
}
