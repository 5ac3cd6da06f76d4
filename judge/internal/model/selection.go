package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// MatchesCase reports whether a pattern selects the case of this name.
func MatchesCase(pattern, name string) bool {
	matches, _ := doublestar.Match(pattern, name)
	return matches || pattern == name
}

// SelectsCase reports whether s would select a case of this name.
func SelectsCase(s Selection, name string) bool {
	return len(s.Cases) == 0 || slices.ContainsFunc(s.Cases, func(pattern string) bool { return MatchesCase(pattern, name) })
}

// ParseShard reads "2/3".
func ParseShard(s string) (*Shard, error) {
	first, second, _ := strings.Cut(s, "/")
	index, _ := strconv.Atoi(first)
	count, _ := strconv.Atoi(second)
	if index < 1 || index > count {
		return nil, fmt.Errorf("%q is not a shard; write I/N, with I from 1 to N, such as 2/3", s)
	}
	return &Shard{Index: index, Count: count}, nil
}

// InShard deals the cases out in turn, since neighbours tend to cost alike, and
// returns those of s; or all, if s is nil. before counts earlier problems' cases.
func InShard[Case any](s *Shard, before int, cases []Case) []Case {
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

// OwnCases lists, by problem, the cases that a run had to judge.
func OwnCases(report *Report) map[string][]CaseInfo {
	own, before := map[string][]CaseInfo{}, 0
	for _, p := range report.Problems {
		own[p.Name] = InShard(report.Shard, before, p.Cases)
		before += len(p.Cases)
	}
	return own
}

// InOtherShards is the message of a Result whose problem has no case in the shard.
const InOtherShards = "its cases are in other shards"

// CasePattern selects the case of this name. A wildcard stands for NUL, which no argument can hold.
func CasePattern(name string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`, "\x00", "?").Replace(name)
}
