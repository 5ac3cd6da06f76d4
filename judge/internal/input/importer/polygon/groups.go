package polygon

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
)

const maxGroups = 1000

// A scoring turns a testset's groups into a manifest's, each after those that it needs.
type scoring struct {
	*reader
	declared map[string]group
	members  map[string][]int // indexes of tests
	// needed maps each finished group to the `needs` of any group that depends on it: its own parts, and all that
	// they need.
	needed  map[string][]string
	started map[string]bool
}

func (r *reader) groups(set *testset) error {
	s := scoring{r, map[string]group{}, map[string][]int{}, map[string][]string{}, map[string]bool{}}
	var names []string
	var points []float64
	for _, g := range set.Groups {
		s.declared[g.Name] = g
		names = append(names, g.Name)
		points = append(points, g.Points)
	}
	for i, t := range set.Tests {
		s.members[t.Group] = append(s.members[t.Group], i)
		names = append(names, t.Group)
		points = append(points, t.Points)
	}
	for _, p := range points {
		if !(p >= 0 && p <= 1e9) {
			return r.faultf("%v cannot be a number of points; use one from 0 to 1e9", p)
		}
	}
	// Without points the problem is pass or fail, and its groups decide nothing.
	if !slices.ContainsFunc(points, func(p float64) bool { return p > 0 }) {
		return nil
	}
	for _, name := range names {
		if err := s.add(name); err != nil {
			return err
		}
	}
	return nil
}

func (s *scoring) add(name string) error {
	if _, finished := s.needed[name]; finished {
		return nil
	}
	if s.started[name] {
		return s.faultf("group %q depends on itself; remove one of the dependencies", name)
	}
	s.started[name] = true
	if len(s.started) > maxGroups {
		return s.faultf("it has more than %d groups; merge some", maxGroups)
	}
	g := s.declared[name]
	// Polygon skips a group whose dependency was skipped, so needs are inherited.
	var needs []string
	for _, dependency := range g.Dependencies {
		if _, ok := s.declared[dependency.Group]; !ok && s.members[dependency.Group] == nil {
			return s.faultf("group %q depends on %q, which is not a group; remove the dependency", name, dependency.Group)
		}
		if err := s.add(dependency.Group); err != nil {
			return err
		}
		needs = append(needs, s.needed[dependency.Group]...)
		slices.Sort(needs)
		needs = slices.Compact(needs)
	}
	var parts []draft.Group
	switch tests := s.members[name]; {
	case len(tests) == 0:
	case g.Policy == "complete-group":
		parts = append(parts, s.completeGroup(g, tests))
	case g.Policy == "each-test" || g.Policy == "":
		parts = s.byPoints(cmp.Or(name, "tests"), g.Points, tests)
	default:
		return s.faultf("group %q has the points-policy %q; use complete-group or each-test", name, g.Policy)
	}
	s.needed[name] = slices.Clone(needs)
	for _, part := range parts {
		for slices.ContainsFunc(s.problem.Groups, func(other draft.Group) bool { return other.Name == part.Name }) {
			part.Name += "_"
		}
		part.Needs = needs
		s.problem.Groups = append(s.problem.Groups, part)
		s.needed[name] = append(s.needed[name], part.Name)
	}
	return nil
}

func (s *scoring) completeGroup(g group, tests []int) draft.Group {
	result := s.collect(cmp.Or(g.Name, "tests"), "all", tests)
	if g.Points > 0 {
		result.Points = &g.Points
	}
	if s.descriptor.Judging.PointsInPercent {
		result.Rule = "min"
	}
	return result
}

// byPoints splits a group whose tests differ in points, since a manifest's group
// divides its points evenly.
func (s *scoring) byPoints(name string, groupPoints float64, tests []int) []draft.Group {
	var pointValues []float64
	byPoints := map[float64][]int{}
	for _, i := range tests {
		points := s.set.Tests[i].Points
		if byPoints[points] == nil {
			pointValues = append(pointValues, points)
		}
		byPoints[points] = append(byPoints[points], i)
	}
	if len(pointValues) == 1 {
		only := s.collect(name, "sum", tests)
		if pointValues[0] == 0 {
			only.Points = &groupPoints
		}
		return []draft.Group{only}
	}
	var parts []draft.Group
	for _, points := range pointValues {
		parts = append(parts, s.collect(fmt.Sprintf("%s-worth-%v", name, points), "sum", byPoints[points]))
	}
	return parts
}

func (s *scoring) collect(name, rule string, tests []int) draft.Group {
	g := draft.Group{Name: name, Rule: rule}
	sum := 0.0
	for _, i := range tests {
		g.Cases = append(g.Cases, caseName(i))
		sum += s.set.Tests[i].Points
	}
	// Rounding makes three tests of 0.1 add up to exactly 0.3 in the manifest.
	sum = math.Round(sum*1e9) / 1e9
	g.Points = &sum
	return g
}
