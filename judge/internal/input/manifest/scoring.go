package manifest

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/model"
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
	scoring := &result.Scoring{}
	problem.Scoring = scoring
	set(&p.reader, &scoring.Objective, objective, "objective", oneOf(result.Maximize, result.Minimize))
	if groups == nil {
		return
	}
	if groups.Kind == yaml.MappingNode && len(groups.Content) == 0 {
		p.failf(groups, "there are no groups; list some, or remove the key")
	}
	for _, entry := range p.pairs(groups, "groups") {
		group := result.Group{Name: entry.key.Value}
		before := len(p.faults)
		fields := p.fields(entry.value, "group "+group.Name, "cases", "points", "rule", "needs")
		lacksCases := len(p.items(fields["cases"])) == 0 && len(p.faults) == before
		if group.Name == "" || lacksCases {
			p.failf(entry.key, "a group needs a name and `cases`, which are globs of case names")
		}
		for _, item := range p.items(fields["cases"]) {
			if pattern, ok := p.scalar(item, "a pattern"); ok {
				problem.members = append(problem.members, membership{group.Name, pattern, p.file, item.Line})
			}
		}
		set(&p.reader, &group.Points, fields["points"], "points", func(s string) (*float64, error) {
			points, err := parseScore(s)
			return &points, err
		})
		set(&p.reader, &group.Rule, fields["rule"], "rule", oneOf(result.AllOrNothing, result.Sum, result.Min))
		group.Needs = p.readTexts(fields["needs"], "a group's name")
		scoring.Groups = append(scoring.Groups, group)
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
			if !model.MatchesCase(m.pattern, c.Name) {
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
	model.SizeGroups(loaded)
	return errors.Join(faults...)
}

// readRange reads an expected score: one value, or the least and the most.
func (p *parser) readRange(n *yaml.Node) *result.Range {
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
	r := &result.Range{}
	set(&p.reader, &r.Least, ends[0], "score", end("-inf"))
	set(&p.reader, &r.Most, ends[len(ends)-1], "score", end("inf"))
	if r.Least != nil && r.Most != nil && *r.Least > *r.Most {
		p.failf(n, "the range of scores is empty; put the least first")
	}
	return r
}
