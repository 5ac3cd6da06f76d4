package language

import (
	"testing"

	"github.com/gavel/gavel/judge/internal/model"
)

func TestScriptsThatOnlyDefine(t *testing.T) {
	const python = "def check_add():\n    assert add(1, 2) == 3\n"
	const javaScript = "const assert = require('assert');\nfunction testAdd() {\n  assert.equal(add(1, 2), '}');\n}\n"
	for syntax, scripts := range map[model.Syntax]map[string]bool{
		"python": {
			python: true,
			"'f()'\nfrom a import (b, c)\nDATA = {'a': (1, 2)}\n@mark(1)\nasync " + python + "# test_add()\n": true,
			"import unittest\nclass T(unittest.TestCase):\n  def test(self): self.fail()\n":                   false,
			"def test_add(): assert 0\n":                             false,
			"if True:\n  def check(): assert 0\n":                    true,
			python + "check_add()":                                   false,
			python + "if __name__ == '__main__':\n    check_add()\n": false,
			python + "[t() for t in [check_add]]":                    false,
			"import math; assert x":                                  false,
			"if x != 1: raise AssertionError":                        false,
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
