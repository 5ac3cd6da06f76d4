package icpc

import (
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
)

// A grading is a legacy group's settings, with what it inherits.
type grading struct {
	mode    string  // sum, avg, min or max
	score   float64 // the score of an accepted case
	stops   bool    // judging stops at the first rejected case
	lenient bool    // the group can be accepted even if a case is rejected
	flags   words
}

func (r *reader) grading(dir string) grading {
	g := grading{mode: "sum", score: 1}
	g.flags = r.inherited(dir, func(c *config) bool { return c.GraderFlags != nil }).GraderFlags
	g.stops = r.inherited(dir, func(c *config) bool { return c.OnReject != "" }).OnReject != "continue"
	for _, flag := range g.flags {
		switch flag {
		case "sum", "avg", "min", "max":
			g.mode = flag
		case "always_accept", "accept_if_any_accepted":
			g.lenient = true
		}
	}
	if score := r.inherited(dir, func(c *config) bool { return c.AcceptScore != nil }).AcceptScore; score != nil {
		g.score = float64(*score)
	}
	return g
}

// foldersBelow lists dir, and the folders of cases in it at any depth.
func (r *reader) foldersBelow(dir string) []string {
	all := []string{dir}
	folders, _ := r.children(dir)
	for _, folder := range folders {
		all = append(all, r.foldersBelow(folder)...)
	}
	return all
}

// checkGraders finds the ways of grading that no manifest can state. A grader decides verdicts too, so a pass-fail problem may have them.
func (r *reader) checkGraders() {
	for _, dir := range r.foldersBelow(".") {
		c := r.config(dir)
		if c.Grading == "custom" {
			r.Unresolvedf("the custom grader is not run; have the output validator give the final scores, and set `groups` to add them up")
		}
		if r.isScored() && c.RejectScore != nil && *c.RejectScore != 0 {
			r.Unresolvedf("reject_score is not 0, but a failed case earns nothing; have the output validator accept it with that score")
		}
		for _, flag := range c.GraderFlags {
			ignoresSample := flag == "ignore_sample" && len(r.casesIn("sample")) > 0
			excuses := ignoresSample || flag == "always_accept" || flag == "accept_if_any_accepted"
			if excuses && !r.isScored() {
				r.Unresolvedf("%s has %s, but a solution must pass every case; take those that may fail out of `cases`", c.file, flag)
			}
		}
	}
}

// addGradedGroups flattens a legacy tree of groups, as far down as its scores
// are sums. It returns the groups that must pass for dir to be accepted.
func (r *reader) addGradedGroups(dir string, needs []string) (mustPass []string) {
	g := r.grading(dir)
	folders, own := r.children(dir)
	ignoresSample := dir == "." && slices.Contains(g.flags, "ignore_sample")
	addsUp := g.mode == "sum" || ignoresSample
	if len(folders) == 0 || !addsUp {
		mustPass = r.addGradedGroup(wholeGroup(dir), g, r.casesIn(dir), needs)
		r.checkMerged(dir, g)
		folders = nil
	} else if len(own) > 0 {
		mustPass = r.addGradedGroup(draft.Group{Name: dir, Cases: []string{escapeGlob(dir) + "/*"}}, g, own, needs)
		if g.stops && slices.ContainsFunc(own, func(c testCase) bool { return c.name > folders[0] }) {
			r.Unresolvedf("data/%s stops at a failure, and has cases after its first group; set the order and the `needs` of `groups`", dir)
		}
	}
	for _, folder := range folders {
		switch {
		case ignoresSample && folder == "sample":
			sample := wholeGroup(folder)
			sample.Points = new(0.0)
			r.Groups = append(r.Groups, sample)
		case g.stops:
			mustPass = append(mustPass, r.addGradedGroups(folder, slices.Concat(needs, mustPass))...)
		default:
			mustPass = append(mustPass, r.addGradedGroups(folder, needs)...)
		}
	}
	if g.lenient {
		return nil
	}
	return mustPass
}

// checkMerged checks a folder that becomes one group with all those in it. Only a least of leasts stays the same.
func (r *reader) checkMerged(dir string, g grading) {
	for _, inner := range r.foldersBelow(dir)[1:] {
		if s := r.grading(inner); g.mode != "min" || s.mode != "min" || s.score != g.score {
			r.Unresolvedf("%s takes the %s of the groups in it, but is scored as one group; set `groups`", path.Join("data", dir), g.mode)
		}
	}
}

func (r *reader) addGradedGroup(group draft.Group, g grading, cases []testCase, needs []string) []string {
	group.Needs = needs
	group.Rule = "sum"
	group.Points = &g.score
	switch g.mode {
	case "sum":
		group.Points = new(g.score * float64(len(cases)))
	case "min":
		group.Rule = "min"
	}
	if r.is("score") {
		group.Points = nil
	}
	// Where lower is better, a solution that fails a case has no score, so it does not matter where judging stops.
	stops := g.stops && r.Objective != "min"
	hasNoPoints := group.Points != nil && *group.Points == 0
	switch {
	case len(cases) == 1 || hasNoPoints || g.mode == "min":
	case g.mode == "sum" && stops:
		return r.addChain(g, cases, needs)
	case g.mode == "sum":
	case g.mode == "max" || stops || r.is("score"):
		r.Unresolvedf("group %s takes the %s of its judged cases' scores, but Gavel adds all up; set its `rule` and `points`",
			group.Name, g.mode)
	}
	r.Groups = append(r.Groups, group)
	return []string{group.Name}
}

// addChain makes a group of each case, which needs the one before. So the cases after a failed one earn nothing.
func (r *reader) addChain(g grading, cases []testCase, needs []string) []string {
	byName := func(a, b testCase) int { return strings.Compare(a.name, b.name) }
	for _, c := range slices.SortedFunc(slices.Values(cases), byName) {
		needs = r.addGradedGroup(draft.Group{Name: c.name, Cases: []string{escapeGlob(c.name)}}, g, []testCase{c}, needs)
	}
	return needs
}

// topOfRange returns the full marks that a legacy package states, and whether it does.
func (r *reader) topOfRange() (float64, bool) {
	bounds := r.config(".").Range
	if len(bounds) != 2 || r.Objective == "min" {
		return 0, false
	}
	top, err := strconv.ParseFloat(bounds[1], 64)
	return top, err == nil && top > 0 && !math.IsInf(top, 0)
}
