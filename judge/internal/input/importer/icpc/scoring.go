package icpc

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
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

func (r *reader) isScored() bool { return r.is("scoring") || r.is("score") }

func (r *reader) readScoring() {
	if !r.isScored() {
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
		if g.Points == nil && !r.hasValidator() {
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
		r.Unresolvedf("data/secret earns the least of its groups' scores, but Gavel adds them up; make them one group, with `rule: min`")
	}
	if len(own) > 0 {
		r.Unresolvedf("the cases that lie in data/secret beside its groups earn nothing; add them to `groups`")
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
		if group.Points == nil && !r.hasValidator() {
			r.Unresolvedf("group %s has no max_score, and no output validator to score it; set its `points`", dir)
		}
	case "pass-fail":
		group.Rule = "all"
		if group.Points == nil {
			group.Points = new(0.0)
			r.Unresolvedf("group %s is pass-fail but has no max_score; set its `points`", dir)
		}
	default:
		r.failf(c.file, 0, "%q is not an aggregation; use pass-fail, sum or min", group.Rule)
	}
	for _, need := range slices.Concat(c.RequirePass, c.Scoring.RequirePass) {
		if i := slices.IndexFunc(r.Groups, func(g draft.Group) bool { return g.Name == need || g.Name == "secret/"+need }); i >= 0 {
			group.Needs = append(group.Needs, r.Groups[i].Name)
		} else if need != "sample" {
			r.Unresolvedf("%s requires %s, which is no earlier group; set its `needs`", dir, need)
		}
	}
	return group
}

// fullScore returns the highest possible score, and whether there is one.
func (r *reader) fullScore() (total float64, bounded bool) {
	for _, g := range r.Groups {
		if g.Points == nil {
			return r.topOfRange()
		}
		total += *g.Points
	}
	return total, len(r.Groups) > 0 && r.Objective != "min"
}
