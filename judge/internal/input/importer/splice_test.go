package importer

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
)

func newProblem(name string) []*draft.Problem {
	return []*draft.Problem{{Name: name, Cases: []draft.Cases{{Path: "n"}}}}
}

var additions = []struct{ name, before, after string }{
	{"empty", "", "problems:\n  N:\n    cases:\n      - n\n"},
	{"only a comment", "# mine", "# mine\nproblems:\n  N:\n    cases:\n      - n\n"},
	{"no problems yet", "problems:  # soon\nlimits: {time: 1s}\n", "problems:  # soon\n  N:\n    cases:\n      - n\nlimits: {time: 1s}\n"},
	{"empty braces", "problems: {}\n", "problems:\n  N:\n    cases:\n      - n\n"},
	{"before the next key's comment",
		"problems:\n  A:\n    cases: a\n    # on A\n\n# on limits\nlimits: {}\n",
		"problems:\n  A:\n    cases: a\n    # on A\n  N:\n    cases:\n      - n\n\n# on limits\nlimits: {}\n"},
	{"wide, spaced and CRLF",
		"problems:\r\n    A: {cases: a}\r\n\r\n    B: {cases: b}",
		"problems:\r\n    A: {cases: a}\r\n\r\n    B: {cases: b}\r\n\r\n    N:\r\n        cases:\r\n            - n\r\n"},
	{"text that keeps its blank lines",
		"problems:\n  A:\n    x: |+\n      # text\n\n", "problems:\n  A:\n    x: |+\n      # text\n\n  N:\n    cases:\n      - n\n"},
	{"end marker", "---\nproblems:\n  A: {}\n...\n", "---\nproblems:\n  A: {}\n  N:\n    cases:\n      - n\n...\n"},
	{"no-break spaces", "problems:\n\u00a0\u00a0A: {}\n", "problems:\n\u00a0\u00a0A: {}\n  N:\n    cases:\n      - n\n"},
	{"JSON", `{"problems": {"é": {"cases": ["}"]} }}`, `{"problems": {"é": {"cases": ["}"]}, N: {cases: [n]} }}`},
}

func mustParse(t *testing.T, content string) *document {
	t.Helper()
	d, err := parseDocument([]byte(content))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestAddingAProblemKeepsTheText(t *testing.T) {
	for _, c := range additions {
		d := mustParse(t, c.before)
		if err := d.addProblems(newProblem("N")); err != nil || d.text != c.after {
			t.Errorf("%s: got %q, %v; want %q", c.name, d.text, err, c.after)
		}
	}
}

func TestChangingCases(t *testing.T) {
	const head = "problems:\n  A:\n"
	for _, c := range []struct{ before, added, replaced string }{
		{"    cases: a # mine\n    x: y\n", "    cases: # mine\n      - a\n      - n\n    x: y\n", "    cases: # mine\n      - n\n    x: y\n"},
		{"    cases: [a, b,]\n", "    cases: [a, b, n]\n", "    cases:\n      - n\n"},
		{"    cases:\n    # first\n    - a\n\n  B: {}\n", "    cases:\n    # first\n    - a\n    - n\n\n  B: {}\n",
			"    cases:\n    # first\n      - n\n\n  B: {}\n"},
		{"    {cases: a, x: y}\n", "    {cases: [a, n], x: y}\n", "    {cases: [n], x: y}\n"},
		{"    <<: {cases: a}\n", "    <<: {cases: a}\n    cases:\n      - a\n      - n\n", "    <<: {cases: a}\n    cases:\n      - n\n"},
	} {
		for replace, want := range map[bool]string{false: c.added, true: c.replaced} {
			d := mustParse(t, head+c.before)
			for _, wantChange := range []bool{true, false} {
				changed, err := d.addCases("A", []draft.Cases{{Path: "n"}}, replace)
				if err != nil || changed != wantChange || d.text != head+want {
					t.Errorf("%q, replace %v: got %q, %v, %v", c.before, replace, d.text, changed, err)
				}
			}
		}
	}
}

func TestSharedCasesAreNotChanged(t *testing.T) {
	d := mustParse(t, "problems:\n  A: {cases: &all [a]}\n  B: {cases: *all}\n")
	if _, err := d.addCases("A", []draft.Cases{{Path: "n"}}, false); err == nil {
		t.Errorf("B's cases changed too: %s", d.text)
	}
}

func TestEncodingIsKept(t *testing.T) {
	for _, saved := range []string{"\ufeffa: é\n", "\xff\xfea\x00:\x00\n\x00", "\xfe\xff\x00a\x00:\x00\n"} {
		if again, err := mustParse(t, saved).encode(); err != nil || string(again) != saved {
			t.Errorf("%q became %q, %v", saved, again, err)
		}
	}
}

// FuzzSplice demands that any name arrives as text, and that no comment is lost.
func FuzzSplice(f *testing.F) {
	for i, c := range additions {
		f.Add(c.before, []string{"N", "a: b", "null", "007", "*x", "#", "\x1b\n", "é "}[i%8])
	}
	f.Fuzz(func(t *testing.T, content, name string) {
		d, err := parseDocument([]byte(content))
		if err != nil || name == "" || !utf8.ValidString(name) || d.problem(name) != nil {
			return
		}
		d.signatures()
		if d.addProblems(newProblem(name)) != nil {
			if content == "" && len(name) < 100 {
				t.Fatalf("%q cannot be written", name)
			}
			return
		}
		if !includes(d.problem(name), entry(newProblem(name)[0])) {
			t.Fatalf("%q is missing from %q", name, d.text)
		}
		if strings.Contains(content, "\n# kept\n") && !strings.Contains(d.text, "# kept") {
			t.Fatalf("a comment is missing from %q", d.text)
		}
		_, _ = d.addCases(name, []draft.Cases{{Path: name}}, len(name)%2 == 0)
	})
}
