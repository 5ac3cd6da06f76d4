package cli_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/judgetest"
	"github.com/gavel/gavel/judge/internal/output/report"
)

func needsFilesGuarded(t *testing.T) {
	t.Helper()
	for _, guard := range sandbox.Detect().Guards() {
		if guard.Name == "files" && !guard.Enforced {
			judgetest.Lacking(t, "this kernel does not guard files")
		}
	}
}

// reader is a Python program that prints which of some files it can read.
func reader(p *judgetest.Project, names string) string {
	return fmt.Sprintf(`def can_read(name):
    try:
        return bool(open(%q + "/" + name, "rb"))
    except PermissionError:
        return False
print("read:", *filter(can_read, %q.split()))
`, p.Dir, names)
}

func jsonLine(record map[string]any) string {
	line, _ := json.Marshal(record)
	return string(line) + "\n"
}

func TestScoreHidesItsFilesInAVenv(t *testing.T) {
	t.Parallel()
	needsFilesGuarded(t)
	p := judgetest.NewProject(t, judgetest.Files{"notes.txt": "", "src/own.py": "", "elsewhere/empty": ""}, "python3")
	p.Start("python3", "-m", "venv", "--without-pip", ".").Exits(0)
	found, _ := filepath.Glob(p.Path("lib/*/site-packages"))
	site, _ := filepath.Rel(p.Dir, found[0])
	files := fmt.Sprintf("notes.txt src/own.py %[1]s/p.jsonl %[1]s/s.jsonl %[1]s/piped.jsonl %[1]s/r.jsonl pyvenv.cfg", site)
	// The import shows that a folder with a hidden file can still be searched for modules.
	sample := jsonLine(map[string]any{"task_id": 7, "solution": "import installed\n" + reader(p, files)})
	cases := jsonLine(map[string]any{"inputs": []string{""}, "outputs": []string{"read: pyvenv.cfg"}})
	p.Write(judgetest.Files{
		site + "/installed.py": "", site + "/s.jsonl": sample, site + "/piped.jsonl": sample,
		site + "/p.jsonl": jsonLine(map[string]any{"problem_id": 7, "question": "q", "input_output": cases}),
	})
	p.Check(os.Symlink(p.Path(site+"/p.jsonl"), p.Path("link.jsonl")))
	const script = `PATH=$1/bin:$PATH; cd "$3"; gavel score "$2/s.jsonl" - --problems "$1/link.jsonl" --out "$2/r.jsonl" <"$2/piped.jsonl"`
	for _, folder := range []string{".", "elsewhere"} {
		p.Start("sh", "-c", script, "sh", p.Dir, p.Path(site), folder).Exits(0)
		if results := p.Read(site + "/r.jsonl"); strings.Count(results, `"passed":true`) != 2 {
			t.Errorf("from %s:\n%s", folder, results)
		}
	}
}

func TestGrantedFoldersHideAnswers(t *testing.T) {
	t.Parallel()
	needsFilesGuarded(t)
	const problems = `problems:
  P: {cases: [../data/p, ../data/more.jsonl], solutions: a.py}
  Other: {cases: [linked, "../data/in/*.txt"], solutions: ../data/rival.py}
`
	const answer = "read: data/p/table.dat data/named.out project/helper.txt"
	p := judgetest.NewProject(t, judgetest.Files{
		"project/judge.yaml": "sandbox: {read: [../data, ../data/named.out]}\n" +
			"languages: {python: {env: {HERE: '{project}'}}}\n" + problems,
		"data/p/1.in": "", "data/p/1.out": answer, "data/p/table.dat": "",
		"data/more.jsonl":     jsonLine(map[string]any{"input": "", "output": answer}),
		"project/linked/1.in": "", "data/target.out": "", "project/linked/2.in": "", "data/named.out": "",
		"data/in/5.txt": "", "data/out/5.txt": "", "data/rival.py": "", "project/helper.txt": "",
		"data/kept/P/a.py/.gavel-outputs": "", "data/kept/P/a.py/1.out": "", "data/old.json": `{"version":1,"ok":true}`,
	}, "python3")
	p.Check(os.Symlink(p.Path("data/target.out"), p.Path("project/linked/1.out")))
	p.Check(os.Symlink(p.Path("data/named.out"), p.Path("project/linked/2.out")))
	p.WriteFile("project/a.py", reader(p, "data/p/1.out data/p/table.dat data/more.jsonl data/target.out data/named.out data/out/5.txt "+
		"data/rival.py data/kept/P/a.py/1.out data/old.json project/judge.yaml project/helper.txt"))
	p.Start("gavel", "run", "P", "--manifest", "project", "--json", "data/old.json").Exits(0)
	p.Start("gavel", "run", "P", "--manifest", "project", "--rerun").Exits(0)
}

func TestCompilersCannotReadAnswersInAGrantedFolder(t *testing.T) {
	t.Parallel()
	needsFilesGuarded(t)
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": "sandbox: {read: [.]}\nproblems: {P: {cases: cases, solutions: [{path: cheat.c, expect: CE}, fair.c]}}",
		"cases/1.in": "", "cases/1.out": "42", "number.txt": "42",
		"cheat.c": "#include <stdio.h>\nint main() { printf(\"%d\",\n#include \"$DIR/cases/1.out\"\n); }",
		"fair.c":  "#include <stdio.h>\nint main() { printf(\"%d\",\n#include \"$DIR/number.txt\"\n); }",
	}, "gcc")
	p.Start("gavel", "run", "--manifest", ".").Exits(0)
}

func TestStandardLibrariesFindSystemFiles(t *testing.T) {
	t.Parallel()
	needsFilesGuarded(t)
	const source = `import mimetypes, os
mimetypes.guess_type("a.json")
for name in "/etc/mime.types /etc/services /etc/protocols /etc/localtime /etc/os-release".split():
    if os.path.exists(name):
        open(name, "rb")
try:
    open("/etc/passwd")
except PermissionError:
    print("ok")
`
	p := judgetest.NewProject(t, judgetest.Files{"a.py": source, "1.in": "", "1.out": "ok"}, "python3")
	p.Start("gavel", "run", "a.py").Exits(0)
}

func TestInheritedValuesAreWrittenNowhere(t *testing.T) {
	t.Parallel()
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": "sandbox: {env: [FIRST, OPEN=shown]}\nlanguages: {python: {env: [SECOND]}}\n" +
			"problems: {P: {cases: [{input: '1', output: '1'}], solutions: a.py}}",
		"a.py": "import os\nprint(1 // (len(os.environ['FIRST'] + os.environ['SECOND']) - 14))",
	}, "python3")
	gavel := func(secret string, args ...string) *judgetest.Process {
		return p.Start(append([]string{"env", "FIRST=canary1", "SECOND=" + secret, "gavel"}, append(args, "--manifest", ".")...)...)
	}
	printed := gavel("canary2", "run", "--json", "r.json", "--html", "r.html", "--junit", "r.xml", "--markdown", "r.md").Exits(1)
	expectWords(t, printed, "ZeroDivisionError", "debug.sh")
	written := printed + gavel("canary2", "list").Exits(0) + gavel("canary2", "doctor", "--lang", "python").Exits(0)
	for _, root := range []string{p.Dir, p.Cache} {
		p.Check(filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			content, _ := os.ReadFile(path)
			written += string(content)
			return err
		}))
	}
	expectWords(t, written, "export FIRST ", "OPEN=shown", " SECOND")
	if strings.Contains(written, "canary") {
		t.Error("an inherited value was written")
	}
	gavel("canary3", "run", "--json", "again.json").Exits(1)
	if first, again := p.Report("r.json").Results[0], p.Report("again.json").Results[0]; first.SourceHash != again.SourceHash {
		t.Error("the report's hash of the source depends on an inherited value")
	}
}

func TestGrantsOpenNoAnswersUnasked(t *testing.T) {
	t.Parallel()
	needsFilesGuarded(t)
	for _, grant := range []string{".", "'**'", "'*/*'"} {
		p := judgetest.NewProject(t, judgetest.Files{
			"judge.yaml": "sandbox: {read: [" + grant + "]}\nproblems: {P: {cases: cases, solutions: own/a.py}}",
			"cases/1.in": "", "cases/1.out": "", "own/a.py": "", "data/table.dat": "", "data/old.md": report.MarkdownMark,
		}, "python3")
		cases := jsonLine(map[string]any{"inputs": []string{""}, "outputs": []string{"read: data/table.dat"}})
		code := reader(p, "cases/1.out own/a.py data/p.jsonl data/old.md data/table.dat")
		p.Write(judgetest.Files{
			"data/p.jsonl": jsonLine(map[string]any{"problem_id": 7, "question": "q", "input_output": cases}),
			"s.jsonl": jsonLine(map[string]any{"task_id": 7, "solution": code}) +
				jsonLine(map[string]any{"task_id": 7, "solution": fmt.Sprintf("open(%q)", p.Path("data/p.jsonl"))}),
		})
		printed := p.Start("gavel", "score", "s.jsonl", "--problems", "data/p.jsonl", "--out", "-").Exits(0)
		expectWords(t, printed, `"passed":true`, "p.jsonl, which is hidden from solutions")
	}
}

func TestAnswersInAWritableFolderAreRefused(t *testing.T) {
	t.Parallel()
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": "sandbox: {write: [work]}\nproblems: {P: {cases: work, solutions: a.py}}",
		"work/1.in":  "", "work/1.out": "solution", "a.py": "import getpass\nprint(getpass.getuser())",
	}, "python3").Trust()
	p.Start("gavel", "run").Exits(0)
	expectWords(t, p.Start("gavel", "rank").Exits(2), "sandbox.write")

	// Consent can be taken back from a manifest that no longer loads.
	p.Check(os.RemoveAll(p.Path("work")))
	expectWords(t, p.Start("gavel", "trust", "--revoke").Exits(0), "judge.yaml is no longer trusted")
}

func TestAVersionFileCannotNameAProgram(t *testing.T) {
	t.Parallel()
	p := judgetest.NewProject(t, judgetest.Files{
		"shims/python3": "#!/bin/sh\ntouch $DIR/asked\n", "entry/a.py": "", "entry/a1.in": "", "entry/a1.out": "",
		"entry/.tool-versions": "# see https://example.com\npython path:own\n",
	})
	p.Check(os.Chmod(p.Path("shims/python3"), 0o755))
	run := func() string { return p.Start("sh", "-c", "PATH=$PWD/shims:$PATH; cd entry; gavel run a.py").Exits(2) }
	expectWords(t, run(), ".tool-versions chooses python by a path")
	if _, err := os.Stat(p.Path("asked")); err == nil {
		t.Error("the shim was run")
	}
	p.WriteFile("entry/.tool-versions", "# see https://example.com\npython 3.12\n")
	expectWords(t, run(), "does not work")
}
