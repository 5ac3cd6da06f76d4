package manifest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/manifest"
)

// neighbourhood makes the folder own, whose links lead to the folder away beside it.
func neighbourhood(t *testing.T) (top string) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	top, err := filepath.EvalSymlinks(t.TempDir())
	check(err)
	const files = `away/1.in away/1.ans away/a.py away/bin/tool own/cases/1.in own/cases/1.ans own/a.py own/lib/a.h own/tool
		own/venv/bin/python3 own/deep/x/1.ans own/half/1.in own/split/in/1.txt own/split/out/.keep own/prefix/bin/.keep`
	for name := range strings.FieldsSeq(files) {
		check(os.MkdirAll(filepath.Dir(filepath.Join(top, name)), 0o755))
		check(os.WriteFile(filepath.Join(top, name), nil, 0o755))
	}
	for link, target := range map[string]string{
		"own/link": "away", "own/inner": "own/lib", "own/deep/x/1.in": "away/1.in", "own/half/1.ans": "away/1.ans",
		"own/split/out/1.txt": "away/1.ans", "own/prefix/bin/tool": "away/bin/tool",
	} {
		check(os.Symlink(filepath.Join(top, target), filepath.Join(top, link)))
	}
	return top
}

func TestNeedsAreWhatReachesBeyondTheFolder(t *testing.T) {
	top := neighbourhood(t)
	t.Setenv("HOME", top)
	const problem = "\nproblems: {P: {cases: cases, solutions: a.py}}"
	language := func(keys string) string { return "languages: {python: {" + keys + "}}" + problem }
	for written, want := range map[string]string{
		problem: "",
		"sandbox: {read: [., lib, inner, '*.py', ../own/lib], env: [A=b]}" + problem:      "",
		"include: [., lib]\ntemplates: {python: a.py}" + problem:                          "",
		language(`program: python3.12, flags: ["-I{project}/lib", -I/usr/include/eigen]`): "",
		language(`run: [/bin/sh, "{source}"], env: {A: b}`):                               "",
		language(`program: ./tool`):                                                       "",

		"sandbox: {write: lib}" + problem:                          "write /own/lib",
		"sandbox: {write: [link]}" + problem:                       "write /away",
		"sandbox: {read: ..}" + problem:                            "read ",
		"sandbox: {read: link}" + problem:                          "read /away",
		"sandbox: {read: 'li*'}" + problem:                         "read /away",
		"sandbox: {read: '../away/*.in'}" + problem:                "read /away/*.in",
		"sandbox: {read: ~/away/a.py}" + problem:                   "read /away/a.py",
		"sandbox: {env: [NOT_SET_ANYWHERE]}" + problem:             "variable NOT_SET_ANYWHERE",
		"sandbox: {<<: {env: HOME}}" + problem:                     "variable HOME",
		"include: link" + problem:                                  "read /away",
		"templates: {python: ../away/a.py}" + problem:              "read /away/a.py",
		language(`env: [HOME]`):                                    "variable HOME",
		language(`env: {A: "{project}/../away"}`):                  "read /away",
		language(`flags: ["{project}/link/.."]`):                   "read ",
		language(`flags: ["{project}-other"]`):                     "read /own-other",
		language(`flags: [-L, "` + top + `/away"]`):                "read /away",
		language(`program: venv/bin/python3`):                      "run /own/venv/bin/python3",
		language(`program: ../away/bin/tool`):                      "read /away",
		language(`program: prefix/bin/tool`):                       "read /away",
		"problems: {P: {cases: ../away}}":                          "read /away",
		"problems: {P: {cases: deep}}":                             "read /away/1.in",
		"problems: {P: {cases: 'half/*.in'}}":                      "read /away/1.ans",
		"problems: {P: {cases: split/in}}":                         "read /away/1.ans",
		"problems: {P: {cases: cases, statement: link/a.py}}":      "read /away/a.py",
		"problems: {P: {cases: cases, solutions: 'link/*.py'}}":    "read /away/*.py",
		"problems: {P: {cases: cases, grader: ../away/1.ans}}":     "read /away/1.ans",
		"problems: {P: {cases: cases, reference: ../away/a.py}}":   "read /away/a.py",
		"problems: {P: {cases: cases, checker: {cms: link/a.py}}}": "read /away/a.py",
	} {
		if err := os.WriteFile(top+"/own/judge.yaml", []byte(written), 0o644); err != nil {
			t.Fatal(err)
		}
		m, err := manifest.Load(disk.Dir(top+"/own"), "judge.yaml", "judge.yaml")
		if err != nil {
			t.Errorf("%s: %v", written, err)
			continue
		}
		var needs []string
		for _, need := range m.Files[0].Needs(top + "/own") {
			needs = append(needs, fmt.Sprintf("%s %s", need.Access, strings.TrimPrefix(need.Target, top)))
		}
		if got := strings.Join(needs, ", "); got != want {
			t.Errorf("%s: needs %q, want %q", written, got, want)
		}
	}
}
