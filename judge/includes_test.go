//go:build linux && !portable

package judge_test

import (
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

func TestLocalModulesAreCopiedHoweverTheyAreNamed(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "python3", "node")
	solutions := judgetest.Files{
		"star.py":      "from k import *\nprint(m.V + inner.V)",
		"accent.py":    "from módulo import V\nprint(V)",
		"continued.py": "from \\\n  módulo \\\n  import V\nprint(V)",
		"commented.py": "from k import (  # see (1)\n  m,\n)\nprint(m.V + 'k')",
		"tight.py":     "from k.tight import*\nprint(m.V + 'k')",
		"literal.py":   "import importlib\nprint(importlib.import_module('módulo').V)",
		"computed.py":  "import importlib\nname = 'm'\nprint(importlib.import_module(f'k.{name}').V + 'k')",
		"dunder.py":    "print(__import__('módulo').V)",
		"template.js":  "console.log(require(`./word`))",
	}
	var names []string
	for name := range solutions {
		names = append(names, name)
	}
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml":    oneCase(strings.Join(names, ", ")),
		"k/__init__.py": "__all__ = ['m', 'inner']", "k/m.py": "V = 'o'", "k/inner/__init__.py": "V = 'k'", "k/tight.py": "from.import m",
		"módulo.py": "V = 'ok'", "word.js": "module.exports = 'ok'",
	})
	p.Write(solutions)
	report := p.Run(judge.Options{})
	for _, name := range names {
		judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, name), judge.AC)
	}
}

func TestAModuleThatWasNotCopiedIsExplained(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "python3", "node")
	p := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml":  oneCase("path.py, computed.js"),
		"path.py":     "import sys\nsys.path.append('lib')\nimport word\nprint(word.V)",
		"computed.js": "const name = 'word'\nconsole.log(require('./lib/' + name))",
		"lib/word.py": "V = 'ok'", "lib/word.js": "module.exports = 'ok'",
	})
	report := p.Run(judge.Options{})
	const cure = `env: {PYTHONPATH: "{project}/FOLDER"}`
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "path.py"), judge.RE, "No module named 'word'", "not copied", cure)
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "computed.js"), judge.RE, "./lib/word", "not copied")
	p.WriteFile("judge.yaml", "languages: {python: {"+strings.Replace(cure, "FOLDER", "lib", 1)+"}}\n"+oneCase("path.py"))
	judgetest.ExpectVerdict(t, &p.Run(judge.Options{}).Results[0], judge.AC)
}

func TestAMainFromAnotherFileGetsANote(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "gcc", "python3", "node", "rustc")
	report := judgetest.NewProject(t, judgetest.Files{
		"judge.yaml": `
problems:
  P: {cases: [{input: "", output: ok}], solutions: [bob.*, own.*, folder]}
  Sum: {signature: int f(), cases: [{args: [], expected: 1}], solutions: class.py}`,
		"alice.c":  "#include <stdio.h>\nint main(void) { puts(\"ok\"); }\n",
		"bob.c":    "// int main() {}\n#include \"alice.c\"\n",
		"own.c":    "#define main theirs\n#include \"alice.c\"\n#undef main\nint main(void) { puts(\"ok\"); }",
		"alice.py": "def main():\n    print('ok')\n", "bob.py": "from alice import main\nif __name__ == '__main__':\n    main()\n",
		"own.py":   "import alice\nprint('ok')\n",
		"alice.js": "console.log('ok')", "bob.js": "require('./alice');\n",
		"alice.rs": "fn main() { println!(\"ok\"); }", "bob.rs": "include!(\"alice.rs\");",
		"folder/main.py": "import work\n", "folder/work.py": "print('ok')",
		"sum.py": "class Sum:\n    def f(self): return 1\n", "class.py": "from sum import Sum\n",
	}).Run(judge.Options{})
	for solution, want := range map[string]string{
		"bob.c": "its main comes from another file, alice.c", "bob.py": "its main comes from another file, alice.py",
		"bob.js": "its main comes from another file, alice.js", "bob.rs": "its main comes from another file, alice.rs",
		"class.py": "its class Sum comes from another file, sum.py", "own.c": "", "own.py": "", "folder": "",
	} {
		r := judgetest.ResultOf(t, report, solution)
		judgetest.ExpectVerdict(t, r, judge.AC)
		if got := strings.Join(r.Notes, "\n"); got != want {
			t.Errorf("%s: the note is %q, want %q", solution, got, want)
		}
	}
}
