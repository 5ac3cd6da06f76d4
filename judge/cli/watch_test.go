package cli_test

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/gavel/gavel/judge/internal/judgetest"
)

func TestWatchFollowsEveryKindOfChange(t *testing.T) {
	t.Parallel()
	const manifest = "limits: {time: 10m}\nproblems: {Sum: {cases: cases, solutions: 's/*.c'}}\n"
	f := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": manifest, "cases/1.in": "1 2", "cases/1.ans": "3", "lib/op.h": "#define OP a - b\n",
		"s/a.c": "#include <stdio.h>\n#include <unistd.h>\n#include \"../lib/op.h\"\n" +
			"int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", OP); }\n",
	}, "gcc")
	// Writing to a cache inside the project must not start another run.
	f.Cache = f.Path(".cache")
	p := f.Start("gavel", "run", "--watch", "--json", "report.json")
	seen := 0
	expect := func(what, want string) {
		t.Helper()
		p.Until(what, func() bool {
			_, after, _ := strings.Cut(p.String()[seen:], want)
			return strings.Contains(after, "watching for changes")
		})
		seen = len(p.String())
	}
	saveByRenaming := func(name, content string) {
		f.WriteFile(name+".new", content)
		f.Check(os.Rename(f.Path(name), f.Path(name+"~")))
		f.Check(os.Rename(f.Path(name+".new"), f.Path(name)))
	}

	expect("the first run", `got "-1"`)
	saveByRenaming("lib/op.h", "#define OP a * b\n")
	expect("a header's change", `got "2"`)
	saveByRenaming("lib/op.h", "#define OP sleep(300)\n")
	f.WriteFile("s/0.c", "#include <stdio.h>\nint main(void) { puts(\"3\"); }\n")
	p.Until("a new solution", func() bool { return strings.Contains(p.String()[seen:], "AC   0.c") })
	saveByRenaming("lib/op.h", "#define OP a + b\n")
	expect("the cancelling of a run in flight", "2 solutions as expected")
	f.WriteFile("cases/more/2.in", "5 5")
	expect("a new folder of cases", "this input has no answer")
	f.WriteFile("cases/more/2.ans", "10")
	expect("a new answer", "1 of 2 solutions failed")
	f.WriteFile("judge.yaml", "problems: [")
	expect("a broken manifest", "judge.yaml:1")
	f.WriteFile("judge.yaml", strings.Replace(manifest, "*", "a", 1))
	expect("a mended manifest", "1 solution as expected")

	if status := p.End(syscall.SIGINT); status != 130 {
		t.Errorf("exit status %d, want 130", status)
	}
	if !f.Report("report.json").OK {
		t.Error("the last report does not pass")
	}
}
