package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/bmatcuk/doublestar/v4"
)

// MatchesCase reports whether a pattern selects the case of this name.
func MatchesCase(pattern, name string) bool {
	matches, _ := doublestar.Match(pattern, name)
	return matches || pattern == name
}

// SelectsCase reports whether s would select a case of this name.
func SelectsCase(s result.Selection, name string) bool {
	return len(s.Cases) == 0 || slices.ContainsFunc(s.Cases, func(pattern string) bool { return MatchesCase(pattern, name) })
}

// ParseShard reads "2/3".
func ParseShard(s string) (*result.Shard, error) {
	first, second, _ := strings.Cut(s, "/")
	index, _ := strconv.Atoi(first)
	count, _ := strconv.Atoi(second)
	if index < 1 || index > count {
		return nil, fmt.Errorf("%q is not a shard; write I/N, with I from 1 to N, such as 2/3", s)
	}
	return &result.Shard{Index: index, Count: count}, nil
}

// InShard returns the cases that belong to shard s, or all of them if s is nil. Cases are assigned round-robin, since
// neighbouring cases tend to take similar times. before is the number of cases in earlier problems.
func InShard[Case any](s *result.Shard, before int, cases []Case) []Case {
	if s == nil {
		return cases
	}
	var own []Case
	for i, c := range cases {
		if (before+i)%s.Count == s.Index-1 {
			own = append(own, c)
		}
	}
	return own
}

// OwnCases lists, by problem, the cases in the report's shard, or all cases if the run was not sharded.
func OwnCases(report *result.Report) map[string][]result.CaseInfo {
	own := map[string][]result.CaseInfo{}
	before := 0
	for _, p := range report.Problems {
		own[p.Name] = InShard(report.Shard, before, p.Cases)
		before += len(p.Cases)
	}
	return own
}

// CasePattern returns a glob pattern for the case of this name. A NUL, which no command-line argument can hold,
// becomes a wildcard.
func CasePattern(name string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`, "\x00", "?").Replace(name)
}
