package icpc

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/importer/draft"
)

// A numeral is a number, in quotes or not.
type numeral float64

func (v *numeral) UnmarshalYAML(n *yaml.Node) error {
	value, err := strconv.ParseFloat(n.Value, 64)
	if err != nil || math.IsNaN(value) {
		return fmt.Errorf("line %d: %q is not a number", n.Line, n.Value)
	}
	*v = numeral(value)
	return nil
}

func (r *reader) readScoring() {
	if !r.is("scoring") && !r.is("score") {
		return
	}
	if objective := cmp.Or(r.given.Grading.Objective, r.given.Scoring.Objective); objective == "min" {
		r.Objective = objective
	}
	// Packages in the 2023-07 draft are found with either set of keys.
	graded := r.legacy
	for _, c := range r.configs {
		graded = graded || c.AcceptScore != nil || c.GraderFlags != nil
	}
	if graded {
		r.addGradedGroups(".", nil)
	} else {
		r.addAggregatedGroups()
	}
	if r.Objective == "min" {
		r.fitGroupsToMinimising()
	}
}

// fitGroupsToMinimising relies on this: a solution that fails a case has no
// score at all, so a sum gives a pass-fail group its points.
func (r *reader) fitGroupsToMinimising() {
	for i, g := range r.Groups {
		if g.Rule == "all" || g.Rule == "" {
			r.Groups[i].Rule = "sum"
		}
		if g.Points == nil && r.Checker.Path == "" && r.Interactor.Path == "" {
			r.failf("problem.yaml", 0, "group %s minimises a score that no output validator gives; add one, or give the group a max_score", g.Name)
		}
	}
}

func wholeGroup(dir string) draft.Group {
	if dir == "." {
		return draft.Group{Name: "all", Cases: []string{"**"}}
	}
	return draft.Group{Name: dir, Cases: []string{escapeGlob(dir) + "/**"}}
}

// addAggregatedGroups follows the rules of 2025-09.
func (r *reader) addAggregatedGroups() {
	if len(r.casesIn("sample")) > 0 {
		sample := wholeGroup("sample")
		sample.Points = new(0.0)
		r.Groups = append(r.Groups, sample)
	}
	if len(r.casesIn("secret")) == 0 {
		return
	}
	secret := r.aggregatedGroup("secret", "100", "sum")
	folders, own := r.children("secret")
	if secret.Rule == "all" || !slices.ContainsFunc(folders, func(dir string) bool { return r.config(dir).file != "" }) {
		r.Groups = append(r.Groups, secret)
		return
	}
	if secret.Rule == "min" {
		r.notef("the score is the sum of the groups' scores, not the least of them")
	}
	if len(own) > 0 {
		r.notef("the cases that lie in data/secret beside its groups earn nothing")
	}
	for _, dir := range folders {
		group := r.aggregatedGroup(dir, "unbounded", "pass-fail")
		group.Needs = slices.Compact(slices.Sorted(slices.Values(slices.Concat(secret.Needs, group.Needs))))
		r.Groups = append(r.Groups, group)
	}
}

func (r *reader) aggregatedGroup(dir, score, aggregation string) draft.Group {
	c := r.config(dir)
	group := wholeGroup(dir)
	score = cmp.Or(c.MaxScore, c.Scoring.Score, score)
	if score != "unbounded" {
		points, err := strconv.ParseFloat(score, 64)
		if err != nil || !(points >= 0) || math.IsInf(points, 0) {
			r.failf(c.file, 0, "%q is not a score; write a number from 0, or unbounded", score)
		}
		group.Points = &points
	}
	group.Rule = cmp.Or(c.Aggregation, c.Scoring.Aggregation, aggregation)
	switch group.Rule {
	case "sum", "min":
	case "pass-fail":
		group.Rule = "all"
		if group.Points == nil {
			group.Points = new(0.0)
			r.notef("group %s is pass-fail but has no max_score, so it earns nothing", dir)
		}
	default:
		r.failf(c.file, 0, "%q is not an aggregation; use pass-fail, sum or min", group.Rule)
	}
	for _, need := range slices.Concat(c.RequirePass, c.Scoring.RequirePass) {
		if i := slices.IndexFunc(r.Groups, func(g draft.Group) bool { return g.Name == need || g.Name == "secret/"+need }); i >= 0 {
			group.Needs = append(group.Needs, r.Groups[i].Name)
		} else if need != "sample" {
			r.notef("%s does not depend on %s, which is no earlier group", dir, need)
		}
	}
	return group
}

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
	if c := r.config(dir); c.RejectScore != nil && *c.RejectScore != 0 {
		r.notef("reject_score is not used: a failed case earns 0")
	}
	if r.config(dir).Grading == "custom" {
		r.notef("the custom grader is not run; scores follow the default one")
	}
	return g
}

// addGradedGroups flattens a legacy tree of groups, as far down as its scores
// are sums. It returns the groups that must pass for dir to be accepted.
func (r *reader) addGradedGroups(dir string, needs []string) (mustPass []string) {
	g := r.grading(dir)
	folders, own := r.children(dir)
	ignoresSample := dir == "." && slices.Contains(g.flags, "ignore_sample")
	if len(folders) == 0 || g.mode != "sum" && !ignoresSample {
		mustPass = r.addGradedGroup(wholeGroup(dir), g, r.casesIn(dir), needs)
		if slices.ContainsFunc(folders, func(sub string) bool { s := r.grading(sub); return s.mode != g.mode || s.score != g.score }) {
			r.notef("data/%s is scored as one group, without the settings of the groups in it", dir)
		}
		folders = nil
	} else if len(own) > 0 {
		mustPass = r.addGradedGroup(draft.Group{Name: dir, Cases: []string{escapeGlob(dir) + "/*"}}, g, own, needs)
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
	switch hasNoPoints := group.Points != nil && *group.Points == 0; {
	case len(cases) == 1 || hasNoPoints || g.mode == "min":
	case g.mode == "max" || g.mode == "avg" && r.is("score"):
		r.notef("group %s adds up its cases' scores, and does not take their %s", group.Name, g.mode)
	case g.stops:
		r.notef("on_reject: break is not followed within a group: the cases after a failed one still earn their score")
	}
	r.Groups = append(r.Groups, group)
	return []string{group.Name}
}

// fullScore returns the highest possible score, and whether there is one.
func (r *reader) fullScore() (total float64, bounded bool) {
	for _, g := range r.Groups {
		if g.Points == nil {
			return 0, false
		}
		total += *g.Points
	}
	return total, len(r.Groups) > 0 && r.Objective != "min"
}
