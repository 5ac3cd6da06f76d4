package language

import (
	"testing"

	"github.com/gavel/gavel/judge/internal/model"
)

func TestScriptsThatOnlyDefine(t *testing.T) {
	const python = "def test_add():\n    assert add(1, 2) == 3\n"
	const javaScript = "const assert = require('assert');\nfunction testAdd() {\n  assert.equal(add(1, 2), '}');\n}\n"
	for syntax, scripts := range map[model.Syntax]map[string]bool{
		"python": {
			python: true,
			"'f()'\nfrom a import (b, c)\nDATA = {'a': (1, 2)}\n@mark(1)\nasync " + python + "# test_add()\n": true,
			"import unittest\nclass T(unittest.TestCase):\n  def test(self): self.fail()\n":                   true,
			"if True:\n  def test(): assert 0\n":                                                              true,
			python + "test_add()":                                                                             false,
			python + "if __name__ == '__main__':\n    test_add()\n":                                           false,
			python + "[t() for t in [test_add]]":                                                              false,
			"import math; assert x":                                                                           false,
			"if x != 1: raise AssertionError":                                                                 false,
		},
		"javascript": {
			javaScript: true,
			javaScript + "// testAdd()\nmodule.exports = { testAdd };":                                                           true,
			"const { ok } = require('assert')\nconst a = async () => { ok(0) }\nconst b = x => ok(x)\nclass T { t() { ok(0) } }": true,
			javaScript + "testAdd();":                               false,
			"}\nconst t = () => { console.assert(f()) }\nt()":       false,
			"(async () => { console.assert(await f()) })()":         false,
			"{ console.assert(f()) }":                               false,
			"function t() { console.assert(/[(]/.test(f())) }\nt()": false,
		},
	} {
		for script, want := range scripts {
			if got := Of(&model.Language{Syntax: syntax}).OnlyDefines(script); got != want {
				t.Errorf("OnlyDefines(%q) = %v", script, got)
			}
		}
	}
}

func TestLogsQuotePythonTestsAsWritten(t *testing.T) {
	layout := Layout{{File: "a.py", First: 1}}
	for _, line := range []string{`assert f(1)==2`, `assert g(f(")")) == [1], h(2)`, `x = f(1) in (a, b)`} {
		log := "    " + instrumentPython(line) + "\n    ^~~\nError\n"
		if got := layout.Relocate(log); got != "    "+line+"\nError\n" {
			t.Errorf("%q became %q", log, got)
		}
	}
}
