package judge_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

// afterAnother judges two submissions in turn on one engine, and expects the second to print "ok".
func afterAnother(t *testing.T, first, second judge.Submission) {
	t.Helper()
	engine, err := judge.NewEngine(judge.Config{Jobs: 1, CacheDir: t.TempDir(), TimeFactor: 5})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	problem := judge.Problem{Cases: []judge.Case{{Input: "", Output: "ok"}}}
	for i, submission := range []judge.Submission{first, second} {
		result, err := engine.Judge(t.Context(), problem, submission)
		if err != nil {
			t.Fatal(err)
		}
		judgetest.ExpectVerdict(t, result, []judge.Verdict{judge.WA, judge.AC}[i])
	}
}

func TestCompilerMessagesDoNotChangeHowOthersAreLinked(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "gcc")
	if runtime.GOOS != "linux" {
		t.Skip("programs are linked statically only on Linux")
	}
	// A variable named like a library function has the program linked again, in the usual way.
	const forger = "#pragma message \"cannot find -lc\"\nint getpid[100] = {1};\nint main(void) { return getpid[1]; }\n"
	const static = "#include <stdio.h>\n#include <sys/auxv.h>\nint main(void) { puts(getauxval(AT_BASE) ? \"dynamic\" : \"ok\"); }\n"
	afterAnother(t, judge.Submission{Language: "c", Source: forger}, judge.Submission{Language: "c", Source: static})
}

func TestOwnFilesStayOutOfSharedBuilds(t *testing.T) {
	t.Parallel()
	t.Run("class data", func(t *testing.T) {
		t.Parallel()
		judgetest.Needs(t, "javac", "java")
		const main = "public class main { public static void main(String[] a) { System.out.println(Warm.word()); } }"
		with := func(word string) judge.Submission {
			warm := fmt.Sprintf("public class Warm { static String word() { return %q; } }", word)
			return judge.Submission{Language: "java", Source: main, Files: map[string]string{"Warm.java": warm, "classes.jsa": "junk"}}
		}
		afterAnother(t, with("bad"), with("ok"))
	})
	t.Run("Go's cache", func(t *testing.T) {
		t.Parallel()
		judgetest.Needs(t, "go")
		const main = "package main\n\nimport \"gavel/gavel_src/word\"\n\nfunc main() { word.Print() }\n"
		with := func(word string) judge.Submission {
			return judge.Submission{Language: "go", Source: main, Files: map[string]string{
				"word/word.go": "package word\n\nimport (\n_ \"embed\"\n\"os\"\n)\n\n//go:embed word.txt\nvar word string\n\n" +
					"func Print() { os.Stdout.WriteString(word) }\n",
				"word/word.txt": word, "word/empty.s": "", "vendor/os/os.go": "package os\n", "junk.syso": "junk",
			}}
		}
		afterAnother(t, with("bad"), with("ok"))
	})
}

func TestOwnHeadersStayOutOfThePrecompiledOne(t *testing.T) {
	t.Parallel()
	const program = "#include <bits/stdc++.h>\n%s#ifndef WORD\n#define WORD \"ok\"\n#endif\nint main() { puts(WORD); }\n"
	files := judgetest.Files{
		"judge.yaml": "include: [a]\nproblems: {P: {cases: [{input: '', output: ok}], solutions: [{path: a/main.cpp, expect: WA}, 'b*.cpp']}}",
		// The precompiled header includes a header of this name too.
		"a/cassert": "#define WORD \"bad\"\n", "a/main.cpp": fmt.Sprintf(program, "#include <cassert>\n"),
		"a/gavel_header/bits/stdc++.h": "#define WORD \"bad\"\n",
	}
	// So many sources have the header precompiled during the first build.
	for i := range 7 {
		files[fmt.Sprintf("b%d.cpp", i)] = fmt.Sprintf(program, strings.Repeat("\n", i))
	}
	report := judgetest.NewProject(t, files, "g++").Run(judge.Options{Jobs: 1})
	for _, result := range report.Results {
		judgetest.ExpectVerdict(t, &result, result.Expect[0])
	}
}

func TestSubmittedFilesCannotLeaveTheirFolder(t *testing.T) {
	t.Parallel()
	engine, err := judge.NewEngine(judge.Config{CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	for _, name := range []string{"../go.mod", "a/../../gavel_header/bits/stdc++.h", "/gavel_fork/sitecustomize.py"} {
		submission := judge.Submission{Language: "python", Source: "print()", Files: map[string]string{name: ""}}
		_, err := engine.Judge(t.Context(), judge.Problem{Cases: []judge.Case{{}}}, submission)
		if err == nil || !strings.Contains(err.Error(), "Files") {
			t.Errorf("%s: got %v, want an error in Files", name, err)
		}
	}
}
