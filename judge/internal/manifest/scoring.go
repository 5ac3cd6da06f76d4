package manifest

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A membership puts the cases that a pattern matches in a group.
type membership struct {
	group, pattern string
	file           string
	line           int
}

func parseScore(s string) (float64, error) {
	score, err := parseNumber(s)
	if err == nil && !(math.Abs(score) < 1e100) {
		err = fmt.Errorf("%s is not finite; write a number", s)
	}
	return score, err
}

func (p *parser) readScoring(problem *Problem, groups, objective *yaml.Node) {
	if groups == nil && objective == nil {
		return
	}
	scoring := &model.Scoring{Objective: model.Maximize}
	problem.Scoring = scoring
	set(&p.reader, &scoring.Objective, objective, "objective", oneOf(model.Maximize, model.Minimize))
	if groups == nil {
		scoring.Groups = []model.Group{{Rule: model.Sum}}
		return
	}
	if groups.Kind == yaml.MappingNode && len(groups.Content) == 0 {
		p.failf(groups, "there are no groups; list some, or remove the key")
	}
	var earlier []string
	for _, entry := range p.pairs(groups, "groups") {
		group := model.Group{Name: entry.key.Value, Rule: model.Sum}
		before := len(p.faults)
		fields := p.fields(entry.value, "group "+group.Name, "cases", "points", "rule", "needs")
		if group.Name == "" || len(p.items(fields["cases"])) == 0 && len(p.faults) == before {
			p.failf(entry.key, "a group needs a name and `cases`, which are globs of case names")
		}
		for _, item := range p.items(fields["cases"]) {
			if pattern, ok := p.scalar(item, "a pattern"); ok {
				problem.members = append(problem.members, membership{group.Name, pattern, p.file, item.Line})
			}
		}
		set(&p.reader, &group.Points, fields["points"], "points", func(s string) (*float64, error) {
			points, err := parseScore(s)
			group.Rule = model.AllOrNothing
			if err == nil && points < 0 {
				err = errors.New("a group cannot be worth less than 0")
			}
			return &points, err
		})
		set(&p.reader, &group.Rule, fields["rule"], "rule", oneOf(model.AllOrNothing, model.Sum, model.Min))
		if group.Rule == model.AllOrNothing && fields["points"] == nil {
			p.failf(entry.key, "group %s is all or nothing, but has no `points`; add them", group.Name)
		} else if group.Rule == model.AllOrNothing && scoring.Objective == model.Minimize && group.Points != nil && *group.Points > 0 {
			p.failf(entry.key, "group %s is all or nothing, and nothing would be the best score to minimise; say `rule: sum`", group.Name)
		}
		for _, need := range p.readTexts(fields["needs"], "a group's name") {
			group.Needs = append(group.Needs, need)
			if len(earlier) == 0 {
				p.failf(fields["needs"], "%s needs %q, but no group comes before it; list that one first", group.Name, need)
			} else if !slices.Contains(earlier, need) {
				p.failf(fields["needs"], "%s needs %q, which is not an earlier group; %s", group.Name, need, text.Suggest(need, earlier))
			}
		}
		scoring.Groups = append(scoring.Groups, group)
		earlier = append(earlier, group.Name)
	}
}

func (p *parser) readOrder(problem *Problem, n *yaml.Node) {
	set(&p.reader, &problem.Order, n, "order", oneOf(model.TotalOrder, model.RelativeOrder))
	if n != nil && problem.Scoring == nil {
		p.failf(n, "the problem has no score to order by; give it an `objective`, or remove `order`")
	}
}

// assignGroups sets the group of each of a problem's cases, and each group's size.
func (p *Problem) assignGroups(loaded *model.Problem) error {
	if p.Scoring == nil {
		return nil
	}
	cases := loaded.Cases
	var faults []error
	for _, m := range p.members {
		matched := false
		for i := range cases {
			c := &cases[i]
			if matches, _ := doublestar.Match(m.pattern, c.Name); !matches && m.pattern != c.Name {
				continue
			}
			matched = true
			if c.Group != "" && c.Group != m.group {
				faults = append(faults, model.Faultf(m.file, m.line,
					"case %s is already in group %s; narrow the pattern, and let %s have `needs: %[2]s`", c.Name, c.Group, m.group))
				break
			}
			c.Group = m.group
		}
		if !matched {
			faults = append(faults,
				model.Faultf(m.file, m.line, "no case matches %q; a pattern matches a whole name, such as %q", m.pattern, cases[0].Name))
		}
	}
	sizes := map[string]int{}
	for _, c := range cases {
		sizes[c.Group]++
	}
	loaded.Scoring = &model.Scoring{Objective: p.Scoring.Objective, Groups: slices.Clone(p.Scoring.Groups)}
	for i, group := range loaded.Scoring.Groups {
		loaded.Scoring.Groups[i].Size = sizes[group.Name]
	}
	return errors.Join(faults...)
}

// readRange reads an expected score: one value, or the least and the most.
func (p *parser) readRange(n *yaml.Node) *model.Range {
	ends := p.items(n)
	if len(ends) < 1 || len(ends) > 2 {
		p.failf(n, "score is neither a number nor a range; write 30, or [20, 40]")
		return nil
	}
	end := func(open string) func(string) (*float64, error) {
		return func(s string) (*float64, error) {
			if len(ends) == 2 && strings.ToLower(strings.NewReplacer(".", "", "+", "").Replace(s)) == open {
				return nil, nil
			}
			score, err := parseScore(s)
			return &score, err
		}
	}
	r := &model.Range{}
	set(&p.reader, &r.Least, ends[0], "score", end("-inf"))
	set(&p.reader, &r.Most, ends[len(ends)-1], "score", end("inf"))
	if r.Least != nil && r.Most != nil && *r.Least > *r.Most {
		p.failf(n, "the range of scores is empty; put the least first")
	}
	return r
}
