package icpc

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"gopkg.in/yaml.v3"
)

const rulesFile = "submissions/submissions.yaml"

// Matching takes time exponential in the braces of a glob.
const maxBraces = 8

// A rule is an entry of submissions.yaml.
type rule struct {
	Language, Entrypoint, Message string
	Permitted, Required           words
	Score                         yaml.Node
	ForTimeLimit                  string               `yaml:"use_for_time_limit"`
	Others                        map[string]yaml.Node `yaml:",inline"`

	glob                string
	permitted, required verdicts // 0 if not given
	score               []float64
}

func (r *reader) readRules() []rule {
	var document yaml.Node
	r.decode(rulesFile, &document)
	if len(document.Content) == 0 || document.Content[0].Tag == "!!null" {
		return nil
	}
	root := document.Content[0]
	if root.Kind != yaml.MappingNode {
		r.failf(rulesFile, root.Line, "it must map globs of submissions to what is expected of them")
		return nil
	}
	var rules []rule
	for i := 0; i+1 < len(root.Content); i += 2 {
		key := root.Content[i]
		u := rule{glob: strings.TrimSuffix(key.Value, "/")}
		if strings.Count(u.glob, "{") > maxBraces {
			r.failf(rulesFile, key.Line, "the glob has more than %d pairs of braces; split it", maxBraces)
			continue
		}
		r.badYAML(rulesFile, root.Content[i+1].Decode(&u))
		u.permitted = r.verdicts(u.Permitted, key.Line)
		u.required = r.verdicts(u.Required, key.Line)
		u.score = r.scoreRange(&u.Score)
		if u.Message != "" {
			r.Notef("%s: the validator's message is not checked", u.glob)
		}
		for name, nested := range u.Others {
			onlyTiming := len(nested.Content) == 2 && nested.Content[0].Value == "use_for_time_limit"
			if name == "authors" || name == "model_solution" {
				continue
			}
			if !onlyTiming {
				r.Notef("%s: what is expected on single groups or cases is not checked", u.glob)
			}
			if r.Timing != nil && mayBoundTime(nested) {
				r.Unresolvedf("%s bounds the time limit on single groups or cases, which is not read; check `limits: {time: TIME}`", u.glob)
			}
		}
		rules = append(rules, u)
	}
	return rules
}

// mayBoundTime reports whether a rule for some cases has a key that says which runs must be within the time limit.
func mayBoundTime(rule yaml.Node) bool {
	return slices.ContainsFunc(rule.Content, func(n *yaml.Node) bool { return n.Value == "permitted" || n.Value == "use_for_time_limit" })
}

func (r *reader) verdicts(names []string, line int) (all verdicts) {
	for _, name := range names {
		if verdictNamed(name) == 0 {
			r.failf(rulesFile, line, "%q is not a verdict; use AC, WA, TLE or RTE", name)
		}
		all |= verdictNamed(name)
	}
	if all&(wa|tle|rte) == wa|tle|rte { // the format has no other way to fail
		all |= ole
	}
	return all
}

func (r *reader) scoreRange(n *yaml.Node) (score []float64) {
	if n.IsZero() {
		return nil
	}
	var given words
	r.badYAML(rulesFile, n.Decode(&given))
	for _, word := range given {
		var value numeral
		r.badYAML(rulesFile, value.UnmarshalYAML(&yaml.Node{Value: strings.Replace(word, ".inf", "inf", 1), Line: n.Line}))
		score = append(score, float64(value))
	}
	if len(score) > 2 {
		r.failf(rulesFile, n.Line, "a score is a number, or a list of the least and the most")
	}
	return score
}

// matches reports whether the glob matches a submission, or its folder.
func (u *rule) matches(submission string) bool {
	glob := strings.NewReplacer("[", `\[`, "]", `\]`).Replace(u.glob)
	return doublestar.MatchUnvalidated(glob, submission) || doublestar.MatchUnvalidated(glob, path.Dir(submission))
}
