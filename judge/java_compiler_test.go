//go:build linux && !portable

package judge_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

func javaMain(body string) string {
	return "public class Main { public static void main(String[] args) { " + body + " } }\n"
}

func runJava(t *testing.T, e *judge.Engine, source string) *judge.Result {
	t.Helper()
	problem := judge.Problem{Cases: []judge.Case{{NoAnswer: true}}}
	result, err := e.Judge(t.Context(), problem, judge.Submission{Language: "java", Source: source, KeepOutput: true})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestResidentJavacEqualsAFreshOne(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "javac")
	resident := newEngine(t, judge.Config{Jobs: 1})
	fresh := newEngine(t, judge.Config{Jobs: 1, ColdStart: true})
	for _, source := range []string{
		javaMain("System.out.println(Other.n); new java.util.ArrayList().add(1);") + "class Other { static int n = 1; }",
		// Neither an earlier source's class nor the compiler's own is in reach.
		javaMain(`System.out.println(Other.n); ResidentCompiler.main(args); int é = "é";`),
		// This is too deep for the resident compiler's stack, and so a fresh one decides.
		javaMain("int x = 1; System.out.println(x" + strings.Repeat(" + x", 20_000) + ");"),
	} {
		if got, want := observe(runJava(t, resident, source)), observe(runJava(t, fresh, source)); got != want {
			t.Errorf("%.100s\nwith the resident compiler:\n%.1000s\nand with a fresh one:\n%.1000s", source, got, want)
		}
	}
}

// residentCompilers lists the processes of those that work under a folder.
func residentCompilers(folder string) (pids []int) {
	all, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range all {
		command, _ := os.ReadFile(process + "/cmdline")
		dir, _ := os.Readlink(process + "/cwd")
		if strings.HasSuffix(string(command), "\x00ResidentCompiler\x00") && strings.HasPrefix(dir, folder) {
			pid, _ := strconv.Atoi(filepath.Base(process))
			pids = append(pids, pid)
		}
	}
	return pids
}

func TestResidentJavacStaysAndIsReplaced(t *testing.T) {
	judgetest.Needs(t, "javac")
	needsSandbox(t)
	work := t.TempDir()
	t.Setenv("TMPDIR", work)
	e := newEngine(t, judge.Config{Jobs: 1})
	compilersAfter := func(word string) []int {
		expectPrinted(t, runJava(t, e, javaMain(`System.out.println("`+word+`");`)), word)
		return residentCompilers(work)
	}
	first := compilersAfter("one")
	if second := compilersAfter("two"); len(first) != 1 || !slices.Equal(first, second) {
		t.Fatalf("the compilers were %v, and then %v", first, second)
	}
	syscall.Kill(first[0], syscall.SIGKILL)
	for len(residentCompilers(work)) > 0 {
		time.Sleep(10 * time.Millisecond)
	}
	compilersAfter("three")
	if next := compilersAfter("four"); len(next) != 1 || next[0] == first[0] {
		t.Errorf("%v took the place of %v", next, first)
	}
	e.Close()
	if left := residentCompilers(work); len(left) > 0 {
		t.Errorf("%v outlived the engine", left)
	}
}
