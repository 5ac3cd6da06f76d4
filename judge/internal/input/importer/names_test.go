package importer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestProblemsOfOneNameAreQualified(t *testing.T) {
	const contest = "c/d1/A/tests/1+ c/d2/A/tests/2+ c/d2/B/tests/1+ "
	for _, c := range []struct{ files, skip, want, note string }{
		{contest, "", "d1-A:1 d2-A:1 B:1", ""},
		{contest + "c/d1/A/tests/check.cpp", "", "d1-A:1 d2-A:1 B:1", "cases/d1-A/check.cpp"},
		{contest, "d1-A", "-d1-A d2-A:1 B:1", ""},
		{contest, "A", "", "--skip A could mean any of d1-A, d2-A"},
		{contest + "c/d2/A/tests/3.in", "d2-A", "-d2-A A:1 B:1", ""},
		{contest + "c/d1-A/tests/3+", "", "", "two different problems are called d1-A, in "},
		{"c/A/tests/1+ c/old/A/tests/2+", "", "A:1 old-A:1", ""},
		{"c/d1/A/tests/1+ c/d2/A/tests/1+", "", "A:1", ""},
		{"c/x/A/problem.yaml c/x/A/data/secret/1+ c/x/A/submissions/accepted/a.py c/y/A/problem.yaml c/y/A/data/secret/2+",
			"", "x-A:1 y-A:1", ""},
	} {
		got, notes := importTree(t, c.files, "c", strings.Fields(c.skip)...)
		if got != c.want || !strings.Contains(notes, c.note) {
			t.Errorf("%s without %q gave %q with %q, want %q with %q", c.files, c.skip, got, notes, c.want, c.note)
		}
	}
}

func TestNamedPathsThatDifferOnlyInContentAreQualified(t *testing.T) {
	dir := makeTree(t, "d1/A/1+ d2/A/1+")
	project := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "d2/A/1.in"), []byte("2"), 0o644))
	_, err := Import(t.Context(), project, []string{filepath.Join(dir, "d1/A"), filepath.Join(dir, "d2/A")}, Options{})
	must(t, err)
	for name, want := range map[string]string{"d1-A": "", "d2-A": "2"} {
		got, err := os.ReadFile(filepath.Join(project, "cases", name, "1.in"))
		if err != nil || string(got) != want {
			t.Errorf("%s has the input %q, with %v", name, got, err)
		}
	}
}

func TestNotesSayWhatWasFound(t *testing.T) {
	for _, c := range []struct{ files, want, note string }{
		{"p/subtask1/tests/1+ p/subtask2/tests/1+", "p:2", "subtask1, subtask2 are taken as one problem"},
		{"p/group1/test/1+ p/group2/data/1+", "p:2", "group1, group2 are taken as one problem"},
		{"p/data/tests/1+ p/sum/tests/1+", "p:2", "data, sum are taken as one problem"},
		{"p/sample/1+ p/secret/1+", "p:2", ""},
		{"p/config.yaml p/1+", "p:1", ""},
		{"p/config.yaml p/testdata/a+", "p:1", "no list of cases was read from config.yaml"},
		{"p/problem.yaml p/testdata/a+", "p:1", "no list of cases was read from config.yaml"},
		{"p/1+ p/grader.cpp", "p:1", "`grader: [cases/p/grader.cpp]`"},
	} {
		got, notes := importTree(t, c.files, "p")
		unwantedNote := c.note == "" && notes != ""
		if got != c.want || !strings.Contains(notes, c.note) || unwantedNote {
			t.Errorf("%s gave %q with %q, want %q with %q", c.files, got, notes, c.want, c.note)
		}
	}
}

func TestHydrosConfigIsKnownByItsKeys(t *testing.T) {
	for content, want := range map[string]bool{"\uFEFFtime: 1s\r\n": true, "type: default\nsubtasks: []": true, "theme: dark": false} {
		dir := makeTree(t, "1+")
		must(t, os.WriteFile(filepath.Join(dir, "config.yaml"), []byte(content), 0o644))
		result, err := Import(t.Context(), t.TempDir(), []string{dir}, Options{})
		must(t, err)
		if format := result.Outcomes[0].Format; strings.Contains(format, "Hydro") != want {
			t.Errorf("%q gave the format %q", content, format)
		}
	}
}
