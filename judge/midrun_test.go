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
	projects "github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/judgetest"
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
	t.Parallel()
	judgetest.Needs(t, "python3")
	const reads = "import os, sys\nword = open(os.environ['WORD']).read()\n"
	for role, contents := range map[string]judgetest.Files{
		"solution": {"a.reads": reads + "print(word)", "check.py": "import sys\nsys.exit(open(sys.argv[2]).read() != 'ok\\n')"},
		"checker":  {"a.py": "print('ok')", "check.reads": reads + "sys.exit(word != 'ok')"},
	} {
		t.Run(role, func(t *testing.T) {
			p := judgetest.NewProject(t, contents)
			names := slices.Sorted(maps.Keys(contents))
			p.Write(judgetest.Files{"word": "no", "judge.yaml": fmt.Sprintf(`
languages: {reader: {base: python, extensions: [.reads], env: {WORD: "{project}/word"}}}
problems:
  P: {solutions: %s, checker: {testlib: %s}, cases: [{input: 1, output: ok}, {input: 2, output: ok}]}`, names[0], names[1])})
			edited := &p.Run(afterFirstCase(func() { p.Write(judgetest.Files{"word": "ok"}) })).Results[0]
			judgetest.ExpectVerdict(t, edited, judge.JE, "word changed during the run")
			p.Write(judgetest.Files{"word": "no"})
			if got := p.Run(judge.Options{}).Results[0].Cases[1].Verdict; got != judge.WA {
				t.Errorf("with the edit undone, the second case is %s", got)
			}
		})
	}
}

func TestCacheKeepsNoHeaderPrecompiledAfterAnEdit(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "g++")
	// A small header of this name is quick to precompile.
	const header = "lib/bits/stdc++.h"
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": "languages: {cpp: {flags: ['-I{project}/lib']}}\n" + oneCase("a.cpp"),
		header:       "#include <stdio.h>\n#define WORD \"no\"\n",
	})
	const source = "#include <bits/stdc++.h>\nint main() { puts(WORD); }\n"
	p.Write(judgetest.Files{"a.cpp": source})
	p.Run(judge.Options{})
	// The second run that lacks the header makes it, after its verdicts.
	p.Write(judgetest.Files{"a.cpp": source + "\n"})
	p.Run(afterFirstCase(func() { p.Write(judgetest.Files{header: "#include <stdio.h>\n#define WORD \"ok\"\n"}) }))
	if stored, _ := filepath.Glob(filepath.Join(p.Cache, "*/precompiled/*")); len(stored) > 0 {
		t.Errorf("the edited header was stored under the old one's key: %v", stored)
	}
}

func TestCacheKeepsNoBuildWhoseHeaderChangedAndChangedBack(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "gcc", "sh")
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": "languages: {c: {program: ./compiler, flags: ['-I{project}/lib']}}\n" + oneCase("a.c"),
		"lib/word.h": `#define WORD "no"`,
		"a.c":        "#include <stdio.h>\n#include <word.h>\nint main(void) { puts(WORD); }",
	})
	// The compiler makes the edits itself, once, which it can do only without the sandbox.
	p.Write(judgetest.Files{"once": "", "compiler": strings.ReplaceAll(`#!/bin/sh
[ -e DIR/once ] && echo '#define WORD "ok"' >DIR/lib/word.h && rm DIR/once
gcc "$@"
[ "$(cat DIR/lib/word.h)" = '#define WORD "no"' ] || printf '#define WORD "no"' >DIR/lib/word.h
`, "DIR", p.Dir)})
	os.Chmod(p.Path("compiler"), 0o755)
	judgetest.ExpectVerdict(t, &p.Run(judge.Options{Sandbox: "off"}).Results[0], judge.JE, "lib changed during the run")
	judgetest.ExpectVerdict(t, &p.Run(judge.Options{Sandbox: "off"}).Results[0], judge.WA)
}

func TestCacheKeepsNoResultOfALargeCaseThatWasSwapped(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "gcc")
	padding := strings.Repeat(" ", 100_000)
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": "problems: {P: {cases: cases, solutions: [a.c, b.c]}}",
		"a.c":        echoC, "b.c": echoC, "cases/1.in": "1" + padding, "cases/1.ans": "2",
	})
	// Neither the size nor the time of modification gives the edit away.
	setInput := func(number string) {
		p.Write(judgetest.Files{"cases/1.in": number + padding})
		backdate(p)
	}
	setInput("1")
	swapped := p.Run(afterFirstCase(func() { setInput("2") }))
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, swapped, "b.c"), judge.JE, "changed during the run")
	setInput("1")
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, p.Run(judge.Options{}), "b.c"), judge.WA)
}

func TestCacheKeepsTheBuildsOfTwoLinkedCompilersApart(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "gcc", "sh")
	const source = "#include <stdio.h>\nint main(void) { puts(WORD); }"
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": "languages: {c: {program: ./compiler}}\n" + oneCase("a.c, b.c"),
		"a.c":        source, "b.c": source,
	})
	for _, word := range []string{"ok", "no"} {
		p.Write(judgetest.Files{word: fmt.Sprintf("#!/bin/sh\nexec gcc '-DWORD=%q' \"$@\"\n", word)})
		os.Chmod(p.Path(word), 0o755)
	}
	choose := func(compiler string) {
		os.Remove(p.Path("compiler"))
		os.Symlink(compiler, p.Path("compiler"))
	}
	choose("no")
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, p.Run(afterFirstCase(func() { choose("ok") })), "b.c"), judge.AC)
	choose("no")
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, p.Run(judge.Options{}), "b.c"), judge.WA)
}

func TestCacheResumesNoRankingAcrossAnEdit(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "python3")
	for word, resumes := range map[string]bool{"": true, "ok": false} {
		const source = "import os\nprint(open(os.environ['WORD']).read())"
		p := judgetest.NewProject(t, judgetest.Files{"word": "no", "a.py": source, "judge.yaml": `
languages: {python: {env: {WORD: "{project}/word"}}}
problems: {P: {solutions: a.py, cases: [{input: 1, output: ok}, {input: 2, output: ok}, {input: 3, output: ok}]}}`})
		rank := func(ctx context.Context, onEvent func(judge.Event)) *judge.Report {
			s, err := projects.Open(p.Dir)
			if err != nil {
				t.Fatal(err)
			}
			plan, err := s.Select(ctx, projects.Selection{})
			if err != nil {
				t.Fatal(err)
			}
			e, err := engine.New(engine.Config{Jobs: 1, CacheDir: p.Cache})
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
				p.Write(judgetest.Files{"word": word})
			}
		})
		interrupt()
		if word != "" {
			p.Write(judgetest.Files{"word": "no"})
		}
		second := rank(t.Context(), func(judge.Event) {}).Results[0].Cases[1]
		if second.Verdict != judge.WA || second.Cached != resumes {
			t.Errorf("after the edit %q, the second case is %s, and cached is %v", word, second.Verdict, second.Cached)
		}
	}
}
