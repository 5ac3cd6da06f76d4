package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/text"
)

// completeScoring works on a copy, since the callers of the Go package may share theirs.
func completeScoring(p *Problem) error {
	if p.Scoring == nil && p.Order != "" {
		return FieldErrorf("Order", "the problem has no score to order by; give it an `objective`, or remove `order`")
	}
	if p.Scoring == nil {
		return nil
	}
	s := &result.Scoring{Objective: cmp.Or(p.Scoring.Objective, result.Maximize), Groups: slices.Clone(p.Scoring.Groups)}
	p.Scoring = s
	if s.Objective != result.Maximize && s.Objective != result.Minimize {
		return FieldErrorf("Scoring.Objective", "%q is not an objective; use max or min", s.Objective)
	}
	if len(s.Groups) == 0 {
		s.Groups = []result.Group{{}}
	}
	var faults []error
	var earlier []string
	for i := range s.Groups {
		g := &s.Groups[i]
		if g.Points != nil {
			g.Rule = cmp.Or(g.Rule, result.AllOrNothing)
		}
		g.Rule = cmp.Or(g.Rule, result.Sum)
		faults = append(faults, InField(fmt.Sprintf("Scoring.Groups[%d]", i), validateGroup(*g, s, earlier)))
		earlier = append(earlier, g.Name)
	}
	return errors.Join(faults...)
}

func validateGroup(g result.Group, s *result.Scoring, earlier []string) error {
	lacksName := g.Name == "" && len(s.Groups) > 1
	points := *cmp.Or(g.Points, new(0.0))
	switch {
	case lacksName || slices.Contains(earlier, g.Name):
		return errors.New("a group needs a name of its own")
	case !slices.Contains([]result.Rule{result.AllOrNothing, result.Sum, result.Min}, g.Rule):
		return fmt.Errorf("%q is not a rule; use all, sum or min", g.Rule)
	case !(points >= 0 && points < 1e100):
		return fmt.Errorf("a group cannot be worth less than 0, and %g is not a number of points", points)
	case g.Rule == result.AllOrNothing && g.Points == nil:
		return fmt.Errorf("group %s is all or nothing, but has no `points`; add them", g.Name)
	case g.Rule == result.AllOrNothing && s.Objective == result.Minimize && points > 0:
		return fmt.Errorf("group %s is all or nothing, and nothing would be the best score to minimise; say `rule: sum`", g.Name)
	}
	for _, need := range g.Needs {
		if len(earlier) == 0 {
			return fmt.Errorf("%s needs %q, but no group comes before it; list that one first", g.Name, need)
		}
		if !slices.Contains(earlier, need) {
			return fmt.Errorf("%s needs %q, which is not an earlier group; %s", g.Name, need, text.Suggest(need, earlier))
		}
	}
	return nil
}

// CompleteCases holds the cases of a completed problem to the rules, and sets the size of each group.
func CompleteCases(p *Problem) error {
	if len(p.Cases) == 0 {
		return FieldErrorf("Cases", "there are none, so a pass would prove nothing")
	}
	groups := cmp.Or(p.Scoring, &result.Scoring{}).Groups
	names := make(map[string]bool, len(p.Cases))
	for i, c := range p.Cases {
		isItsGroup := func(g result.Group) bool { return g.Name == c.Group }
		switch {
		case names[c.Name]:
			return FieldErrorf(fmt.Sprintf("Cases[%d].Name", i), "an earlier case is called %q too", c.Name)
		case c.Group != "" && !slices.ContainsFunc(groups, isItsGroup):
			return FieldErrorf(fmt.Sprintf("Cases[%d].Group", i), "the problem has no group %q", c.Group)
		case c.CheckerArgs != nil && p.CustomChecker == nil && p.Interactor == nil:
			return FieldErrorf(fmt.Sprintf("Cases[%d].CheckerArgs", i), "the problem has no custom checker or interactor to take them")
		}
		names[c.Name] = true
	}
	SizeGroups(p)
	if i := slices.IndexFunc(cmp.Or(p.Scoring, &result.Scoring{}).Groups, func(g result.Group) bool { return g.Size == 0 }); i >= 0 {
		return FieldErrorf(fmt.Sprintf("Scoring.Groups[%d]", i), "no case is in it")
	}
	return nil
}

// SizeGroups gives a problem a copy of its scoring, in which each group knows how many cases it has.
func SizeGroups(p *Problem) {
	if p.Scoring == nil {
		return
	}
	sizes := map[string]int{}
	for _, c := range p.Cases {
		sizes[c.Group]++
	}
	p.Scoring = &result.Scoring{Objective: p.Scoring.Objective, Groups: slices.Clone(p.Scoring.Groups)}
	for i, group := range p.Scoring.Groups {
		p.Scoring.Groups[i].Size = sizes[group.Name]
	}
}
