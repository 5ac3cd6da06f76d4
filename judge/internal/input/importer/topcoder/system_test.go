package topcoder

import (
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/engine/harness"
)

func knownAs(declaration string) signatures {
	sig, err := harness.ParseSignature("Cut", declaration)
	if err != nil {
		panic(err)
	}
	return signatures{"Cut": sig, "Sum": nil}
}

const (
	cutSignature = "String[] cut(String s, char at, int[] n)"
	cutCases     = `{"name":"0","args":["a,  b\\",",",[1,2]],"expected":["a","  b\\"]}
{"name":"1","args":["\"x\", y","x",[]],"expected":[]}
`
	tablePaste = "System Test Results\n\tTest Arguments\t\tExpected Results\t\tSuccess\t\n" +
		"\t\"a,  b\\\", ,, {1, 2}\t\t{\"a\", \"  b\\\"}\t\tPassed\t\n" +
		"\"\"x\", y\",\nx,\n{}\t{}\tPassed\nHome | About\n"
	tablePage = `<html><a>View&nbsp;Cut
&nbsp; Problem Statement</a><table><tr><td><img></td><td>Test
  Arguments</td><td>Expected Results</td><td>Success</td></tr>
<tr><td>"a,  b\",
,,
{1, 2}</td>
<td><img></td>
<td>{"a", "  b\"}</td>
<td>Passed</td></tr>
<tr><td>&quot;"x", y",
'x',
{}</td><td>{}</td><td>Passed</td></tr></table><p>Home</p>`
	greedSamples = "-- Example 0\na,  b\\\\\n,\n2\n1\n2\n\n2\na\n  b\\\\\n-- Example 1\n\\\"x\\\", y\nx\n0\n\n0\n"
	gettcPage    = "## Definitions\n- *Class*: `Cut`\n- *Method signature*: `" + cutSignature + "`\n"
)

func TestSystemTests(t *testing.T) {
	fsys := folder(
		"cut-tests.txt", tablePaste,
		"headless/Cut.txt", tablePaste[strings.Index(tablePaste, "\t\"a"):],
		"page.html", tablePage,
		"greed/Cut.sample", strings.ReplaceAll(greedSamples, "\n", "\r\n"),
		"gettc/Cut/data/demo/0.in", "not read",
		"gettc/Cut/data/sys/0.in", "\"a,  b\\\",\n,,\n[1, 2]", "gettc/Cut/data/sys/0.out", `["a", "  b\" ]`,
		"gettc/Cut/data/sys/1.in", "\"\"x\", y\",\n'x',\n[]", "gettc/Cut/data/sys/1.out", "[ ]",
	)
	for _, name := range []string{"cut-tests.txt", "headless/Cut.txt", "page.html", "greed", "greed/Cut.sample", "gettc", "gettc/Cut"} {
		t.Run(name, func(t *testing.T) {
			p := mustRead(t, fsys, name, knownAs(cutSignature))
			if strings.HasPrefix(name, "greed") {
				wantCases(t, p, cutCases)
			} else {
				wantCases(t, p, strings.ReplaceAll(cutCases, `"name":"`, `"name":"system/`))
			}
			if p.Name != "Cut" || !p.CasesOnly || p.Signature != "" || len(p.Unhonoured)+len(p.Unresolved) > 0 {
				t.Errorf("got %+v", p)
			}
			_, err := Read(fsys, name, nil)
			wantError(t, err, "need a signature")
		})
	}
}

func TestSignatureBesideCases(t *testing.T) {
	fsys := folder(
		"a/prob/Cut.md", gettcPage, "a/data/demo/0.in", `"\\[", 'x', []`, "a/data/demo/0.out", "[]",
		"Cut.sample", greedSamples,
		"Cut.html", "<html><h2>Definition</h2><li><span>Class</span>\n<span>Cut</span>"+
			"<li><span>Method signature</span>\n<span>"+cutSignature+"</span>",
	)
	for _, name := range []string{"a", "Cut.sample"} {
		if p := mustRead(t, fsys, name, nil); p.Name != "Cut" || p.Signature == "" || p.Cases[0].Origin != "statement" {
			t.Errorf("%s: got %+v", name, p)
		}
	}
	if p := mustRead(t, fsys, "a", nil); len(p.Unresolved) != 1 {
		t.Errorf("a bracket that may have been a brace went unmentioned: %+v", p)
	}
}

func TestFailedTable(t *testing.T) {
	p := mustRead(t, folder("Cut.txt", "1\t2\tPassed\n3\t4\tFAILED - Result: 5\n"), "Cut.txt", knownAs("int f(int a)"))
	if strings.Count(string(p.Files[0].Data), "\n") != 2 || len(p.Unhonoured) != 1 {
		t.Errorf("got %+v", p)
	}
}

func TestSystemTestFaults(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{"Cut.txt", "\"a\", \"b\"\t1\tPassed\n\"a\", \"b\", \"c\"\t1\tPassed", "Cut.txt:2: test 1: its strings hold quotes"},
		{"Cut.txt", "\"a\", \"b\"\t1\tPassed\n\"a\", \"b", "Cut.txt:2: test 1 does not end"},
		{"Cut.txt", "\"a\"\t1\tPassed", "Cut.txt:1: test 0: expected a comma"},
		{"tests.txt", "\"a\", \"b\"\t1\tPassed", "name the file after its problem"},
		{"Cut.sample", "-- Example 0\na\nb\nc\n\n1\n", "Cut.sample:4: expected a blank line"},
		{"Cut/data/sys/0.in", `"a", "b"`, "0.out: it is missing"},
	} {
		name, _, _ := strings.Cut(c.file, "/")
		_, err := Read(folder(c.file, c.content), name, knownAs("int f(String a, String b)"))
		wantError(t, err, c.want)
	}
}
