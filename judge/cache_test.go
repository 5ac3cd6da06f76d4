//go:build linux && !portable

package judge_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

// ran lists the cases that a run did not reuse, as "solution:case".
func ran(report *judge.Report) string {
	var names []string
	for _, r := range report.Results {
		for _, c := range r.Cases {
			if !c.Cached && c.Verdict != judge.SKIP {
				names = append(names, r.Solution+":"+c.Name)
			}
		}
	}
	return strings.Join(names, " ")
}

// findings is all of a report that does not depend on clocks or on the cache.
func findings(report *judge.Report) string {
	var b strings.Builder
	for _, r := range report.Results {
		fmt.Fprintln(&b, r.Solution, r.Verdict, r.AsExpected, r.Message, r.CompilerOutput, r.Notes)
		for _, c := range r.Cases {
			detail, _ := json.Marshal(c.Detail)
			fmt.Fprintf(&b, "  %s %s %s %s\n", c.Name, c.Verdict, c.Message, detail)
		}
	}
	return b.String()
}

// backdate hides edits from anything that trusts file times.
func backdate(p *judgetest.Project) {
	filepath.WalkDir(p.Dir, func(path string, _ fs.DirEntry, _ error) error {
		return os.Chtimes(path, time.Unix(1e9, 0), time.Unix(1e9, 0))
	})
}

const echoC = "#include <stdio.h>\nint main(void) { int n; if (scanf(\"%d\", &n) == 1) printf(\"%d\", n); }\n"

func TestCacheRunsOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "gcc")
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": "problems: {P: {cases: cases, solutions: [a.c, b.c, {path: bad.c, expect: CE}]}}",
		"a.c":        echoC, "b.c": echoC, "bad.c": "oops",
		"cases/1.in": "1", "cases/1.ans": "1", "cases/2.in": "2", "cases/2.ans": "2",
	})
	step := func(what string, edit judgetest.Files, options judge.Options, want string) *judge.Report {
		t.Helper()
		p.Write(edit)
		backdate(p)
		report := p.Run(options)
		if got := ran(report); got != want {
			t.Errorf("%s: ran %q, want %q", what, got, want)
		}
		return report
	}
	const all = "a.c:1 a.c:2 a.c:3 b.c:1 b.c:2 b.c:3"
	step("first", nil, judge.Options{}, "a.c:1 a.c:2 b.c:1 b.c:2")
	for _, r := range step("unchanged", nil, judge.Options{}, "").Results {
		if !r.BuildCached {
			t.Errorf("%s was compiled again", r.Solution)
		}
	}
	step("a new case", judgetest.Files{"cases/3.in": "3", "cases/3.ans": "3"}, judge.Options{}, "a.c:3 b.c:3")
	step("another answer", judgetest.Files{"cases/2.ans": "9"}, judge.Options{}, "a.c:2 b.c:2")
	step("an edited solution", judgetest.Files{"b.c": echoC + "\n"}, judge.Options{}, "b.c:1 b.c:2 b.c:3")
	if !step("rerun", nil, judge.Options{Rerun: true}, all).Results[0].BuildCached {
		t.Error("a rerun compiled again")
	}
	step("repeat", nil, judge.Options{Repeat: 2}, all)
	step("another time limit", nil, judge.Options{Time: time.Second}, all)
	step("another memory limit", nil, judge.Options{Memory: 64 << 20}, all)
	step("no sandbox", nil, judge.Options{Sandbox: "off"}, all)
	step("back again", nil, judge.Options{}, "")

	p.Write(judgetest.Files{"b.c": echoC + "\n\n"})
	var order []string
	p.Run(judge.Options{Jobs: 1, Files: []string{p.Path("b.c")}, OnEvent: func(e judge.Event) {
		if e.Kind == judge.CaseJudged {
			order = append(order, e.Case.Name)
		}
	}})
	if want := []string{"2", "1", "3"}; !slices.Equal(order, want) {
		t.Errorf("cases ran in the order %v, want the last failure first: %v", order, want)
	}
}

func TestCacheForgetsLuck(t *testing.T) {
	p := judgetest.NewProject(t, nil)
	trials := []trial{
		fails("spin 330", judge.TLE, "just over"), fails("sleep 9000", judge.TLE, "idle"), passes("spin 260"),
		fails("spin 9000", judge.TLE, "stopped"), passes("nothing"),
	}
	const limits = "limits: {time: 300ms, wall: 600ms}"
	tryIn(p, limits, judge.Options{Jobs: 1}, trials...)
	for i, r := range tryIn(p, limits, judge.Options{Jobs: 1}, trials...) {
		if r.Cached != (i >= 3) {
			t.Errorf("%q: cached is %v", trials[i].input, r.Cached)
		}
	}
}

func TestCacheNeverTrustsACaseThatHasVaried(t *testing.T) {
	t.Parallel()
	p := probeProject(t, "", allowed("coin"))
	p.Run(judge.Options{Repeat: 60})
	for range 3 {
		if ran(p.Run(judge.Options{})) == "" {
			t.Fatal("a result of the case was reused")
		}
	}
}

func TestCacheNoticesHeadersOutsideTheProject(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "gcc")
	library := judgetest.NewProject(t, nil)
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": fmt.Sprintf("languages: {c: {flags: [-I, %q]}}\n", library.Dir) + oneCase("a.c"),
		"a.c":        "#include <stdio.h>\n#include <word.h>\nint main(void) { puts(WORD); }",
	})
	judgetest.ExpectVerdict(t, &p.Run(judge.Options{}).Results[0], judge.CE, "word.h")
	for word, want := range map[string]judge.Verdict{"ok": judge.AC, "no": judge.WA} {
		library.Write(judgetest.Files{"word.h": fmt.Sprintf("#define WORD %q", word)})
		judgetest.ExpectVerdict(t, &p.Run(judge.Options{}).Results[0], want)
		judgetest.ExpectVerdict(t, &p.Run(judge.Options{Sandbox: "off"}).Results[0], want)
	}
}

// A knob is one thing that can change verdicts, and the values that it can take.
type knob struct {
	name   string
	values []string
}

func TestCacheAlwaysAgreesWithAFreshRun(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "gcc", "python3", "sh")
	knobs := []knob{
		{"source", []string{"0", "1", "oops("}},
		{"header", []string{"0", "1"}},
		{"nested", []string{"0", "1"}},
		{"granted", []string{"0", "1"}},
		{"data", []string{"0", "1"}},
		{"module", []string{"0", "1", "("}},
		{"flag", []string{"0", "1"}},
		{"compiler", []string{"0", "1"}},
		{"variable", []string{"0", "1"}},
		{"input", []string{"1", "2"}},
		{"answer", []string{"1", "2", "3", "2.0"}},
		{"checker", []string{"tokens", "exact", "{tolerance: 0.4}"}},
		{"memory", []string{"256MB", "1MB"}},
		{"returns", []string{"int", "double", "string"}},
	}
	render := func(v map[string]string) judgetest.Files {
		return judgetest.Files{
			"judge.yaml": fmt.Sprintf(`
languages:
  c: {program: ./cc, flags: [-DFLAG=%s, "-I{project}/granted"], env: {EXTRA: %s}}
  python: {flags: [-S], env: {DATA: "{project}/data/extra"}}
problems:
  First: {cases: [{input: "", output: ""}], solutions: [first.c, first.py]}
  P: {checker: %s, cases: cases, solutions: [src/a.c, a.py]}
  Small: {limits: {memory: %s}, cases: [{input: "", output: ""}], solutions: empty.py}
  Q: {signature: %s f(int n), cases: [{args: [1], expected: 1}], solutions: q.py}`,
				v["flag"], v["variable"], v["checker"], v["memory"], v["returns"]),
			"cc": "#!/bin/sh\nexec gcc -DCOMPILER=" + v["compiler"] + " \"$@\"\n",
			"src/a.c": "#include <stdio.h>\n#include <stdlib.h>\n#include <granted.h>\n#include \"a.h\"\n" +
				"int main(void) { int n; scanf(\"%d\", &n);\n" +
				"printf(\"%d\\n\", n + HEADER + NESTED + GRANTED + FLAG + COMPILER + atoi(getenv(\"EXTRA\")) + " + v["source"] + "); }",
			"src/a.h":           "#include \"../lib/nested.h\"\n#define HEADER " + v["header"],
			"lib/nested.h":      "#define NESTED " + v["nested"],
			"granted/granted.h": "#define GRANTED " + v["granted"],
			"a.py": "import os\nfrom lib import module\n" +
				"print(int(input()) + module.EXTRA + int(open(os.environ['DATA']).read()))",
			"data/extra":    v["data"],
			"lib/module.py": "EXTRA = " + v["module"],
			"q.py":          "class Q:\n    def f(self, n): return n",
			"first.c":       "int main(void) { return 0; }",
			"first.py":      "",
			"empty.py":      "",
			"cases/1.in":    v["input"], "cases/1.ans": v["answer"], "cases/2.in": "5", "cases/2.ans": "5\n",
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	p, setting, onDisk := judgetest.NewProject(t, nil), map[string]string{}, judgetest.Files{}
	for _, k := range knobs {
		setting[k.name] = k.values[0]
	}
	apply := func() {
		for name, content := range render(setting) {
			if old, ok := onDisk[name]; !ok || old != content {
				p.Write(judgetest.Files{name: content})
				os.Chmod(p.Path(name), 0o755)
				os.Chtimes(p.Path(name), time.Unix(1e9, 0), time.Unix(1e9, 0))
				onDisk[name] = content
			}
		}
	}
	turn := func(k knob) {
		setting[k.name] = k.values[(slices.Index(k.values, setting[k.name])+1+random.IntN(len(k.values)-1))%len(k.values)]
		apply()
	}
	// Every knob is turned twice, in a random order.
	problems := []string{"P", "Small", "Q"}
	for _, i := range slices.Concat([]int{0}, random.Perm(len(knobs)), random.Perm(len(knobs))) {
		k := knobs[i]
		turn(k)
		cached := findings(p.Run(judge.Options{Problems: problems}))
		fresh := findings(p.Run(judge.Options{Problems: problems, CacheDir: t.TempDir()}))
		if cached != fresh {
			t.Fatalf("after changing the %s, with %v:\ncached:\n%s\nfresh:\n%s", k.name, setting, cached, fresh)
		}
	}

	// Every knob outside the manifest is turned during a run, and turned back after it.
	for _, k := range knobs {
		setting[k.name] = k.values[0]
	}
	apply()
	problems = []string{"P"}
	fresh := findings(p.Run(judge.Options{Problems: problems, CacheDir: t.TempDir()}))
	for _, k := range knobs {
		if slices.Contains([]string{"flag", "variable", "checker", "memory", "returns"}, k.name) {
			continue
		}
		cache := t.TempDir()
		p.Run(judge.Options{Problems: []string{"First", "P"}, CacheDir: cache, Jobs: 1, OnEvent: func(e judge.Event) {
			// By now both toolchains have been found, and their keys made.
			if e.Kind == judge.SolutionJudged && e.Solution == "first.py" {
				turn(k)
			}
		}})
		setting[k.name] = k.values[0]
		apply()
		if cached := findings(p.Run(judge.Options{Problems: problems, CacheDir: cache})); cached != fresh {
			t.Errorf("after changing the %s during a run:\ncached:\n%s\nfresh:\n%s", k.name, cached, fresh)
		}
	}
}

func TestCacheDamageNeverChangesAVerdict(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "gcc")
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": "problems: {P: {cases: [{input: 1, output: 1}, {input: 2, output: 3}], solutions: '*.c'}}",
		"echo.c":     echoC, "hello.c": helloC, "bad.c": "oops",
	})
	want := findings(p.Run(judge.Options{}))
	random := rand.New(rand.NewPCG(3, 4))
	for name, damage := range map[string]func(own, other []byte) []byte{
		"emptied":   func(_, _ []byte) []byte { return nil },
		"truncated": func(own, _ []byte) []byte { return own[:len(own)/2] },
		"zeroed":    func(own, _ []byte) []byte { return make([]byte, len(own)) },
		"extended":  func(own, other []byte) []byte { return slices.Concat(own, other) },
		"swapped":   func(_, other []byte) []byte { return other },
		"flipped": func(own, _ []byte) []byte {
			own[random.IntN(len(own))] ^= 1 << random.IntN(8)
			return own
		},
	} {
		for _, kind := range []string{"builds", "results", "notes"} {
			paths, _ := filepath.Glob(filepath.Join(p.Cache, "*", kind, "*"))
			between(t, "the number of "+kind, len(paths), 2, 9)
			other, _ := os.ReadFile(paths[len(paths)-1])
			for _, path := range paths {
				own, _ := os.ReadFile(path)
				os.WriteFile(path, damage(slices.Clone(own), other), 0o600)
				other = own
			}
		}
		if got := findings(p.Run(judge.Options{})); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, want)
		}
		if got := ran(p.Run(judge.Options{})); got != "" {
			t.Errorf("%s: the cache did not heal; it ran %s", name, got)
		}
	}
}

func TestCachePrecompiledHeaderChangesNoMeaning(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "g++")
	p := judgetest.NewProject(t, judgetest.Files{"judge.yaml": oneCase("a.cpp")})
	headers := func() []string { paths, _ := filepath.Glob(filepath.Join(p.Cache, "*/precompiled/*")); return paths }
	judged := func(before, body string) *judge.Result {
		p.Write(judgetest.Files{"a.cpp": before + "\n#include <bits/stdc++.h>\nint main() { " + body + " std::puts(\"ok\"); }"})
		return &p.Run(judge.Options{}).Results[0]
	}
	for edit := range 2 {
		judgetest.ExpectVerdict(t, judged(fmt.Sprint("// edit ", edit), ""), judge.AC)
		if got, want := len(headers()), edit; got != want {
			t.Fatalf("after %d compilations there are %d headers, want %d", edit+1, got, want)
		}
	}
	judgetest.ExpectVerdict(t, judged("", "assert(false);"), judge.RE, "a.cpp:3")
	judgetest.ExpectVerdict(t, judged("", "\n#include <bits/stdc++.h>\n"), judge.AC)
	judgetest.ExpectVerdict(t, judged("#define NDEBUG", "assert(false);"), judge.AC)
	judgetest.ExpectVerdict(t, judged("", "oops;"), judge.CE, "a.cpp:3")

	f, err := os.OpenFile(headers()[0], os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	f.WriteAt(make([]byte, 8<<20), 4<<20)
	f.Close()
	judgetest.ExpectVerdict(t, judged("/* damaged */", "std::map<int, int> m{{1, 2}};"), judge.AC)
}
