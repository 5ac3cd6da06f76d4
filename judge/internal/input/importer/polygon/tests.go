package polygon

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/text"
)

// tests copies each test under its own number. Samples have a folder of their
// own, because an origin belongs to a whole entry of a manifest's cases.
func (r *reader) tests(set *testset) error {
	count := max(set.Count, len(set.Tests))
	if count == 0 {
		return r.faultf("it has no tests; add some in Polygon, and download the full Linux package")
	}
	numbered := text.Pattern(`^[^%]*%(0\d)?d[^%]*$`)
	parts := []struct{ what, pattern, extension string }{
		{"input", strings.TrimSpace(set.InputPattern), ".in"},
		{"answer", strings.TrimSpace(set.AnswerPattern), ".ans"},
	}
	for _, part := range parts {
		if !numbered.MatchString(part.pattern) {
			return r.faultf("the %s-path-pattern is %q; write it like tests/%%02d", part.what, part.pattern)
		}
	}
	samples := draft.Cases{Path: path.Join("cases", r.problem.Name, "sample"), Origin: "statement"}
	secret := draft.Cases{Path: path.Join("cases", r.problem.Name, "secret")}
	sampleCount := 0
	for i := range count {
		folder := secret.Path
		if i < len(set.Tests) && set.Tests[i].Sample {
			folder = samples.Path
			sampleCount++
		}
		for _, part := range parts {
			name := fmt.Sprintf(part.pattern, i+1)
			from, ok := r.locate(name)
			if !ok {
				return r.faultf("the %s of test %d, %s, is missing, as in a standard package; "+
					"download the full Linux package, or run its doall.sh first", part.what, i+1, name)
			}
			r.problem.Files = append(r.problem.Files, draft.File{Path: path.Join(folder, caseName(i)+part.extension), FS: r.fsys, From: from})
		}
	}
	if sampleCount > 0 {
		r.problem.Cases = append(r.problem.Cases, samples)
	}
	if sampleCount < count {
		r.problem.Cases = append(r.problem.Cases, secret)
	}
	return nil
}

// tellCheckerOfGroups lists the tests again, a group at a time, with the arguments that Polygon gives a checker.
func (r *reader) tellCheckerOfGroups() {
	p := &r.problem
	p.Checker.Args = []string{"--testset", cmp.Or(r.set.Name, "tests")}
	tests := make([]test, max(r.set.Count, len(r.set.Tests)))
	copy(tests, r.set.Tests)
	if !slices.ContainsFunc(tests, func(t test) bool { return t.Group != "" }) {
		return
	}
	var entries []draft.Cases
	for _, folder := range p.Cases {
		var groups []string
		members := map[string][]string{}
		for i, t := range tests {
			if t.Sample != (folder.Origin == "statement") {
				continue
			}
			if members[t.Group] == nil {
				groups = append(groups, t.Group)
			}
			members[t.Group] = append(members[t.Group], caseName(i))
		}
		for _, group := range groups {
			entry := draft.Cases{Path: folder.Path + "/{" + strings.Join(members[group], ",") + "}.in", Origin: folder.Origin}
			if group != "" {
				entry.CheckerArgs = slices.Concat(p.Checker.Args, []string{"--group", group})
			}
			entries = append(entries, entry)
		}
	}
	p.Cases = entries
}

func caseName(index int) string { return strconv.Itoa(index + 1) }
