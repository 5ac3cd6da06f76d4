package build

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gavel/gavel/judge/internal/model"
)

// FuzzIncludes checks that no source is given a case or another solution, and that no comment hides an include.
func FuzzIncludes(f *testing.F) {
	languages := []struct {
		syntax                      model.Syntax
		extension, comment, include string
	}{
		{"cpp", ".cpp", "//", `#include "lib.cpp"`},
		{"python", ".py", "#", "import lib\nprint(1)"},
		{"javascript", ".js", "//", `require("./lib")`},
		{"rust", ".rs", "//", "mod lib;"},
	}
	for i, sources := range [][]string{
		{`#include "1.ans"`, `#include <../p/other.cpp>`, "#define A \"answer\"\n#include A", `# include "../top.cpp"`},
		{
			"from . import *", "from sub import (a,\n b)", "import other, sub.a as b", "from .. import top", `__import__("sub.")`,
			"was: from a import (b,",
		},
		{`require("./1.ans")`, `import x from "./other.js"`, "import(`../top`)", `require("./sub")`},
		{`include!("1.ans");`, "mod other;", `#[path = "../top.rs"] mod a;`, "mod sub;"},
	} {
		for _, source := range sources {
			f.Add(uint8(i), source)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, source string) {
		l := languages[int(which)%len(languages)]
		main := "p/main" + l.extension
		folder := fstest.MapFS{"p/1.ans": {Data: []byte("42")}, "p/answer": {Data: []byte("42")}}
		// Each file of code has the same text, so that includes go round in circles.
		for _, stem := range strings.Fields("top p/main p/lib p/other p/sub/a p/sub/__init__ p/sub/index p/sub/mod library/b") {
			folder[stem+l.extension] = &fstest.MapFile{Data: []byte(source)}
		}
		b := &Builder{Project: &model.Project{IsSolution: func(name string) bool { return name == "p/other"+l.extension }}}
		src := &model.Source{FS: folder, Path: main, Language: &model.Language{Syntax: l.syntax}, Libraries: []string{"library"}}
		scan := func(text string) []string {
			files := map[string][]byte{main: []byte(text)}
			b.addIncludes(src, main, files)
			return slices.Sorted(maps.Keys(files))
		}

		names := scan(source)
		home, within := layOut(main, names)
		for _, name := range names {
			if path.Ext(name) != l.extension || b.Project.IsSolution(name) {
				t.Errorf("%s is taken", name)
			}
			if path.Join("p", strings.Repeat("../", strings.Count(path.Join(home, "x"), "/")), within(name)) != name {
				t.Errorf("%s is copied to %s, and the solution to %s", name, within(name), home)
			}
		}
		folder["p/lib"+l.extension].Data = nil // A file in no known encoding would be passed over.
		comment := l.comment + " " + strings.NewReplacer("\n", " ", "\r", " ").Replace(source) + " \n"
		if names := scan(comment + l.include); !slices.Contains(names, "p/lib"+l.extension) {
			t.Errorf("after the comment %q, only %q are found", comment, names)
		}
	})
}

func TestPythonCommentsHideNoImport(t *testing.T) {
	t.Parallel()
	for _, source := range []string{
		"x = 1  # was: from a import (b,\nimport lib\nprint(x)",
		"x = 1  # was: from a import (b,\r\nimport lib\r\nprint(x)",
		"x = '#'; import lib",
		"# a comment\rimport lib",
		"from . import (  # a comment\n  lib)",
	} {
		src := &model.Source{FS: fstest.MapFS{"lib.py": {}}, Language: &model.Language{Syntax: "python"}}
		files := map[string][]byte{"main.py": []byte(source)}
		(&Builder{Project: &model.Project{}}).addIncludes(src, "main.py", files)
		if _, found := files["lib.py"]; !found {
			t.Errorf("%q does not get lib.py", source)
		}
	}
}
