package polygon

import (
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/importer/draft"
)

// tests copies each test under its own number. Samples have a folder of their
// own, because an origin belongs to a whole entry of a manifest's cases.
func (r *reader) tests(set *testset) error {
	count := max(set.Count, len(set.Tests))
	if count == 0 {
		return r.faultf("it has no tests; add some in Polygon, and download the full Linux package")
	}
	numbered := regexp.MustCompile(`^[^%]*%(0\d)?d[^%]*$`)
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
				return r.faultf("the %s of test %d, %s, is missing, as in a standard package; download the full Linux package, or run its doall.sh first", part.what, i+1, name)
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

func caseName(index int) string { return strconv.Itoa(index + 1) }
