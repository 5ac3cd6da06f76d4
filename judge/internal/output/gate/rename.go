package gate

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// followRenames returns a copy of a baseline in which each renamed problem, solution and case has the name that it has
// now, and the changes that say so. A case whose name has passed to another is left without a name.
func followRenames(baseline, now *result.Report) (*result.Report, []result.Change) {
	renamed := *baseline
	renamed.Problems = slices.Clone(baseline.Problems)
	renamed.Results = slices.Clone(baseline.Results)
	changes := renameProblems(&renamed, now)
	changes = append(changes, renameSolutions(&renamed, now)...)
	problems := problemsOf(now)
	for i := range renamed.Problems {
		old := &renamed.Problems[i]
		if p := problems[old.Name]; p != nil {
			splitWholeTests(old, p, renamed.Results)
			changes = append(changes, renameCases(old, p, renamed.Results, now.Selection)...)
		}
	}
	return &renamed, changes
}

// renameProblems pairs each problem that is gone with the new one that has most of its cases. They must share a solution
// too, by its name or its sources, since unrelated problems may have a small case in common.
func renameProblems(baseline, now *result.Report) (changes []result.Change) {
	oldProblems, problems := problemsOf(baseline), problemsOf(now)
	for i := range baseline.Problems {
		old := &baseline.Problems[i]
		if problems[old.Name] != nil {
			continue
		}
		content := map[string]bool{}
		for _, c := range old.Cases {
			content[c.Hash] = c.Hash != ""
		}
		// A run selects a problem by its new name. It may as well have left the old one out, so then most cases must agree.
		selection, least := now.Selection, 0
		if len(selection.Problems) > 0 {
			selection.Problems = nil
			least = len(old.Cases) / 2
		}
		for _, r := range baseline.Results {
			if r.Problem == old.Name && selects(selection, old, &r) {
				content[r.Solution], content[r.SourceHash] = true, r.SourceHash != ""
			}
		}
		name, most := "", least
		for _, r := range now.Results {
			sharesSolution := content[r.Solution] || content[r.SourceHash]
			if oldProblems[r.Problem] != nil || !sharesSolution {
				continue
			}
			shared := slices.DeleteFunc(slices.Clone(problems[r.Problem].Cases), func(c result.CaseInfo) bool { return !content[c.Hash] })
			if len(shared) > most {
				name, most = r.Problem, len(shared)
			}
		}
		if name == "" {
			continue
		}
		changes = append(changes, result.Change{Kind: result.Renamed, Problem: name, OldNames: []string{old.Name}, Message: "it was " + old.Name})
		for j := range baseline.Results {
			if r := &baseline.Results[j]; r.Problem == old.Name {
				r.Problem = name
			}
		}
		old.Name = name
		oldProblems[name] = old
	}
	return changes
}

// renameSolutions pairs each solution that is gone with a new one that has the same sources.
func renameSolutions(baseline, now *result.Report) (changes []result.Change) {
	type content struct{ problem, hash string }
	oldResults, results, oldProblems := resultsOf(baseline), resultsOf(now), problemsOf(baseline)
	added := map[content][]string{}
	for _, r := range now.Results {
		if oldResults[solutionKey{r.Problem, r.Solution}] == nil && r.SourceHash != "" {
			key := content{r.Problem, r.SourceHash}
			added[key] = append(added[key], r.Solution)
		}
	}
	for i := range baseline.Results {
		old := &baseline.Results[i]
		key := content{old.Problem, old.SourceHash}
		if results[solutionKey{old.Problem, old.Solution}] != nil || len(added[key]) == 0 ||
			!selects(now.Selection, oldProblems[old.Problem], old) {
			continue
		}
		name := added[key][0]
		added[key] = added[key][1:]
		changes = append(changes, result.Change{
			Kind: result.Renamed, Problem: old.Problem, Solution: name, OldNames: []string{old.Solution}, Message: "it was " + old.Solution,
		})
		old.Solution = name
	}
	return changes
}

// renameCases matches cases by content before it goes by name, since numbered cases move when one is added or deleted.
func renameCases(old, now *result.ProblemInfo, oldResults []result.Result, selection result.Selection) []result.Change {
	oldInfos, infos := infosOf(old), infosOf(now)
	moved := map[string][]string{} // by hash, the old cases that are no longer under their names
	for _, c := range old.Cases {
		is, isListed := infos[c.Name]
		isInOtherShard := isListed && is.Hash == ""
		if c.Hash != "" && is.Hash != c.Hash && !isInOtherShard && model.SelectsCase(selection, c.Name) {
			moved[c.Hash] = append(moved[c.Hash], c.Name)
		}
	}
	change := result.Change{Kind: result.Renamed, Problem: now.Name}
	var pairs []string
	for _, c := range now.Cases {
		if names := moved[c.Hash]; len(names) > 0 && oldInfos[c.Name].Hash != c.Hash {
			moved[c.Hash] = names[1:]
			change.Cases = append(change.Cases, c.Name)
			change.OldNames = append(change.OldNames, names[0])
			pairs = append(pairs, names[0]+" to "+c.Name)
		}
	}
	if pairs == nil {
		return nil
	}
	change.Message = text.List("case", pairs)

	newNames := map[string]string{}
	for _, name := range change.Cases {
		newNames[name] = ""
	}
	for i, name := range change.OldNames {
		newNames[name] = change.Cases[i]
	}
	rename := func(name *string) {
		if newName, changed := newNames[*name]; changed {
			*name = newName
		}
	}
	old.Cases = slices.Clone(old.Cases)
	for i := range old.Cases {
		rename(&old.Cases[i].Name)
	}
	for i := range oldResults {
		if r := &oldResults[i]; r.Problem == old.Name {
			r.Cases = slices.Clone(r.Cases)
			for j := range r.Cases {
				rename(&r.Cases[j].Name)
			}
		}
	}
	return []result.Change{change}
}

// splitWholeTests gives a baseline's test program that was one case the cases that it has now. A pass was one of each of
// them. A failure says nothing about any one.
func splitWholeTests(old, now *result.ProblemInfo, results []result.Result) {
	isWhole := func(c result.CaseInfo) bool { return c.Name == model.WholeTests }
	emptyInput := fmt.Sprintf("%x", sha256.Sum256(nil))
	if len(old.Cases) != 1 || !isWhole(old.Cases[0]) || old.Cases[0].InputHash != emptyInput || slices.ContainsFunc(now.Cases, isWhole) {
		return
	}
	old.Cases = now.Cases
	old.TotalCases = now.TotalCases
	for i, r := range results {
		if r.Problem != old.Name || len(r.Cases) != 1 {
			continue
		}
		results[i].Cases = nil
		for _, info := range now.Cases {
			c := r.Cases[0]
			if c.Verdict != result.AC {
				c = result.CaseResult{Verdict: result.SKIP}
			}
			c.Name = info.Name
			results[i].Cases = append(results[i].Cases, c)
		}
	}
}
