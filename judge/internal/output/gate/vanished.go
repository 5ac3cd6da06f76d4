package gate

import (
	"cmp"
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// selects reports whether a run would have judged a baseline's solution, were it still there.
func selects(s result.Selection, p *result.ProblemInfo, r *result.Result) bool {
	isSelected := func(one result.CaseInfo) bool { return model.SelectsCase(s, one.Name) }
	hasProblem := len(s.Problems) == 0 || slices.Contains(s.Problems, r.Problem)
	isInFolder := slices.ContainsFunc(s.Folders, func(folder string) bool { return folder == "." || disk.Contains(folder, r.Solution) })
	isUnnamed := s.Files && !isInFolder
	if isUnnamed || cmp.Or(s.Language, r.Language) != r.Language || !hasProblem {
		return false
	}
	return len(s.Cases) == 0 || slices.ContainsFunc(p.Cases, isSelected)
}

// declaration returns the index of the first removal that covers something, or -1. One that the baseline has too
// belongs to an earlier change, and must not excuse this one.
func (c *comparison) declaration(problem string, covers func(result.Removal) bool) int {
	return slices.IndexFunc(c.now.Removed, func(removal result.Removal) bool {
		isSame := func(old result.Removal) bool {
			return old.Problem == removal.Problem && old.Solution == removal.Solution && old.Case == removal.Case
		}
		return removal.Problem == problem && covers(removal) && !slices.ContainsFunc(c.before.Removed, isSame)
	})
}

func withReason(what string, removal result.Removal) string {
	if removal.Reason == "" {
		return what + ", as the manifest declares"
	}
	return what + ", as the manifest declares: " + removal.Reason
}

func (c *comparison) listMissingSolutions() {
	results, oldProblems, problems := resultsOf(c.now), problemsOf(c.before), problemsOf(c.now)
	for _, old := range c.before.Results {
		who := solutionKey{old.Problem, old.Solution}
		if results[who] != nil || !selects(c.now.Selection, oldProblems[old.Problem], &old) {
			continue
		}
		at := c.declaration(old.Problem, func(removal result.Removal) bool {
			if removal.Solution == "" {
				return removal.Case == "" && problems[old.Problem] == nil
			}
			return model.MatchesCase(removal.Solution, old.Solution)
		})
		if at < 0 {
			c.add(result.Vanished, true, who, nil, "it is no longer judged")
		} else {
			c.add(result.Removed, false, who, nil, "%s", withReason("it is gone", c.now.Removed[at]))
		}
	}
}

// compareArchives lists the cases that went and came. stored is the baseline's problem, and renamed is that after followRenames.
func (c *comparison) compareArchives(stored, renamed, now *result.ProblemInfo) {
	who := solutionKey{problem: now.Name}
	oldInfos, infos := infosOf(renamed), infosOf(now)
	gone := map[int][]string{} // by declaration
	for i, old := range stored.Cases {
		if _, kept := infos[renamed.Cases[i].Name]; !kept && model.SelectsCase(c.now.Selection, old.Name) {
			at := c.declaration(now.Name, func(removal result.Removal) bool {
				return removal.Case != "" && model.MatchesCase(removal.Case, old.Name)
			})
			gone[at] = append(gone[at], old.Name)
		}
	}
	if names := gone[-1]; names != nil {
		c.add(result.Vanished, true, who, names, "%s", text.List("case", names))
	}
	for at, removal := range c.now.Removed {
		if names := gone[at]; names != nil {
			c.add(result.Removed, false, who, names, "%s", withReason(text.List("case", names), removal))
		}
	}
	var added []string
	for _, one := range now.Cases {
		if _, known := oldInfos[one.Name]; !known {
			added = append(added, one.Name)
		}
	}
	if added != nil {
		c.add(result.New, false, who, added, "%s", text.List("case", added))
	}
}
