package manifest

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/model"
)

// outcome sums up a manifest, after checking what must hold of any that loads
// and of any refusal.
func outcome(t *testing.T, manifest string) string {
	fsys := fstest.MapFS{FileName: {Data: []byte(manifest)}, "c/1.in": {}, "c/1.ans": {}, "a.py": {}, "check.cpp": {}}
	m, err := Load(fsys, FileName, FileName)
	if err != nil {
		if fault, ok := errors.AsType[*model.Fault](err); !ok || fault.File == "" || fault.Reason() == "" {
			t.Fatalf("the refusal has no place or no cause: %v", err)
		}
		return "refused"
	}
	var summary strings.Builder
	seen := map[string]bool{}
	for _, listed := range m.Problems {
		p, err := listed.WithCases()
		if err != nil {
			return "refused"
		}
		limits := p.Limits
		if seen[p.Name] || len(p.Cases) == 0 || limits.Time <= 0 || limits.Memory < model.MB || limits.Wall != 0 && limits.Wall < limits.Time ||
			!(p.Checker.Tolerance >= 0 && p.Checker.Tolerance < 1) {
			t.Fatalf("accepted %+v", p)
		}
		seen[p.Name] = true
		fmt.Fprintln(&summary, p.Name, limits, p.Checker, p.Kind)
		names := map[string]bool{}
		for _, c := range p.Cases {
			if c.Name == "" || names[c.Name] {
				t.Fatalf("accepted the case name %q", c.Name)
			}
			names[c.Name] = true
			fmt.Fprintf(&summary, "%q %q %q %q\n", c.Name, c.Group, content(t, c.Input), content(t, c.Answer))
		}
		for _, s := range p.Solutions {
			fmt.Fprintln(&summary, s.Name, s.Language.Name, s.Expect, s.Permit)
		}
	}
	if len(seen) == 0 {
		t.Fatal("accepted a manifest without problems")
	}
	return summary.String()
}

// FuzzManifest also checks that saving a manifest on Windows changes nothing.
func FuzzManifest(f *testing.F) {
	for _, manifest := range []string{
		"version: 1\nlimits: {time: 2 s, memory: 256mb}\nproblems:\n  A:\n    cases: c\n    solutions: [{path: '*.py', expect: [WA, TLE]}]\n",
		"problems:\n  A: &a\n    checker: {tolerance: 1e-6}\n    cases:\n      - input: |\n          007\n        output: 1.50\n  B: {<<: *a}\n",
		"problems:\n  A:\n    signature: int f(vector<int> a)\n    cases: {name: x, args: [[1]], expected: 2}\n",
		"problems:\n  A:\n    checker: {testlib: check.cpp}\n    cases: [c/*.in, {input: 1}]\n    " +
			"groups: {g: {cases: '1', points: 5, rule: min}}\n" +
			"    solutions: {path: a.py, score: [0, .inf]}\n",
		"problems:\n  A: {cases: c, interactor: {icpc: a.py, args: [x]}, passes: 2}\n",
		"a: &a [*a]\n", "problems:\n\tA:\n", "---\n---\n", "",
	} {
		f.Add(manifest)
	}
	f.Fuzz(func(t *testing.T, manifest string) {
		plain := outcome(t, manifest)
		if !utf8.ValidString(manifest) || strings.ContainsAny(manifest, "\r\ufeff") {
			return
		}
		if saved := outcome(t, "\ufeff"+strings.ReplaceAll(manifest, "\n", "\r\n")); saved != plain {
			t.Fatalf("as written:\n%s\nwith a byte-order mark and CRLF:\n%s", plain, saved)
		}
	})
}
