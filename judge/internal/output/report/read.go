package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/rank"
	"github.com/gavel/gavel/judge/internal/text"
)

const makeReport = "make one with `gavel run --json FILE`"

// ReadJSON reads a stored report, and checks all that its readers rely on.
func ReadJSON(file string, data []byte) (*result.Report, error) {
	data, err := text.Decode(data)
	if err != nil {
		return nil, model.Faultf(file, 0, "%v", err)
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, model.Faultf(file, 0, "it is empty, not a report; %s", makeReport)
	}
	lineAt := func(offset int64) int { return 1 + bytes.Count(data[:max(0, offset-1)], []byte("\n")) }
	report := &result.Report{TimeFactor: 1, Repeat: 1}
	err = json.Unmarshal(data, report)
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	mistyped, isMistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case isSyntax:
		return nil, model.Faultf(file, lineAt(syntax.Offset), "it is not whole JSON (%v); %s", err, makeReport)
	case report.Version > model.ReportVersion:
		return nil, model.Faultf(file, 0, "it is a report of version %d, but this Gavel reads only version %d; upgrade Gavel",
			report.Version, model.ReportVersion)
	case isMistyped && mistyped.Field != "":
		return nil, model.Faultf(file, lineAt(mistyped.Offset), "%s cannot be a JSON %s in a report; %s",
			mistyped.Field, mistyped.Value, makeReport)
	case err != nil || report.Version < 1:
		return nil, model.Faultf(file, 0, "it has no version, so it is not a report; %s", makeReport)
	}
	if err := cmp.Or(checkReport(report), checkPresence(data), checkOK(report)); err != nil {
		return nil, model.Faultf(file, 0, "%v, so it is damaged or was edited; %s", err, makeReport)
	}
	migrate(report)
	if report.Ranking != nil {
		// The ranking can be computed from the results, so the stored one need not be trusted.
		report.Ranking = rank.Of(report)
	}
	return report, nil
}

// checkPresence refuses a report that lacks a field whose zero value would be mistaken for real data.
func checkPresence(data []byte) error {
	var fields struct {
		Results []struct {
			Solution   string
			AsExpected *bool `json:"as_expected"`
			Cases      []struct {
				CPUMS     *float64 `json:"cpu_ms"`
				MemoryKiB *int64   `json:"memory_kib"`
			}
		}
	}
	err := json.Unmarshal(data, &fields)
	for _, r := range fields.Results {
		if r.AsExpected == nil {
			return fmt.Errorf("%q has no as_expected", r.Solution)
		}
		for _, c := range r.Cases {
			if c.CPUMS == nil || c.MemoryKiB == nil || *c.CPUMS < 0 || *c.MemoryKiB < 0 {
				return fmt.Errorf("a case of %q lacks its cpu_ms or memory_kib", r.Solution)
			}
		}
	}
	return err
}

func checkOK(report *result.Report) error {
	if status := model.Status(report); report.OK != (status == model.StatusOK) {
		return fmt.Errorf("its ok is %t, but the rest of it calls for status %d", report.OK, status)
	}
	return nil
}

func checkReport(report *result.Report) error {
	if s := cmp.Or(report.Shard, &result.Shard{Index: 1, Count: 1}); s.Index < 1 || s.Index > s.Count {
		return fmt.Errorf("it calls itself shard %d of %d", s.Index, s.Count)
	}
	if len(report.Results) == 0 && report.Error == "" {
		return errors.New("it has no results")
	}
	problems := map[string]*result.ProblemInfo{}
	own := model.OwnCases(report)
	for i, p := range report.Problems {
		if problems[p.Name] != nil {
			return fmt.Errorf("it has the problem %q twice", p.Name)
		}
		problems[p.Name] = &report.Problems[i]
	}
	known := append([]result.Verdict{result.JE, result.SKIP}, model.Expectable...)
	seen := map[solutionKey]bool{}
	for _, r := range report.Results {
		who := solutionKey{r.Problem, r.Solution}
		p := problems[r.Problem]
		isCase := func(c result.CaseResult, info result.CaseInfo) bool {
			return c.Name == info.Name && slices.Contains(known, c.Verdict)
		}
		isScored := r.Score != nil || r.Groups != nil
		switch {
		case p == nil:
			return fmt.Errorf("it does not describe the problem %q", r.Problem)
		case seen[who]:
			return fmt.Errorf("it has %q twice", r.Solution)
		case !slices.Contains(known, r.Verdict):
			return fmt.Errorf("%q has the unknown verdict %q", r.Solution, r.Verdict)
		case len(r.Cases) == 0 && !slices.Contains([]result.Verdict{result.CE, result.JE, result.SKIP}, r.Verdict),
			len(r.Cases) > 0 && !slices.EqualFunc(r.Cases, own[p.Name], isCase):
			return fmt.Errorf("the cases of %q are not those of its problem, each with a verdict", r.Solution)
		case p.Scoring == nil && isScored, len(r.Groups) > 0 && len(r.Groups) != len(p.Scoring.Groups):
			return fmt.Errorf("the score of %q does not fit its problem", r.Solution)
		}
		seen[who] = true
	}
	return nil
}
