package topcoder

import (
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"time"
	"unicode/utf16"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
)

const sitePaste = `Problem Statement
    	Join the words.
Definition
Class:	Joiner
Method:	join
Parameters:	String[], char
Returns:	String
Method signature:	String join(String[] words, char glue)
Limits
Time limit (s):	0.500
Memory limit (MB):	64
Examples
0)	
{"a b",
 "c, d"}
'-'
Returns: "a b-c, d"
The steps:
1) take the words
2) join them
1)
{ }
'\\'
Returns:
""
This problem statement is the exclusive property of nobody.
`

const sitePage = `<!DOCTYPE html><html><head><title>x</title><script>"<p>Class: No"</script></head><body><table>
<tr><td><h3>Problem Statement</h3></td></tr><tr><td>&nbsp;</td><td>Join
  the <b>words</b>.</td></tr>
<tr><td><h3>Definition</h3></td></tr><tr><td><table><tr><td>Class:</td><td>Joiner</td></tr>
<tr><td>Method signature:</td><td>String join(String[] words, char glue)</td></tr>
<tr><td>Time limit (s):</td><td>0.500</td></tr><tr><td>Memory limit (MB):</td><td>64</td></tr></table></td></tr>
<tr><td><h3>Examples</h3></td></tr>
<tr><td>0)</td><td></td></tr><tr><td><pre>{&quot;a b&quot;,
 &quot;c, d&quot;}</pre><pre>'-'</pre><pre>Returns: "a b-c, d"</pre></td></tr>
<tr><td>1)</td></tr><tr><td><pre>{}</pre><pre>'\\'</pre><pre>Returns: ""</pre></td></tr></table>`

const joinerCases = `{"name":"0","args":[["a b","c, d"],"-"],"expected":"a b-c, d"}
{"name":"1","args":[[],"\\"],"expected":""}
`

func folder(namesAndContents ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for i := 0; i < len(namesAndContents); i += 2 {
		fsys[namesAndContents[i]] = &fstest.MapFile{Data: []byte(namesAndContents[i+1])}
	}
	return fsys
}

func mustRead(t *testing.T, fsys fstest.MapFS, name string, known signatures) draft.Problem {
	t.Helper()
	problems, err := Read(fsys, name, known)
	if err != nil || len(problems) != 1 {
		t.Fatalf("got %d problems, and %v", len(problems), err)
	}
	return problems[0]
}

func readPaste(t *testing.T, content string) draft.Problem {
	t.Helper()
	return mustRead(t, folder("p.txt", content), "p.txt", nil)
}

func wantCases(t *testing.T, p draft.Problem, want string) {
	t.Helper()
	if got := string(p.Files[0].Data); got != want {
		t.Errorf("got cases\n%swant\n%s", got, want)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestStatementLayouts(t *testing.T) {
	_, examples, _ := strings.Cut(sitePaste, "Examples\n")
	examples, _, _ = strings.Cut("Examples\n"+examples, "This problem")
	for name, content := range map[string]string{
		"site":  sitePaste,
		"page":  sitePage,
		"arena": strings.ReplaceAll(sitePaste, ":\t", ":\n"),
		"archive": "Joiner\n" + examples + "Language: C++17 · define a public class Joiner " +
			"with a public method string join(vector<string> words, char glue) · 9 test cases · 0.5 s / 64 MB per case",
	} {
		t.Run(name, func(t *testing.T) {
			p := readPaste(t, content)
			wantCases(t, p, joinerCases)
			if p.Name != "Joiner" || p.Signature != "string join(vector<string> words, char glue)" || p.CasesOnly ||
				p.Limits != (draft.Limits{Time: 500 * time.Millisecond, Memory: 64 * model.MB}) || p.Cases[0].Origin != "statement" {
				t.Errorf("got %+v", p)
			}
		})
	}
}

func TestSignatureFromItsParts(t *testing.T) {
	for _, head := range []string{
		"Class Name: A\nReturn Type: long long\nMethod Name: f\nArg Types: (vector<int>, double)\n",
		"Class: A\nMethod: f\nParameters: tuple (integer), float\nReturns: long integer\nMethod signature: def f(self, a, b):\n",
	} {
		p := readPaste(t, head+"Examples\n3)\n{1}\n7.5E7\nReturns: 9007199254740993")
		wantCases(t, p, `{"name":"3","args":[[1],75000000],"expected":9007199254740993}`+"\n")
		if p.Signature != "long long f(vector<int> arg0, double arg1)" {
			t.Errorf("got %s", p.Signature)
		}
	}
}

func TestWaysOfSaving(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(sitePaste)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	want := readPaste(t, sitePaste)
	for name, content := range map[string]string{
		"CRLF":        strings.ReplaceAll(sitePaste, "\n", "\r\n"),
		"CR":          strings.ReplaceAll(sitePaste, "\n", "\r"),
		"BOM":         "\ufeff" + sitePaste,
		"UTF-16":      string(wide),
		"blank lines": strings.ReplaceAll(sitePaste, "\n", " \n\n"),
		"NBSP":        strings.ReplaceAll(sitePaste, " ", "\u00a0"),
		"ANSI NBSP":   strings.ReplaceAll(sitePaste, " ", "\xa0"),
	} {
		if got := readPaste(t, content); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func oneExample(signature, example string) string {
	return "Class: A\nMethod signature: " + signature + "\nExamples\n0)\n" + example + "\n"
}

func TestStrings(t *testing.T) {
	for example, want := range map[string]string{
		`{"a\", \"b", "\\"}`: `["a\", \"b","\\"]`,
		`{"}", "{,", ""}`:    `["}","{,",""]`,
		`{".\", "/"}`:        `[".\\","/"]`,
		`{"say "hi"", "x"}`:  `["say \"hi\"","x"]`,
		`{"C:\temp"}`:        `["C:\\temp"]`,
	} {
		p := readPaste(t, oneExample("int f(String[] s)", example+"\nReturns: 1"))
		wantCases(t, p, `{"name":"0","args":[`+want+`],"expected":1}`+"\n")
	}
}

func TestStatementFaults(t *testing.T) {
	for content, want := range map[string]string{
		oneExample("int f(String[] s)", `{"say "a", "b""}`+"\nReturns: 1"):   "p.txt:5: example 0: its strings hold quotes",
		oneExample("int f(String s)", "\"broken\nline\"\nReturns: 1"):        "p.txt:5: example 0: expected a string that ends on its line",
		oneExample("int f(int a, int b)", "1,000\nReturns: 1"):               "p.txt:5: example 0: expected a new line",
		oneExample("int f(int a)", "1\n2\nReturns: 1"):                       "p.txt:6: example 0: expected no more values",
		oneExample("int f(int a)", "1\nReturns: 3000000000"):                 "p.txt:6: example 0: expected a value of type int",
		oneExample("double f(int a)", "1\nReturns: 1,5"):                     "p.txt:6: example 0: expected the end of the line",
		oneExample("int f(int a)", "1\nReturns: 1\n1)\n2"):                   "p.txt:7: example 1) has no line `Returns",
		oneExample("int f(int a)", "1\nReturns: 1\n0)\n2\nReturns: 2"):       "p.txt:7: there is a second example 0",
		oneExample("int f(int a)", "1\nReturns: 1\n2\nReturns: 2"):           "p.txt:8: this `Returns:` belongs to no example",
		oneExample("int f(Foo a)", "1\nReturns: 1"):                          "p.txt:2: the signature",
		"Class: ../A\nMethod signature: int f()":                             "p.txt:1: \"../A\" cannot name a class",
		"Class: A\nMethod signature: int f()":                                "it has no examples",
		"Examples\n0)\n1\nReturns: 1":                                        "no class or no signature",
		"SUM - Sum\nExample\nInput: 1 2 Output: 3\n| Added by: | somebody |": "p.txt:2: this is a SPOJ statement, whose examples are ambiguous",
		strings.Replace(sitePage, "'-'", "-x", 1):                            "p.txt:9: example 0",
	} {
		_, err := Read(folder("p.txt", content), "p.txt", nil)
		wantError(t, err, want)
	}
}

func TestProse(t *testing.T) {
	statement := oneExample("double f(int a)", "1\nReturns: 0.5")
	if p := readPaste(t, "The absolute or relative error must be below 1E-6.\n"+statement); p.Checker.Tolerance != 1e-6 {
		t.Errorf("got the tolerance %v", p.Checker.Tolerance)
	}
	const prose = "An absolute error of 10^-3 is fine.\nIf several fit, return any of them.\n"
	if p := readPaste(t, prose+statement); len(p.Unresolved) != 2 || p.Checker.Tolerance != 0 {
		t.Errorf("got %+v", p)
	}
}

func TestOtherFormats(t *testing.T) {
	fsys := folder("1.in", "1 2\n", "a.sample", "#!/bin/sh\n", "data/sample/1.in", "1\n", "empty", "", "spoj.txt", "Added by: somebody")
	for _, name := range []string{".", "spoj.txt", "1.in", "a.sample", "empty"} {
		if problems, err := Read(fsys, name, nil); problems != nil || err != nil {
			t.Errorf("%s: got %v, %v", name, problems, err)
		}
	}
}
