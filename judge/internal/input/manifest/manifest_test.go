package manifest

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
)

// load reads a manifest, and all its cases, in a small fixed project.
func load(t *testing.T, manifest string) (*Manifest, []*model.Problem, error) {
	t.Helper()
	pairs := func(stems string) fstest.MapFS {
		fsys := fstest.MapFS{}
		for stem := range strings.FieldsSeq(stems) {
			fsys[stem+".in"] = &fstest.MapFile{}
			fsys[stem+".ans"] = &fstest.MapFile{}
		}
		return fsys
	}
	var zipped bytes.Buffer
	w := zip.NewWriter(&zipped)
	if err := errors.Join(w.AddFS(pairs("1 sample/1")), w.Close()); err != nil {
		t.Fatal(err)
	}
	const line = `{"input": "", "output": ""}` + "\n"
	fsys := pairs("cases/a/1 cases/a/10 cases/a/2 cases/b/1 cases/c/7 cases/c/sample/1 more/a/1 odd[1]/5")
	for name, content := range map[string]string{
		FileName: manifest, "all.zip": zipped.String(), "lone/1.in": "", "notes.txt": "", "empty.jsonl": "",
		"extra.jsonl": line + `{"name": "own", "input": "", "output": ""}` + "\n\n" + line, "more/extra.jsonl": line,
		"src/s10.cpp": "", "src/s2.cpp": "", "src/s.py": "", "src/s.c": "", "src/s.kt": "", "src/s.pas": "",
		"src/tool": "#!/bin/sh\n",
	} {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	m, err := Load(fsys, FileName, FileName)
	if err != nil {
		return nil, nil, err
	}
	var problems []*model.Problem
	for _, p := range m.Problems {
		problem, fault := p.WithCases()
		problems = append(problems, problem)
		err = errors.Join(err, fault)
	}
	return m, problems, err
}

func mustLoad(t *testing.T, manifest string) (*Manifest, []*model.Problem) {
	t.Helper()
	m, problems, err := load(t, manifest)
	if err != nil {
		t.Fatalf("%s\n%v", manifest, err)
	}
	return m, problems
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func content(t *testing.T, blob model.Blob) string {
	t.Helper()
	r, err := blob.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	data, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestProblems(t *testing.T) {
	_, problems := mustLoad(t, `
version: 1
limits: {memory: 128MB}
missing_toolchain: skip
problems:
  Sum: &sum
    limits: {time: 1s}
    checker: {tolerance: 1e-6, ignore_case: yes}
    cases: {path: cases/b, origin: generated}
    solutions:
      - src/*.cpp
      - {path: src/s.c, language: cpp20, expect: [TLE, mle]}
      - src/tool
  Merged: {<<: *sum, checker: lines}
  Class: {class: Other, signature: "int f(int a)", cases: [{args: [1], expected: 2}]}
`)
	sum := problems[0]
	merged := problems[1]
	class := problems[2]
	limits := model.Limits{
		Time:      time.Second,
		Memory:    128 << 20,
		Output:    64 << 20,
		Source:    1 << 20,
		Processes: 1,
		Compile:   time.Minute,
		Jury:      10 * time.Second,
	}
	equal(t, "limits", sum.Limits, limits)
	equal(t, "merged limits", merged.Limits, limits)
	equal(t, "default time", class.Limits.Time, 2*time.Second)
	equal(t, "checker", sum.Checker, result.Checker{Compare: result.Tokens, Tolerance: 1e-6, IgnoreCase: true})
	equal(t, "merged checker", merged.Checker, result.Checker{Compare: result.Lines})
	equal(t, "class tolerance", class.Checker.Tolerance, 1e-9)
	equal(t, "class", class.Kind.Signature.Class, "Other")
	equal(t, "origin", sum.Cases[0].Origin, "generated")
	var solutions []string
	for _, s := range sum.Solutions {
		solutions = append(solutions, s.Name+" "+s.Language.Name)
		equal(t, "optional", s.Optional, true)
	}
	equal(t, "solutions", solutions, []string{"src/s2.cpp cpp", "src/s10.cpp cpp", "src/s.c cpp20", "src/tool executable"})
	equal(t, "default expectation", sum.Solutions[0].Expect, []result.Verdict{result.AC})
	equal(t, "expectation", sum.Solutions[2].Expect, []result.Verdict{result.TLE, result.MLE})
}

func TestCaseNamesAndOrder(t *testing.T) {
	const inline = `{input: "", output: ""}`
	for sources, want := range map[string]string{
		"cases/a":                       "1 2 10",
		"./cases/c/, cases/a":           "7 sample/1 1 2 10",
		"cases":                         "a/1 a/2 a/10 b/1 c/7 c/sample/1",
		"cases/b, cases/a, cases/c":     "b/1 a/1 a/2 a/10 7 sample/1",
		"cases/a, more/a":               "cases/a/1 cases/a/2 cases/a/10 more/a/1",
		"cases/*":                       "a/1 a/2 a/10 b/1 7 sample/1",
		"cases/a/1*.in":                 "1 10",
		"cases/a/*":                     "1 2 10",
		"cases/**/1.in":                 "a/1 b/1 c/sample/1",
		"cases/a/2.in":                  "2",
		"'odd[1]'":                      "5",
		"all.zip":                       "1 sample/1",
		"all.zip, cases/b":              "all/1 all/sample/1 b/1",
		"extra.jsonl":                   "extra/0 own extra/2",
		"extra.jsonl, more/extra.jsonl": "extra/0 own extra/2 more/extra/0",
		inline + ", cases/b, {name: 007, input: a, output: b}, " + inline: "inline/0 1 007 inline/2",
	} {
		_, problems := mustLoad(t, "problems: {P: {cases: ["+sources+"]}}")
		var names []string
		for _, c := range problems[0].Cases {
			names = append(names, c.Name)
		}
		equal(t, sources, strings.Join(names, " "), want)
	}
}

func TestInlineTextIsAsWritten(t *testing.T) {
	for _, written := range []string{"007", "1.50", "0x1F", "1e3", "1_000", "NO", "true", "2001-02-03", "12:30", "99999999999999999999"} {
		_, problems := mustLoad(t, "problems:\n  P:\n    cases:\n      - input: "+written+"\n        output: |\n          "+written+"\n")
		equal(t, "input", content(t, problems[0].Cases[0].Input), written)
		equal(t, "output", content(t, problems[0].Cases[0].Answer), written+"\n")
	}
}

func TestManifestAsEditorsSaveIt(t *testing.T) {
	const plain = "problems:\n  P:\n    cases:\n      - output: b\n        input: |\n          1\n          2\n"
	for name, saved := range map[string]string{
		"BOM": "\ufeff" + plain, "CRLF": strings.ReplaceAll(plain, "\n", "\r\n"), "markers": "---\n" + plain + "---\n",
		"UTF-16": "\xff\xfe" + strings.Join(strings.Split(plain, ""), "\x00") + "\x00", "pasted": strings.ReplaceAll(plain, "  ", "\u00a0 "),
	} {
		_, problems := mustLoad(t, saved)
		equal(t, name, content(t, problems[0].Cases[0].Input), "1\n2\n")
	}
}

func TestLanguages(t *testing.T) {
	m, problems := mustLoad(t, `
languages:
  cpp: {flags: -O0 -g}
  pypy: {base: python, program: pypy3, time_factor: 2}
  kotlin: {extensions: kt, compile: [kotlinc, "{source}"], run: "kotlin {main}", env: {A: b}}
problems:
  P: {cases: cases/b, solutions: [src/s.kt, src/s.py]}
`)
	find := m.Languages.find
	equal(t, "flags", find("cpp").Flags, []string{"-O0", "-g"})
	equal(t, "programs", []string{find("pypy").Compile[0], find("pypy").Run[0], find("python").Run[0]}, []string{"pypy3", "pypy3", "python3"})
	equal(t, "factors", []float64{find("pypy").TimeFactor, find("python").TimeFactor}, []float64{2, 1})
	equal(t, "added", problems[0].Solutions[0].Language, &model.Language{
		Name: "kotlin", Extensions: []string{".kt"}, Compile: []string{"kotlinc", "{source}"},
		Run: []string{"kotlin", "{main}"}, Env: []string{"A=b"}, TimeFactor: 1,
	})
	equal(t, "a base keeps its extension", problems[0].Solutions[1].Language.Name, "python")
	equal(t, "the change is this manifest's alone", slices.Contains(builtinLanguages().find("cpp").Flags, "-O0"), false)
}
