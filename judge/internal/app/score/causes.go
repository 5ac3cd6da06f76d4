package score

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/input/dataset"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
	"github.com/gavel/gavel/judge/result"
)

// These causes lie in how a sample was written down, and not in its code.
const (
	causeNoCode    = "no code"
	causeChatReply = "chat reply"
	causeBody      = "body under solution"
)

// cures are given when most failures have such a cause.
var cures = map[string]string{
	causeChatReply: "are chat replies; add --fenced",
	causeBody:      "are the indented bodies of functions; give those as `completion`, not as `solution`",
}

// mistakeIn names the cause for which a sample can hardly compile, or gives "".
func (r *run) mistakeIn(sample dataset.Sample, k model.Kind) string {
	switch {
	case !r.Fenced && dataset.IsReply(sample.Code):
		return causeChatReply
	case sample.Whole && k.Prompt != "" && text.Pattern(`\A\s*?(?m:^)[ \t]+\S`).MatchString(sample.Code):
		return causeBody
	}
	return ""
}

// causeOf tells the crashes of samples apart, as by the class of an exception.
func causeOf(c result.CaseResult) string {
	switch {
	case c.Verdict != result.RE:
		return ""
	case c.Detail != nil && c.Detail.Crash != nil:
		class := text.Pattern(`\A[\w.$]{1,80}(?::|\z)`).FindString(c.Detail.Crash.Cause)
		return cmp.Or(strings.TrimSuffix(class, ":"), c.Signal)
	case c.ExitCode != 0:
		return fmt.Sprintf("exit code %d", c.ExitCode)
	}
	return c.Signal
}

// causes lists those of a verdict in any file, the commonest first.
func (s *Summary) causes(verdict result.Verdict) []string {
	counts := map[string]int{}
	for _, score := range s.Scores {
		for cause, count := range score.Causes[verdict] {
			counts[cause] += count
		}
	}
	return commonestFirst(counts)
}

func commonestFirst(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
}
