package importer

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// makeTree makes empty files, with an answer for each name that ends in +.
func makeTree(t *testing.T, files string) string {
	tree := fstest.MapFS{}
	for name := range strings.FieldsSeq(files) {
		name, isPair := strings.CutSuffix(name, "+")
		if isPair {
			tree[name+".out"] = &fstest.MapFile{}
			name += ".in"
		}
		tree[name] = &fstest.MapFile{}
	}
	dir := t.TempDir()
	must(t, os.CopyFS(dir, tree))
	return dir
}

// importTree returns each problem as NAME:CASES, or -NAME if it is left out; and all notes and errors.
func importTree(t *testing.T, files, named string, skip ...string) (problems, notes string) {
	result, err := Import(t.Context(), t.TempDir(), []string{filepath.Join(makeTree(t, files), named)}, Options{Skip: skip})
	if err != nil {
		return "", err.Error()
	}
	for _, o := range result.Outcomes {
		if o.Change == LeftOut {
			problems += " -" + o.Name
		} else {
			problems += fmt.Sprintf(" %s:%d", o.Name, o.Cases)
		}
		notes += strings.Join(slices.Concat(o.Unhonoured, o.Unresolved), "\n")
	}
	return strings.TrimSpace(problems), notes
}

func TestTreesBecomeTheRightProblems(t *testing.T) {
	const cms = "p/task.yaml p/input/input0.txt p/output/output0.txt "
	for _, c := range []struct{ files, named, want, note string }{
		{"c/a/tests/1+ c/b/tests/1+ c/b/tests/2+", "c", "a:1 b:2", ""},
		{"c/easy/tests/1+ c/hard/testdata/1+", "c", "easy:1 hard:1", ""},
		{"c/day1/a/tests/1+ c/day2/b/data/1+", "c", "a:1 b:1", ""},
		{"c/a/in/1 c/a/out/1 c/b/in/1 c/b/out/1", "c", "a:1 b:1", ""},
		{"c/a/tests/1+ c/b/tests/1+ c/d/1+ c/tests/1+ c/x+", "c", "-tests -x.in a:1 b:1 d:1", "belong to none"},
		{"c/a/init.yml c/a/1+ c/b/problem.conf c/b/1+", "c", "a:1 b:1", "UOJ's problem.conf"},
		{"c/a/1+ c/b/1+", "c", "c:2", "the folders a, b are taken as one problem"},
		{"p/sample/1+ p/subtask1/in/1 p/subtask1/out/1 p/subtask2/in/1 p/subtask2/out/1", "p", "p:3", "taken as one problem"},
		{"p/all/in/1 p/all/out/1 p/check.cpp", "p", "p:1", "copy it into the project"},

		{cms + "p/check/checker", "p", "p:1", "set `checker: {cms: PATH}`"},
		{cms + "p/check/manager.cpp", "p", "p:1", "cannot run CMS's managers"},
		{cms + "p/att/input0.txt p/att/output0.txt", "p", "p:1", "in att/ is not judged"},
		{"p/1+ p/checker.py", "p", "p:1", "any other kind must be rewritten"},
		{"p/problem.conf p/1+ p/chk.cpp", "p", "p:1", "no list of cases was read from problem.conf"},
		{"p/problem.yaml p/testdata/1+ p/testdata/config.yaml", "p", "p:1", ""},
		{"c/1/problem.yaml c/1/testdata/1+ c/k/problem.yaml c/k/data/secret/1+", "c", "k:1 1:1", "the time limit cannot be derived"},
		{"p/task.yaml p/gen/example.in", "p", "", "if they are generated, do that first"},

		{"p/in/1.in p/out/1.out p/gen/example.in p/other/1+", "p/in", "p:1", ""},
		{"p/in/1.in p/out/1.out p/gen/example.in", "p", "p:1", "in gen/ is not judged"},
		{"w/p/in/1.in w/p/out/1.out w/p/gen/example.in", "w", "w:1", "in gen/ is not judged"},
		{"p/tests/sample/1+ p/tests/more/1.in", "p", "", "1.in: this input has no answer"},
		{"p/tests/1+ p/more.tar.gz", "p", "p:1", "in more.tar.gz is not judged"},
		{"p/in/1.in p/in/2.in p/out/1.out", "p/in", "", "2.in: this input has no answer"},
		{"p/sample/1+ p/secret/1.in", "p", "", "1.in: this input has no answer"},
	} {
		got, notes := importTree(t, c.files, c.named)
		unwantedNote := c.note == "" && notes != ""
		if got != c.want || !strings.Contains(notes, c.note) || unwantedNote {
			t.Errorf("%s gave %q with %q, want %q with %q", c.files, got, notes, c.want, c.note)
		}
	}
}

func TestABrokenProblemCanBeSkipped(t *testing.T) {
	const icpc = "c/a/problem.yaml c/a/data/secret/1+ "
	for _, files := range []string{
		icpc + "c/half/problem.yaml c/half/data/secret/1.in",
		icpc + "c/half/problem.yaml c/half/data/secret/1.ans c/half/data/secret/2+",
		icpc + "c/half/problem.xml",
		"c/a/tests/1+ c/half/tests/1.in",
	} {
		if got, err := importTree(t, files, "c"); got != "" || !strings.HasSuffix(err, "add --skip half") {
			t.Errorf("%s gave %q with %q", files, got, err)
		}
		if got, notes := importTree(t, files, "c", "half"); got != "-half a:1" {
			t.Errorf("%s gave %q with %q when half was skipped", files, got, notes)
		}
	}
	if _, err := importTree(t, icpc, "c", "slip"); !strings.Contains(err, "--skip slip names no problem") {
		t.Errorf("an unknown name gave %q", err)
	}
}

func TestNoLinkLeadsOutOfANamedInputFolder(t *testing.T) {
	dir := makeTree(t, "p/in/1.in p/out/1.out p/out/2.out p/secret")
	must(t, os.Symlink("../secret", filepath.Join(dir, "p/in/2.in")))
	_, err := Import(t.Context(), t.TempDir(), []string{filepath.Join(dir, "p/in")}, Options{})
	if err == nil || !strings.Contains(err.Error(), "a link leads out") {
		t.Errorf("got %v", err)
	}
}
