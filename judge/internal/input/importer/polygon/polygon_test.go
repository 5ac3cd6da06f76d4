package polygon

import (
	"fmt"
	"io/fs"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
)

const sumDescriptor = `<?xml version="1.0" encoding="utf-8"?>
<problem short-name="sum">
<names><name language="english" value="Sum"/></names>
<judging input-file="in.txt" output-file="">
<testset name="pretests"/>
<testset name="tests">
<time-limit>1500</time-limit><memory-limit>67108864</memory-limit><test-count>4</test-count>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test sample="true" group="0"/><test group="a" points="10"/><test group="a" points="20.5"/><test group="b" points="69.5"/></tests>
<groups>
<group name="b" points-policy="complete-group"><dependencies><dependency group="a"/></dependencies></group>
<group name="a" points-policy="each-test"><dependencies><dependency group="0"/></dependencies></group>
<group name="0" points="0.0" points-policy="complete-group"/>
</groups></testset></judging>
<files><resources><file path="files/olymp.sty"/><file path="files/testlib.h"/></resources></files>
<assets>
<checker name="std::ncmp.cpp" type="testlib"><source path="files/check.cpp" type="cpp.g++17"/></checker>
<solutions>
<solution tag="main"><source path="solutions/a.cpp" type="cpp.gcc13-64-winlibs-g++20"/></solution>
<solution tag="time-limit-exceeded-or-accepted"><source path="solutions/b.py" type="python.3"/></solution>
<solution tag="accepted"><source path="solutions/old.py" type="python.2"/></solution>
<solution tag="do-not-run"><source path="solutions/c.cpp" type="cpp.g++17"/></solution>
</solutions></assets></problem>`

func sumPackage(folder, descriptor string) fstest.MapFS {
	fsys := fstest.MapFS{folder + descriptorName: {Data: []byte(descriptor)}}
	for _, name := range strings.Fields(`tests/01 tests/01.a tests/02 tests/02.a tests/03 tests/03.a tests/04 tests/04.a
		files/testlib.h files/check.cpp files/lib.h solutions/a.cpp solutions/b.py statement-sections/english/legend.tex`) {
		fsys[folder+name] = &fstest.MapFile{Data: []byte(name)}
	}
	return fsys
}

func edited(oldAndNew ...string) fstest.MapFS {
	return sumPackage("", strings.NewReplacer(oldAndNew...).Replace(sumDescriptor))
}

func mustRead(t *testing.T, fsys fs.FS) draft.Problem {
	t.Helper()
	problems, err := Read(fsys, ".")
	if err != nil || len(problems) != 1 {
		t.Fatalf("got %d problems, and %v", len(problems), err)
	}
	return problems[0]
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func describe(groups []draft.Group) (lines []string) {
	for _, g := range groups {
		lines = append(lines, fmt.Sprint(g.Name, " ", g.Rule, " ", *g.Points, g.Cases, g.Needs))
	}
	return lines
}

func TestPackage(t *testing.T) {
	p := mustRead(t, edited())
	equal(t, p.Limits, draft.Limits{Time: 1500 * time.Millisecond, Memory: 64 << 20})
	equal(t, []string{p.Name, p.InputFile, p.OutputFile, p.Statement}, []string{"sum", "in.txt", "", "cases/sum/statement.tex"})
	equal(t, p.Cases, []draft.Cases{{Path: "cases/sum/sample", Origin: "statement"}, {Path: "cases/sum/secret"}})
	equal(t, p.Checker.Program, draft.Program{Convention: "testlib", Path: "checkers/sum/checker/check.cpp"})
	equal(t, describe(p.Groups), []string{
		"0 all 0 [1] []",
		"a-worth-10 sum 10 [2] [0]",
		"a-worth-20.5 sum 20.5 [3] [0]",
		"b all 69.5 [4] [0 a-worth-10 a-worth-20.5]",
	})
	equal(t, p.Solutions, []draft.Solution{
		{Path: "solutions/sum/a.cpp", Language: "cpp20", Expect: []string{"AC"}},
		{Path: "solutions/sum/b.py", Expect: []string{"AC"}, Permit: []string{"TLE"}},
	})
	equal(t, len(p.Unhonoured), 3)
}

func TestGroupsWithoutPoints(t *testing.T) {
	equal(t, mustRead(t, edited(` points="`, ` unused="`)).Groups, nil)
}

func TestJury(t *testing.T) {
	equal(t, mustRead(t, edited("ncmp", "wcmp")).Checker, draft.Checker{})

	p := mustRead(t, edited("ncmp", "wcmp", "<solutions>",
		`<interactor><source path="files/check.cpp" type="cpp.g++17"/></interactor><solutions>`))
	equal(t, []string{p.Checker.Path, p.Interactor.Path}, []string{"checkers/sum/checker/check.cpp", "checkers/sum/interactor/check.cpp"})

	p = mustRead(t, edited("<resources>", `<resources><file path="files/lib.h"><assets><asset name="solution"/></assets></file>`,
		"<judging", `<judging treat-points-from-checker-as-percent="true"`))
	equal(t, p.Checker.Program, draft.Program{Convention: "testlib", Path: "checkers/sum/checker", FullScore: 100})
	equal(t, p.Grader, []string{"checkers/sum/grader/lib.h"})
}

func TestContest(t *testing.T) {
	fsys := sumPackage("problems/sum/", "\ufeff"+strings.ReplaceAll(sumDescriptor, "\n", "\r\n"))
	fsys["contest.xml"] = &fstest.MapFile{}
	equal(t, mustRead(t, fsys).Files[0].From, "problems/sum/tests/01")
}

func TestOtherFormats(t *testing.T) {
	for _, fsys := range []fstest.MapFS{{"1.in": {}}, {descriptorName: {Data: []byte("<fps/>")}}} {
		if problems, err := Read(fsys, "."); problems != nil || err != nil {
			t.Errorf("got %v, %v", problems, err)
		}
	}
}

func TestFaults(t *testing.T) {
	for _, c := range [][3]string{
		{">4<", ">5<", "download the full Linux package, or run its doall.sh"},
		{"</tests>", "", "problem.xml:14: it is not a valid problem.xml"},
		{`"sum"`, `"../sum"`, "cannot name a problem"},
		{"solutions/a.cpp", "../a.cpp", "not in the package"},
		{"in.txt", "../in.txt", "without a folder"},
		{"%02d.a", "%s", "answer-path-pattern"},
		{"1500", "soon", "time-limit"},
		{`dependency group="0"`, `dependency group="b"`, "depends on itself"},
		{`dependency group="0"`, `dependency group="z"`, "not a group"},
		{`"10"`, `"NaN"`, "number of points"},
		{`check.cpp" type="cpp.g++17`, `check.pas" type="pas.fpc`, "a language that Gavel lacks"},
		{"<judging", `<judging run-count="2"`, "2 times"},
	} {
		if _, err := Read(edited(c[0], c[1]), "."); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: got %v, want %q", c[1], err, c[2])
		}
	}
}

func FuzzDescriptor(f *testing.F) {
	f.Add(sumDescriptor)
	f.Add(strings.ReplaceAll(sumDescriptor, "checker", "interactor"))
	f.Fuzz(func(t *testing.T, descriptor string) {
		problems, _ := Read(sumPackage("p/", descriptor), "p")
		for _, p := range problems {
			for _, file := range p.Files {
				parts := strings.Split(file.Path, "/")
				comesFromOutside := file.FS != nil && !strings.HasPrefix(file.From, "p/")
				if !fs.ValidPath(file.Path) || len(parts) < 3 || parts[1] != p.Name || comesFromOutside {
					t.Fatalf("%q goes to %q", file.From, file.Path)
				}
			}
		}
	})
}

func TestWrongSolutionsUnderACheckerThatGivesPoints(t *testing.T) {
	for _, c := range [][3]string{
		{"rejected", "quitp(5);", "[] [0 99.999]"},
		{"wrong-answer", `print("points 5")`, "[AC WA] [0 99.999]"},
		{"wrong-answer", "vector<int> points;", "[WA] []"},
	} {
		fsys := edited(`"main"`, `"`+c[0]+`"`)
		fsys["files/check.cpp"].Data = []byte(c[1])
		s := mustRead(t, fsys).Solutions[0]
		equal(t, fmt.Sprint(s.Expect, s.Score), c[2])
	}
}
