package archive

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

type files map[string]string

func (f files) fs() fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, content := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys
}

func (f files) zip(t *testing.T) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	if err := errors.Join(w.AddFS(f.fs()), w.Close()); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func loadPaths(fsys fs.FS, sig *model.Signature, paths ...string) ([]model.Case, error) {
	var k model.Kind
	if sig != nil {
		k = model.ClassOf(sig)
	}
	return Load(fsys, kind.CasesOf(k), []Source{{Paths: paths, Base: ".", File: "judge.yaml", Line: 7}})
}

func read(blob model.Blob) (string, error) {
	r, err := blob.Open()
	if err != nil {
		return "", err
	}
	defer r.Close()
	content, err := io.ReadAll(r)
	return string(content), err
}

func TestContents(t *testing.T) {
	fsys := files{
		"c/1.in": "  raw\r\n\x00", "c/1.ans": "\ufeffanswer", "c/1.out": "a program's",
		"c/2.IN": "\xff\xfea\x00", "c/2.OUT": "",
		"c/a.out": "", "c/README.md": "", "c/._1.in": "", "c/3.in~": "",
		"c/x.jsonl": "\ufeff" + `{"input": 1.50, "output": "\ud83d\ude00\\ud83d"}` + "\r\n\r\n" + `{"name": 7, "input": "", "output": "b"}`,
		"z.zip":     files{"in/9.in": "zipped", "in/9.ans": "too", "__MACOSX/in/9.in": ""}.zip(t),
	}.fs()
	want := [][3]string{
		{"1", "  raw\r\n\x00", "answer"},
		{"2", "a", ""},
		{"x/0", "1.50", `😀\ud83d`},
		{"7", "", "b"},
		{"in/9", "zipped", "too"},
	}
	cases, err := loadPaths(fsys, nil, "c", "z.zip")
	if err != nil || len(cases) != len(want) {
		t.Fatalf("got %d cases, %v", len(cases), err)
	}
	for i, c := range cases {
		input, inputErr := read(c.Input)
		answer, answerErr := read(c.Answer)
		digest, digestErr := c.Answer.Digest()
		if err := errors.Join(inputErr, answerErr, digestErr); err != nil || [3]string{c.Name, input, answer} != want[i] {
			t.Errorf("got %q, %q, %q, %v; want %q", c.Name, input, answer, err, want[i])
		}
		if digest != sha256.Sum256([]byte(answer)) {
			t.Errorf("%s: the digest is not that of the text", c.Name)
		}
	}
}

func TestFolderFaultsComeAtOnce(t *testing.T) {
	_, err := loadPaths(files{
		"c/1.in": "", "c/2.ans": "", "c/3.in": "", "c/3.IN": "", "c/3.ans": "",
		"bad.zip": "text", "z.zip": files{"5.in": ""}.zip(t),
	}.fs(), nil, "c", "bad.zip", "z.zip")
	want := `c/3.in: this and 3.IN would both be the input of case 3; remove or rename one
c/1.in: this input has no answer; add 1.ans or 1.out beside it
c/2.ans: this answer has no input; add 2.in beside it, or remove it
bad.zip: cannot read the zip: it is not a zip, or is cut short; fetch or pack it again
z.zip/5.in: this input has no answer; add 5.ans or 5.out beside it`
	if err == nil || err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}

func TestLineFaultsComeAtOnce(t *testing.T) {
	lines := [][2]string{
		{`{"input": "1"}`, `the case has no "output"; add it`},
		{`{"input": "1", "ouput": "1"}`, `unknown key "ouput"; did you mean "output"?`},
		{`{"input": "1", "input": "2"}`, `the key "input" is repeated; keep one`},
		{`{"args": [1], "expected": 1}`, `the problem has no signature, so its cases have input and output, not args`},
		{`{"input": [1], "output": ""}`, `the input is not text; write it in quotes`},
		{`{"name": "", "input": "", "output": ""}`, `the name is empty or not text; write one in quotes, or leave it out`},
		{`{"input": "\ud83d", "output": ""}`, `a \u escape is half of a surrogate pair; write both halves, or the character itself`},
		{"{\"input\": \"\xe9\"}", `the line is not UTF-8; save the file as UTF-8`},
		{`{"input": "1",`, `bad JSON: the line ends inside the case; write each case as one {...} on a line of its own`},
		{`# easy ones`, `bad JSON: invalid character '#' looking for beginning of value; remove this line: JSON has no comments or Markdown`},
		{`{"input": "", "output": ""},`, `bad JSON: something follows the case; remove the comma that nothing follows`},
		{`{"args": ` + strings.Repeat("[", 64), `brackets nest more than 64 deep; look for ones that are not closed`},
		{`{"input": "\"` + strings.Repeat("[", 99) + `"}`, `the case has no "output"; add it`},
		{`[1]`, `bad JSON: the line is not an object; write each case as one {...} on a line of its own`},
		{`{"input": "", "output": ""} {}`, `bad JSON: something follows the case; write each case as one {...} on a line of its own`},
	}
	content := "\n"
	want := []string{}
	for i, line := range lines {
		content += line[0] + "\n"
		want = append(want, model.Place("x.jsonl", i+2)+": "+line[1])
	}
	if _, err := loadPaths(files{"x.jsonl": content}.fs(), nil, "x.jsonl"); err == nil || err.Error() != strings.Join(want, "\n") {
		t.Errorf("got\n%v\nwant\n%s", err, strings.Join(want, "\n"))
	}
}

func TestLinesThatEndInCarriageReturns(t *testing.T) {
	cases, err := loadPaths(files{"x.jsonl": strings.Repeat(`{"input": "", "output": ""}`+"\r", 2)}.fs(), nil, "x.jsonl")
	if len(cases) != 2 || err != nil {
		t.Errorf("got %d cases, %v", len(cases), err)
	}
}

func TestAJSONArrayIsOneFault(t *testing.T) {
	_, err := loadPaths(files{"x.jsonl": "[\n {\n  \"input\": \"\"\n }\n]\n"}.fs(), nil, "x.jsonl")
	if err == nil || !strings.HasPrefix(err.Error(), "x.jsonl:1: the file is one JSON array") || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v", err)
	}
}

func TestAmbiguousEncodingNamesTheFile(t *testing.T) {
	cases, err := loadPaths(files{"c/1.in": "", "c/1.ans": "3\x00\n\x00"}.fs(), nil, "c")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := read(cases[0].Answer); err == nil || !strings.HasPrefix(err.Error(), "c/1.ans: it looks like UTF-16") {
		t.Errorf("got %v", err)
	}
}

func TestAFileThatChangesAfterItsDigest(t *testing.T) {
	fsys := files{"1.in": "old", "1.ans": ""}.fs()
	cases, err := loadPaths(fsys, nil, "1.in")
	if err == nil {
		_, err = cases[0].Input.Digest()
	}
	if err != nil {
		t.Fatal(err)
	}
	fsys["1.in"].Data = []byte("newer")
	if _, err := read(cases[0].Input); !errors.Is(err, errChanged) {
		t.Errorf("got %v", err)
	}
}

func TestALoopOfLinksEnds(t *testing.T) {
	dir := t.TempDir()
	if err := errors.Join(os.Symlink(".", filepath.Join(dir, "a")), os.Symlink(".", filepath.Join(dir, "b"))); err != nil {
		t.Fatal(err)
	}
	if _, err := loadPaths(disk.Dir(dir), nil, "."); err == nil || !strings.Contains(err.Error(), "a link that leads back up") {
		t.Errorf("got %.200v", err)
	}
}

func TestNaturalOrder(t *testing.T) {
	sorted := strings.Fields("0 01 1 1a 2 10 99999999999999999998 99999999999999999999 a a2 a2/3 a2/10 a10 b")
	for i, a := range sorted {
		for _, b := range sorted[i+1:] {
			if text.CompareNaturally(a, b) >= 0 || text.CompareNaturally(b, a) <= 0 {
				t.Errorf("%s should come before %s", a, b)
			}
		}
	}
}
