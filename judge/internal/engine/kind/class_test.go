package kind

import (
	"strings"
	"testing"
)

func TestCutKeepsLineNumbers(t *testing.T) {
	for name, c := range map[string]struct{ source, want string }{
		"two blocks": {"a\n// BEGIN CUT HERE\nb\n// END CUT HERE\nc\n  //BEGIN CUT HERE\n\t// END CUT HERE", "a\n\n\n\nc\n\n\n"},
		"CRLF":       {"a\r\n// BEGIN CUT HERE\r\nb\r\n// END CUT HERE\r\nc\r\n", "a\r\n\n\n\nc\r\n"},
		"Python":     {"# BEGIN CUT HERE\nb\n# END CUT HERE\nc\n", "\n\n\nc\n"},
	} {
		if got := string(cut([]byte(c.source))); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestCutNeedsBothMarkers(t *testing.T) {
	for _, source := range []string{
		"a\n// BEGIN CUT HERE\nb\n",
		"a\n// END CUT HERE\nb\n// BEGIN CUT HERE\n",
		"s = \"// BEGIN CUT HERE\";\nb\nt = \"// END CUT HERE\";\n",
	} {
		if got := string(cut([]byte(source))); got != source {
			t.Errorf("%q became %q", source, got)
		}
	}
}

func TestMentionsWholeWords(t *testing.T) {
	source := []byte("struct Sums { int add_all(); };")
	for name, want := range map[string]bool{"Sums": true, "Sum": false, "add": false, "add_all": true} {
		if got := mentions(source, name); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

// FuzzCut checks that lines keep their numbers, and are kept or blanked whole.
func FuzzCut(f *testing.F) {
	for _, source := range []string{
		"a\n// BEGIN CUT HERE\nb\n// END CUT HERE\nc", "# BEGIN CUT HERE\r\n# END CUT HERE", "// END CUT HERE\n// BEGIN CUT HERE\na\n",
		`s = "BEGIN CUT HERE"`,
	} {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		kept := string(cut([]byte(source)))
		before, after := strings.Split(strings.TrimSuffix(source, "\n"), "\n"), strings.Split(strings.TrimSuffix(kept, "\n"), "\n")
		if len(before) != len(after) || string(cut([]byte(kept))) != kept {
			t.Fatalf("got %q", kept)
		}
		first, last := strings.Index(source, "BEGIN CUT HERE"), strings.LastIndex(source, "END CUT HERE")
		at := 0
		for i, line := range before {
			between := first >= 0 && at+len(line) > first && at <= last
			if after[i] != line && (after[i] != "" || !between) {
				t.Fatalf("line %d, %q, became %q", i+1, line, after[i])
			}
			at += len(line) + 1
		}
		if !strings.Contains(source, "CUT HERE") {
			wrapped := "a\n// BEGIN CUT HERE\n" + source + "\n// END CUT HERE\nb"
			if got := string(cut([]byte(wrapped))); got != "a"+strings.Repeat("\n", strings.Count(wrapped, "\n"))+"b" {
				t.Fatalf("%q became %q", wrapped, got)
			}
		}
	})
}
