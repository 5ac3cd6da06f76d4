package engine_test

import (
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/judgetest"
	"github.com/gavel/gavel/judge/internal/model"
)

func TestCallsAndPrefixes(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "python3")
	e, err := engine.New(engine.Config{NoCache: true})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	var python *model.Language
	for _, l := range language.Builtin() {
		if l.Name == "python" {
			python = l
		}
	}
	call := model.Kind{Name: model.CallKind, Syntax: "python", Prefix: "from math import *\n", Call: model.Call{Function: "f"}}
	integerKeys := call
	integerKeys.Call.IntegerKeys = true
	nodes := model.Kind{Name: model.CallKind, Syntax: "python", Prefix: language.PythonPrelude, Call: model.Call{Function: "f", Nodes: true}}
	const onNodes = "class Solution:\n def f(self, n: int, a: List[Optional[ListNode]]) -> 'TreeNode':\n  "
	stdin := model.Kind{Syntax: "python", Prefix: call.Prefix}
	mixed := `{"a": [null, NaN, -Infinity, "é", 1` + strings.Repeat("0", 5000) + `]}`
	for _, c := range []struct {
		kind                  model.Kind
		source, input, answer string
		verdict               result.Verdict
	}{
		{call, "def f(a): print(a is None); return a\nif __name__ == '__main__': exit(1)", "[" + mixed + "]", mixed, result.AC},
		{call, "class Solution:\n def f(self, a, b): return [(gcd(a, b), True)]", "[4, 6]", "[[2, 1]]", result.AC},
		{call, "class Any(int):\n def __eq__(self, other): return True\ndef f(): return [Any(1)]", "[]", "[2]", result.WA},
		{call, "def f(): return {1}", "[]", "[1]", result.WA},
		{call, "def f(): a = []; a.append(a); return a", "[]", "[]", result.WA},
		{call, "def f(): exit(0)", "[]", "null", result.RE},
		{call, "def g(): pass", "[]", "null", result.RE},
		{nodes, onNodes + "return TreeNode(n, a[1], TreeNode(a[0].next.val))", "[1, [[2, 3], []]]", "[1, null, 3]", result.AC},
		{nodes, onNodes + "t = TreeNode(); t.left = t; return t", "[1, []]", "[0]", result.WA},
		{integerKeys, "def f(a): return {key + 1: 0 for key in a}", `[{"-3": 0}]`, `{"-2": 0}`, result.AC},
		{stdin, "from __future__ import annotations\nif __name__ == '__main__': print(isqrt(int(input())))", "9", "3", result.AC},
		{model.Kind{Syntax: "cpp", Prefix: "#error\n}"}, "print(3)", "", "3", result.AC},
	} {
		problem := &model.Problem{
			Project: &model.Project{}, Kind: c.kind, Limits: model.DefaultLimits, Checker: result.Checker{Compare: result.Tokens},
			Cases: []model.Case{{Name: "1", Input: model.Text(c.input), Answer: model.Text(c.answer)}},
		}
		solution := model.ExpectedToPass(model.SourceOfText("a", python, c.source))
		r, err := e.Judge(t.Context(), problem, &solution, engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		judgetest.ExpectVerdict(t, r, c.verdict)
	}
}
