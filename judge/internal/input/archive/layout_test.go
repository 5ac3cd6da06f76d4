package archive

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/model"
)

// selfNamed makes files that hold their own names.
func selfNamed(dir, names string) files {
	f := files{}
	for name := range strings.FieldsSeq(names) {
		f[path.Join(dir, name)] = name
	}
	return f
}

// describe writes each case as NAME=INPUT,ANSWER.
func describe(cases []model.Case, err error) string {
	var words []string
	for _, c := range cases {
		input, inputErr := read(c.Input)
		answer, answerErr := read(c.Answer)
		words = append(words, fmt.Sprintf("%s=%s,%s", c.Name, input, answer))
		err = errors.Join(err, inputErr, answerErr)
	}
	if err != nil {
		return err.Error()
	}
	return strings.Join(words, " ")
}

// loadEntry loads a path or a glob as a manifest does.
func loadEntry(f files, entry string) string {
	paths, err := disk.Expand(f.fs(), entry)
	if err != nil {
		return err.Error()
	}
	base, _ := doublestar.SplitPattern(entry)
	return describe(Load(f.fs(), nil, []Source{{Paths: paths, Base: base, File: "judge.yaml"}}))
}

func TestLayoutsInFoldersZipsAndGlobs(t *testing.T) {
	for _, test := range []struct{ files, glob, want string }{
		{"1.in 1.out 2.in 2.ans 10.IN 10.Expected", "*.{in,IN}", "1=1.in,1.out 2=2.in,2.ans 10=10.IN,10.Expected"},
		{"1.in 1.out 1.expected", "*", "1=1.in,1.expected"},
		{"01 01.a 02 02.A big big.a 1.2 1.2.a README libx.a gen.py", "*", "01=01,01.a 1.2=1.2,1.2.a 02=02,02.A big=big,big.a"},
		{"01 01.a 02 02.a", "0?", "01=01,01.a 02=02,02.a"},
		{"input1.txt output1.txt Input2.TXT OUTPUT2.txt notes-in-english.txt", "[iI]nput*", "1=input1.txt,output1.txt 2=Input2.TXT,OUTPUT2.txt"},
		{
			"in_1.txt out_1.txt input.2 output.2 3-input.txt 3-output.txt",
			"*",
			"1=in_1.txt,out_1.txt 2=input.2,output.2 3=3-input.txt,3-output.txt",
		},
		{"sample_input_1.txt sample_output_1.txt", "*input*", "sample_1=sample_input_1.txt,sample_output_1.txt"},
		{"input1.txt output1.txt expected_output1.txt", "input*", "1=input1.txt,expected_output1.txt"},
		{"input.txt output.txt", "input.txt", "input=input.txt,output.txt"},
		{"a/input.txt a/output.txt", "*/input.txt", "a=a/input.txt,a/output.txt"},
		{"1.in.txt 1.out.txt", "*.in.txt", "1=1.in.txt,1.out.txt"},
		{"input/input00.txt output/output00.txt", "input/*", "00=input/input00.txt,output/output00.txt"},
		{"in/1.txt out/1.txt in/x/2 out/x/2 in/README.md in/Thumbs.db in/1.txt.bak", "in/**/[12]*", "1=in/1.txt,out/1.txt x/2=in/x/2,out/x/2"},
		{"IN/1.in OUT/1.out IN/2.in OUT/2.in IN/3.json OUT/3.json", "*", "1=IN/1.in,OUT/1.out 2=IN/2.in,OUT/2.in 3=IN/3.json,OUT/3.json"},
		{"in/1.txt out/1.txt expected/1.txt", "in", "1=in/1.txt,expected/1.txt"},
		{"in/out_of_range_1.txt out/out_of_range_1.txt", "*/*", "out_of_range_1=in/out_of_range_1.txt,out/out_of_range_1.txt"},
		{"big/in/1 big/out/1", "*/in/*", "big/1=big/in/1,big/out/1"},
		{"test/sample-1.in test/sample-1.out main.py a.out", "*/*.in", "test/sample-1=test/sample-1.in,test/sample-1.out"},
		{"in/1.in in/1.ans in/notes.txt out/1.in out/1.ans", "*/*.in", "in/1=in/1.in,in/1.ans out/1=out/1.in,out/1.ans"},
		{"input1.in input1.out sum sum.in sum.out", "*.in", "input1=input1.in,input1.out sum=sum.in,sum.out"},
		{"1.in 1.ans 1.files/input.txt out/Main.class __MACOSX/2.in ._1.in #1.in#", "*.in", "1=1.in,1.ans"},
	} {
		project := selfNamed("c", test.files)
		project["c.zip"] = selfNamed(".", test.files).zip(t)
		for _, entry := range []string{"c", "c.zip", "c/" + test.glob} {
			if got := loadEntry(project, entry); got != test.want {
				t.Errorf("%s, as %s:\ngot  %s\nwant %s", test.files, entry, got, test.want)
			}
		}
	}
}

func TestHalfACaseIsAFaultInEveryLayout(t *testing.T) {
	const noAnswer, noInput, remove = ": this input has no answer; add ", ": this answer has no input; add ", ", or remove it"
	for names, want := range map[string]string{
		"1.expected":                  "c/1.expected" + noInput + "1.in beside it" + remove,
		"01":                          "c/01" + noAnswer + "01.a beside it",
		"small small.a big":           "c/big" + noAnswer + "big.a beside it",
		"01.a":                        "c/01.a" + noInput + "01 beside it" + remove,
		"input1.txt":                  "c/input1.txt" + noAnswer + "output1.txt beside it",
		"output1.txt":                 "c/output1.txt" + noInput + "input1.txt beside it" + remove,
		"1.in.txt":                    "c/1.in.txt" + noAnswer + "1.out.txt beside it",
		"in/1.txt":                    "c/in/1.txt" + noAnswer + "1.txt to out/",
		"out/1.txt":                   "c/out/1.txt" + noInput + "1.txt to in/" + remove,
		"in/1 ans/1 in/x/2.dat":       "c/in/x/2.dat" + noAnswer + "2.dat to ans/x/",
		"in/1 out/1 out/output2.txt":  "c/out/output2.txt" + noInput + "input2.txt to in/" + remove,
		"1.in 1.ans 1.expected":       "c/1.expected: this and 1.ans would both be the answer of case 1; remove or rename one",
		"1.in 1.out input1.txt":       "c/input1.txt: this and 1.in would both be the input of case 1; remove or rename one",
		"in/1.txt in/1.dat out/1.txt": "c/in/1.txt: this and 1.dat would both be the input of case 1; remove or rename one",
	} {
		for _, entry := range []string{"c", "c/*"} {
			if got := loadEntry(selfNamed("c", names), entry); got != want {
				t.Errorf("%s, as %s:\ngot  %s\nwant %s", names, entry, got, want)
			}
		}
	}
}

func TestAnInputSaysWhereItsAnswerWouldGo(t *testing.T) {
	for name, want := range map[string]string{"2.in": "2.ans", "input2.txt": "output2.txt", "02": "02.a", "in/2.txt": "out/2.txt"} {
		_, err := Load(selfNamed("c", name).fs(), nil, []Source{{Paths: []string{"c"}}})
		if fault, ok := errors.AsType[*model.Fault](err); !ok || fault.Lacks != "c/"+want {
			t.Errorf("%s: got %#v, want c/%s", name, fault, want)
		}
	}
}

func TestFoldersAboveTheEntryHaveNoRole(t *testing.T) {
	if got, want := loadEntry(selfNamed("in/c", "1.in 1.ans sub/notes.txt"), "in/c"), "1=1.in,1.ans"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAFolderWithoutABaseStandsAlone(t *testing.T) {
	got := describe(Load(selfNamed(".", "in/1 out/1").fs(), nil, []Source{{Paths: []string{"in"}}}))
	if want := "in/1: this input has no answer; add 1 to out/"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOptionalAnswersAndCheckerArgs(t *testing.T) {
	project := selfNamed("c", "1.in 2.in 2.ans 03 in/4.txt")
	project["c/x.jsonl"] = `{"input": "5"}`
	source := Source{Paths: []string{"c"}, AnswerOptional: true, CheckerArgs: []string{"strict"}}
	cases, err := Load(project.fs(), nil, []Source{source})
	if got, want := describe(cases, err), "1=1.in, 2=2.in,2.ans 03=03, 4=in/4.txt, x/0=5,"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, c := range cases {
		if !slices.Equal(c.CheckerArgs, source.CheckerArgs) {
			t.Errorf("%s has the arguments %q", c.Name, c.CheckerArgs)
		}
	}
}

func TestLinksMayLeadOutOfTheFolder(t *testing.T) {
	dir := t.TempDir()
	elsewhere := t.TempDir()
	if err := errors.Join(os.CopyFS(elsewhere, selfNamed(".", "data results/2").fs()), os.CopyFS(dir, selfNamed(".", "1.ans in/2").fs()),
		os.Symlink(filepath.Join(elsewhere, "data"), filepath.Join(dir, "1.in")),
		os.Symlink(filepath.Join(elsewhere, "results"), filepath.Join(dir, "out"))); err != nil {
		t.Fatal(err)
	}
	if got, want := describe(loadPaths(disk.Dir(dir), nil, ".")), "1=data,1.ans 2=in/2,results/2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
