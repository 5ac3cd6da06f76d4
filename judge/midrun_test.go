//go:build linux && !portable

package judge_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/engine"
	projects "github.com/gavel/gavel/judge/internal/project"
)

// afterFirstCase runs one case at a time, and calls edit between the first two.
func afterFirstCase(edit func()) judge.Options {
	done := false
	return judge.Options{Jobs: 1, OnEvent: func(e judge.Event) {
		if e.Kind == judge.CaseJudged && !done {
			done = true
			edit()
		}
	}}
}

func TestCacheKeepsNoResultAfterAGrantedFileChanges(t *testing.T) {
	needs(t, "python3")
	const reads = "import os, sys\nword = open(os.environ['WORD']).read()\n"
	for role, contents := range map[string]files{
		"solution": {"a.reads": reads + "print(word)", "check.py": "import sys\nsys.exit(open(sys.argv[2]).read() != 'ok\\n')"},
		"checker":  {"a.py": "print('ok')", "check.reads": reads + "sys.exit(word != 'ok')"},
	} {
		t.Run(role, func(t *testing.T) {
			p := newProject(t, contents)
			names := slices.Sorted(maps.Keys(contents))
			p.write(files{"word": "no", "judge.yaml": fmt.Sprintf(`
languages: {reader: {base: python, extensions: [.reads], env: {WORD: "{project}/word"}}}
problems:
  P: {solutions: %s, checker: {testlib: %s}, cases: [{input: 1, output: ok}, {input: 2, output: ok}]}`, names[0], names[1])})
			edited := &p.run(afterFirstCase(func() { p.write(files{"word": "ok"}) })).Results[0]
			expectVerdict(t, edited, judge.WA, "word changed during the run")
			if got := edited.Cases[1].Verdict; got != judge.AC {
				t.Fatalf("the second case is %s, so it did not see the edit", got)
			}
			p.write(files{"word": "no"})
			if got := p.run(judge.Options{}).Results[0].Cases[1].Verdict; got != judge.WA {
				t.Errorf("with the edit undone, the second case is %s", got)
			}
		})
	}
}

func TestCacheKeepsNoHeaderPrecompiledAfterAnEdit(t *testing.T) {
	needs(t, "g++")
	// A small header of this name is quick to precompile.
	const header = "lib/bits/stdc++.h"
	p := newProject(t, files{
		"judge.yaml": "languages: {cpp: {flags: ['-I{project}/lib']}}\n" + oneCase("a.cpp"),
		header:       "#include <stdio.h>\n#define WORD \"no\"\n",
	})
	const source = "#include <bits/stdc++.h>\nint main() { puts(WORD); }\n"
	p.write(files{"a.cpp": source})
	p.run(judge.Options{})
	// The second run that lacks the header makes it, after its verdicts.
	p.write(files{"a.cpp": source + "\n"})
	p.run(afterFirstCase(func() { p.write(files{header: "#include <stdio.h>\n#define WORD \"ok\"\n"}) }))
	if stored, _ := filepath.Glob(filepath.Join(p.cache, "*/precompiled/*")); len(stored) > 0 {
		t.Errorf("the edited header was stored under the old one's key: %v", stored)
	}
}

func TestCacheKeepsNoBuildWhoseHeaderChangedAndChangedBack(t *testing.T) {
	needs(t, "gcc", "sh")
	p := newProject(t, files{
		"judge.yaml": "languages: {c: {program: ./compiler, flags: ['-I{project}/lib']}}\n" + oneCase("a.c"),
		"lib/word.h": `#define WORD "no"`,
		"a.c":        "#include <stdio.h>\n#include <word.h>\nint main(void) { puts(WORD); }",
	})
	// The compiler makes the edits itself, once, which it can do only without the sandbox.
	p.write(files{"once": "", "compiler": strings.ReplaceAll(`#!/bin/sh
[ -e DIR/once ] && echo '#define WORD "ok"' >DIR/lib/word.h && rm DIR/once
gcc "$@"
[ "$(cat DIR/lib/word.h)" = '#define WORD "no"' ] || printf '#define WORD "no"' >DIR/lib/word.h
`, "DIR", p.dir)})
	os.Chmod(p.path("compiler"), 0o755)
	expectVerdict(t, &p.run(judge.Options{Sandbox: "off"}).Results[0], judge.AC, "lib changed during the run")
	expectVerdict(t, &p.run(judge.Options{Sandbox: "off"}).Results[0], judge.WA)
}

func TestCacheKeepsNoResultOfALargeCaseThatWasSwapped(t *testing.T) {
	needs(t, "gcc")
	padding := strings.Repeat(" ", 100_000)
	p := newProject(t, files{
		"judge.yaml": "problems: {P: {cases: cases, solutions: [a.c, b.c]}}",
		"a.c":        echoC, "b.c": echoC, "cases/1.in": "1" + padding, "cases/1.ans": "2",
	})
	// Neither the size nor the time of modification gives the edit away.
	setInput := func(number string) {
		p.write(files{"cases/1.in": number + padding})
		p.backdate()
	}
	setInput("1")
	expectVerdict(t, resultOf(t, p.run(afterFirstCase(func() { setInput("2") })), "b.c"), judge.JE, "changed during the run")
	setInput("1")
	expectVerdict(t, resultOf(t, p.run(judge.Options{}), "b.c"), judge.WA)
}

func TestCacheKeepsTheBuildsOfTwoLinkedCompilersApart(t *testing.T) {
	needs(t, "gcc", "sh")
	const source = "#include <stdio.h>\nint main(void) { puts(WORD); }"
	p := newProject(t, files{
		"judge.yaml": "languages: {c: {program: ./compiler}}\n" + oneCase("a.c, b.c"),
		"a.c":        source, "b.c": source,
	})
	for _, word := range []string{"ok", "no"} {
		p.write(files{word: fmt.Sprintf("#!/bin/sh\nexec gcc '-DWORD=%q' \"$@\"\n", word)})
		os.Chmod(p.path(word), 0o755)
	}
	choose := func(compiler string) {
		os.Remove(p.path("compiler"))
		os.Symlink(compiler, p.path("compiler"))
	}
	choose("no")
	expectVerdict(t, resultOf(t, p.run(afterFirstCase(func() { choose("ok") })), "b.c"), judge.AC)
	choose("no")
	expectVerdict(t, resultOf(t, p.run(judge.Options{}), "b.c"), judge.WA)
}

func TestCacheResumesNoRankingAcrossAnEdit(t *testing.T) {
	needs(t, "python3")
	for word, resumes := range map[string]bool{"": true, "ok": false} {
		p := newProject(t, files{"word": "no", "a.py": "import os\nprint(open(os.environ['WORD']).read())", "judge.yaml": `
languages: {python: {env: {WORD: "{project}/word"}}}
problems: {P: {solutions: a.py, cases: [{input: 1, output: ok}, {input: 2, output: ok}, {input: 3, output: ok}]}}`})
		rank := func(ctx context.Context, onEvent func(judge.Event)) *judge.Report {
			s, err := projects.Open(p.dir)
			if err != nil {
				t.Fatal(err)
			}
			plan, err := s.Select(ctx, projects.Selection{})
			if err != nil {
				t.Fatal(err)
			}
			e, err := engine.New(engine.Config{Jobs: 1, CacheDir: p.cache})
			if err != nil {
				t.Fatal(err)
			}
			defer e.Close()
			report, err := e.Run(ctx, plan, engine.Options{Reuse: engine.ReuseUnfinished, OnEvent: onEvent})
			if err != nil {
				t.Fatal(err)
			}
			return report
		}
		ctx, interrupt := context.WithCancel(t.Context())
		rank(ctx, func(e judge.Event) {
			switch {
			case e.Kind != judge.CaseJudged:
			case e.Case.Name == "inline/1":
				interrupt()
			case word != "":
				p.write(files{"word": word})
			}
		})
		interrupt()
		if word != "" {
			p.write(files{"word": "no"})
		}
		second := rank(t.Context(), func(judge.Event) {}).Results[0].Cases[1]
		if second.Verdict != judge.WA || second.Cached != resumes {
			t.Errorf("after the edit %q, the second case is %s, and cached is %v", word, second.Verdict, second.Cached)
		}
	}
}
