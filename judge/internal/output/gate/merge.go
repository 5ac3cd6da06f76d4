package gate

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// Merge makes the report of a single run from those of all its shards. If they
// had a baseline, Compare must follow.
func Merge(shards []Stored) (*result.Report, error) {
	if len(shards) == 1 && shards[0].Shard == nil {
		return shards[0].Report, nil
	}
	if err := checkShards(shards); err != nil {
		return nil, err
	}
	merged := *shards[0].Report
	merged.Shard, merged.Warnings, merged.Results = nil, nil, nil
	warn := func(warning string) {
		if !slices.Contains(merged.Warnings, warning) {
			merged.Warnings = append(merged.Warnings, warning)
		}
	}
	for _, s := range shards {
		merged.WallMS = max(merged.WallMS, s.WallMS)
		for _, warning := range s.Warnings {
			warn(warning)
		}
		merged.UnlikeTimes = merged.UnlikeTimes || s.UnlikeTimes
		if !model.Alike(s.Machine, merged.Machine) {
			merged.UnlikeTimes = true
			warn("the shards ran on unlike machines, so their times decide no place")
		}
		if len(s.Sandbox.NotEnforced) > len(merged.Sandbox.NotEnforced) {
			merged.Sandbox = s.Sandbox
		}
	}
	merged.Problems = slices.Clone(merged.Problems)
	for _, s := range shards {
		for i, p := range s.Problems {
			merged.Problems[i] = withHashes(merged.Problems[i], p)
		}
	}
	problems := problemsOf(&merged)
	for i, r := range shards[0].Results {
		merged.Results = append(merged.Results, mergeResult(shards, i, problems[r.Problem]))
	}
	return &merged, nil
}

// checkShards checks that the reports are all the shards of one run, and sorts them by index.
func checkShards(shards []Stored) error {
	var faults []error
	for _, s := range shards {
		if err := checkFinished(s); err != nil {
			faults = append(faults, err)
		} else if s.Shard == nil {
			faults = append(faults, model.Faultf(s.File, 0, "it is a whole run, not a shard; only the reports of `gavel run --shard` can be merged"))
		}
	}
	if faults != nil {
		return errors.Join(faults...)
	}
	slices.SortStableFunc(shards, func(a, b Stored) int { return a.Shard.Index - b.Shard.Index })
	count := shards[0].Shard.Count
	seen := map[int]string{}
	for i, s := range shards {
		for _, earlier := range shards[:i] {
			if what := difference(earlier.Report, s.Report); what != "" {
				return model.Faultf(s.File, 0,
					"it is a shard of another run than %s: they differ in %s; run every shard on the same commit, with the same flags", earlier.File, what)
			}
		}
		if other, repeated := seen[s.Shard.Index]; repeated {
			return model.Faultf(s.File, 0, "it is shard %d/%d, and so is %s; name each shard once", s.Shard.Index, count, other)
		}
		seen[s.Shard.Index] = s.File
	}
	if len(seen) == count {
		return nil
	}
	first := 1
	for seen[first] != "" {
		first++
	}
	return fmt.Errorf("shard %d/%d is missing (%s of %d given); name the report of every shard",
		first, count, text.Count(len(seen), "shard"), count)
}

// withHashes fills in a problem's hashes from another shard. A shard has none for the cases that only others generate.
func withHashes(p, other result.ProblemInfo) result.ProblemInfo {
	p.Cases = slices.Clone(p.Cases)
	for i := range min(len(p.Cases), len(other.Cases)) {
		if c := &p.Cases[i]; c.Hash == "" {
			c.Hash, c.InputHash = other.Cases[i].Hash, other.Cases[i].InputHash
		}
	}
	return p
}

// difference names something that the shards of one run would share, or is "".
func difference(a, b *result.Report) string {
	baseline := func(r *result.Report) string { return cmp.Or(r.Gate, &result.Gate{}).BaselineHash }
	flags := func(r *result.Report) []any {
		return []any{r.Stop, r.Repeat, r.TimeFactor, r.Sanitize, r.CountsInstructions, r.Selection, boundsOf(r.Gate)}
	}
	switch {
	case a.Shard.Count != b.Shard.Count:
		return "the number of shards"
	case !reflect.DeepEqual(flags(a), flags(b)):
		return "their flags"
	case baseline(a) != baseline(b):
		return "their baseline"
	case !slices.Equal(a.Removed, b.Removed):
		return "what their manifests say was removed"
	case len(a.Problems) != len(b.Problems):
		return "their problems"
	case len(a.Results) != len(b.Results):
		return "their solutions"
	}
	for i, p := range a.Problems {
		if other := b.Problems[i]; !reflect.DeepEqual(withHashes(p, other), withHashes(other, p)) {
			return "the cases or terms of " + p.Name
		}
	}
	terms := func(r result.Result) []any {
		return []any{r.Problem, r.Solution, r.Language, r.Expect, r.Permit, r.ExpectScore, r.Limits}
	}
	for i, r := range a.Results {
		if other := b.Results[i]; !reflect.DeepEqual(terms(r), terms(other)) {
			return "the terms of " + r.Solution
		} else if r.SourceHash != other.SourceHash && r.SourceHash != "" && other.SourceHash != "" {
			return "the source of " + r.Solution + " or of its checker"
		}
	}
	return ""
}

func mergeResult(shards []Stored, index int, p *result.ProblemInfo) result.Result {
	parts := slices.DeleteFunc(slices.Clone(shards), func(s Stored) bool { return s.Results[index].Reason == result.InOtherShards })
	if len(parts) == 0 {
		parts = shards
	}
	merged := parts[0].Results[index]
	judged := map[string]result.CaseResult{}
	isNew := map[string]bool{}
	for _, part := range parts {
		r := part.Results[index]
		maps.Copy(isNew, model.NewFailures(part.Gate, &r))
		if r.Verdict == result.JE && len(r.Cases) == 0 {
			return r
		}
		oneDidNotRun := len(r.Cases) == 0 || len(merged.Cases) == 0
		if oneDidNotRun && r.Verdict != merged.Verdict {
			merged.Message = fmt.Sprintf("it is %s in %s but %s in %s; give every shard the same compilers",
				merged.Verdict, parts[0].File, r.Verdict, part.File)
			merged.Verdict = result.JE
			merged.AsExpected = false
			merged.Cases = []result.CaseResult{}
			return merged
		}
		for _, c := range r.Cases {
			// A shard skips only cases that a single run would skip too. Settle decides below which others to skip.
			if c.Verdict != result.SKIP || c.Unanswered {
				judged[c.Name] = c
			}
		}
	}
	if len(judged) == 0 {
		return merged
	}
	merged.Cases = make([]result.CaseResult, len(p.Cases))
	merged.Score = nil
	merged.Groups = nil
	for i, info := range p.Cases {
		c := judged[info.Name]
		c.Name = info.Name
		merged.Cases[i] = c
	}
	limitEvidence(&merged, isNew)
	model.Settle(&merged, shards[0].Stop, p.Scoring, len(p.Cases) < p.TotalCases, func(i int) string { return p.Cases[i].Group })
	return merged
}
